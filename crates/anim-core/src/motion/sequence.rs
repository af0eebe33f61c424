//! Motions in a row and side by side, as one layer.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::description::{Content, Motion};
use super::options::{Blend, End, Options};
use super::part::{Part, PartKind};
use super::score::{Score, Step};
use crate::error::{Error, MisfitKind, Result, at_most};
use crate::support::{FOREVER, Flicks, Lock};

pub(crate) const MAX_STEPS: usize = 1024;
pub(crate) const MAX_DEPTH: usize = 8;

/// Any motions but lamps, in a row or side by side, played as one layer.
///
/// Time left over from one step carries into the next. A step may have its own repeats, speed,
/// phase, delay, weight, blend and end, and the last one may be endless. Steps that commit do so
/// when the sequence ends, so stopping it gives the old base back. Clones share their steps.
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
    draft: Result<Arc<Draft>>,
    /// Where the latest group of steps starts, and where the last of all steps ends.
    group: Flicks,
    end: Flicks,
    /// Of all steps, at any depth.
    count: usize,
}

#[derive(Debug, Default)]
struct Draft {
    /// Without the waits.
    steps: Vec<Step>,
    /// What the first clone to be played has made of them.
    score: Lock<Option<Arc<Score>>>,
}

impl Clone for Draft {
    fn clone(&self) -> Self {
        Self { steps: self.steps.clone(), score: Lock::default() }
    }
}

impl Sequence {
    /// An empty sequence.
    pub fn new() -> Self {
        Self { draft: Ok(Arc::default()), group: Flicks::ZERO, end: Flicks::ZERO, count: 0 }
    }

    /// Adds a step that starts when all earlier ones have ended.
    pub fn then(self, step: impl Into<Motion>) -> Self {
        Self { group: self.end, ..self }.with(step)
    }

    /// Adds a step that starts together with the one before.
    pub fn with(mut self, step: impl Into<Motion>) -> Self {
        if let Err(error) = self.add(step.into()) {
            self.draft = Err(error);
        }
        self
    }

    /// Adds a pause after all earlier steps.
    pub fn wait(self, seconds: impl Into<f64>) -> Self {
        self.then(Motion::of(Flicks::duration("a wait", seconds.into()).map(idle)))
    }

    fn add(&mut self, Motion { content, options }: Motion) -> Result<()> {
        let Draft { steps, score } = Arc::make_mut(self.draft.as_mut().map_err(|error| error.clone())?);
        *score.get_mut() = None;
        if self.group == FOREVER {
            return Err(MisfitKind::Endless.error("nothing can follow an endless step"));
        }
        let content = content?;
        self.count += match &content {
            Content::Steps(inner) => inner.leaf_steps().filter(|step| !step.is_total).count(),
            _ => 1,
        };
        at_most("steps in a sequence", self.count, MAX_STEPS)?;
        let end = match content {
            Content::Steps(inner) if options == Options::DEFAULT => {
                steps.extend(inner.given_steps().map(|step| step.clone().later(self.group)));
                (self.group + inner.duration).min(FOREVER)
            }
            content => {
                if let Content::Steps(inner) = &content {
                    at_most("sequences with options within each other", inner.depth + 1, MAX_DEPTH)?;
                }
                let step = content.into_step(&options, self.group)?;
                let (end, is_wait) = (step.end, step.part().is_some_and(|part| matches!(part.kind, PartKind::Wait)));
                steps.extend((!is_wait).then_some(step));
                end
            }
        };
        self.end = self.end.max(end);
        Ok(())
    }

    fn content(self) -> Result<Content> {
        let (draft, duration) = (self.draft?, self.end);
        if self.count == 0 {
            return Err(Error::Empty { what: "the sequence" });
        }
        if draft.steps.is_empty() {
            return Ok(idle(duration));
        }
        let arrange = |steps| Arc::new(Score::new(steps, duration));
        Ok(Content::Steps(match Arc::try_unwrap(draft) {
            Ok(Draft { steps, mut score }) => score.get_mut().take().unwrap_or_else(|| arrange(steps)),
            Err(shared) => {
                shared.score.with(|score| score.get_or_insert_with(|| arrange(shared.steps.clone())).clone())
            }
        }))
    }
}

fn idle(duration: Flicks) -> Content {
    Content::Part(Part::new(PartKind::Wait, Blend::Override, duration, End::Release))
}

impl Default for Sequence {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Sequence> for Motion {
    fn from(sequence: Sequence) -> Self {
        Self::of(sequence.content())
    }
}
