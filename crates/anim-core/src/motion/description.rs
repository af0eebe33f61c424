//! The one type that everything playable becomes.

use alloc::vec::Vec;

use super::{Step, Timeline};
use crate::asset::{Clip, JointMask};
use crate::error::{Error, Result, in_range, not_negative};
use crate::signal::SignalMask;
use crate::stack::{ADDITIVE, CAPTURES, Lane, MIX, SPIN, TAKES_OVER, TURN};
use crate::support::flicks::{self, FOREVER};
use crate::support::{ClockId, SignalId};

/// How a layer combines with those beneath it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Averaged by weight with the other Mix layers. The base makes up any weight short of 1.
    Mix,
    /// Drawn over the result so far, by its weight.
    Override,
    /// Added to the result so far: an offset, a turn about the local axes, or a multiplier.
    Additive,
}

impl Blend {
    pub(crate) fn of_flags(flags: u32) -> Self {
        match flags & (MIX | ADDITIVE) {
            0 => Self::Override,
            MIX => Self::Mix,
            _ => Self::Additive,
        }
    }

    /// Makes a lane blend this way. Only a lane that overrides takes its channels over.
    pub(crate) fn impose(self, lane: &mut Lane) -> Result<()> {
        if self != Self::Additive && lane.header.has(SPIN | TURN) {
            return Err(Error::Misfit { why: "a spin can only be additive" });
        }
        if self == Self::Additive && lane.header.has(CAPTURES) {
            return Err(Error::Misfit { why: "a motion that starts from the current value cannot be additive" });
        }
        lane.header.set(MIX, self == Self::Mix);
        lane.header.set(ADDITIVE, self == Self::Additive);
        if self != Self::Override {
            lane.header.set(TAKES_OVER, false);
        }
        Ok(())
    }
}

/// What a layer does when it has played to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum End {
    /// It stays on its end value until it is stopped. The default for clips.
    Hold,
    /// It goes away, and its channels return to the base.
    Release,
    /// Its end value becomes the base, and it goes away. The default for springs and for tweens
    /// that go to a value.
    Commit,
}

/// Something to play, with its options. Everything [`Playable`](super::Playable) converts to it.
///
/// Mistakes in it are reported when it is played.
#[derive(Clone, Debug)]
#[must_use = "a motion does nothing until it is played"]
pub struct Motion {
    pub(crate) source: Result<Source>,
    pub(crate) options: Options,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Part(Part),
    Steps(Vec<Step>),
    Clip(Clip),
    Lamp(Part, SignalId, SignalMask),
}

/// A procedural motion that fits one lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) lane: Lane,
    pub(crate) duration: i64,
    pub(crate) end: End,
    /// The control points, if the easing is a Bezier.
    pub(crate) bezier: [f32; 4],
}

impl Part {
    #[inline]
    pub(super) fn new(lane: Lane, duration: i64, end: End) -> Self {
        Self { lane, duration, end, bezier: [0.0; 4] }
    }
}

/// As the caller gave them, unchecked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Options {
    /// `None` for no end.
    pub(super) count: Option<u32>,
    pub(super) ping_pong: bool,
    pub(super) speed: f32,
    pub(super) phase: Option<f32>,
    pub(super) delay: f64,
    pub(crate) weight: f32,
    pub(crate) blend: Option<Blend>,
    pub(crate) end: Option<End>,
    pub(crate) clock: Option<ClockId>,
    pub(crate) mask: Option<JointMask>,
    pub(crate) fade_in: Option<f64>,
    pub(crate) tag: u64,
}

/// Checked options of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playback {
    pub(crate) timeline: Timeline,
    pub(crate) position: i64,
    pub(crate) speed: f32,
    pub(crate) delay: i64,
}

pub(crate) fn check_speed(speed: f32) -> Result<()> {
    in_range("a speed", speed.into(), speed.abs() <= 1e6, "from -1e6 to 1e6")
}

impl Options {
    pub(super) const DEFAULT: Self = Self {
        count: Some(1),
        ping_pong: false,
        speed: 1.0,
        phase: None,
        delay: 0.0,
        weight: 1.0,
        blend: None,
        end: None,
        clock: None,
        mask: None,
        fade_in: None,
        tag: 0,
    };

    /// Whether nothing has been said about time.
    pub(crate) fn is_untimed(&self) -> bool {
        (self.count, self.ping_pong, self.speed, self.phase, self.delay, self.end)
            == (Some(1), false, 1.0, None, 0.0, None)
    }

    /// Checks the weight and the options of time, for a motion of this duration.
    #[inline]
    pub(crate) fn playback(&self, duration: i64) -> Result<Playback> {
        not_negative("a weight", self.weight)?;
        check_speed(self.speed)?;
        let legs = match self.count {
            None => 0,
            Some(count @ 1..=0x7FFF_FFFF) => count << u32::from(self.ping_pong),
            Some(_) => return Err(Error::OutOfRange { what: "a repeat count", allowed: "from 1 to 2^31 - 1" }),
        };
        if duration != FOREVER && duration.checked_mul(legs.into()).is_none_or(|total| total >= FOREVER) {
            return Err(Error::OutOfRange { what: "the length of all repeats", allowed: "below 100 years" });
        }
        let timeline = Timeline { duration, legs, ping_pong: self.ping_pong && duration != FOREVER };
        let last_cycle = if self.speed < 0.0 { timeline.total() } else { None };
        let position = match self.phase {
            None => last_cycle.unwrap_or(0),
            Some(_) if duration == FOREVER => {
                return Err(Error::Misfit { why: "a motion without end has no phase: seek it instead" });
            }
            Some(phase) => {
                in_range("a phase", phase.into(), (0.0..=1.0).contains(&phase), "from 0 to 1")?;
                let cycle = duration << u32::from(timeline.ping_pong);
                last_cycle.map_or(0, |total| total - cycle) + flicks::round(f64::from(phase) * cycle as f64)
            }
        };
        Ok(Playback { timeline, position, speed: self.speed, delay: flicks::duration("a delay", self.delay)? })
    }
}

impl Motion {
    /// Whether it is a clip or has a joint mask, and so is meant for a rig where there is a choice.
    pub fn names_joints(&self) -> bool {
        self.options.mask.is_some() || matches!(self.source, Ok(Source::Clip(_)))
    }

    #[inline]
    pub(super) fn of(source: Result<Source>) -> Self {
        Self { source, options: Options::DEFAULT }
    }

    /// Whether it adds unless it is told otherwise.
    pub(crate) fn is_additive(&self) -> bool {
        match &self.source {
            Ok(Source::Part(part) | Source::Lamp(part, ..)) => part.lane.header.has(ADDITIVE),
            Ok(Source::Steps(steps)) => steps.iter().any(|step| step.part.lane.header.has(ADDITIVE)),
            Ok(Source::Clip(clip)) => clip.0.additive,
            Err(_) => false,
        }
    }

    /// Parts that run side by side.
    pub(super) fn of_parts(parts: Result<impl Iterator<Item = Result<Part>>>) -> Self {
        Self::of(parts.and_then(|parts| {
            let mut parts = parts.peekable();
            let first = parts.next().ok_or(Error::Empty { what: "the motion" })??;
            if parts.peek().is_none() {
                return Ok(Source::Part(first));
            }
            let steps = [Ok(first)].into_iter().chain(parts).map(|part| Step::new(part?, &Options::DEFAULT, 0));
            steps.collect::<Result<_>>().map(Source::Steps)
        }))
    }
}

impl From<Clip> for Motion {
    fn from(clip: Clip) -> Self {
        Self::of(Ok(Source::Clip(clip)))
    }
}

impl From<&Clip> for Motion {
    fn from(clip: &Clip) -> Self {
        clip.clone().into()
    }
}
