//! Where a motion is in its own time, and how that goes on.

use crate::asset::Mark;
use crate::motion::{End, Step, Timeline};
use crate::support::{FOREVER, Flicks};
use crate::time::Ramp;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) ramp: Ramp,
    /// The time within the motion now, exactly.
    pub(super) time: Flicks,
    pub(super) duration: Flicks,
    /// The index of the leg.
    pub(super) leg: i64,
    pub(super) begun: bool,
    pub(super) settled: bool,
    /// For a motion of no length: whether it shows its end rather than its start.
    pub(super) at_end: bool,
}

impl Place {
    /// `ramp` gives positions on the timeline.
    #[inline(always)]
    pub(super) fn on(timeline: &Timeline, position: Flicks, backward: bool, ramp: Ramp, begun: bool) -> Self {
        let leg = timeline.leg_at(position, backward);
        let (time, duration) = (timeline.time_in(leg, position), timeline.duration);
        let settled = timeline.end(backward) == Some(position);
        let ramp = if settled || duration.is_zero() { ramp.held_at(time) } else { ramp.within(timeline, leg) };
        Self { ramp, time, duration, leg: leg.index, begun, settled, at_end: leg.mirrored == backward }
    }

    /// The place of a step, given that of its sequence.
    #[inline]
    pub(super) fn of_step(&self, step: &Step) -> Self {
        let over = self.time >= step.end;
        let ramp = if self.time < step.moves {
            self.ramp.confine(step.start, step.moves).held_at(step.position)
        } else {
            let (low, high) = if over { (step.end, FOREVER) } else { (step.moves, step.end) };
            self.ramp.confine(low, high).mapped(step.moves, step.speed.into(), step.position)
        };
        let begun = self.begun && self.time >= step.start && !(over && step.at_end == End::Release);
        let mut place = Self::on(&step.timeline, step.position_at(self.time), step.speed < 0.0, ramp, begun);
        if place.settled && !over && self.time >= step.moves {
            // Rounding has brought it to its end a flick early. Played backward, it is about to move.
            place.ramp.until = place.ramp.origin;
        }
        place.settled |= self.settled;
        place
    }

    /// As if it stood still at a time.
    pub(super) fn stopped_at(self, time: Flicks) -> Self {
        Self { ramp: Ramp::new(time, 0.0), time, begun: true, settled: false, ..self }
    }

    /// When it comes near the next of some marks, or leaves its ramp.
    #[inline]
    pub(super) fn until(&self, marks: &[Mark]) -> Flicks {
        if marks.is_empty() {
            return self.ramp.until;
        }
        let next = if self.ramp.slope > 0.0 {
            marks.get(marks.partition_point(|mark| mark.time <= self.time))
        } else {
            marks[..marks.partition_point(|mark| mark.time < self.time)].last()
        };
        self.ramp.until.min(next.map_or(FOREVER, |mark| self.ramp.nearing(mark.time)))
    }
}
