//! Storing deltas in the columns, where the next apply finds them.

use super::delta::Delta;
use super::page::Page;
use super::store::Targets;
use crate::channel::{Channel, Raw};
use crate::error::Result;
use crate::layer::ROWS;
use crate::support::{Handle, TargetId, prefetch, prefetch_all};

impl Targets {
    /// Checks all entries, and then stores them.
    pub(crate) fn set_deltas(&mut self, deltas: &[(TargetId, Delta<'_>)]) -> Result<()> {
        deltas.iter().try_for_each(|(id, delta)| self.row_of(*id).and(delta.check()))?;
        deltas.iter().for_each(|(id, delta)| self.store_delta(id.slot(), self.rows[id.index()] as usize, delta));
        Ok(())
    }

    /// Inlined, so that the parts that the caller never sets cost nothing.
    #[inline(always)]
    pub(crate) fn set_delta(&mut self, id: TargetId, delta: &Delta<'_>) -> Result<()> {
        let row = self.row_of(id)?;
        delta.check()?;
        self.store_delta(id.slot(), row, delta);
        Ok(())
    }

    #[inline(always)]
    fn store_delta(&mut self, slot: u32, row: usize, delta: &Delta<'_>) {
        if self.delta_page != row / ROWS {
            self.enter_page(row / ROWS);
        }
        let (page, row) = (&mut self.pages[row / ROWS], row % ROWS);
        page.dirty |= 1 << row;
        delta.each_change(
            #[inline(always)]
            |channel, change| {
                if page.has(row, channel) {
                    page.wake(channel.code()).set_change(row, channel, change);
                }
            },
        );
        if let Some(tint) = delta.color_change() {
            // A tint is kept even by a target that has no colour, for slots that may yet join it.
            page.column_mut(Channel::Color).set_change(row, Channel::Color, tint);
            if (slot as usize) < self.tints.len() {
                self.tint_slots(slot, tint.value);
            }
        }
    }

    /// Stores the tint of a group, and tells its slots that they have one.
    fn tint_slots(&mut self, root: u32, tint: Raw) {
        self.tints[root as usize] = tint;
        prefetch(&self.groups, root as usize + 32);
        if let Some(later) = self.groups.get(root as usize + 12) {
            prefetch(&later.slots, 0);
        }
        // Slots mostly lie side by side, so their page is told once.
        let (mut page, mut rows) = (0, 0);
        for slot in &self.groups[root as usize].slots {
            let row = self.rows[slot.index()] as usize;
            if row / ROWS != page && rows != 0 {
                self.pages[page].inherit_tint(core::mem::take(&mut rows));
            }
            (page, rows) = (row / ROWS, rows | 1 << (row % ROWS));
        }
        if rows != 0 {
            self.pages[page].inherit_tint(rows);
            if let Some([next, later]) = self.pages.get(page + 2..page + 4) {
                prefetch(&next.columns, Channel::Color.code());
                later.prefetch_head();
            }
        }
    }

    /// Hosts mostly hand in deltas in the order of their rows. When they step to the next page, this asks
    /// for the pages after that.
    #[inline(never)]
    fn enter_page(&mut self, index: usize) {
        if index != core::mem::replace(&mut self.delta_page, index) + 1 {
            return;
        }
        if let Some(later) = self.pages.get(index + 1) {
            prefetch_all(&later.ids);
            for code in later.awake_codes().take(Channel::FIXED) {
                prefetch_all(later.columns[code].changes.floats());
            }
        }
        if let Some(later) = self.pages.get(index + 2) {
            later.prefetch_index();
        }
        if let Some(later) = self.pages.get(index + 3) {
            later.prefetch_head();
        }
    }
}

impl Page {
    /// Gives some colour slots the tint of their group, in place of any of their own.
    #[inline(always)]
    pub(super) fn inherit_tint(&mut self, rows: u64) {
        self.dirty |= rows;
        let column = self.column_mut(Channel::Color);
        column.changed |= rows;
        column.marks |= rows;
    }
}
