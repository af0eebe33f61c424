//! Motions in a row and side by side, as one layer.

use alloc::vec::Vec;

use super::description::{Content, Motion};
use super::options::{Blend, End, Options};
use super::part::{Part, PartKind};
use super::step::Step;
use crate::error::{Error, Result, at_most};
use crate::support::{FOREVER, Flicks};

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
    group: Flicks,
    end: Flicks,
}

impl Sequence {
    /// An empty sequence.
    pub fn new() -> Self {
        Self { steps: Ok(Vec::new()), group: Flicks::ZERO, end: Flicks::ZERO }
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
        let idle = |duration| Content::Part(Part::new(PartKind::Wait, Blend::Override, duration, End::Release));
        self.then(Motion::of(Flicks::duration("a wait", seconds.into()).map(idle)))
    }

    fn add(&mut self, Motion { content, options }: Motion) -> Result<()> {
        let steps = self.steps.as_mut().map_err(|error| error.clone())?;
        if self.group == FOREVER {
            return Err(Error::Misfit { why: "nothing can follow an endless step" });
        }
        let known = steps.len();
        match content? {
            Content::Part(part) => steps.push(Step::new(part, &options, self.group)?),
            Content::Steps(inner) if options == Options::DEFAULT => {
                steps.extend(inner.into_iter().map(|step| step.later(self.group)))
            }
            Content::Steps(_) => {
                return Err(Error::Misfit { why: "a step that has several parts cannot have options" });
            }
            Content::Clip(_) | Content::Lamp(..) => {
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
            if steps.is_empty() { Err(Error::Empty { what: "the sequence" }) } else { Ok(Content::Steps(steps)) }
        }))
    }
}
