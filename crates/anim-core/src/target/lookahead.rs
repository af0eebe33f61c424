//! Asking for the memory of a page before it is needed. Nothing here changes a result.

use super::column::Column;
use super::page::Page;
use super::rows::RowSet;
use super::values::Values;
use crate::channel::Channel;
use crate::layer::{EntryPool, ROWS};
use crate::support::{Lookahead, prefetch};

/// Past this many edited rows, their stacks are read nearly in order, which the processor foresees.
const FEW_EDITS: usize = 16;

/// Whether so many rows are likely to have entries in most blocks of a pool.
#[inline(always)]
pub(super) fn reach_most_blocks(rows: RowSet, pool: &EntryPool) -> bool {
    rows.count() >= pool.busy_blocks()
}

/// Whether a pool has so many empty blocks that the others are best asked for one by one.
#[inline(always)]
fn is_scattered(pool: &EntryPool) -> bool {
    4 * pool.busy_blocks() < 3 * pool.block_count()
}

impl Page {
    /// Starts to load the blocks that [`list_reads`](Self::list_reads) has left out. It reads what that has asked for.
    #[inline(always)]
    pub(super) fn prefetch_scattered_blocks(&self) {
        if is_scattered(&self.stacks.pool) && reach_most_blocks(self.dirty, &self.stacks.pool) {
            self.stacks.pool.prefetch_busy_blocks();
        }
    }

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
            (0..shelf.blocks.len().min(ROWS).div_ceil(4)).for_each(|line| prefetch(&shelf.blocks, 4 * line));
            prefetch(&shelf.used, 0);
        }
        for code in self.awake.codes() {
            let (column, width) = (&self.columns[code], Channel::of_code(code).width());
            let rows = wanted & column.registered & (column.driven() | column.latch | column.holding() | self.edited);
            list_values(&column.last, rows, width, ahead);
            let resolved =
                column.commits | column.stacked | column.with_deltas() | column.latch & !column.carried | self.edited;
            let with_base = if column.reads_bases { rows } else { rows & resolved };
            list_values(&column.bases, with_base & self.dirty, width, ahead);
            list_values(&column.changes, rows & column.changed, width, ahead);
        }
        if reach_most_blocks(self.dirty, pool) && !is_scattered(pool) {
            ahead.add(pool.columns().1);
            ahead.add(pool.columns().0);
        }
        if let Some(roots) = &self.roots.0 {
            ahead.add(&roots[..]);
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
