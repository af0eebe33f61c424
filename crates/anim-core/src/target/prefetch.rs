//! Asking for the memory of single targets whose stacks are about to be edited. Nothing here changes a result.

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

    /// After [`prefetch_stacks`](Self::prefetch_stacks), starts to load what the end of its lowest entry will touch.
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

    /// Starts to load what editing the stacks of these targets will touch. Each round needs what
    /// the one before has asked for, and waits for all its targets at once instead of one by one.
    #[inline]
    pub(crate) fn prefetch_stacks(&self, slots: &[u32]) {
        let places = slots.iter().filter_map(|&slot| {
            let row = *self.rows.get(slot as usize)? as usize;
            Some((self.pages.get(row / ROWS)?, row % ROWS))
        });
        slots.iter().for_each(|&slot| prefetch(&self.rows, slot as usize));
        for (page, row) in places.clone() {
            page.prefetch_head();
            page.stacks.prefetch_bottom(row);
            prefetch(&page.ids, row);
        }
        places.for_each(|(page, row)| page.stacks.prefetch_lowest(row));
    }

    /// [`prefetch_stacks`](Self::prefetch_stacks), and then what removing their entries will touch.
    #[inline]
    pub(crate) fn prefetch_removals(&self, slots: &[u32]) {
        self.prefetch_stacks(slots);
        slots.iter().for_each(|&slot| self.place(slot).0.stacks.pool.prefetch_shelves());
    }
}
