//! Repeats, in integers.
//!
//! A *position* runs along the whole of a playback, repeats unrolled. A *leg* is one pass over the
//! motion, and its *time* runs from 0 to the duration, or back on the way home of a ping-pong.

use crate::error::{Error, Result};
use crate::support::{FOREVER, Flicks};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeline {
    /// Of one leg. [`FOREVER`] for a motion that runs on in both directions.
    pub(crate) duration: Flicks,
    /// 0 for no end.
    pub(crate) legs: u32,
    pub(crate) ping_pong: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub(crate) index: i64,
    /// Its lowest position.
    pub(crate) start: Flicks,
    /// Whether its time falls as the position rises.
    pub(crate) mirrored: bool,
}

impl Timeline {
    /// Refuses repeats that are too long to count.
    #[inline]
    pub(crate) fn checked(self) -> Result<Self> {
        let total = self.duration.0.checked_mul(self.legs.into());
        if self.duration != FOREVER && total.is_none_or(|total| total >= FOREVER.0) {
            return Err(Error::OutOfRange { what: "the length of all repeats", allowed: "below 100 years" });
        }
        Ok(self)
    }

    /// The highest position, if there is one. The lowest is then 0.
    #[inline]
    pub(crate) fn total(&self) -> Option<Flicks> {
        (self.legs != 0 && self.duration != FOREVER).then(|| self.duration * i64::from(self.legs))
    }

    /// The position at which playback in this direction ends.
    #[inline]
    pub(crate) fn end(&self, backward: bool) -> Option<Flicks> {
        self.total().map(|total| if backward { Flicks::ZERO } else { total })
    }

    #[inline]
    pub(crate) fn clamp(&self, position: Flicks) -> Flicks {
        // Endless repeats of no length go nowhere.
        let reach = if self.duration.is_zero() { Flicks::ZERO } else { FOREVER };
        self.total().map_or(position.clamp(-reach, reach), |total| position.clamp(Flicks::ZERO, total))
    }

    /// The leg of a clamped position. The boundary between two belongs to the one that comes next.
    #[inline]
    pub(crate) fn leg_at(&self, position: Flicks, backward: bool) -> Leg {
        let last = i64::from(self.legs) - 1;
        self.leg(if self.duration == FOREVER || self.legs == 1 {
            0
        } else if self.duration.is_zero() {
            if backward { 0 } else { last.max(0) }
        } else {
            let index = (position.0 - i64::from(backward)).div_euclid(self.duration.0);
            if self.legs == 0 { index } else { index.clamp(0, last) }
        })
    }

    #[inline]
    pub(crate) fn leg(&self, index: i64) -> Leg {
        Leg { index, start: self.duration * index, mirrored: self.ping_pong && index & 1 == 1 }
    }

    #[inline]
    pub(crate) fn time_in(&self, leg: Leg, position: Flicks) -> Flicks {
        if leg.mirrored { self.duration - (position - leg.start) } else { position - leg.start }
    }

    #[inline]
    pub(crate) fn time_at(&self, position: Flicks, backward: bool) -> Flicks {
        self.time_in(self.leg_at(position, backward), position)
    }
}
