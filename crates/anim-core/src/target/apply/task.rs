//! The work on one channel of the page in hand.

use crate::channel::Channel;
use crate::target::column::Column;
use crate::target::page::{Due, Page};
use crate::target::rows::RowSet;

/// One channel of the page in hand.
#[derive(Clone, Debug)]
pub(super) struct Task {
    pub(super) code: usize,
    /// To be read from the host, and to be evaluated and shown.
    pub(super) read: RowSet,
    pub(super) rows: RowSet,
    /// It is not their turn, but a layer has started or ended there. Their bases are brought up to date
    /// now, so that their rate cannot change what they end on.
    pub(super) off_turn: RowSet,
    /// The host has written them.
    pub(super) host_written: RowSet,
    /// The host has no usable value.
    pub(super) unusable: RowSet,
    /// One entry carries the channel, and nothing else does.
    pub(super) sole: RowSet,
    /// Entries carry it, and there are several, or a commit, or a delta.
    pub(super) blended: RowSet,
    /// Our own value is not finite, or has the bits of the last applied one.
    pub(super) non_finite: RowSet,
    pub(super) unmoved: RowSet,
    /// Written, and to be read back once all else is written.
    pub(super) unchecked: RowSet,
    /// Whether any row is blended, and whether any is compared within an epsilon.
    pub(super) has_blended: bool,
    pub(super) has_tolerant: bool,
}

impl Task {
    /// What one column of a summarised page needs on this turn.
    #[inline(always)]
    pub(super) fn new(code: usize, column: &Column, page: &Page, due: &Due) -> Self {
        let (wanted, due) = ((column.driven() | column.commits | column.latch) & column.registered, due.on(code));
        let off_turn = wanted & page.unseen & page.present & !due;
        Self {
            code,
            read: (wanted & due | off_turn) & column.reading | column.holding() & due,
            rows: wanted & due & page.dirty,
            off_turn,
            host_written: RowSet::NONE,
            unusable: RowSet::NONE,
            sole: RowSet::NONE,
            blended: RowSet::NONE,
            non_finite: RowSet::NONE,
            unmoved: RowSet::NONE,
            unchecked: RowSet::NONE,
            has_blended: false,
            has_tolerant: false,
        }
    }

    /// The rows that get a value.
    #[inline(always)]
    pub(super) fn usable(&self) -> RowSet {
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
