//! Evaluating far or hidden things less often.

use alloc::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::support::clone_map;

/// How often a target or an instance is evaluated. Its time and its events run on regardless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UpdateRate {
    /// On every nth tick, where 1 is the default. Those that share a rate are spread evenly over the ticks.
    /// An update that falls due runs at the next apply or pose.
    Every(u16),
    /// Not until the rate is changed.
    Never,
    /// As [`Every`](Self::Every), but between its updates an instance still follows its
    /// [placement](crate::Animator::set_placement), in the pose of its last update. For characters that move.
    ///
    /// On a target or a bound instance it is the same as `Every`.
    PoseEvery(u16),
}

/// Which ticks are someone's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct UpdatePhase {
    /// 0 for never.
    pub(super) period: u16,
    pub(super) phase: u16,
    /// Whether a new placement shows between turns.
    pub(crate) follows_placement: bool,
}

impl UpdatePhase {
    pub(crate) const ALWAYS: Self = Self { period: 1, phase: 0, follows_placement: false };

    /// Whether any of these ticks is its turn.
    #[inline]
    pub(crate) fn includes(self, ticks: Ticks) -> bool {
        let turns_before = |tick: u64| (tick + u64::from(self.period - 1 - self.phase)) / u64::from(self.period);
        self.period == 1 || self.period != 0 && turns_before(ticks.first) != turns_before(ticks.last + 1)
    }
}

/// The ticks that an apply or a pose stands for: all since the one before. A host that advances
/// twice for each pose would otherwise never meet half of the turns.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ticks {
    pub(super) first: u64,
    pub(crate) last: u64,
}

impl Ticks {
    /// Moves on to the current tick. A second call within one tick stands for the same ones again.
    pub(crate) fn reach(&mut self, tick: u64) -> Self {
        if tick != self.last {
            *self = Self { first: self.last + 1, last: tick };
        }
        *self
    }
}

/// Deals out the phases of each period in turn.
#[derive(Debug, Default)]
pub(crate) struct PhaseAllocator(pub(super) BTreeMap<u16, u16>);

impl Clone for PhaseAllocator {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        clone_map(&mut self.0, &source.0);
    }
}

impl PhaseAllocator {
    /// The phase for a rate: `current` if that has the rate already, so that the host can set it every tick.
    pub(crate) fn phase(&mut self, rate: UpdateRate, current: UpdatePhase) -> Result<UpdatePhase> {
        let (period, follows_placement) = match rate {
            UpdateRate::Never => return Ok(UpdatePhase { period: 0, ..UpdatePhase::ALWAYS }),
            UpdateRate::Every(period) => (period, false),
            UpdateRate::PoseEvery(period) => (period, period > 1),
        };
        if period == 0 {
            return Err(Error::OutOfRange { what: "the ticks between updates", allowed: "1 or more" });
        }
        if period == current.period {
            return Ok(UpdatePhase { follows_placement, ..current });
        }
        let phase = self.0.entry(period).or_default();
        *phase = (*phase + 1) % period;
        Ok(UpdatePhase { period, phase: *phase, follows_placement })
    }
}
