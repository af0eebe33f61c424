//! Motions in a row and side by side, as one layer.

use alloc::vec::Vec;

use super::description::Options;
use super::{End, Motion, Part, Source, Timeline, travel};
use crate::error::{Error, Result, at_most};
use crate::stack::{ADDITIVE, CHAINED, Lane};
use crate::support::flicks::{self, FOREVER};

const MAX_STEPS: usize = 1024;

/// Tweens, spins, waves, shakes and springs in a row or side by side, played as one layer.
///
/// Time left over from one step carries into the next. A step may have its own repeats, speed,
/// phase, delay, weight, blend and end, and the last one may be endless. Steps that commit stay
/// in the stack until the sequence ends, and commit then, so stopping it gives the old base back.
///
/// ```
/// use anim_core::{Color, Playable, Sequence, Tween, Value};
///
/// let toast = Sequence::new()
///     .then(Tween::to(Value::position([0.0, 40.0, 0.0]), 0.2))
///     .with(Tween::from(Color::WHITE.with_alpha(0.0), 0.2))
///     .wait(2.0)
///     .then(Tween::by(Value::uniform_scale(1.1), 0.25).ping_pong().looping());
/// ```
#[derive(Clone, Debug)]
#[must_use = "a motion does nothing until it is played"]
pub struct Sequence {
    steps: Result<Vec<Step>>,
    /// Where the latest group of steps starts, and where the last of all steps ends.
    group: i64,
    end: i64,
}

/// One part on the time of its sequence.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) part: Part,
    pub(crate) timeline: Timeline,
    pub(crate) start: i64,
    /// [`FOREVER`] if it has no end.
    pub(crate) end: i64,
    /// The position on its own timeline at its start.
    pub(crate) position: i64,
    pub(crate) speed: f32,
    pub(crate) weight: f32,
}

impl Step {
    pub(super) fn new(mut part: Part, options: &Options, at: i64) -> Result<Self> {
        if options.clock.is_some() || options.mask.is_some() || options.fade_in.is_some() || options.tag != 0 {
            return Err(Error::Misfit {
                why: "a clock, a mask, a fade or a tag belongs on the whole sequence, not on a step",
            });
        }
        let playback = options.playback(part.duration)?;
        let (timeline, position, speed) = (playback.timeline, playback.position, playback.speed);
        if speed == 0.0 {
            return Err(Error::OutOfRange { what: "the speed of a step", allowed: "other than 0" });
        }
        options.blend.map_or(Ok(()), |blend| blend.impose(&mut part.lane))?;
        part.end = options.end.unwrap_or(part.end);
        part.lane.header.set(CHAINED, part.lane.header.has(ADDITIVE) && part.end == End::Commit);
        let length =
            timeline.end(speed < 0.0).map_or(FOREVER, |end| flicks::round((end - position) as f64 / f64::from(speed)));
        Ok(Self { part, timeline, start: 0, end: length, position, speed, weight: options.weight }
            .later(at + playback.delay))
    }

    fn later(self, by: i64) -> Self {
        Self { start: (self.start + by).min(FOREVER), end: (self.end + by).min(FOREVER), ..self }
    }

    /// The position on its own timeline at a time of the sequence.
    pub(crate) fn position_at(&self, time: i64) -> i64 {
        match self.timeline.end(self.speed < 0.0) {
            Some(end) if time >= self.end => end,
            _ => self.timeline.clamp(self.position + travel(time - self.start, self.speed.into())),
        }
    }

    /// Its place among the other steps in the stack. A step that overrides hides what came before
    /// it, including the additive steps that had ended and committed by then.
    pub(crate) fn rank(&self) -> (i64, bool) {
        if self.part.lane.header.has(CHAINED) { (self.end, false) } else { (self.start, true) }
    }
}

impl Sequence {
    /// An empty sequence.
    pub fn new() -> Self {
        Self { steps: Ok(Vec::new()), group: 0, end: 0 }
    }

    /// Adds a step that starts when all earlier ones have ended.
    pub fn then(self, step: impl Into<Motion>) -> Self {
        Self { group: self.end, ..self }.with(step)
    }

    /// Adds a step that starts together with the one before.
    pub fn with(mut self, step: impl Into<Motion>) -> Self {
        if let Err(error) = self.add(step.into()) {
            self.steps = Err(error);
        }
        self
    }

    /// Adds a pause after all earlier steps.
    pub fn wait(self, seconds: impl Into<f64>) -> Self {
        let idle = |duration| Source::Part(Part::new(Lane::new(0), duration, End::Release));
        self.then(Motion::of(flicks::duration("a wait", seconds.into()).map(idle)))
    }

    fn add(&mut self, Motion { source, options }: Motion) -> Result<()> {
        let steps = self.steps.as_mut().map_err(|error| error.clone())?;
        if self.group == FOREVER {
            return Err(Error::Misfit { why: "nothing can follow an endless step" });
        }
        let known = steps.len();
        match source? {
            Source::Part(part) => steps.push(Step::new(part, &options, self.group)?),
            Source::Steps(inner) if options == Options::DEFAULT => {
                steps.extend(inner.into_iter().map(|step| step.later(self.group)))
            }
            Source::Steps(_) => return Err(Error::Misfit { why: "a step that has several parts cannot have options" }),
            Source::Clip(_) | Source::Lamp(..) => {
                return Err(Error::Misfit {
                    why: "a clip or a lamp cannot be a step: play it as a layer, with a delay",
                });
            }
        }
        self.end = steps[known..].iter().fold(self.end, |end, step| end.max(step.end));
        at_most("steps in a sequence", steps.len(), MAX_STEPS)
    }
}

impl Default for Sequence {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Sequence> for Motion {
    fn from(sequence: Sequence) -> Self {
        Self::of(sequence.steps.and_then(|mut steps| {
            steps.sort_by_key(|step| step.start);
            if steps.is_empty() { Err(Error::Empty { what: "the sequence" }) } else { Ok(Source::Steps(steps)) }
        }))
    }
}
