//! Evaluating far or hidden things less often.

use alloc::collections::BTreeMap;

use crate::error::{Error, Result};

/// How often a target or an instance is evaluated. Its time and its events run on regardless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UpdateRate {
    /// On every nth tick, where 1 is the default. Those that share a rate take turns evenly.
    Every(u16),
    /// Not until the rate is changed.
    Never,
}

/// Which ticks are someone's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cadence {
    /// 0 for never.
    period: u16,
    phase: u16,
}

impl Cadence {
    pub(crate) const ALWAYS: Self = Self { period: 1, phase: 0 };

    #[inline]
    pub(crate) fn includes(self, tick: u64) -> bool {
        self.period == 1 || self.period != 0 && tick % u64::from(self.period) == u64::from(self.phase)
    }
}

/// Deals out the phases of each period in turn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spreader(BTreeMap<u16, u16>);

impl Spreader {
    /// The cadence for a rate: `current` if that has the rate already, so that the host can set it every tick.
    pub(crate) fn cadence(&mut self, rate: UpdateRate, current: Cadence) -> Result<Cadence> {
        match rate {
            UpdateRate::Every(0) => Err(Error::OutOfRange { what: "the ticks between updates", allowed: "1 or more" }),
            UpdateRate::Never => Ok(Cadence { period: 0, phase: 0 }),
            UpdateRate::Every(period) if period == current.period => Ok(current),
            UpdateRate::Every(period) => {
                let phase = self.0.entry(period).or_default();
                *phase = (*phase + 1) % period;
                Ok(Cadence { period, phase: *phase })
            }
        }
    }
}
