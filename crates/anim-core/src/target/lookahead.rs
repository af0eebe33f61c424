//! Asking for the memory of a page before it is needed. Nothing here changes a result.

use core::ops::Range;

use super::column::Column;
use super::page::Page;
use super::rows::RowSet;
use super::values::Values;
use crate::channel::Channel;
use crate::layer::{EntryPool, ROWS};
use crate::support::{Lookahead, prefetch, prefetch_range};

/// Past this many edited rows, their stacks are read nearly in order, which the processor foresees.
const FEW_EDITS: usize = 16;

/// With so many rows to work on, a page does not ask for their values. The loops that read them wait for many at once,
/// which costs less than asking for each, or for all the rows in between.
pub(super) const SCATTERED: Range<usize> = ROWS / 16..ROWS / 2;

/// Whether so many rows are likely to have entries in most blocks at the front of a pool.
#[inline(always)]
pub(super) fn reach_most_blocks(rows: RowSet, pool: &EntryPool) -> bool {
    rows.count() >= pool.block_count() || rows.count() >= pool.front().0.len()
}

impl Page {
    /// Starts to load the sets of rows, and where the columns and the entries are.
    #[inline(always)]
    pub(super) fn prefetch_head(&self) {
        (0..8).for_each(|line| prefetch(&self.occupied.0, 8 * line));
    }

    /// Starts to load the sets of the columns that are awake, and the list of shelves. It reads the head.
    #[inline(always)]
    pub(super) fn prefetch_index(&self) {
        for code in self.awake.codes().take(2 * Channel::FIXED) {
            (0..size_of::<Column>().div_ceil(64)).for_each(|line| prefetch(&self.columns[code].registered.0, 8 * line));
        }
        self.stacks.pool.prefetch_shelves();
        self.edited.iter().take(FEW_EDITS).for_each(|row| self.stacks.prefetch_bottom(row));
    }

    /// Lists what it will read, for the loops over the page before it to ask for. If that is little, it asks at once.
    #[inline(always)]
    pub(super) fn list_reads(&self, ahead: &mut Lookahead) {
        let (pool, wanted) = (&self.stacks.pool, self.wanted());
        for shelf in pool.shelves().iter().take(8) {
            let (blocks, used) = shelf.front();
            prefetch_range(blocks, 0..blocks.len().min(ROWS));
            prefetch(used, 0);
        }
        if !SCATTERED.contains(&wanted.count()) {
            self.list_columns(wanted, ahead);
        }
        if reach_most_blocks(self.dirty, pool) {
            let (headers, params) = pool.front();
            ahead.add(params);
            ahead.add(headers);
        }
        if let Some(roots) = &self.roots.0 {
            ahead.add(&roots[..]);
        }
    }

    /// Lists the values that some rows will read.
    #[inline(always)]
    fn list_columns(&self, wanted: RowSet, ahead: &mut Lookahead) {
        for code in self.awake.codes() {
            let (column, width) = (&self.columns[code], Channel::of_code(code).width());
            let rows = wanted & column.registered & (column.driven() | column.latch | column.holding());
            list_values(&column.last, rows, width, ahead);
            let resolved =
                column.commits | column.stacked | column.with_deltas() | column.latch & !column.carried | self.edited;
            let with_base = if column.reads_bases { rows } else { rows & resolved };
            list_values(&column.bases, with_base & self.dirty, width, ahead);
            list_values(&column.changes, rows & column.changed, width, ahead);
        }
    }
}

#[inline(always)]
fn list_values<const TRIPLE: usize>(values: &Values<TRIPLE>, rows: RowSet, width: usize, ahead: &mut Lookahead) {
    if rows.count() <= 10 * width {
        rows.iter().for_each(|row| values.prefetch_row(row, width));
    } else {
        ahead.add(values.floats());
    }
}
