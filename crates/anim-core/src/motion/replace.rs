//! Putting other clips into what is already being played.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::description::check_step_clip;
use super::excerpt::Excerpt;
use super::options::check_speed;
use super::score::{Action, Score, Step};
use super::timeline::Timeline;
use crate::asset::Clip;
use crate::error::{MisfitKind, Result};

/// Pairs of an old and a new clip, by the address of the old one, which the pair keeps from being used again.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClipReplacements(BTreeMap<usize, [Clip; 2]>);

impl ClipReplacements {
    pub(crate) fn insert(&mut self, old: &Clip, new: &Clip) {
        self.0.insert(Arc::as_ptr(&old.0).addr(), [old.clone(), new.clone()]);
    }

    /// The clip that takes the place of one, if any other does.
    pub(crate) fn get(&self, clip: &Clip) -> Option<&Clip> {
        self.0.get(&Arc::as_ptr(&clip.0).addr()).map(|[_, new]| new).filter(|new| !Arc::ptr_eq(&new.0, &clip.0))
    }

    /// What takes the place of an excerpt, if anything does.
    pub(crate) fn excerpt(&self, old: &Excerpt) -> Result<Option<Excerpt>> {
        let Some(clip) = self.get(&old.clip) else { return Ok(None) };
        if clip.0.additive != old.clip.0.additive {
            let why = "only one of the old and the new clip is additive, so they cannot blend the same way";
            return Err(MisfitKind::Blend.error(why).within("clip", clip.name()));
        }
        old.with_clip(clip).map(Some).map_err(|error| error.within("clip", clip.name()))
    }

    /// The same for a score. Every step keeps its times, so the leaves and the cues keep their numbers, and a
    /// sequence that is playing can go on with what it has captured.
    pub(crate) fn score(&self, old: &Score) -> Result<Option<Arc<Score>>> {
        if !old.leaf_steps().filter_map(Step::excerpt).any(|excerpt| self.get(&excerpt.clip).is_some()) {
            return Ok(None);
        }
        let mut steps: Vec<_> = old.given_steps().cloned().collect();
        for step in &mut steps {
            match &mut step.action {
                Action::Part(_) => {}
                Action::Steps(inner) => *inner = self.score(inner)?.unwrap_or_else(|| inner.clone()),
                Action::Clip(excerpt, _) => {
                    if let Some(new) = self.excerpt(excerpt)? {
                        *excerpt = new.clone();
                        stretch(step, &new).map_err(|error| error.within("clip", new.clip.name()))?;
                    }
                }
            }
        }
        Ok(Some(Arc::new(Score::new(steps, old.duration))))
    }
}

/// Sets the speed at which the new clip of a step fills the time of the old one.
fn stretch(step: &mut Step, excerpt: &Excerpt) -> Result<()> {
    check_step_clip(&excerpt.clip)?;
    let (old, new) = (step.timeline.duration, excerpt.duration());
    step.timeline = Timeline { duration: new, ..step.timeline }.checked()?;
    step.position = step.position.rescaled(old, new);
    if !old.is_zero() && !new.is_zero() {
        let speed = (f64::from(step.speed) * (new.to_f64() / old.to_f64())) as f32;
        step.speed = if speed == 0.0 { step.speed } else { speed };
    }
    check_speed(step.speed)
}
