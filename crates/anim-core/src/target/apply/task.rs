//! The work on one channel of the page in hand.

use crate::channel::Channel;
use crate::target::column::Rows;

/// One channel of the page in hand. Each `u64` has a bit for each row.
#[derive(Clone, Debug)]
pub(super) struct Task {
    /// The host's values, then the records that the last apply left, and at last the values to write.
    pub(super) values: Rows,
    pub(super) code: usize,
    /// To be read from the host, and to be evaluated.
    pub(super) read: u64,
    pub(super) rows: u64,
    /// The host has written them.
    pub(super) host_written: u64,
    /// The host has no usable value.
    pub(super) unusable: u64,
    /// Our own value is not finite.
    pub(super) non_finite: u64,
}

/// The loops over a page have a copy for the code of each common channel, in which all that depends
/// on the channel folds away. This one stands for whichever channel the task has.
pub(super) const ANY_CODE: usize = usize::MAX;

impl Task {
    /// The rows that get a value.
    #[inline(always)]
    pub(super) fn usable(&self) -> u64 {
        self.rows & !self.unusable
    }

    /// The rows that are left to it, once these have been dealt with as whole transforms.
    #[inline(always)]
    pub(super) fn besides_transforms(&self, whole: u64) -> u64 {
        if self.code <= Channel::Scale.code() { !whole } else { u64::MAX }
    }

    #[inline(always)]
    pub(super) fn channel<const CODE: usize>(&self) -> Channel {
        match CODE {
            ANY_CODE => Channel::of_code(self.code),
            FLOAT_CODE => Channel::Float((self.code - Channel::FIXED) as u16),
            _ => Channel::of_code(CODE),
        }
    }
}

/// Stands for whichever float the task has.
const FLOAT_CODE: usize = Channel::FIXED;

/// `by_channel!(code, host.method(..))` calls the method's copy for a channel.
macro_rules! by_channel {
    ($code:expr, $host:ident.$method:ident $arguments:tt) => {
        match $code {
            0 => $host.$method::<0> $arguments,
            1 => $host.$method::<1> $arguments,
            2 => $host.$method::<2> $arguments,
            3 => $host.$method::<3> $arguments,
            4 => $host.$method::<4> $arguments,
            _ => $host.$method::<{ $crate::channel::Channel::FIXED }> $arguments,
        }
    };
}

pub(super) use by_channel;
