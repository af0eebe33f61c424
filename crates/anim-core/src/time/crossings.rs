//! The markers and wraps between two positions, at a cost that does not grow with the distance.

use alloc::sync::Arc;

use crate::motion::{Leg, Timeline};
use crate::support::Flicks;

/// Beyond this many legs, whole cycles are reported once with a count.
const LISTED_LEGS: i64 = 32;

/// Calls `report(position, marker, count)` in the order of playback for what lies after `from` and
/// up to `to`, with no marker for a wrap. `from` itself counts if playback `starts` there.
pub(crate) fn crossings(
    timeline: &Timeline,
    markers: &[(Flicks, Arc<str>)],
    (from, to): (Flicks, Flicks),
    backward: bool,
    starts: bool,
    mut report: impl FnMut(Flicks, Option<&Arc<str>>, u64),
) {
    if timeline.duration.is_zero() {
        return markers.iter().filter(|_| starts).for_each(|(_, name)| report(Flicks::ZERO, Some(name), 1));
    }
    let direction = if backward { -1 } else { 1 };
    let (first, last) = (timeline.leg_at(from, backward).index, timeline.leg_at(to, backward).index);
    let legs_per_cycle = 1 + i64::from(timeline.ping_pong);
    let mut visit = |leg: Leg, count: u64| {
        let entry = leg.start + if backward { timeline.duration } else { Flicks::ZERO };
        if leg.index != first && (leg.index + i64::from(backward)) % legs_per_cycle == 0 {
            report(entry, None, count);
        }
        // A marker on the turn of a ping-pong has fired at the end of the leg before.
        let on_turn = |position| timeline.ping_pong && position == entry;
        for index in 0..markers.len() {
            let (time, name) = &markers[if leg.mirrored == backward { index } else { markers.len() - 1 - index }];
            let position = leg.start + if leg.mirrored { timeline.duration - *time } else { *time };
            let ahead = (position - from).0 * direction;
            let begun = if ahead == 0 { starts && leg.index == first } else { ahead > 0 && !on_turn(position) };
            if begun && (to - position).0 * direction >= 0 {
                report(position, Some(name), count);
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
