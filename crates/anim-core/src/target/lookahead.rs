//! Asking for the memory of a page before it is needed. Nothing here changes a result.

use super::column::Column;
use super::page::Page;
use super::rows::RowSet;
use super::values::Values;
use crate::channel::Channel;
use crate::layer::ROWS;
use crate::support::{Lookahead, prefetch};

/// With no more rows to work on than this, most of a page's memory is not wanted.
pub(super) const FEW_ROWS: usize = ROWS / 4;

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
        (0..self.stacks.pool.shelves().len().min(8)).for_each(|shelf| prefetch(self.stacks.pool.shelves(), shelf));
    }

    /// Lists what it will read, for the loops over the page before it to ask for. If that is little, it asks at once.
    #[inline(always)]
    pub(super) fn list_reads(&self, ahead: &mut Lookahead) {
        let (pool, wanted) = (&self.stacks.pool, self.wanted());
        for shelf in pool.shelves().iter().take(8) {
            (0..shelf.blocks.len().min(ROWS).div_ceil(4)).for_each(|line| prefetch(&shelf.blocks, 4 * line));
            prefetch(&shelf.used, 0);
        }
        if self.dirty.count() > FEW_ROWS {
            ahead.add(pool.columns().0);
            ahead.add(pool.columns().1);
        }
        for code in self.awake.codes() {
            let (column, width) = (&self.columns[code], Channel::of_code(code).width());
            let rows = wanted & column.registered & (column.driven() | column.latch | column.holding());
            list_values(&column.last, rows, width, ahead);
            if column.reads_bases {
                list_values(&column.bases, rows & self.dirty, width, ahead);
                list_values(&column.changes, rows & column.changed, width, ahead);
            }
        }
        if let Some(roots) = &self.roots.0 {
            ahead.add(&roots[..]);
        }
    }
}

#[inline(always)]
fn list_values<const TRIPLE: usize>(values: &Values<TRIPLE>, rows: RowSet, width: usize, ahead: &mut Lookahead) {
    if rows.count() <= 4 * width {
        rows.iter().for_each(|row| values.prefetch_row(row, width));
    } else {
        ahead.add(values.floats());
    }
}
