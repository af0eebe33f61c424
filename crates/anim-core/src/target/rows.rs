//! Sets of the rows of a page, and batches of eight of them for the kernels.

use crate::layer::{BlockInfo, Headers, ROWS};
use crate::simd::{LANES, Simd, lanes_in_set};
use crate::support::ones;

#[inline(always)]
pub(super) fn set_bit(bits: &mut u64, row: usize, on: bool) {
    *bits = *bits & !(1 << row) | u64::from(on) << row;
}

#[inline(always)]
pub(super) fn has_bit(bits: u64, row: usize) -> bool {
    bits >> row & 1 == 1
}

/// The rows of a set from `8 * eighth` on, eight of them.
#[inline(always)]
pub(super) fn eighth_of(rows: u64, eighth: usize) -> u8 {
    (rows >> (eighth * LANES)) as u8
}

/// Any rows of a page, one in each lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowBatch {
    /// A byte for each lane. Those of unused lanes name some row too.
    rows: u64,
    /// The lanes in use, and their rows.
    pub(super) lanes: u8,
    pub(super) set: u64,
    /// If the lanes hold the rows from `8 * eighth` on in order, that eighth. They need no gathering.
    pub(super) eighth: Option<u8>,
}

impl RowBatch {
    pub(super) const EMPTY: Self = Self { rows: 0, lanes: 0, set: 0, eighth: None };

    #[inline(always)]
    fn new(rows: u64, lanes: u8, set: u64) -> Self {
        let first = rows as u8 & !7;
        let in_order = rows == u64::from_le_bytes([first; LANES]) | u64::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 7]);
        Self { rows, lanes, set, eighth: in_order.then_some(first / 8) }
    }

    /// The rows of the entries of a block.
    #[inline(always)]
    pub(super) fn of_block(info: &BlockInfo, headers: &Headers) -> Self {
        Self::new(u64::from_le_bytes(headers.rows), info.used, info.rows)
    }

    /// Takes the lowest eight rows out of a set, if it has any.
    #[inline(always)]
    pub(super) fn take(left: &mut u64) -> Option<Self> {
        let (all, mut rows) = (*left, 0);
        if all == 0 {
            return None;
        }
        for lane in 0..LANES {
            rows |= u64::from(left.trailing_zeros()) << (8 * lane);
            *left &= left.wrapping_sub(1);
        }
        let set = all & !*left;
        Some(Self::new(rows, ((1_u32 << set.count_ones()) - 1) as u8, set))
    }

    #[inline(always)]
    pub(super) fn row(self, lane: usize) -> usize {
        (self.rows >> (8 * lane)) as usize % ROWS
    }

    /// The lanes whose rows are in a set.
    #[inline(always)]
    pub(super) fn lanes_in<S: Simd>(self, s: S, set: u64) -> u8 {
        if self.set & !set == 0 {
            self.lanes
        } else if self.set & set == 0 {
            0
        } else {
            self.lanes & lanes_in_set(s, self.rows.to_le_bytes(), set)
        }
    }

    /// The rows in some lanes.
    #[inline(always)]
    pub(super) fn rows_in(self, lanes: u8) -> u64 {
        if lanes == self.lanes {
            self.set
        } else {
            ones(lanes).fold(0, |rows, lane| rows | 1 << self.row(lane % LANES))
        }
    }
}
