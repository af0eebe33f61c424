//! A time that is a straight line over a clock, for a while.

use crate::motion::{Leg, Timeline};
use crate::support::flicks::{self, FOREVER};

/// The kernels count elapsed time in an `i32`, so an origin may be this old at most.
pub(super) const EPOCH: i64 = 1 << 31;

/// `time + slope * (elapsed - origin)`, where `elapsed` counts from the layer's anchor.
///
/// It is worked out from the anchor and the current leg alone, never from the time at which that is
/// done. So it has the same bits however the way there was split into ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp {
    pub(super) origin: i64,
    pub(super) time: f64,
    pub(super) slope: f64,
    /// It holds at least until here.
    pub(super) until: i64,
    /// How far `time` may be from the same time in rounded integers.
    slack: f64,
}

impl Ramp {
    #[inline]
    pub(super) fn new(time: i64, slope: f64) -> Self {
        Self { origin: 0, time: time as f64, slope, until: FOREVER, slack: 1.0 }
    }

    /// When it comes within its slack of `time`, or earlier.
    #[inline]
    pub(super) fn nearing(&self, time: i64) -> i64 {
        if self.slope == 0.0 || time.abs() >= FOREVER {
            return FOREVER;
        }
        self.origin + flicks::round((time as f64 - self.slack.copysign(self.slope) - self.time) / self.slope) - 1
    }

    /// Starts it where it enters a range of times, and ends it where it leaves.
    #[inline]
    pub(super) fn confine(mut self, low: i64, high: i64) -> Self {
        if self.slope != 0.0 {
            let (entry, exit) = if self.slope > 0.0 { (low, high) } else { (high, low) };
            self.until = self.until.min(self.nearing(exit));
            if entry.abs() < FOREVER {
                self = self.moved_by(flicks::round((entry as f64 - self.time) / self.slope).max(0));
            }
        }
        self
    }

    /// The ramp of `offset + factor * (time - from)`.
    #[inline]
    pub(super) fn mapped(self, from: i64, factor: f64, offset: i64) -> Self {
        let time = offset as f64 + factor * (self.time - from as f64);
        Self { time, slope: self.slope * factor, slack: self.slack * factor.abs() + 1.0, ..self }
    }

    /// From positions on a timeline to the time within one leg of it.
    #[inline]
    pub(super) fn within(self, timeline: &Timeline, leg: Leg) -> Self {
        if timeline.duration == FOREVER {
            return self;
        }
        let (factor, offset) = if leg.mirrored { (-1.0, timeline.duration) } else { (1.0, 0) };
        self.confine(leg.start, leg.start + timeline.duration).mapped(leg.start, factor, offset)
    }

    /// Stays at `time` for as long as this ramp holds.
    #[inline]
    pub(super) fn held_at(self, time: i64) -> Self {
        Self { time: time as f64, slope: 0.0, ..self }
    }

    /// Moves the origin up in whole epochs, until `elapsed` lies in the first one.
    #[inline]
    pub(super) fn recent(self, elapsed: i64) -> Self {
        if self.slope == 0.0 {
            return self;
        }
        let recent = self.moved_by((elapsed - self.origin).max(0) & !(EPOCH - 1));
        Self { until: recent.until.min(recent.origin + EPOCH), ..recent }
    }

    #[inline]
    fn moved_by(self, flicks: i64) -> Self {
        Self { origin: self.origin + flicks, time: self.time + flicks as f64 * self.slope, ..self }
    }
}
