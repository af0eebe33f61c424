//! The steps of a sequence, arranged so that those which matter at a time are found without a walk over the rest.
//!
//! A score is immutable, and all plays of a sequence share it. A step may be a score itself. The
//! *leaves* are the steps that are not, numbered through all depths. Each leaf can be one entry of a stack.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::excerpt::Excerpt;
use super::options::{Blend, End};
use super::part::Part;
use super::timeline::Timeline;
use crate::channel::{Axes, Channel, Channels};
use crate::support::{Flicks, prefetch_range, prefetch_whole};

#[derive(Debug)]
pub(crate) struct Score {
    /// Sorted by start.
    pub(crate) steps: Box<[Step]>,
    /// One for each step.
    pub(super) spans: Box<[StepSpan]>,
    pub(crate) leaves: Box<[Leaf]>,
    /// When each leaf that takes over or captures is first reached, earliest first.
    pub(crate) cues: Box<[(Flicks, u16)]>,
    /// Leaves that between them reach every stack which any leaf reaches, both beneath and on top.
    /// One of them keeps the sequence's place there until a step shows.
    pub(crate) anchors: Box<[u16]>,
    /// Every start and end of a step, sorted.
    pub(super) edges: Box<[Flicks]>,
    /// What a newer tween can take from it, sorted by channel.
    pub(crate) claims: Box<[(Channel, Axes)]>,
    pub(crate) channels: Channels,
    pub(crate) duration: Flicks,
    pub(super) end: End,
    /// How many scores it lies in at most, itself included.
    pub(crate) depth: usize,
    /// How many floats its leaves capture at one stack.
    pub(crate) captured_floats: usize,
    /// Whether some leaf plays on whatever is taken over.
    pub(crate) outlives_claims: bool,
    pub(crate) has_mix: bool,
    pub(crate) has_clips: bool,
    pub(crate) has_marks: bool,
}

/// Something on the time of its sequence.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) action: Action,
    pub(crate) timeline: Timeline,
    pub(crate) start: Flicks,
    /// Where its own time begins to run. That is after its start if it holds that through a delay.
    pub(crate) moves: Flicks,
    /// [`FOREVER`](crate::support::FOREVER) if it has no end.
    pub(crate) end: Flicks,
    /// The position on its own timeline at its start.
    pub(crate) position: Flicks,
    pub(crate) speed: f32,
    pub(crate) weight: f32,
    pub(crate) at_end: End,
    /// It was given as additive and committing, so later steps build on it.
    pub(crate) chained: bool,
    /// It was not given, but stands for the [total](super::totals) of some that were.
    pub(crate) is_total: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Part(Part),
    Clip(Excerpt, Blend),
    Steps(Arc<Score>),
}

/// A time, and for the steps that start just then, how many of all steps have taken over and captured.
pub(super) type Point = (Flicks, u16);

/// When a step has an effect. Each pair has that for a sequence at less than full weight, through
/// whose steps the earlier ones show, and then for one at full weight.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepSpan {
    pub(super) start: Flicks,
    /// Where it is let go or hidden.
    pub(super) gone: [Point; 2],
    /// How many steps lie before those that are gone by then too.
    pub(super) outlasted_by: [u16; 2],
    pub(super) first_leaf: u16,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    /// The step that it is, or lies in.
    pub(super) step: u16,
    /// Its place among the others in a stack.
    pub(crate) rank: u16,
    /// How many cues must have been played before it can show.
    pub(crate) cues_needed: u16,
    /// Where its floats are among the captured ones.
    pub(crate) captured_at: u16,
    /// Times the weights of the steps that it lies in.
    pub(crate) weight: f32,
    /// It is additive, and no later step builds on it. Such leaves lie on top of the stack, away from the others.
    pub(crate) is_on_top: bool,
}

impl Score {
    /// The step that a leaf is or lies in, and the number of the leaf within that.
    #[inline]
    pub(crate) fn step_of(&self, leaf: u16) -> (usize, u16) {
        let step = usize::from(self.leaves[usize::from(leaf)].step);
        (step, leaf - self.first_leaf(step))
    }

    #[inline]
    pub(crate) fn first_leaf(&self, step: usize) -> u16 {
        self.spans[step].first_leaf
    }

    #[inline]
    pub(crate) fn leaf_step(&self, mut leaf: u16) -> &Step {
        let mut score = self;
        loop {
            let (step, within) = score.step_of(leaf);
            match &score.steps[step].action {
                Action::Steps(inner) => (score, leaf) = (inner, within),
                _ => return &score.steps[step],
            }
        }
    }

    pub(crate) fn leaf_steps(&self) -> impl Iterator<Item = &Step> {
        (0..self.leaves.len() as u16).map(|leaf| self.leaf_step(leaf))
    }

    /// When a leaf that has a cue is first reached.
    #[inline]
    pub(crate) fn cue_time(&self, leaf: u16) -> Flicks {
        self.cues[usize::from(self.leaves[usize::from(leaf)].cues_needed) - 1].0
    }

    /// The axes of a channel that a newer tween can take from it.
    #[inline]
    pub(crate) fn claim(&self, channel: Channel) -> Axes {
        self.claims.binary_search_by_key(&channel, |claim| claim.0).map_or(Axes::NONE, |index| self.claims[index].1)
    }

    /// How many steps have begun at a time. The search is quickest if the step `near` or the next is the latest.
    #[inline]
    pub(crate) fn begun_at(&self, time: Flicks, near: usize) -> usize {
        partition_near(&self.spans, near, |span| span.start <= time)
    }

    /// The steps that have an effect at a time, latest first. If a step is `starting` just then, it and
    /// those after it hide nothing yet.
    #[inline]
    pub(crate) fn effective(
        &self,
        time: Flicks,
        near: usize,
        starting: Option<usize>,
        is_opaque: bool,
    ) -> impl Iterator<Item = usize> {
        let (mut left, mode) = (self.begun_at(time, near), usize::from(is_opaque));
        let now = (time, starting.unwrap_or(left) as u16);
        core::iter::from_fn(move || {
            while let Some(step) = left.checked_sub(1) {
                let span = &self.spans[step];
                if span.gone[mode] <= now {
                    left = span.outlasted_by[mode].into();
                    continue;
                }
                left = step;
                if is_opaque || !self.steps[step].is_total {
                    return Some(step);
                }
            }
            None
        })
    }

    /// Starts to load what playback reads as it passes from one step of a plain row to the next. It reads the one that
    /// it leaves only if the next `captures`.
    #[inline]
    pub(crate) fn prefetch(&self, step: usize, captures: bool) {
        prefetch_range(&self.spans, step..step + 3);
        prefetch_range(&self.leaves, step..step + 2);
        prefetch_range(&self.edges, step..step + 3);
        self.steps.get(step + 1).or(self.steps.first()).into_iter().for_each(prefetch_whole);
        self.steps.get(step).filter(|_| captures).into_iter().for_each(prefetch_whole);
    }

    /// The nearest start or end of a step that playback has yet to pass.
    #[inline]
    pub(crate) fn next_edge(&self, time: Flicks, near: usize, rising: bool) -> Option<Flicks> {
        let passed = partition_near(&self.edges, near, |&edge| edge <= time);
        self.edges.get(if rising { passed } else { passed.wrapping_sub(1) }).copied()
    }
}

/// `partition_point`, which first looks just after `near`. A binary search would wait for several cache lines in turn.
#[inline(always)]
fn partition_near<T>(list: &[T], near: usize, is_before: impl Fn(&T) -> bool) -> usize {
    if list.get(near).is_some_and(&is_before) {
        for index in near + 1..near + 3 {
            if !list.get(index).is_some_and(&is_before) {
                return index;
            }
        }
    }
    list.partition_point(is_before)
}
