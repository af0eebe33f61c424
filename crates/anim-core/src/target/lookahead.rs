//! Asking for the memory of a page before it is needed. Nothing here changes a result.

use super::column::Column;
use super::page::Page;
use super::values::Values;
use crate::channel::Channel;
use crate::layer::{Headers, ROWS};
use crate::support::{ones, prefetch, prefetch_all};

impl Page {
    /// Starts to load the first masks of a page some way further on in the list.
    #[inline(always)]
    pub(super) fn prefetch_later_masks(&self) {
        prefetch(core::slice::from_ref(self), 4);
    }

    /// Starts to load the masks, and where the columns and the entries are.
    #[inline(always)]
    pub(super) fn prefetch_head(&self) {
        (0..4).for_each(|line| prefetch(core::slice::from_ref(&self.occupied), 8 * line));
    }

    /// Starts to load the masks of the columns that are awake, and the list of blocks. It reads the head.
    #[inline(always)]
    pub(super) fn prefetch_index(&self) {
        for column in self.columns[self.awake_codes()].iter().take(2 * Channel::FIXED) {
            column.prefetch_masks();
        }
        self.stacks.pool.prefetch_infos();
    }

    /// Starts to load all that moving a row touches. It reads the head and the index.
    #[inline]
    pub(super) fn prefetch_row(&self, row: usize) {
        if let Some(at) = self.stacks.bottom(row) {
            self.stacks.pool.prefetch_headers(at.block());
            prefetch_floats(bytemuck::cast_slice(self.stacks.pool.params_of(at.block())));
        }
        for (code, column) in self.columns.iter().enumerate().take(Channel::FIXED) {
            column.bases.prefetch_row(row, Channel::of_code(code).width());
            column.last.prefetch_row(row, Channel::of_code(code).width());
        }
    }
}

impl Column {
    #[inline(always)]
    pub(super) fn prefetch_masks(&self) {
        (0..3).for_each(|line| prefetch(core::slice::from_ref(&self.registered), 8 * line));
    }
}

/// How many floats fill a cache line, and how many lines one step asks for.
const LINE: usize = 16;
const STEP: usize = 4;
/// A page with no more rows to work on than this is asked for at once, row by row.
pub(super) const FEW_ROWS: u32 = 16;

/// The memory of the next page, which the loops over this page ask for a few cache lines at a time.
/// Asking for all at once would stall until most of it has come.
#[derive(Default)]
pub(super) struct Lookahead<'a> {
    headers: &'a [Headers],
    /// What is left of one stretch of floats, and the stretches that wait.
    floats: &'a [f32],
    waiting: [&'a [f32]; 12],
    len: usize,
}

impl<'a> Lookahead<'a> {
    /// Lists what a page will read.
    #[inline(always)]
    pub(super) fn plan(&mut self, page: &'a Page) {
        let (pool, wanted) = (&page.stacks.pool, page.wanted());
        let is_sparse = wanted.count_ones() <= FEW_ROWS;
        for code in page.awake_codes().rev() {
            let (column, width) = (&page.columns[code], Channel::of_code(code).width());
            let rows = wanted & column.registered & (column.driven() | column.latch | column.holding());
            self.add_values(column.last_applied(), rows, width);
            if column.reads_bases {
                self.add_values(&column.bases, rows & page.dirty, width);
                self.add_values(&column.changes, rows & column.changed, width);
            }
        }
        if let Some(roots) = &page.roots {
            prefetch_all(&roots[..]);
        }
        if is_sparse {
            for (block, _) in pool.infos().iter().enumerate().filter(|(_, info)| info.rows & page.dirty != 0) {
                prefetch_tick_headers(&pool.columns().0[block]);
                prefetch_floats(bytemuck::cast_slice(pool.params_of(block)));
            }
        } else if page.dirty != 0 {
            self.headers = pool.columns().0;
            self.floats = bytemuck::cast_slice(pool.columns().1);
        }
    }

    #[inline(always)]
    fn add_values(&mut self, values: &'a Values, rows: u64, width: usize) {
        if rows == 0 || values.is_empty() {
            return;
        }
        let (first, end) = (rows.trailing_zeros() as usize, ROWS - rows.leading_zeros() as usize);
        let floats = &values.floats()[first * width..end * width];
        if rows.count_ones() as usize * LINE < floats.len() {
            ones(rows).for_each(|row| values.prefetch_row(row, width));
        } else if floats.len() <= STEP * LINE {
            prefetch_floats(floats);
        } else if let Some(place) = self.waiting.get_mut(self.len) {
            (*place, self.len) = (floats, self.len + 1);
        }
    }

    /// Asks for the headers of one more block.
    #[inline(always)]
    pub(super) fn fetch_headers(&mut self) {
        if let [first, rest @ ..] = self.headers {
            prefetch_tick_headers(first);
            self.headers = rest;
        }
    }

    /// Asks for some more of the parameters and values.
    #[inline(always)]
    pub(super) fn fetch(&mut self) {
        if let Some((step, rest)) = self.floats.split_first_chunk::<{ STEP * LINE }>() {
            (0..STEP).for_each(|line| prefetch(step, line * LINE));
            self.floats = rest;
        } else if !self.floats.is_empty() || self.len != 0 {
            self.next_stretch();
        }
    }

    #[inline(never)]
    fn next_stretch(&mut self) {
        prefetch_floats(core::mem::take(&mut self.floats));
        if self.len != 0 {
            self.len -= 1;
            self.floats = self.waiting[self.len];
        }
    }

    /// Asks for all that is left.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        self.headers.iter().for_each(prefetch_tick_headers);
        while !self.floats.is_empty() || self.len != 0 {
            self.fetch();
        }
    }
}

/// A tick does not read the last of the four lines.
#[inline(always)]
fn prefetch_tick_headers(headers: &Headers) {
    (0..3).for_each(|line| prefetch(&headers.flags, LINE * line));
}

#[inline(always)]
fn prefetch_floats(floats: &[f32]) {
    floats.chunks(LINE).for_each(|line| prefetch(line, 0));
    prefetch(floats, floats.len().saturating_sub(1));
}
