//! Working out a [`Score`] from its steps, once for all its plays.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::options::{Blend, End};
use super::part::PartKind;
use super::score::{Action, Leaf, Point, Score, Step, StepSpan};
use super::totals::with_totals;
use crate::channel::{Axes, Channel, Channels};
use crate::error::Result;
use crate::support::{FOREVER, Flicks, ones};

/// Later than any point that playback reaches.
const NEVER: Point = (FOREVER, u16::MAX);

impl Score {
    pub(crate) fn new(mut steps: Vec<Step>, duration: Flicks) -> Self {
        steps.sort_by_key(|step| step.start);
        let (steps, totalled): (Vec<_>, Vec<_>) = with_totals(steps).into_iter().unzip();
        let mut by_rank: Vec<usize> = (0..steps.len()).collect();
        by_rank.sort_by_key(|&index| steps[index].rank());
        let mut edges: Vec<_> = steps.iter().flat_map(|step| [step.start, step.end]).collect();
        edges.sort_unstable();
        edges.dedup();
        let mut score = Self {
            spans: spans(&steps, &by_rank, &totalled).into(),
            leaves: [].into(),
            cues: [].into(),
            anchors: [].into(),
            channels: Channels::NONE,
            edges: edges.into(),
            claims: [].into(),
            duration,
            end: if steps.iter().any(|step| step.at_end == End::Hold) { End::Hold } else { End::Commit },
            depth: 1 + steps.iter().filter_map(inner).map(|inner| inner.depth).max().unwrap_or(0),
            captured_floats: 0,
            outlives_claims: false,
            has_mix: false,
            has_clips: false,
            has_marks: false,
            steps: steps.into(),
        };
        score.list_leaves(&by_rank);
        score.sum_up_leaves();
        score.choose_anchors();
        score
    }

    /// The steps that it was made from.
    pub(crate) fn given_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| !step.is_total)
    }

    /// A copy in which every leaf blends this way.
    pub(super) fn with_blend(&self, blend: Blend) -> Result<Self> {
        let mut steps: Vec<_> = self.given_steps().cloned().collect();
        for step in &mut steps {
            match &mut step.action {
                Action::Part(part) => part.set_blend(blend)?,
                Action::Clip(_, own) => *own = blend,
                Action::Steps(inner) => *inner = Arc::new(inner.with_blend(blend)?),
            }
        }
        Ok(Self::new(steps, self.duration))
    }

    fn list_leaves(&mut self, by_rank: &[usize]) {
        let mut first_ranks = vec![0; self.steps.len()];
        by_rank.iter().fold(0, |rank, &index| {
            first_ranks[index] = rank;
            rank + leaf_count(&self.steps[index])
        });
        let (mut leaves, mut cues) = (Vec::new(), Vec::new());
        for ((step, index), rank) in self.steps.iter().zip(0..).zip(first_ranks) {
            let first = leaves.len() as u16;
            let is_on_top = step.blend() == Some(Blend::Additive) && !step.chained;
            let own = Leaf { step: index, rank, cues_needed: 0, captured_at: 0, weight: step.weight, is_on_top };
            let Some(inner) = inner(step) else {
                leaves.push(own);
                cues.extend(step.has_cue().then_some((step.start, first)));
                continue;
            };
            leaves.extend(inner.leaves.iter().map(|leaf| Leaf {
                rank: rank + leaf.rank,
                weight: step.weight * leaf.weight,
                is_on_top: leaf.is_on_top,
                ..own
            }));
            cues.extend(inner.cues.iter().map(|&(time, leaf)| (first_reaching(step, time), first + leaf)));
        }
        cues.sort_by_key(|cue| cue.0);
        for (&(_, leaf), needed) in cues.iter().zip(1..) {
            leaves[usize::from(leaf)].cues_needed = needed;
        }
        (self.leaves, self.cues) = (leaves.into(), cues.into());
    }

    fn sum_up_leaves(&mut self) {
        let mut claims = BTreeMap::new();
        for leaf in 0..self.leaves.len() {
            let step = self.leaf_step(leaf as u16);
            for (channel, axes) in step.part().filter(|_| step.yields()).into_iter().flat_map(|part| part.claims()) {
                claims.entry(channel).and_modify(|all| *all = *all | axes).or_insert(axes);
            }
            let captured = step.part().filter(|part| part.captures()).map_or(0, |part| {
                let floats: usize = part.channels().map(Channel::width).sum();
                // A spring takes a velocity too.
                floats << usize::from(matches!(part.kind, PartKind::Spring { .. }))
            });
            let (outlives, mixes) = (!step.yields(), step.blend() == Some(Blend::Mix));
            let has_marks = step.excerpt().map(|excerpt| !excerpt.marks().is_empty());
            self.channels |= step.channels();
            self.outlives_claims |= outlives;
            self.has_mix |= mixes;
            self.has_clips |= has_marks.is_some();
            self.has_marks |= has_marks == Some(true);
            self.leaves[leaf].captured_at = self.captured_floats as u16;
            self.captured_floats += captured;
        }
        self.claims = claims.into_iter().collect();
    }

    /// Those that yield come first, since they go beneath the additive layers and take the others along.
    fn choose_anchors(&mut self) {
        let mut first_of_kind = BTreeMap::new();
        for ((step, leaf), index) in self.leaf_steps().zip(&self.leaves).zip(0..) {
            // Each clip has joints of its own.
            let reach = (step.excerpt().map(|_| index), step.channels().contains(Channels::COLOR));
            first_of_kind.entry((leaf.is_on_top, !step.yields(), reach)).or_insert(index);
        }
        self.anchors = first_of_kind.into_values().collect();
    }
}

fn inner(step: &Step) -> Option<&Score> {
    if let Action::Steps(inner) = &step.action { Some(inner) } else { None }
}

fn leaf_count(step: &Step) -> u16 {
    inner(step).map_or(1, |inner| inner.leaves.len() as u16)
}

/// The first time at which a step has come to a time of its own. Played backward, it needs the values
/// that all its own steps would have left from the start.
fn first_reaching(step: &Step, own: Flicks) -> Flicks {
    let (mut low, mut high) = (step.start, if step.speed < 0.0 { step.start } else { step.end });
    while low < high {
        let middle = Flicks(low.0.midpoint(high.0));
        (low, high) = if step.position_at(middle) >= own { (low, middle) } else { (middle + Flicks(1), high) };
    }
    low
}

fn spans(steps: &[Step], by_rank: &[usize], totalled: &[Option<Flicks>]) -> Vec<StepSpan> {
    let (released, hidden) = (releases(steps), hidings(steps, by_rank));
    let (mut spans, mut first_leaf) = (Vec::<StepSpan>::with_capacity(steps.len()), 0);
    for (index, step) in steps.iter().enumerate() {
        let totalled = totalled[index].map_or(NEVER, |time| (time, 0));
        let gone = [released[index], released[index].min(hidden[index]).min(totalled)];
        let outlasted_by = [0, 1].map(|mode| {
            let mut count = index;
            while count > 0 && spans[count - 1].gone[mode] <= gone[mode] {
                count = spans[count - 1].outlasted_by[mode].into();
            }
            count as u16
        });
        spans.push(StepSpan { start: step.start, gone, outlasted_by, first_leaf });
        first_leaf += leaf_count(step);
    }
    spans
}

/// Where each step lets go. A clip that holds its end does so when the next clip starts.
fn releases(steps: &[Step]) -> Vec<Point> {
    let is_pose = |step: &Step| step.excerpt().is_some() && step.blend() != Some(Blend::Additive);
    let poses: Vec<_> = steps.iter().enumerate().filter(|(_, step)| is_pose(step)).collect();
    let release = |(index, step): (usize, &Step)| match step.at_end {
        End::Release if step.end < FOREVER => (step.end, 0),
        _ if is_pose(step) => {
            let next = poses.partition_point(|&(other, next)| other <= index || next.start < step.end);
            poses.get(next).map_or(NEVER, |(_, next)| (next.start, 0))
        }
        _ => NEVER,
    };
    steps.iter().enumerate().map(release).collect()
}

/// Where the steps above each step have come to hide all of it for good.
///
/// Only steps that yield take part. A take-over takes an axis from all those at once, so it lays none bare.
fn hidings(steps: &[Step], by_rank: &[usize]) -> Vec<Point> {
    let each_axis = |(channel, axes): (Channel, Axes)| ones(axes.0).map(move |axis| (channel, axis));
    let (mut hidden, mut covers) = (vec![NEVER; steps.len()], BTreeMap::new());
    for &index in by_rank.iter().rev() {
        let step = &steps[index];
        let claims = match &step.action {
            Action::Part(part) if step.yields() => part.claims().collect(),
            Action::Steps(inner) if !inner.outlives_claims => inner.claims.to_vec(),
            _ => Vec::new(),
        };
        let covered = claims.into_iter().flat_map(each_axis).map(|axis| covers.get(&axis).copied().unwrap_or(NEVER));
        hidden[index] = covered.max().unwrap_or(NEVER);
        for axis in covered_by(step).into_iter().flat_map(each_axis) {
            // Going down the ranks, each is no later than those found before.
            covers.insert(axis, (step.start, index as u16 + 1));
        }
    }
    hidden
}

/// What a step replaces outright, from its start on and for good.
fn covered_by(step: &Step) -> Vec<(Channel, Axes)> {
    let lasts = step.weight >= 1.0 && (step.at_end != End::Release || step.end == FOREVER);
    match &step.action {
        Action::Part(part) if lasts && step.has_cue() && part.blend == Blend::Override => part.claims().collect(),
        // Without an end and played backward, it runs into the time before its first step.
        Action::Steps(inner) if lasts && (step.speed > 0.0 || inner.duration < FOREVER) => {
            inner.steps.iter().take_while(|step| step.start.is_zero()).flat_map(covered_by).collect()
        }
        _ => Vec::new(),
    }
}
