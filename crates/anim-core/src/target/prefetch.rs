//! Asking for the memory of single targets whose stacks are about to be edited. Nothing here changes a result.

use super::page::Page;
use super::store::Targets;
use crate::channel::{Channel, Channels};
use crate::layer::{CAPTURES, LayerEntry, ROWS};
use crate::support::{ones, prefetch};

impl Targets {
    /// Starts to load the parts of its page that lead to the stack of a target.
    #[inline]
    pub(crate) fn prefetch_page(&self, slot: u32) {
        let (page, row) = self.place(slot);
        page.prefetch_head();
        page.stacks.prefetch_bottom(row);
        page.stacks.pool.prefetch_shelves();
    }

    /// After [that](Self::prefetch_page), starts to load what a new entry will meet.
    #[inline]
    pub(crate) fn prefetch_start(&self, slot: u32, entry: &LayerEntry) {
        let (page, row) = self.place(slot);
        if entry.header.has(CAPTURES) {
            self.prefetch_bases(slot, entry.header.channels());
        }
        page.stacks.pool.prefetch_room(entry.shape);
        page.stacks.prefetch_lowest(row);
    }

    /// After [`prefetch_lowest`](Self::prefetch_lowest), starts to load what the end of its lowest entry will touch.
    #[inline]
    pub(crate) fn prefetch_end(&self, slot: u32) {
        let (page, row) = self.place(slot);
        page.stacks.pool.prefetch_shelves();
        let Some(entry) = page.stacks.entries(row).next() else { return };
        let code = entry.header().channels().0.trailing_zeros() as usize;
        if let Some(column) = page.columns.get(code) {
            [&column.registered, &column.latch, &column.exact, &column.ahead]
                .into_iter()
                .for_each(|set| prefetch(&set.0, 0));
            let count = entry.block.headers.shape.param_count();
            (1..=2).for_each(|line| prefetch(entry.block.params, count.wrapping_sub(2 * line - 1)));
        }
    }

    #[inline]
    pub(crate) fn prefetch_bases(&self, slot: u32, channels: Channels) {
        let (page, row) = self.place(slot);
        for code in ones((channels & !Channels::FLOATS).0) {
            if let Some(column) = page.columns.get(code) {
                prefetch(&column.registered.0, 0);
                column.bases.prefetch_row(row, Channel::of_code(code).width());
            }
        }
    }

    /// The first of three links to the entries of a target: where its row is.
    #[inline(always)]
    pub(crate) fn prefetch_place(&self, slot: u32) {
        prefetch(&self.rows, slot as usize);
    }

    /// The second: its page, and where its stack starts.
    #[inline(always)]
    pub(crate) fn prefetch_bottom(&self, slot: u32) {
        if let Some((page, row)) = self.any_place(slot) {
            page.prefetch_head();
            page.stacks.prefetch_bottom(row);
            prefetch(&page.ids, row);
        }
    }

    /// The third: its lowest entry.
    #[inline(always)]
    pub(crate) fn prefetch_lowest(&self, slot: u32) {
        if let Some((page, row)) = self.any_place(slot) {
            page.stacks.prefetch_lowest(row);
        }
    }

    /// For a slot that may hold no target.
    #[inline(always)]
    fn any_place(&self, slot: u32) -> Option<(&Page, usize)> {
        let row = *self.rows.get(slot as usize)? as usize;
        Some((self.pages.get(row / ROWS)?, row % ROWS))
    }

    /// Starts to load what editing the stacks of these targets will touch. Each round needs what
    /// the one before has asked for, and waits for all its targets at once instead of one by one.
    #[inline]
    pub(crate) fn prefetch_stacks(&self, slots: &[u32]) {
        slots.iter().for_each(|&slot| self.prefetch_place(slot));
        slots.iter().for_each(|&slot| self.prefetch_bottom(slot));
        slots.iter().for_each(|&slot| self.prefetch_lowest(slot));
    }

    /// [`prefetch_stacks`](Self::prefetch_stacks), and then what removing their entries will touch.
    #[inline]
    pub(crate) fn prefetch_removals(&self, slots: &[u32]) {
        self.prefetch_stacks(slots);
        slots.iter().for_each(|&slot| self.place(slot).0.stacks.pool.prefetch_shelves());
    }
}
