//! Every kind of motion, with every option.

use anim_core::{
    AssetTable, Axes, Blend, Channel, Clip, ClockId, Ease, End, Error, Flipbook, JointMask, LayerGroup, Motion,
    Playable, Reload, Rig, Sequence, Shake, Spin, Spring, Tween, Value, Wave,
};

use super::{CHANNELS, assets};
use crate::reference::motions::EASINGS;
use crate::{Body, Rng};

/// One of the choices.
pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())].clone()
}

/// Any easing.
pub fn ease(rng: &mut Rng) -> Ease {
    let [x1, y1, x2, y2] = rng.array(0.1, 0.9);
    if rng.chance(0.1) { Ease::Bezier(x1, y1, x2, y2) } else { pick(rng, &EASINGS) }
}

/// Often in eighths, so that things happen at the same instant and on the ends of ticks.
pub(super) fn seconds(rng: &mut Rng) -> f64 {
    if rng.chance(0.6) { rng.below(8) as f64 / 8.0 } else { rng.range(0.01, 1.0).into() }
}

pub(super) fn speed(rng: &mut Rng) -> f32 {
    pick(rng, &[1.0, -1.0, 2.0, 0.5, 0.37, 1.7, -2.9, 11.3])
}

/// A value of one channel. Half are positions, so that motions meet.
fn value(rng: &mut Rng, with_visibility: bool) -> (Value, Channel) {
    let channel = if rng.chance(0.4) { Channel::Position } else { pick(rng, &CHANNELS) };
    let channel = if channel == Channel::Visibility && !with_visibility { Channel::Rotation } else { channel };
    (assets::value(rng, channel).0, channel)
}

/// A value of a channel that has axes, and some of those.
fn some_axes(rng: &mut Rng) -> (Value, Axes) {
    let channel = pick(rng, &[Channel::Position, Channel::Position, Channel::Scale, Channel::Color]);
    let last = if channel == Channel::Color { Axes::ALPHA } else { Axes::Z };
    (assets::value(rng, channel).0, pick(rng, &[Axes::X, Axes::Y, last, Axes::X | last]))
}

/// A change that builds up over a few cycles.
fn building_up(rng: &mut Rng) -> Motion {
    let change: Motion = match rng.below(3) {
        0 => Spin::by(rng.array::<3>(0.1, 1.0), rng.range(-4.0, 4.0), seconds(rng)).into(),
        _ => Tween::by(value(rng, false).0, seconds(rng)).ease(ease(rng)).into(),
    };
    change.repeat(2 + rng.below(2) as u32).build_up().speed(speed(rng))
}

/// A procedural motion that ends.
fn part(rng: &mut Rng) -> Motion {
    let ((any, channel), (smooth, _), seconds, ease) = (value(rng, true), value(rng, false), seconds(rng), ease(rng));
    let (vector, axes) = some_axes(rng);
    match rng.below(15) {
        10 => Tween::to(vector, seconds).ease(ease).only(axes).into(),
        11 => pick(rng, &[Tween::from(vector, seconds), Tween::by(vector, seconds)]).only(axes).into(),
        12 => Spring::to(vector).angular_frequency(rng.range(8.0, 40.0)).only(axes).into(),
        13 => Flipbook::new(rng.below(2) as u16, 1..=1 + rng.below(5) as u32, pick(rng, &[8.0, 12.0, 23.7])).into(),
        0 | 1 => Tween::to(any, seconds).ease(ease).into(),
        2 => Tween::to(Body::random(rng).local, seconds).ease(ease).into(),
        3 => Tween::from(any, seconds).ease(ease).into(),
        4 => Tween::between(assets::value(rng, channel).0, any, seconds).ease(ease).into(),
        5 => Tween::by(any, seconds).ease(ease).into(),
        6 => Spin::by(rng.array::<3>(0.1, 1.0), rng.range(-12.0, 12.0), seconds).ease(ease).into(),
        7 => Wave::new(smooth, rng.range(0.3, 5.0)).lasting(seconds).into(),
        8 => Shake::new(smooth, seconds).seed(rng.next_u64() as u32).into(),
        _ => Spring::to(smooth).angular_frequency(rng.range(8.0, 40.0)).damping(pick(rng, &[0.4, 1.0, 1.6])).into(),
    }
}

/// Applies an option now and then.
fn maybe(rng: &mut Rng, chance: f32, motion: Motion, option: impl FnOnce(Motion, &mut Rng) -> Motion) -> Motion {
    if rng.chance(chance) { option(motion, rng) } else { motion }
}

/// The options that steps and layers share.
fn timed(rng: &mut Rng, motion: Motion) -> Motion {
    let motion = maybe(rng, 0.15, motion, |motion, rng| motion.repeat(2 + rng.below(2) as u32));
    let motion = maybe(rng, 0.15, motion, |motion, rng| motion.ping_pong().repeat(1 + rng.below(2) as u32));
    let motion = maybe(rng, 0.3, motion, |motion, rng| motion.speed(speed(rng)));
    let motion = maybe(rng, 0.4, motion, |motion, rng| motion.delay(seconds(rng)));
    let motion = maybe(rng, 0.15, motion, |motion, _| motion.hold_start());
    let motion = maybe(rng, 0.2, motion, |motion, rng| motion.weight(rng.range(0.0, 1.2)));
    maybe(rng, 0.3, motion, |motion, rng| motion.at_end(pick(rng, &[End::Hold, End::Release, End::Commit])))
}

/// A sequence, some of whose steps are these clips, or sequences down to some depth.
fn sequence(rng: &mut Rng, clips: &[Clip], depth: usize) -> Motion {
    let steps = (0..1 + rng.below(4)).fold(Sequence::new(), |steps, _| {
        let step = match rng.below(16) {
            0 => return steps.then(building_up(rng)),
            1 => pick(rng, clips).range(0.25..rng.range(0.5, 1.0)),
            2 | 3 if depth > 0 => sequence(rng, clips, depth - 1),
            _ => part(rng),
        };
        let step = maybe(rng, 0.4, step, |step, rng| timed(rng, step));
        match rng.below(4) {
            0 => steps.with(step),
            1 => steps.wait(seconds(rng)).then(step),
            _ => steps.then(step),
        }
    });
    steps.into()
}

/// A rig with what can be played on it. That of a rig with one joint also plays on props.
#[derive(Clone, Debug)]
pub struct Repertoire {
    /// The rig.
    pub rig: Rig,
    /// Clips that mix.
    pub clips: Vec<Clip>,
    /// The same without their windows, which a step cannot have.
    steps: Vec<Clip>,
    additive: Clip,
    mask: Option<JointMask>,
}

impl Repertoire {
    /// A rig of this many joints, with some clips.
    pub fn new(rng: &mut Rng, joints: usize) -> Result<Self, Error> {
        let rig = assets::rig(rng, joints)?;
        let steps = (0..3).map(|_| assets::clip(&assets::tracks(rng, joints))).collect::<Result<Vec<_>, _>>()?;
        let with_window = |clip: &Clip| clip.to_builder().window("late", 0.5..1.7).build();
        let clips = steps.iter().map(with_window).collect::<Result<Vec<_>, _>>()?;
        let (additive, mask) = (clips[0].additive(&rig.rest_pose())?, assets::mask(rng, joints)?);
        Ok(Self { rig, clips, steps, additive, mask: (joints > 1).then_some(mask) })
    }

    /// A copy whose clips have lost some joints, and have been made longer.
    pub fn with_fewer_curves(&self, rng: &mut Rng) -> Result<Self, Error> {
        let mut thin = |clip: &Clip| {
            let (kept, seconds) = (rng.next_u64(), clip.duration() * pick(rng, &[1.0, 1.3, 2.0]));
            clip.to_builder().retain_curves(|joint, _| kept >> (joint % 64) & 1 == 1).duration(seconds).build()
        };
        let mut all = |clips: &[Clip]| clips.iter().map(&mut thin).collect::<Result<_, _>>();
        Ok(Self { clips: all(&self.clips)?, steps: all(&self.steps)?, ..self.clone() })
    }

    /// Replaces each of its clips by that of another.
    pub fn replaced_by(&self, other: &Self) -> Reload {
        let [old, new] = [self, other].map(|own| own.clips.iter().chain(&own.steps).chain([&own.additive]));
        old.zip(new).fold(Reload::new(), |reload, (old, new)| reload.clip(old, new))
    }

    /// Gives its rig and its clips names that start with `prefix`.
    pub fn add_to(&self, table: &mut AssetTable, prefix: &str) -> Result<(), Error> {
        table.add_rig(prefix, &self.rig)?;
        let mut clips = self.clips.iter().chain(&self.steps).chain([&self.additive]).enumerate();
        clips.try_for_each(|(index, clip)| table.add_clip(&format!("{prefix}/{index}"), clip))
    }

    /// A clip to cross-fade to.
    pub fn mixing(&self, rng: &mut Rng, clocks: &[ClockId]) -> Motion {
        let clip = pick(rng, &self.clips).into();
        let clip = maybe(rng, 0.15, clip, |clip, rng| clip.range(rng.range(0.0, 0.8)..1.5));
        let clip = maybe(rng, 0.3, clip, |clip, rng| clip.phase(rng.range(0.0, 1.0)));
        self.dress(rng, clip, clocks)
    }

    /// A sequence of clips alone, which lets go at its end.
    pub fn row_of_clips(&self, rng: &mut Rng) -> Motion {
        let step = |row: Sequence, _| {
            let blend = pick(rng, &[Blend::Mix, Blend::Override, Blend::Additive]);
            row.then(pick(rng, &self.steps).blend(blend).weight(0.5).speed(speed(rng)))
        };
        (0..3).fold(Sequence::new(), step).at_end(End::Release)
    }

    /// A group of either blend.
    pub fn group(&self, rng: &mut Rng) -> LayerGroup {
        let group = pick(rng, &[LayerGroup::new(), LayerGroup::additive()]).weight(pick(rng, &[1.0, 1.0, 0.6]));
        self.mask.iter().filter(|_| rng.chance(0.5)).fold(group, LayerGroup::mask)
    }

    /// A clip that fades itself in and out.
    pub fn one_shot(&self, rng: &mut Rng, clocks: &[ClockId]) -> Motion {
        let clip = pick(rng, &self.clips).speed(speed(rng)).clock(pick(rng, clocks));
        clip.blend(pick(rng, &[Blend::Mix, Blend::Override])).fade_in(seconds(rng)).fade_out_at_end(seconds(rng))
    }

    /// Any motion but a lamp.
    pub fn motion(&self, rng: &mut Rng, clocks: &[ClockId]) -> Motion {
        let motion = match rng.below(15) {
            0 | 1 => pick(rng, &self.clips).blend(pick(rng, &[Blend::Mix, Blend::Override])),
            2 => self.additive.clone().into(),
            3 => Spin::new(rng.array::<3>(0.1, 1.0), rng.range(-9.0, 9.0)).into(),
            4 => Shake::endless(value(rng, false).0).frequency(rng.range(1.0, 30.0)).into(),
            5..=7 => sequence(rng, &self.steps, 2),
            8 => return building_up(rng).clock(pick(rng, clocks)),
            _ => part(rng),
        };
        self.dress(rng, motion, clocks)
    }

    fn dress(&self, rng: &mut Rng, motion: Motion, clocks: &[ClockId]) -> Motion {
        let motion = timed(rng, motion).tag(rng.below(1000) as u64);
        let motion = maybe(rng, 0.1, motion, |motion, _| motion.restart().tag(1000));
        let motion = maybe(rng, 0.15, motion, |motion, _| motion.looping());
        let motion = maybe(rng, 0.05, motion, |motion, _| motion.ping_pong().looping());
        let motion = maybe(rng, 0.4, motion, |motion, rng| motion.clock(pick(rng, clocks)));
        let motion = maybe(rng, 0.15, motion, |motion, rng| motion.fade_in(seconds(rng)));
        self.mask.iter().fold(motion, |motion, mask| maybe(rng, 0.4, motion, |motion, _| motion.mask(mask)))
    }
}
