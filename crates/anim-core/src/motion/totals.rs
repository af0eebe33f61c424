//! Steps that add and commit never hide each other, so a long row of them would pile up in the stack.
//! After every few, a step of no length is put in that holds their total and stands for them from then on.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::array::from_fn;

use super::ease::Ease;
use super::options::{Blend, End};
use super::part::{Part, PartKind, TweenEnds};
use super::score::{Action, Step};
use super::timeline::Timeline;
use crate::channel::{Algebra, Axes, Channel, Raw};
use crate::math::quat;
use crate::support::{FOREVER, Flicks};

/// How many steps one total stands for, the total before it included.
const PILE: usize = 8;

/// Adds the totals to steps that are sorted by start. Gives each step with the time from which a total stands for it.
pub(super) fn with_totals(steps: Vec<Step>) -> Vec<(Step, Option<Flicks>)> {
    let mut order: Vec<usize> = (0..steps.len()).collect();
    order.sort_by_key(|&index| steps[index].rank());
    let mut steps: Vec<_> = steps.into_iter().map(|step| (step, None)).collect();
    let mut piles: BTreeMap<Channel, Vec<usize>> = BTreeMap::new();
    for (place, &index) in order.iter().enumerate() {
        let step = &steps[index].0;
        let Some((channel, ..)) = change_of(step) else {
            // A total would lie above this step, and what it stands for beneath.
            match step.part() {
                Some(part) if part.blend == Blend::Additive && !step.chained => {}
                Some(part) => part.channels().for_each(|channel| drop(piles.remove(&channel))),
                None => piles.clear(),
            }
            continue;
        };
        let (end, pile) = (step.end, piles.entry(channel).or_default());
        pile.push(index);
        let ends_with_next = order.get(place + 1).is_some_and(|&next| steps[next].0.rank() == step.rank());
        if pile.len() >= PILE && !ends_with_next {
            let total = total_of(channel, end, pile.iter().filter_map(|&index| change_of(&steps[index].0)));
            pile.drain(..).for_each(|index| steps[index].1 = Some(end));
            pile.push(steps.len());
            steps.push((total, None));
        }
    }
    steps.sort_by_key(|(step, _)| step.start);
    steps
}

/// The change on which a step comes to rest, if it is one that a total can stand for.
fn change_of(step: &Step) -> Option<(Channel, Axes, Raw)> {
    let ends_on_last = step.speed > 0.0 && !step.timeline.ping_pong && step.end < FOREVER;
    let part = step.part().filter(|part| step.is_chained() && ends_on_last && step.weight == 1.0 && !part.builds_up)?;
    let (channel, change) = match part.kind {
        PartKind::Tween { ends: TweenEnds::One(Channel::Visibility, _), .. } => return None,
        PartKind::Tween { ends: TweenEnds::One(channel, [_, last]), .. } => (channel, last),
        PartKind::Turn { vector: [x, y, z, _], .. } => {
            let angle = libm::sqrt([x, y, z].map(f64::from).iter().map(|part| part * part).sum());
            (Channel::Rotation, quat::from_axis_angle([x, y, z], angle as f32).unwrap_or(quat::IDENTITY))
        }
        _ => return None,
    };
    let identity = channel.algebra().identity();
    Some((channel, part.axes, from_fn(|axis| if part.axes.has(axis) { change[axis] } else { identity[axis] })))
}

fn total_of(channel: Channel, start: Flicks, changes: impl Iterator<Item = (Channel, Axes, Raw)>) -> Step {
    let algebra = channel.algebra();
    let (axes, total) = changes.fold((Axes::NONE, algebra.identity()), |(all, total), (_, axes, change)| {
        let total = match algebra {
            Algebra::Rotation => quat::normalize(quat::mul(total, change)).unwrap_or(total),
            Algebra::Factor => from_fn(|axis| total[axis] * change[axis]),
            Algebra::Offset | Algebra::Switch => from_fn(|axis| total[axis] + change[axis]),
        };
        (all | axes, total)
    });
    let kind = PartKind::Tween { ends: TweenEnds::One(channel, [total; 2]), captures: None, ease: Ease::Linear };
    Step {
        action: Action::Part(Part { axes, ..Part::new(kind, Blend::Additive, Flicks::ZERO, End::Commit) }),
        timeline: Timeline { duration: Flicks::ZERO, legs: 1, ping_pong: false },
        start,
        moves: start,
        end: start,
        position: Flicks::ZERO,
        speed: 1.0,
        weight: 1.0,
        at_end: End::Commit,
        chained: true,
        is_total: true,
    }
}
