//! Storing deltas in the columns, where the next apply finds them.

use super::delta::Delta;
use super::store::Targets;
use crate::channel::Channel;
use crate::error::Result;
use crate::layer::ROWS;
use crate::support::{Handle, TargetId};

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
        let (page, row) = (&mut self.pages[row / ROWS], row % ROWS);
        page.dirty.insert(row);
        delta.each_change(
            #[inline(always)]
            |channel, change| {
                if let Some(column) = page.columns.get_mut(channel.code()).filter(|column| column.registered.has(row)) {
                    column.set_change(row, channel, change);
                    page.awake.insert(channel.code());
                }
            },
        );
        if let Some(tint) = delta.color_change() {
            // A tint is kept even by a target that has no colour, for slots that may yet join it.
            page.column_mut(Channel::Color).set_change(row, Channel::Color, tint);
            self.tint_slots(slot, tint.value);
        }
    }
}
