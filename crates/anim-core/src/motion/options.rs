//! The options that all motions share, as values.

use alloc::boxed::Box;
use core::ops::Range;

use super::layer_state::LayerState;
use super::timeline::Timeline;
use crate::asset::JointMask;
use crate::error::{Error, MisfitKind, Result, in_range, not_negative};
use crate::support::{ClockId, FOREVER, Flicks};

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
    pub(crate) fade_out: Option<f64>,
    pub(crate) unless_playing: bool,
    pub(crate) tag: u64,
    pub(crate) holds_start: bool,
    pub(super) builds_up: bool,
    pub(crate) restarts: bool,
    pub(super) range: Option<Range<f32>>,
    pub(crate) resumed: Option<Box<LayerState>>,
}

/// Checked options of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub(crate) timeline: Timeline,
    pub(crate) position: Flicks,
    pub(crate) speed: f32,
    pub(crate) delay: Flicks,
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
        fade_out: None,
        unless_playing: false,
        tag: 0,
        holds_start: false,
        builds_up: false,
        restarts: false,
        range: None,
        resumed: None,
    };

    /// Whether nothing has been said about time.
    pub(crate) fn is_untimed(&self) -> bool {
        (self.count, self.ping_pong, self.speed, self.phase, self.delay, self.end, self.fade_out)
            == (Some(1), false, 1.0, None, 0.0, None, None)
            && self.resumed.is_none()
    }

    /// Checks the weight and the options of time, for a motion of this duration.
    #[inline(always)]
    pub(crate) fn pace(&self, duration: Flicks) -> Result<Pace> {
        not_negative("a weight", self.weight)?;
        check_speed(self.speed)?;
        let legs = match self.count {
            None => 0,
            Some(count @ 1..=0x7FFF_FFFF) => count << u32::from(self.ping_pong),
            Some(_) => return Err(Error::OutOfRange { what: "a repeat count", allowed: "from 1 to 2^31 - 1" }),
        };
        let timeline = Timeline { duration, legs, ping_pong: self.ping_pong && duration != FOREVER }.checked()?;
        let last_cycle = if self.speed < 0.0 { timeline.total() } else { None };
        let position = match self.phase {
            None => last_cycle.unwrap_or_default(),
            Some(_) if duration == FOREVER => {
                return Err(MisfitKind::Endless.error("a motion without end has no phase: seek it instead"));
            }
            Some(phase) => {
                in_range("a phase", phase.into(), (0.0..=1.0).contains(&phase), "from 0 to 1")?;
                let cycle = duration * (1 + i64::from(timeline.ping_pong));
                last_cycle.map_or(Flicks::ZERO, |total| total - cycle)
                    + Flicks::round(f64::from(phase) * cycle.to_f64())
            }
        };
        Ok(Pace { timeline, position, speed: self.speed, delay: Flicks::duration("a delay", self.delay)? })
    }
}
