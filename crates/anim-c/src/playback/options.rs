//! The options that every motion takes.

use anim_core::{Blend, ClockId, End, LayerId, Motion, Playable};

use crate::boundary::{
    AnimAnimatorId, AnimClockId, AnimLayerGroupId, AnimMaskId, AnimResult, AnimSubject, Def, Result, bad_enum, fail,
    write_defaults,
};

/// How a layer combines with the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimBlend(pub u32);

impl AnimBlend {
    /// As the motion has it: clips mix, springs and tweens to or from a value override, and the rest add.
    pub const OF_MOTION: AnimBlend = AnimBlend(0);
    /// Averaged by weight with the other Mix layers.
    pub const MIX: AnimBlend = AnimBlend(1);
    /// Drawn over the result so far.
    pub const OVERRIDE: AnimBlend = AnimBlend(2);
    /// Added to the result so far.
    pub const ADDITIVE: AnimBlend = AnimBlend(3);
}

impl AnimBlend {
    pub(crate) fn get(self) -> Result<Option<Blend>> {
        Ok(match self {
            Self::OF_MOTION => None,
            Self::MIX => Some(Blend::Mix),
            Self::OVERRIDE => Some(Blend::Override),
            Self::ADDITIVE => Some(Blend::Additive),
            _ => return bad_enum("an AnimBlend", self.0),
        })
    }
}

/// What a layer does when it has played to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimEnd(pub u32);

impl AnimEnd {
    /// As the motion has it: clips hold, springs and tweens to a value commit, and the rest release.
    pub const OF_MOTION: AnimEnd = AnimEnd(0);
    /// It stays on its end value until it is stopped.
    pub const HOLD: AnimEnd = AnimEnd(1);
    /// It goes away, and its channels return to the base.
    pub const RELEASE: AnimEnd = AnimEnd(2);
    /// Its end value becomes the base, and it goes away.
    pub const COMMIT: AnimEnd = AnimEnd(3);
}

/// How something new replaces what plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimTransition(pub u32);

impl AnimTransition {
    /// It replaces nothing.
    pub const NONE: AnimTransition = AnimTransition(0);
    /// It fades in while the Mix layers fade out and end. A length of 0 is a cut.
    pub const CROSS_FADE: AnimTransition = AnimTransition(1);
    /// The Mix layers go at once, and the difference in pose and velocity dies out.
    pub const INERTIAL: AnimTransition = AnimTransition(2);
}

/// Options of a layer, joined with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimPlayFlag(pub u32);

impl AnimPlayFlag {
    /// It repeats without end.
    pub const LOOPING: AnimPlayFlag = AnimPlayFlag(1);
    /// Each cycle goes to the end and back.
    pub const PING_PONG: AnimPlayFlag = AnimPlayFlag(2);
    /// Each cycle of a `by` tween starts where the one before has ended.
    pub const BUILD_UP: AnimPlayFlag = AnimPlayFlag(4);
    /// It shows its first value during its delay.
    pub const HOLD_START: AnimPlayFlag = AnimPlayFlag(8);
    /// It first stops the layers that were played with this flag and have the same channels, tag, mask and group.
    pub const RESTART: AnimPlayFlag = AnimPlayFlag(16);
    /// If the same clip is playing already, that layer is given and left alone.
    pub const UNLESS_PLAYING: AnimPlayFlag = AnimPlayFlag(32);
}

type Setter = fn(Motion) -> Motion;

const FLAGS: [(AnimPlayFlag, Setter); 6] = [
    (AnimPlayFlag::LOOPING, Motion::looping),
    (AnimPlayFlag::PING_PONG, Motion::ping_pong),
    (AnimPlayFlag::BUILD_UP, Motion::build_up),
    (AnimPlayFlag::HOLD_START, Motion::hold_start),
    (AnimPlayFlag::RESTART, Motion::restart),
    (AnimPlayFlag::UNLESS_PLAYING, Motion::unless_playing),
];

/// How to play a motion. A field that has its default leaves what a data file says.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimPlayDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// None by default.
    pub flags: AnimPlayFlag,
    /// How many cycles it plays, or 0 for the motion's own number.
    pub repeat: u32,
    /// Multiplies its time. It is 1 by default. At a negative speed it starts from its end.
    pub speed: f32,
    /// Where in its first cycle it starts, from 0 to 1.
    pub phase: f32,
    /// 0 or more, and 1 by default.
    pub weight: f32,
    /// How it combines with the other layers.
    pub blend: AnimBlend,
    /// What it does at its end.
    pub at_end: AnimEnd,
    /// How it replaces what plays. By default it replaces nothing.
    pub transition: AnimTransition,
    /// The length of that transition.
    pub transition_seconds: f64,
    /// The seconds of its clock before it starts.
    pub delay: f64,
    /// The seconds over which its weight rises from 0.
    pub fade_in: f64,
    /// The seconds before its end over which its weight falls to 0.
    pub fade_out_at_end: f64,
    /// For a clip: the first and the last second to play. With two zeros, all of it plays.
    pub range: [f32; 2],
    /// A number of yours, which its events carry.
    pub tag: u64,
    /// Its clock, or zero for the main one.
    pub clock: AnimClockId,
    /// Its weight at each joint, or zero for none.
    pub mask: AnimMaskId,
    /// A group to play in, or zero. A group knows its subject, so pass a zeroed one with it. It takes no inertial
    /// transition.
    pub group: AnimLayerGroupId,
}

impl Default for AnimPlayDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            flags: AnimPlayFlag::default(),
            repeat: 0,
            speed: 1.0,
            phase: 0.0,
            weight: 1.0,
            blend: AnimBlend::default(),
            at_end: AnimEnd::default(),
            transition: AnimTransition::default(),
            transition_seconds: 0.0,
            delay: 0.0,
            fade_in: 0.0,
            fade_out_at_end: 0.0,
            range: [0.0; 2],
            tag: 0,
            clock: AnimClockId::default(),
            mask: AnimMaskId::default(),
            group: AnimLayerGroupId::default(),
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimPlayDef {}

/// Writes the defaults of `AnimPlayDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_play_def_init(def: *mut AnimPlayDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Sets an option if its value is not the default.
pub(crate) fn unless_default<M, V: PartialEq>(options: M, value: V, default: V, set: impl FnOnce(M, V) -> M) -> M {
    if value == default { options } else { set(options, value) }
}

impl AnimPlayDef {
    fn applied_to(&self, mut motion: Motion) -> Result<Motion> {
        if FLAGS.iter().fold(self.flags.0, |unknown, (flag, _)| unknown & !flag.0) != 0 {
            return bad_enum("a set of AnimPlayFlag", self.flags.0);
        }
        if self.repeat != 0 && self.flags.0 & AnimPlayFlag::LOOPING.0 != 0 {
            return fail(AnimResult::INVALID, "a motion both loops and has a number of repeats");
        }
        motion =
            FLAGS.iter().filter(|(flag, _)| self.flags.0 & flag.0 != 0).fold(motion, |motion, (_, set)| set(motion));
        motion = unless_default(motion, self.repeat, 0, Motion::repeat);
        motion = unless_default(motion, self.speed, 1.0, Motion::speed);
        motion = unless_default(motion, self.phase, 0.0, Motion::phase);
        motion = unless_default(motion, self.weight, 1.0, Motion::weight);
        motion = unless_default(motion, self.delay, 0.0, Motion::delay);
        motion = unless_default(motion, self.fade_in, 0.0, Motion::fade_in);
        motion = unless_default(motion, self.fade_out_at_end, 0.0, Motion::fade_out_at_end);
        motion = unless_default(motion, self.range[0]..self.range[1], 0.0..0.0, Motion::range);
        motion = unless_default(motion, self.tag, 0, Motion::tag);
        motion = unless_default(motion, self.clock.get(), ClockId::default(), Motion::clock);
        if let Some(blend) = self.blend.get()? {
            motion = motion.blend(blend);
        }
        if let Some(mask) = self.mask.optional()? {
            motion = motion.mask(&mask);
        }
        Ok(match self.at_end {
            AnimEnd::OF_MOTION => motion,
            AnimEnd::HOLD => motion.at_end(End::Hold),
            AnimEnd::RELEASE => motion.at_end(End::Release),
            AnimEnd::COMMIT => motion.at_end(End::Commit),
            other => return bad_enum("an AnimEnd", other.0),
        })
    }

    pub(super) fn play(&self, animator: AnimAnimatorId, subject: AnimSubject, motion: Motion) -> Result<LayerId> {
        let core = &mut animator.write()?.core;
        let (motion, seconds, is_in_group) = (self.applied_to(motion)?, self.transition_seconds, self.group.bits != 0);
        if is_in_group && (subject.target.bits | subject.instance.bits) != 0 {
            return fail(AnimResult::INVALID, "a layer has both a subject and a group");
        }
        let (subject, group) = (subject.get()?, self.group.get());
        Ok(match (self.transition, is_in_group) {
            (AnimTransition::NONE, false) => core.play(subject, motion)?,
            (AnimTransition::NONE, true) => core.layer_group(group)?.play(motion)?,
            (AnimTransition::CROSS_FADE, false) => core.cross_fade(subject, motion, seconds)?,
            (AnimTransition::CROSS_FADE, true) => core.layer_group(group)?.cross_fade(motion, seconds)?,
            (AnimTransition::INERTIAL, false) => core.character(subject)?.inertial_cut(motion, seconds)?,
            (AnimTransition::INERTIAL, true) => {
                return fail(AnimResult::MISFIT, "a group takes no inertial transition");
            }
            (other, _) => return bad_enum("an AnimTransition", other.0),
        })
    }
}
