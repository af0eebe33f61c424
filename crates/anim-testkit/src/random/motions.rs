//! Every kind of motion, with every option.

use anim_core::{
    Blend, Channel, Clip, ClockId, Ease, End, Error, JointMask, LayerGroup, Motion, Playable, Rig, Sequence, Shake,
    Spin, Spring, Tween, Value, Wave,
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

/// A procedural motion that ends.
fn part(rng: &mut Rng) -> Motion {
    let ((any, channel), (smooth, _), seconds, ease) = (value(rng, true), value(rng, false), seconds(rng), ease(rng));
    match rng.below(10) {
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
    let motion = maybe(rng, 0.2, motion, |motion, rng| motion.weight(rng.range(0.0, 1.2)));
    maybe(rng, 0.3, motion, |motion, rng| motion.at_end(pick(rng, &[End::Hold, End::Release, End::Commit])))
}

fn sequence(rng: &mut Rng) -> Motion {
    let steps = (0..1 + rng.below(4)).fold(Sequence::new(), |steps, _| {
        let step = part(rng);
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
    additive: Clip,
    mask: Option<JointMask>,
}

impl Repertoire {
    /// A rig of this many joints, with some clips.
    pub fn new(rng: &mut Rng, joints: usize) -> Result<Self, Error> {
        let rig = assets::rig(rng, joints)?;
        let clips = (0..3)
            .map(|_| assets::clip(&assets::tracks(rng, joints))?.to_builder().window("late", 0.5..1.7).build())
            .collect::<Result<Vec<_>, _>>()?;
        let (additive, mask) = (clips[0].additive(&rig.rest_pose())?, assets::mask(rng, joints)?);
        Ok(Self { rig, clips, additive, mask: (joints > 1).then_some(mask) })
    }

    /// A clip to cross-fade to.
    pub fn mixing(&self, rng: &mut Rng, clocks: &[ClockId]) -> Motion {
        let clip = pick(rng, &self.clips).into();
        let clip = maybe(rng, 0.3, clip, |clip, rng| clip.phase(rng.range(0.0, 1.0)));
        self.dress(rng, clip, clocks)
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
        let motion = match rng.below(14) {
            0 | 1 => pick(rng, &self.clips).blend(pick(rng, &[Blend::Mix, Blend::Override])),
            2 => self.additive.clone().into(),
            3 => Spin::new(rng.array::<3>(0.1, 1.0), rng.range(-9.0, 9.0)).into(),
            4 => Shake::endless(value(rng, false).0).frequency(rng.range(1.0, 30.0)).into(),
            5..=7 => sequence(rng),
            _ => part(rng),
        };
        self.dress(rng, motion, clocks)
    }

    fn dress(&self, rng: &mut Rng, motion: Motion, clocks: &[ClockId]) -> Motion {
        let motion = timed(rng, motion).tag(rng.below(1000) as u64);
        let motion = maybe(rng, 0.15, motion, |motion, _| motion.looping());
        let motion = maybe(rng, 0.05, motion, |motion, _| motion.ping_pong().looping());
        let motion = maybe(rng, 0.4, motion, |motion, rng| motion.clock(pick(rng, clocks)));
        let motion = maybe(rng, 0.15, motion, |motion, rng| motion.fade_in(seconds(rng)));
        self.mask.iter().fold(motion, |motion, mask| maybe(rng, 0.4, motion, |motion, _| motion.mask(mask)))
    }
}
