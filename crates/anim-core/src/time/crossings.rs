//! The marks and wraps between two positions, at a cost that does not grow with the distance.

use crate::asset::{Mark, MarkKind};
use crate::motion::{Leg, Timeline};
use crate::support::Flicks;

/// Beyond this many legs, whole cycles are reported once with a count.
const LISTED_LEGS: i64 = 32;

/// Something that playback has passed.
#[derive(Clone, Copy)]
pub(crate) enum Crossing<'a> {
    Wrap,
    /// With whether the time within the clip was rising.
    Mark(&'a Mark, bool),
}

/// Calls `report(position, crossing, count)` in the order of playback for what lies after `from` and
/// up to `to`. `from` itself counts if playback `starts` there.
pub(crate) fn crossings(
    timeline: &Timeline,
    marks: &[Mark],
    (from, to): (Flicks, Flicks),
    backward: bool,
    starts: bool,
    mut report: impl FnMut(Flicks, Crossing<'_>, u64),
) {
    if timeline.duration.is_zero() {
        return marks.iter().filter(|_| starts).for_each(|mark| report(Flicks::ZERO, Crossing::Mark(mark, true), 1));
    }
    let direction = if backward { -1 } else { 1 };
    let (first, last) = (timeline.leg_at(from, backward).index, timeline.leg_at(to, backward).index);
    let legs_per_cycle = 1 + i64::from(timeline.ping_pong);
    let mut visit = |leg: Leg, count: u64| {
        let entry = leg.start + if backward { timeline.duration } else { Flicks::ZERO };
        if leg.index != first && (leg.index + i64::from(backward)) % legs_per_cycle == 0 {
            report(entry, Crossing::Wrap, count);
        }
        // A marker on the turn of a ping-pong has fired at the end of the leg before. A window opens again.
        let on_turn = |mark: &Mark, position| timeline.ping_pong && position == entry && mark.kind == MarkKind::Marker;
        let rising = leg.mirrored == backward;
        for index in 0..marks.len() {
            let mark = &marks[if rising { index } else { marks.len() - 1 - index }];
            let position = leg.start + if leg.mirrored { timeline.duration - mark.time } else { mark.time };
            let ahead = (position - from).0 * direction;
            let begun = if ahead == 0 { starts && leg.index == first } else { ahead > 0 && !on_turn(mark, position) };
            if begun && (to - position).0 * direction >= 0 {
                report(position, Crossing::Mark(mark, rising), count);
            }
        }
    };
    visit(timeline.leg(first), 1);
    let mut index = first;
    while index != last {
        let left = (last - index) * direction;
        if left > LISTED_LEGS {
            let cycles = (left - 1) / legs_per_cycle;
            (1..=legs_per_cycle).for_each(|leg| visit(timeline.leg(index + leg * direction), cycles as u64));
            index += cycles * legs_per_cycle * direction;
        } else {
            index += direction;
            visit(timeline.leg(index), 1);
        }
    }
}
