//! A time that is a straight line over a clock, for a while.

use crate::motion::{Leg, Timeline};
use crate::support::{FOREVER, Flicks};

/// The kernels count elapsed time in an `i32`, so an origin may be this old at most.
pub(crate) const EPOCH: Flicks = Flicks(1 << 31);

/// `time + slope * (elapsed - origin)`, where `elapsed` counts from the layer's anchor.
///
/// It is worked out from the anchor and the current leg alone, never from the time at which that is
/// done. So it has the same bits however the way there was split into ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    pub(crate) origin: Flicks,
    pub(crate) time: f64,
    pub(crate) slope: f64,
    /// It holds at least until here.
    pub(crate) until: Flicks,
    /// How far `time` may be from the same time in rounded integers.
    slack: f64,
}

impl Ramp {
    #[inline]
    pub(crate) fn new(time: Flicks, slope: f64) -> Self {
        Self { origin: Flicks::ZERO, time: time.to_f64(), slope, until: FOREVER, slack: 1.0 }
    }

    /// When it comes within its slack of `time`, or earlier.
    #[inline]
    pub(crate) fn nearing(&self, time: Flicks) -> Flicks {
        if self.slope == 0.0 || !time.is_finite() {
            return FOREVER;
        }
        self.origin + Flicks::round((time.to_f64() - self.slack.copysign(self.slope) - self.time) / self.slope)
            - Flicks(1)
    }

    /// Starts it where it enters a range of times, and ends it where it leaves.
    #[inline]
    pub(crate) fn confine(mut self, low: Flicks, high: Flicks) -> Self {
        if self.slope != 0.0 {
            let (entry, exit) = if self.slope > 0.0 { (low, high) } else { (high, low) };
            self.until = self.until.min(self.nearing(exit));
            if entry.is_finite() {
                self = self.moved_by(Flicks::round((entry.to_f64() - self.time) / self.slope).or_zero());
            }
        }
        self
    }

    /// The ramp of `offset + factor * (time - from)`.
    #[inline]
    pub(crate) fn mapped(self, from: Flicks, factor: f64, offset: Flicks) -> Self {
        let time = offset.to_f64() + factor * (self.time - from.to_f64());
        Self { time, slope: self.slope * factor, slack: self.slack * factor.abs() + 1.0, ..self }
    }

    /// From positions on a timeline to the time within one leg of it.
    #[inline]
    pub(crate) fn within(self, timeline: &Timeline, leg: Leg) -> Self {
        if timeline.duration == FOREVER {
            return self;
        }
        let (factor, offset) = if leg.mirrored { (-1.0, timeline.duration) } else { (1.0, Flicks::ZERO) };
        self.confine(leg.start, leg.start + timeline.duration).mapped(leg.start, factor, offset)
    }

    /// Stays at `time` for as long as this ramp holds.
    #[inline]
    pub(crate) fn held_at(self, time: Flicks) -> Self {
        Self { time: time.to_f64(), slope: 0.0, ..self }
    }

    /// Moves the origin up in whole epochs, until `elapsed` lies in the first one.
    #[inline]
    pub(crate) fn recent(self, elapsed: Flicks) -> Self {
        if self.slope == 0.0 {
            return self;
        }
        let recent = self.moved_by(Flicks((elapsed - self.origin).or_zero().0 & !(EPOCH.0 - 1)));
        Self { until: recent.until.min(recent.origin + EPOCH), ..recent }
    }

    #[inline]
    fn moved_by(self, flicks: Flicks) -> Self {
        Self { origin: self.origin + flicks, time: self.time + flicks.to_f64() * self.slope, ..self }
    }
}
