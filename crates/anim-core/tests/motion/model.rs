//! The kernels against the naive model, on every instruction set.

use anim_core::*;
use anim_testkit::random::{self, Actor, CHANNELS, CLIP_SECONDS, Role, Troupe, pick};
use anim_testkit::reference::algebra::{Four, aligned, between, difference, identity, read, turn, unit};
use anim_testkit::reference::blend::{Item, Layer, resolve_groups};
use anim_testkit::reference::keys::Track;
use anim_testkit::reference::motions::{Mode, ease};
use anim_testkit::reference::rig::propagate;
use anim_testkit::reference::tree::Frame;
use anim_testkit::{Body, Rng};

use crate::stage::Outcome;

/// Instances and joints: nothing, one lane, around one block, and many blocks.
const RIGS: [(usize, usize); 7] = [(0, 7), (9, 0), (1, 1001), (7, 9), (9, 7), (1001, 1), (1, 1)];
const PROPS: [usize; 5] = [0, 1, 7, 9, 1001];

enum Source<'a> {
    Keys { tracks: &'a [Vec<Track>], additive: bool },
    Tween(Channel, [Four; 2], Ease),
    Spin(Four, f64),
    Wave(Channel, Four, f64),
}

/// A layer as the model sees it.
struct Play<'a> {
    source: Source<'a>,
    blend: Blend,
    mode: Mode,
    speed: f32,
    delay: f64,
    weight: f32,
    fade_in: f64,
    mask: Option<JointMask>,
}

impl Play<'_> {
    fn layer(&self, rig: &Rig, joint: usize, channel: Channel, now: f64) -> Option<Layer> {
        let elapsed = Some(now - self.delay).filter(|&elapsed| elapsed >= 0.0)?;
        let time = self.mode.time(CLIP_SECONDS, self.speed.into(), elapsed);
        let rest = &rig.joints()[joint];
        let reached = matches!(self.source, Source::Keys { .. }) || rest.parent_index().is_none();
        let mask = self.mask.as_ref().map_or(reached.into(), |mask| mask.weight(joint));
        let weight = f64::from(self.weight) * f64::from(mask) * (elapsed / self.fade_in).min(1.0);
        let value = match self.source {
            Source::Keys { tracks, additive } => {
                let value = tracks[joint].iter().find(|track| track.channel == channel)?.sample(time);
                if additive { difference(channel, read(&Body::of_joint(rest), channel), value) } else { value }
            }
            Source::Tween(own, [from, to], easing) if own == channel => {
                between(channel, from, to, ease(easing, time / CLIP_SECONDS))
            }
            Source::Spin(axis, radians) if channel == Channel::Rotation => {
                let value = turn(axis, radians * time / CLIP_SECONDS * weight);
                return Some(Layer { blend: Blend::Additive, weight: 1.0, value });
            }
            Source::Wave(own, crest, hertz) if own == channel => {
                between(channel, identity(channel), crest, (time * hertz * std::f64::consts::TAU).sin())
            }
            _ => return None,
        };
        Some(Layer { blend: self.blend, weight, value })
    }
}

/// One place in a stack.
enum Place<'a> {
    Layer(Play<'a>),
    Group { id: LayerGroupId, blend: Blend, weight: f32, mask: Option<JointMask>, members: Vec<Play<'a>> },
}

impl Place<'_> {
    fn item(&self, rig: &Rig, joint: usize, channel: Channel, now: f64) -> Option<Item> {
        match self {
            Self::Layer(play) => play.layer(rig, joint, channel, now).map(Item::Layer),
            Self::Group { blend, weight, mask, members, .. } => {
                let weight = weight * mask.as_ref().map_or(1.0, |mask| mask.weight(joint));
                Some(Item::Group(
                    *blend,
                    weight.into(),
                    members.iter().filter_map(|play| play.layer(rig, joint, channel, now)).collect(),
                ))
            }
        }
    }

    fn adds(&self) -> bool {
        matches!(self, Self::Layer(Play { blend: Blend::Additive, .. }) | Self::Group { blend: Blend::Additive, .. })
    }
}

/// What the stacks of a comparison hold.
#[derive(Clone, Copy, PartialEq)]
enum Stacks {
    OneClip,
    Layers,
    Groups,
}

struct Assets {
    rig: Rig,
    /// Tracks, their clip, and the same as changes from the rest pose.
    clips: Vec<(Vec<Vec<Track>>, Clip, Clip)>,
}

impl Assets {
    fn new(rng: &mut Rng, joints: usize) -> Outcome<Self> {
        let rig = random::rig(rng, joints)?;
        let clips = (0..if joints == 1 { 40 } else { 2 }).map(|_| {
            let tracks = random::tracks(rng, joints);
            let clip = random::clip(&tracks)?;
            clip.additive(&rig.rest_pose()).map(|additive| (tracks, clip, additive))
        });
        Ok(Self { clips: clips.collect::<Outcome<_>>()?, rig })
    }

    /// A random layer, for the animator and for the model. A `plain` one is a clip at full weight.
    fn play(&self, rng: &mut Rng, plain: bool, may_take_over: bool) -> Outcome<(Motion, Play<'_>)> {
        let (tracks, clip, additive) = &self.clips[rng.below(self.clips.len())];
        let channel = pick(rng, &[Channel::Position, Channel::Rotation, Channel::Scale, Channel::Color, CHANNELS[6]]);
        let [(a, from), (b, to)] = [(); 2].map(|()| {
            let (value, numbers) = random::value(rng, channel);
            (value, if channel == Channel::Rotation { unit(numbers.map(f64::from)) } else { numbers.map(f64::from) })
        });
        let (easing, rate, [x, y, z]) = (random::ease(rng), rng.range(0.1, 1.5), rng.array(-1.0, 1.0));
        let (motion, source, blend): (Motion, _, _) = match if plain { 0 } else { rng.below(10) } {
            0..=3 => (clip.into(), Source::Keys { tracks, additive: false }, Blend::Mix),
            4 => (additive.into(), Source::Keys { tracks, additive: true }, Blend::Additive),
            5 => {
                let source = Source::Tween(channel, [identity(channel), to], easing);
                (Tween::by(b, CLIP_SECONDS).ease(easing).into(), source, Blend::Additive)
            }
            6 => {
                let source = Source::Spin([x, y, z, 0.0].map(f64::from), (rate * 8.0).into());
                (Spin::by([x, y, z], rate * 8.0, CLIP_SECONDS).into(), source, Blend::Additive)
            }
            7 => (
                Wave::new(b, rate).lasting(CLIP_SECONDS).into(),
                Source::Wave(channel, to, rate.into()),
                Blend::Additive,
            ),
            8 if may_take_over => {
                let source = Source::Tween(channel, [from, to], easing);
                (Tween::between(a, b, CLIP_SECONDS).ease(easing).into(), source, Blend::Override)
            }
            _ => (clip.blend(Blend::Override), Source::Keys { tracks, additive: false }, Blend::Override),
        };
        let (mode, speed) = (pick(rng, &[Mode::Once, Mode::Loop, Mode::PingPong]), pick(rng, &[1.0, -1.0, 0.5, 1.37]));
        let mut play = Play { source, blend, mode, speed, delay: 0.0, weight: 1.0, fade_in: 0.0, mask: None };
        if !plain {
            let joints = self.rig.joint_count();
            (play.delay, play.fade_in) = (pick(rng, &[0.0, 0.0, 0.25, 0.7]), pick(rng, &[0.0, 0.0, 0.9]));
            play.weight = if rng.chance(0.5) { pick(rng, &[0.0, 0.5, 1.0, 1.0]) } else { rng.range(0.0, 1.5) };
            play.mask = (joints > 1 && rng.chance(0.4)).then(|| random::mask(rng, joints)).transpose()?;
        }
        let motion = match mode {
            Mode::Once => motion.at_end(End::Hold),
            Mode::Loop => motion.looping(),
            Mode::PingPong => motion.ping_pong().looping(),
        };
        let motion = motion.speed(speed).delay(play.delay).weight(play.weight);
        let motion = if play.fade_in > 0.0 { motion.fade_in(play.fade_in) } else { motion };
        Ok((play.mask.iter().fold(motion, |motion, mask| motion.mask(mask)), play))
    }
}

impl Assets {
    /// Plays a random stack on a subject, and gives the model of it.
    fn stack(&self, rng: &mut Rng, anim: &mut Animator, subject: Subject, stacks: Stacks) -> Outcome<Vec<Place<'_>>> {
        let (mut stack, joints) = (Vec::<Place<'_>>::new(), self.rig.joint_count());
        let takes_over = |play: &Play<'_>| matches!(play.source, Source::Tween(..)) && play.blend == Blend::Override;
        let count =
            if stacks == Stacks::OneClip { 1 } else { 2 + rng.below(if stacks == Stacks::Groups { 9 } else { 5 }) };
        for _ in 0..count {
            if stacks == Stacks::Groups && rng.chance(0.3) {
                let (blend, group) =
                    pick(rng, &[(Blend::Override, LayerGroup::new()), (Blend::Additive, LayerGroup::additive())]);
                let weight = pick(rng, &[0.0, 0.3, 0.8, 1.0, 1.0, 1.2]);
                let mask = (joints > 1 && rng.chance(0.5)).then(|| random::mask(rng, joints)).transpose()?;
                let id = anim.add_layer_group(subject, mask.iter().fold(group.weight(weight), LayerGroup::mask))?;
                stack.push(Place::Group { id, blend, weight, mask, members: Vec::new() });
            }
            let chosen = (stacks == Stacks::Groups).then(|| rng.below(stack.len() + 1));
            if let Some(Place::Group { id, blend, members, .. }) = chosen.and_then(|index| stack.get_mut(index)) {
                let (motion, mut play) = self.play(rng, false, false)?;
                if *blend == Blend::Additive && matches!(play.source, Source::Keys { additive: true, .. }) {
                    play.blend = Blend::Mix;
                }
                anim.layer_group(*id)?.play(motion)?;
                members.push(play);
                continue;
            }
            let is_taken = stack.iter().any(|place| matches!(place, Place::Layer(play) if takes_over(play)));
            let (motion, play) = self.play(rng, stacks == Stacks::OneClip, !is_taken)?;
            anim.play(subject, motion)?;
            let beneath = stack.iter().position(|other| other.adds() && takes_over(&play));
            stack.insert(beneath.unwrap_or(stack.len()), Place::Layer(play));
        }
        Ok(stack)
    }
}

/// What the model says of each channel of each joint.
fn predict(rig: &Rig, stack: &[Place<'_>], now: f64) -> Vec<[Four; 7]> {
    let joints = rig.joints().iter().enumerate().map(|(joint, rest)| {
        CHANNELS.map(|channel| {
            let items: Vec<_> = stack.iter().filter_map(|place| place.item(rig, joint, channel, now)).collect();
            resolve_groups(channel, read(&Body::of_joint(rest), channel), &items)
        })
    });
    joints.collect()
}

/// The largest error in some channels of a body, relative to the value or to 1.
fn error(body: &Body, expected: &[Four; 7], channels: std::ops::Range<usize>) -> f64 {
    let errors = channels.flat_map(|index| {
        let (found, expected) = (read(body, CHANNELS[index]), expected[index]);
        let found = if CHANNELS[index] == Channel::Rotation { aligned(found, expected) } else { found };
        let width = [3, 4, 3, 4, 1, 1, 1][index];
        (0..width).map(move |i| (found[i] - expected[i]).abs() / expected[i].abs().max(1.0))
    });
    errors.max_by(f64::total_cmp).unwrap_or(0.0)
}

/// The largest errors of an actor: in its own values, and in its matrices.
fn errors(troupe: &Troupe, actor: &Actor, expected: &[[Four; 7]], frames: &[Frame]) -> Outcome<[f64; 2]> {
    let Some(id) = actor.spawned else {
        let bodies = troupe.bodies[actor.rows.clone()].iter().zip(expected);
        return Ok([bodies.map(|(body, expected)| error(body, expected, 0..7)).fold(0.0, f64::max), 0.0]);
    };
    let (anim, mut worst) = (&troupe.anim, 0.0f64);
    let joints = anim.rig(id)?.joints();
    for (joint, values) in expected.iter().enumerate() {
        let mut lineage = std::iter::successors(Some(joint), |&joint| joints[joint].parent_index());
        assert_eq!(anim.joint_visible(id, joint)?, lineage.all(|joint| expected[joint][4][0] == 1.0));
        let floats = anim.joint_floats(id, joint)?.try_into().unwrap();
        let body = Body { color: anim.joint_color(id, joint)?, floats, visible: values[4][0] == 1.0, ..Body::PLAIN };
        worst = worst.max(error(&body, values, 3..7));
    }
    let matrices = [anim.world_matrices(id)?, anim.palette(id, 0)?, anim.palette(id, 1)?].concat();
    assert_eq!(matrices.len(), frames.len());
    Ok([worst, matrices.iter().zip(frames).map(|(found, frame)| frame.error(&Frame::of(found))).fold(0.0, f64::max)])
}

fn compare(role: Role, (count, joints): (usize, usize), stacks: Stacks, tolerances: [f64; 2]) -> Outcome {
    let mut rng = Rng::new((count * 31 + joints) as u64);
    let (assets, mut troupe, mut cast) = (Assets::new(&mut rng, joints)?, Troupe::new()?, Vec::new());
    for _ in 0..count {
        let actor = troupe.add(role, &assets.rig, pick(&mut rng, &[Ownership::SHARED, Ownership::EXCLUSIVE]))?;
        let placement = GlobalTransform::from(Body::random(&mut rng).local);
        actor.spawned.map_or(Ok(()), |id| troupe.anim.set_placement(id, placement))?;
        let stack = assets.stack(&mut rng, &mut troupe.anim, actor.subject, stacks)?;
        cast.push((actor, placement, stack));
    }
    let mut troupes: Vec<_> = SimdLevel::available().into_iter().map(|level| (level, troupe.clone())).collect();
    troupes.iter_mut().for_each(|(level, troupe)| troupe.anim.set_simd_level(*level));

    let mut now = 0.0;
    for dt in [0.0, 0.25, 0.3125, 0.4375, 1.0, 0.019_531_25, 2.810_546_875] {
        now += dt;
        troupes.iter_mut().try_for_each(|(_, troupe)| troupe.frame(dt, &Serial).map(|_| troupe.anim.validate()))?;
        for (index, (actor, placement, stack)) in cast.iter().enumerate() {
            let expected = predict(&assets.rig, stack, now);
            let locals = expected.iter().map(|values| values.map(|value| value.map(|part| part as f32)));
            let locals = locals.map(|[p, r, s, ..]| Transform::new([p[0], p[1], p[2]], r, [s[0], s[1], s[2]]));
            let frames = actor.spawned.map(|_| propagate(&assets.rig, *placement, &locals.collect::<Vec<_>>()));
            for (level, troupe) in &troupes {
                let errors = errors(troupe, actor, &expected, frames.as_deref().unwrap_or_default())?;
                assert!(
                    errors[0] <= tolerances[0] && errors[1] <= tolerances[1],
                    "errors of {errors:?} in {role:?} {index} of {count} with {joints} joints, at {now} s on {level}"
                );
            }
        }
    }
    Ok(())
}

fn compare_all(stacks: Stacks, tolerances: [f64; 2]) -> Outcome {
    let props = PROPS.map(|count| (Role::Prop, (count, 1)));
    let rigs = RIGS.into_iter().flat_map(|size| [(Role::Spawned, size), (Role::Bound, size)]);
    props.into_iter().chain(rigs).try_for_each(|(role, size)| compare(role, size, stacks, tolerances))
}

#[test]
fn keys_matrices_and_palettes_match_the_model() -> Outcome {
    compare_all(Stacks::OneClip, [2e-6, 1e-5])
}

#[test]
fn random_stacks_match_the_model() -> Outcome {
    compare_all(Stacks::Layers, [2e-5, 5e-5])
}

#[test]
fn random_stacks_with_groups_match_the_model() -> Outcome {
    compare_all(Stacks::Groups, [2e-5, 5e-5])
}

#[test]
fn curves_sampled_alone_match_the_model() -> Outcome {
    let mut rng = Rng::new(3);
    let tracks = random::tracks(&mut rng, 200);
    let clip = random::clip(&tracks)?;
    for time in (-2..36).map(|step| f64::from(step) / 16.0) {
        let pose = clip.sample(time);
        for (joint, track) in tracks.iter().enumerate().flat_map(|(joint, all)| all.iter().map(move |it| (joint, it))) {
            let mut body = Body::PLAIN;
            match pose.get(joint, track.channel) {
                Some(Value::Position(value)) => body.set_position(value),
                Some(Value::Rotation(value)) => body.set_rotation(value),
                Some(Value::Scale(value)) => body.set_scale(value),
                Some(Value::Color(value)) => body.set_color(value),
                Some(Value::Visibility(value)) => body.set_visible(value),
                Some(Value::Float(index, value)) => body.set_float(index, value),
                other => panic!("{other:?} for {:?}", track.channel),
            }
            let index = CHANNELS.iter().position(|&channel| channel == track.channel).unwrap();
            assert!(error(&body, &[track.sample(time); 7], index..index + 1) <= 2e-6, "{track:?} at {time}");
        }
    }
    Ok(())
}
