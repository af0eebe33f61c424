//! One part on the time of its sequence.

use super::options::{Blend, End, Options};
use super::part::Part;
use super::timeline::Timeline;
use crate::error::{Error, Result};
use crate::support::{FOREVER, Flicks};

/// One part on the time of its sequence.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) part: Part,
    pub(crate) timeline: Timeline,
    pub(crate) start: Flicks,
    /// [`FOREVER`] if it has no end.
    pub(crate) end: Flicks,
    /// The position on its own timeline at its start.
    pub(crate) position: Flicks,
    pub(crate) speed: f32,
    pub(crate) weight: f32,
    /// It is additive and commits, so later steps build on it.
    pub(crate) chained: bool,
}

impl Step {
    pub(super) fn new(mut part: Part, options: &Options, at: Flicks) -> Result<Self> {
        let has_fade = options.fade_in.is_some() || options.fade_out.is_some() || options.unless_playing;
        if options.clock.is_some() || options.mask.is_some() || has_fade || options.tag != 0 {
            return Err(Error::Misfit {
                why: "a clock, a mask, a fade or a tag belongs on the whole sequence, not on a step",
            });
        }
        let pace = options.pace(part.duration)?;
        let (timeline, position, speed) = (pace.timeline, pace.position, pace.speed);
        if speed == 0.0 {
            return Err(Error::OutOfRange { what: "the speed of a step", allowed: "other than 0" });
        }
        options.blend.map_or(Ok(()), |blend| part.set_blend(blend))?;
        part.end = options.end.unwrap_or(part.end);
        let chained = part.blend == Blend::Additive && part.end == End::Commit;
        let length = timeline
            .end(speed < 0.0)
            .map_or(FOREVER, |end| Flicks::round((end - position).to_f64() / f64::from(speed)));
        Ok(Self { part, timeline, start: Flicks::ZERO, end: length, position, speed, weight: options.weight, chained }
            .later(at + pace.delay))
    }

    pub(super) fn later(self, by: Flicks) -> Self {
        Self { start: (self.start + by).min(FOREVER), end: (self.end + by).min(FOREVER), ..self }
    }

    /// The position on its own timeline at a time of the sequence.
    pub(crate) fn position_at(&self, time: Flicks) -> Flicks {
        match self.timeline.end(self.speed < 0.0) {
            Some(end) if time >= self.end => end,
            _ => self.timeline.clamp(self.position + (time - self.start).at_speed(self.speed.into())),
        }
    }

    /// Its place among the other steps in the stack. A step that overrides hides what came before
    /// it, including the additive steps that had ended and committed by then.
    pub(crate) fn rank(&self) -> (Flicks, bool) {
        if self.chained { (self.end, false) } else { (self.start, true) }
    }
}
