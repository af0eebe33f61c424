//! Storing deltas in the columns, where the next apply finds them.

use super::column::{Change, has_bit};
use super::delta::Delta;
use super::page::{Page, ROWS};
use super::store::Targets;
use crate::channel::Channel;
use crate::error::Result;
use crate::support::{Handle, TargetId, prefetch, prefetch_all};

impl Targets {
    /// Checks all entries, and then stores them.
    pub(crate) fn set_deltas(&mut self, deltas: &[(TargetId, Delta<'_>)]) -> Result<()> {
        deltas.iter().try_for_each(|(id, delta)| self.row_of(*id).and(delta.check()))?;
        deltas.iter().for_each(|(id, delta)| self.store_delta(id.slot(), delta));
        Ok(())
    }

    pub(crate) fn set_delta(&mut self, id: TargetId, delta: &Delta<'_>) -> Result<()> {
        self.row_of(id).and(delta.check())?;
        self.store_delta(id.slot(), delta);
        Ok(())
    }

    #[inline(always)]
    fn store_delta(&mut self, slot: u32, delta: &Delta<'_>) {
        self.prefetch_deltas(slot, 0);
        let (page, row) = self.place_mut(slot);
        page.dirty |= 1 << row;
        delta.each_change(
            #[inline(always)]
            |channel, change| {
                if let Some(column) =
                    page.columns.get_mut(channel.code()).filter(|column| has_bit(column.registered, row))
                {
                    column.set_change(row, change);
                }
            },
        );
        if let Some(tint) = delta.color_change() {
            self.set_tint(slot, tint);
            for index in 0..self.slots_of(slot).len() {
                let member = self.slots_of(slot)[index].slot();
                self.prefetch_deltas(member, 1);
                self.set_tint(member, Change { marked: true, ..tint });
            }
        }
    }

    /// A tint is kept even by a target that has no colour, for slots that may yet join it.
    #[inline(always)]
    pub(super) fn set_tint(&mut self, slot: u32, tint: Change) {
        let (page, row) = self.place_mut(slot);
        page.dirty |= 1 << row;
        page.column_mut(Channel::Color.code()).set_change(row, tint);
    }

    /// Hosts mostly hand in deltas in the order of their rows. When one of the two walks, over
    /// targets and over slots, steps to the next page, this asks for the pages after that.
    #[inline(always)]
    fn prefetch_deltas(&mut self, slot: u32, walk: usize) {
        let index = self.rows[slot as usize] as usize / ROWS;
        if index == core::mem::replace(&mut self.delta_pages[walk], index) + 1 {
            if let Some(later) = self.pages.get(index + 1) {
                later.prefetch_changes();
            }
            if let Some(later) = self.pages.get(index + 2) {
                later.prefetch_index();
            }
            prefetch(&self.pages, index + 3);
        }
    }
}

impl Page {
    #[inline(never)]
    fn prefetch_changes(&self) {
        prefetch_all(&self.ids);
        self.columns.iter().filter_map(|column| column.changes.as_ref()).for_each(|changes| prefetch_all(&changes.0));
    }
}
