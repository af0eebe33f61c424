//! The work on one channel of the page in hand.

use crate::channel::{Channel, Raw};
use crate::layer::ROWS;

/// One channel of the page in hand. Each `u64` has a bit for each row.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Task {
    pub(super) code: usize,
    /// To be read from the host, and to be evaluated.
    pub(super) read: u64,
    pub(super) rows: u64,
    /// The host has written them.
    pub(super) host_written: u64,
    /// The host has no usable value.
    pub(super) unusable: u64,
    /// One entry carries the channel, and nothing else does.
    pub(super) sole: u64,
    /// Entries carry it, and there are several, or a commit, or a delta.
    pub(super) blended: u64,
    /// Our own value is not finite, or has the bits of the last applied one.
    pub(super) non_finite: u64,
    pub(super) unmoved: u64,
    /// Written, and to be read back once all else is written.
    pub(super) unchecked: u64,
    /// For the rows that the host has written: its values, and later the records that they replace.
    pub(super) values: [Raw; ROWS],
}

impl Task {
    pub(super) const BLANK: Self = Self {
        code: 0,
        read: 0,
        rows: 0,
        host_written: 0,
        unusable: 0,
        sole: 0,
        blended: 0,
        non_finite: 0,
        unmoved: 0,
        unchecked: 0,
        values: [[0.0; 4]; ROWS],
    };

    /// The rows that get a value.
    #[inline(always)]
    pub(super) fn usable(&self) -> u64 {
        self.rows & !self.unusable
    }

    /// The channel, of which all but the index of a float is known from `KIND`.
    #[inline(always)]
    pub(super) fn channel<const KIND: usize>(&self) -> Channel {
        if KIND < Channel::FIXED { Channel::of_code(KIND) } else { Channel::Float((self.code - Channel::FIXED) as u16) }
    }
}

/// `by_channel!(code, KIND, N => body)` runs the body with the kind and the width of a channel as constants.
/// So each loop over a page has a copy for each kind, in which all that depends on the channel folds away.
macro_rules! by_channel {
    ($code:expr, $kind:ident, $n:ident => $body:expr) => {
        match $code {
            0 => by_channel!(@as 0, 3, $kind, $n => $body),
            1 => by_channel!(@as 1, 4, $kind, $n => $body),
            2 => by_channel!(@as 2, 3, $kind, $n => $body),
            3 => by_channel!(@as 3, 4, $kind, $n => $body),
            4 => by_channel!(@as 4, 1, $kind, $n => $body),
            _ => by_channel!(@as 5, 1, $kind, $n => $body),
        }
    };
    (@as $code:literal, $width:literal, $kind:ident, $n:ident => $body:expr) => {{
        const $kind: usize = $code;
        const $n: usize = $width;
        $body
    }};
}

pub(super) use by_channel;
