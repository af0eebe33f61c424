//! Commits that cannot wait for an apply.

use super::adopt::HostWrite;
use super::column::Cell;
use super::ownership::Policy;
use super::store::Targets;
use crate::channel::{Channel, Raw, same_bits};
use crate::host::{Properties, read};

impl Targets {
    /// Adopts or follows a write of the host's to one channel, as an apply does before it commits.
    pub(crate) fn take_in(&mut self, slot: u32, channel: Channel, host: &impl Properties) {
        let (page, row) = self.place_mut(slot);
        let Some(cell) = page.cell(row, channel).filter(Cell::adopts) else { return };
        let Some(live) = read(host, channel).filter(|&live| channel.check_live(live).is_ok()) else { return };
        let (was_driven, base) = (cell.latch, cell.base);
        let before = if was_driven { cell.record } else { base };
        if !cell.replaced && !same_bits(&live, &before, channel.width()) {
            let follows = !was_driven || cell.policy == Policy::Follow;
            let write = HostWrite { channel, follows, was_driven, base, before, live };
            page.stacks.edit_each(row, |entry| write.recapture(entry));
        }
        let base = if was_driven { cell.base_given(channel, live) } else { live };
        page.set_cell(row, channel, &Cell { base, latch: was_driven, ..Cell::at_rest(cell.policy, live) });
    }

    /// Sets a base to what the commits have made of it, which the host is then owed. If they `replace` the
    /// old base rather than add to it, they outrank what the host has written so far.
    pub(crate) fn set_committed(&mut self, slot: u32, channel: Channel, base: Raw, replace: bool) {
        let (page, row) = self.place_mut(slot);
        if let Some(cell) = page.cell(row, channel) {
            page.set_cell(
                row,
                channel,
                &Cell { base, latch: true, exact: true, replaced: cell.replaced || replace, ..cell },
            );
        }
    }
}
