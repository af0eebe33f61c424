//! One step on the time of its sequence.

use super::excerpt::Excerpt;
use super::options::{Blend, End, Options};
use super::part::Part;
use super::score::{Action, Step};
use crate::channel::Channels;
use crate::error::{Error, MisfitKind, Result};
use crate::support::{FOREVER, Flicks};

impl Step {
    pub(super) fn new(action: Action, duration: Flicks, at_end: End, options: &Options, at: Flicks) -> Result<Self> {
        let has_fade = options.fade_in.is_some() || options.fade_out.is_some() || options.unless_playing;
        if options.clock.is_some() || options.mask.is_some() || has_fade || options.tag != 0 {
            return Err(
                MisfitKind::Step.error("a clock, a mask, a fade or a tag belongs on the whole sequence, not on a step")
            );
        }
        if options.restarts || options.resumed.is_some() {
            return Err(MisfitKind::Step.error("only a whole sequence can restart or resume, and not a step"));
        }
        let pace = options.pace(duration)?;
        let (timeline, position, speed) = (pace.timeline, pace.position, pace.speed);
        if speed == 0.0 {
            return Err(Error::OutOfRange { what: "the speed of a step", allowed: "other than 0" });
        }
        let chained = matches!(&action, Action::Part(part) if part.blend == Blend::Additive) && at_end == End::Commit;
        let length = timeline
            .end(speed < 0.0)
            .map_or(FOREVER, |end| Flicks::round((end - position).to_f64() / f64::from(speed)));
        let (moves, weight) = (pace.delay, options.weight);
        let (start, end) = (if options.holds_start { Flicks::ZERO } else { moves }, moves + length);
        let is_total = false;
        Ok(Self { action, timeline, start, moves, end, position, speed, weight, at_end, chained, is_total }.later(at))
    }

    pub(super) fn later(self, by: Flicks) -> Self {
        let [start, moves, end] = [self.start, self.moves, self.end].map(|time| (time + by).min(FOREVER));
        Self { start, moves, end, ..self }
    }

    #[inline]
    pub(crate) fn part(&self) -> Option<&Part> {
        if let Action::Part(part) = &self.action { Some(part) } else { None }
    }

    #[inline]
    pub(crate) fn excerpt(&self) -> Option<&Excerpt> {
        if let Action::Clip(excerpt, _) = &self.action { Some(excerpt) } else { None }
    }

    /// How a leaf blends.
    pub(super) fn blend(&self) -> Option<Blend> {
        match &self.action {
            Action::Part(part) => Some(part.blend),
            Action::Clip(_, blend) => Some(*blend),
            Action::Steps(_) => None,
        }
    }

    /// The kinds of channel that a leaf drives.
    #[inline]
    pub(crate) fn channels(&self) -> Channels {
        let of_clip = self.excerpt().map_or(Channels::NONE, |excerpt| excerpt.clip.0.layout.kinds);
        self.part().into_iter().flat_map(Part::channels).fold(of_clip, |all, channel| all | channel.into())
    }

    /// Whether it adds, and later steps build on it.
    #[inline]
    pub(crate) fn is_chained(&self) -> bool {
        self.chained && self.blend() == Some(Blend::Additive)
    }

    /// Whether it takes over or captures when it is first reached.
    pub(super) fn has_cue(&self) -> bool {
        self.part().is_some_and(|part| part.takes_over || part.captures())
    }

    /// Whether a newer tween takes its channels from it.
    pub(crate) fn yields(&self) -> bool {
        self.has_cue() || self.is_chained()
    }

    /// The position on its own timeline at a time of the sequence.
    #[inline]
    pub(crate) fn position_at(&self, time: Flicks) -> Flicks {
        match self.timeline.end(self.speed < 0.0) {
            Some(end) if time >= self.end => end,
            _ => self.timeline.clamp(self.position + (time - self.moves).or_zero().at_speed(self.speed.into())),
        }
    }

    /// The time within its own motion at a time of the sequence.
    pub(crate) fn time_at(&self, time: Flicks) -> Flicks {
        self.timeline.time_at(self.position_at(time), self.speed < 0.0)
    }

    /// Its place among the other steps in the stack. A step that overrides hides what came before
    /// it, including the additive steps that had ended and committed by then.
    pub(super) fn rank(&self) -> (Flicks, bool) {
        if self.chained { (self.end, false) } else { (self.start, true) }
    }
}
