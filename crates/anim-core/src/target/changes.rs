//! Listing what has been written.

use super::column::Column;
use super::page::Page;
use super::rows::RowSet;
use super::store::Targets;
use crate::channel::{Channel, Channels};
use crate::support::TargetId;

impl Targets {
    /// The targets that the latest apply wrote to, in the order in which they were passed.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (TargetId, Channels)> {
        let pages = self.segment_order.iter().flat_map(|&span| self.spans[span].pages_in(&self.pages));
        let written = pages.filter(|page| page.written.any());
        written.flat_map(|page| page.list(page.awake.codes(), |column| column.written & page.written))
    }

    pub(crate) fn unread_changes(&self) -> impl Iterator<Item = (TargetId, Channels)> {
        self.pages.iter().flat_map(|page| page.list(0..page.columns.len(), |column| column.unread))
    }

    pub(crate) fn mark_changes_read(&mut self) {
        self.pages.iter_mut().flat_map(|page| &mut page.columns).for_each(|column| column.unread = RowSet::NONE);
    }
}

impl Page {
    /// The rows that are in a set of any of some columns, each with the channels of those.
    #[inline]
    fn list(
        &self,
        codes: impl Iterator<Item = usize>,
        set_of: impl Fn(&Column) -> RowSet,
    ) -> impl Iterator<Item = (TargetId, Channels)> {
        let mut kinds = [RowSet::NONE; Channel::FIXED + 1];
        codes.for_each(|code| kinds[code.min(Channel::FIXED)] |= set_of(&self.columns[code]));
        let rows = kinds.into_iter().fold(RowSet::NONE, |all, rows| all | rows);
        let channels = move |row: usize| kinds.iter().rev().fold(0, |bits, rows| bits << 1 | u8::from(rows.has(row)));
        rows.iter().map(move |row| (self.ids[row], Channels(channels(row))))
    }
}
