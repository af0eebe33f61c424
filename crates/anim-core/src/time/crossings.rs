//! The marks and wraps between two positions, at a cost that does not grow with the distance.

use crate::asset::{Mark, MarkKind};
use crate::motion::{Action, Leg, Score, Timeline};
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

/// A stretch of playback: what lies after `from` and up to `to`. `from` itself counts if playback `starts` there.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) from: Flicks,
    pub(crate) to: Flicks,
    pub(crate) backward: bool,
    pub(crate) starts: bool,
}

/// What has marks: a clip, or a sequence with clips among its steps.
#[derive(Clone, Copy)]
pub(crate) enum Marked<'a> {
    Clip(&'a [Mark]),
    Steps(&'a Score),
}

type Report<'r> = dyn FnMut(Flicks, Crossing<'_>, u64) + 'r;

/// Calls `report(position, crossing, count)` for what a stretch passes, leg by leg in the order of playback.
#[inline]
pub(crate) fn crossings(timeline: &Timeline, marked: Marked<'_>, stretch: Stretch, report: &mut Report<'_>) {
    let Stretch { from, to, backward, starts } = stretch;
    if timeline.duration.is_zero() {
        return match marked {
            _ if !starts => {}
            Marked::Clip(marks) => marks.iter().for_each(|mark| report(Flicks::ZERO, Crossing::Mark(mark, true), 1)),
            Marked::Steps(score) => marks_of_steps(score, Stretch { backward: false, ..stretch }, report),
        };
    }
    let direction = if backward { -1 } else { 1 };
    let (first, last) = (timeline.leg_at(from, backward).index, timeline.leg_at(to, backward).index);
    let legs_per_cycle = 1 + i64::from(timeline.ping_pong);
    let mut visit = |leg: Leg, count: u64| {
        let (entry, exit) = (leg.start, leg.start + timeline.duration);
        let (entry, exit) = if backward { (exit, entry) } else { (entry, exit) };
        if leg.index != first && (leg.index + i64::from(backward)) % legs_per_cycle == 0 {
            report(entry, Crossing::Wrap, count);
        }
        let rising = leg.mirrored == backward;
        let position_of = |time| leg.start + if leg.mirrored { timeline.duration - time } else { time };
        let marks = match marked {
            Marked::Clip(marks) => marks,
            Marked::Steps(score) => {
                let within = Stretch {
                    from: timeline.time_in(leg, if leg.index == first { from } else { entry }),
                    to: timeline.time_in(leg, if leg.index == last { to } else { exit }),
                    backward: !rising,
                    starts: if leg.index == first { starts } else { !timeline.ping_pong },
                };
                return marks_of_steps(score, within, &mut |time, mark, own| {
                    report(position_of(time), mark, count.saturating_mul(own));
                });
            }
        };
        // A marker on the turn of a ping-pong has fired at the end of the leg before. A window opens again.
        let on_turn = |mark: &Mark, position| timeline.ping_pong && position == entry && mark.kind == MarkKind::Marker;
        for index in 0..marks.len() {
            let mark = &marks[if rising { index } else { marks.len() - 1 - index }];
            let position = position_of(mark.time);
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

/// Reports the marks of the steps that a stretch of a sequence's time passes, each at that time. Steps report no wraps.
#[inline(never)]
fn marks_of_steps(score: &Score, stretch: Stretch, report: &mut Report<'_>) {
    let (low, high) = (stretch.from.min(stretch.to), stretch.from.max(stretch.to));
    let before = low - Flicks(1);
    let mut visit = |index: usize| {
        let step = &score.steps[index];
        let marked = match &step.action {
            _ if high < step.moves || step.end < low => return,
            Action::Clip(excerpt, _) if !excerpt.marks().is_empty() => Marked::Clip(excerpt.marks()),
            Action::Steps(inner) if inner.has_marks => Marked::Steps(inner),
            _ => return,
        };
        let own = Stretch {
            from: step.position_at(stretch.from),
            to: step.position_at(stretch.to),
            backward: stretch.backward != (step.speed < 0.0),
            starts: stretch.starts || !(step.moves..=step.end).contains(&stretch.from),
        };
        crossings(&step.timeline, marked, own, &mut |position, crossing, count| {
            if let Crossing::Mark(..) = crossing {
                let time = step.moves + (position - step.position).at_speed(1.0 / f64::from(step.speed));
                report(time.clamp(step.moves, step.end), crossing, count);
            }
        });
    };
    let (running, starting) =
        (score.effective(before, 0, None, true), score.begun_at(before, 0)..score.begun_at(high, 0));
    // Where one clip ends as another starts, the marks of the one that playback leaves come first.
    if stretch.backward {
        starting.rev().chain(running).for_each(visit);
    } else {
        running.for_each(&mut visit);
        starting.for_each(visit);
    }
}
