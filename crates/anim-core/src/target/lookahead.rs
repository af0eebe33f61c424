//! Asking for the memory of a page before it is needed. Nothing here changes a result.

use super::column::Column;
use super::page::Page;
use super::rows::RowSet;
use super::values::Values;
use crate::channel::Channel;
use crate::layer::{Headers, ROWS};
use crate::support::prefetch;

/// How many floats fill a cache line, and how many lines one step asks for.
const LINE: usize = 16;
const STEP: usize = 8;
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
}

/// Memory from the start of a slice on. It may reach past the end of that.
#[derive(Clone, Copy, Default)]
struct Stretch<'a> {
    start: &'a [u32],
    /// In words from the start: what has been asked for, and all of it.
    done: usize,
    len: usize,
}

/// The memory of the next page, which the loops over this page ask for a few cache lines at a time.
/// Asking for all at once would stall until most of it has come.
#[derive(Default)]
pub(super) struct Lookahead<'a> {
    current: Stretch<'a>,
    waiting: [Stretch<'a>; 16],
    count: usize,
}

impl<'a> Lookahead<'a> {
    /// Lists what a page will read. If that is little, it is asked for at once.
    #[inline(always)]
    pub(super) fn plan(&mut self, page: &'a Page) {
        let (pool, wanted) = (&page.stacks.pool, page.wanted());
        for shelf in pool.shelves().iter().take(8) {
            (0..shelf.blocks.len().min(ROWS).div_ceil(4)).for_each(|line| prefetch(&shelf.blocks, 4 * line));
            prefetch(&shelf.used, 0);
        }
        if let (Some(first), true) = (pool.columns().0.first(), page.dirty.count() > FEW_ROWS) {
            self.add(&first.flags, pool.block_count() * size_of::<Headers>() / 4);
            self.add_floats(bytemuck::cast_slice(pool.columns().1));
        }
        for code in page.awake.codes() {
            let (column, width) = (&page.columns[code], Channel::of_code(code).width());
            let rows = wanted & column.registered & (column.driven() | column.latch | column.holding());
            self.add_values(&column.last, rows, width);
            if column.reads_bases {
                self.add_values(&column.bases, rows & page.dirty, width);
                self.add_values(&column.changes, rows & column.changed, width);
            }
        }
        if let Some(roots) = &page.roots.0 {
            self.add(&roots[..], ROWS);
        }
    }

    #[inline(always)]
    fn add_values<const TRIPLE: usize>(&mut self, values: &'a Values<TRIPLE>, rows: RowSet, width: usize) {
        if rows.count() <= 4 * width {
            rows.iter().for_each(|row| values.prefetch_row(row, width));
        } else {
            self.add_floats(values.floats());
        }
    }

    #[inline(always)]
    fn add_floats(&mut self, floats: &'a [f32]) {
        self.add(bytemuck::cast_slice(floats), floats.len());
    }

    #[inline(always)]
    fn add(&mut self, start: &'a [u32], len: usize) {
        if let Some(place) = self.waiting.get_mut(self.count) {
            (*place, self.count) = (Stretch { start, done: 0, len }, self.count + 1);
        }
    }

    /// Asks for some more.
    #[inline(always)]
    pub(super) fn fetch(&mut self) {
        let Stretch { start, done, len } = &mut self.current;
        if done < len {
            (0..STEP).for_each(|line| prefetch(start, *done + line * LINE));
            *done += STEP * LINE;
        } else if self.count != 0 {
            self.count -= 1;
            self.current = self.waiting[self.count % self.waiting.len()];
        }
    }

    /// Asks for all that is left.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        while self.current.done < self.current.len || self.count != 0 {
            self.fetch();
        }
    }
}
