//! A change to a stack within a tick. These are played in order, so one long tick equals many short ones.

use crate::support::Flicks;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// Its fade has come to an end.
    Faded,
    /// It has played to its end.
    Finished,
    Started,
}

/// It is one number, which a sort compares without a branch. From the high bits down it has its instant, whether it is a
/// start, the serial and the slot of its layer, and whether that has finished. So ends come before the starts of an instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PendingChange(i128);

impl PendingChange {
    const START: u64 = 1 << 63;
    const FINISH: u64 = 1;

    /// A slot has fewer than 30 bits.
    #[inline]
    pub(super) fn new(instant: Flicks, cause: Cause, serial: u32, slot: u32) -> Self {
        let cause = match cause {
            Cause::Faded => 0,
            Cause::Finished => Self::FINISH,
            Cause::Started => Self::START,
        };
        Self(i128::from(instant.0) << 64 | i128::from(cause | u64::from(serial) << 31 | u64::from(slot) << 1))
    }

    /// In real time.
    #[inline]
    pub(super) fn instant(self) -> Flicks {
        Flicks((self.0 >> 64) as i64)
    }

    #[inline]
    pub(super) fn slot(self) -> u32 {
        (self.0 as u32) << 1 >> 2
    }

    #[inline]
    pub(super) fn cause(self) -> Cause {
        match self.0 as u64 & (Self::START | Self::FINISH) {
            0 => Cause::Faded,
            Self::FINISH => Cause::Finished,
            _ => Cause::Started,
        }
    }
}
