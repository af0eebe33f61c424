//! Commits that cannot wait for an apply, or need not.

use super::adopt::HostWrite;
use super::column::{Cell, Column};
use super::ownership::Policy;
use super::page::Page;
use super::store::Targets;
use crate::channel::{Channel, Raw, same_bits};
use crate::host::{Properties, read};
use crate::layer::{COMMIT, FRESH, Kind};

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
        page.set_cell(
            row,
            channel,
            &Cell { base, latch: was_driven, ahead: cell.ahead, ..Cell::at_rest(cell.policy, live) },
        );
    }

    /// Sets a base to what the commits have made of it, which the host is then owed. If they `replace` the
    /// old base rather than add to it, they outrank what the host has written so far.
    pub(crate) fn set_committed(&mut self, slot: u32, channel: Channel, base: Raw, replace: bool) {
        let (page, row) = self.place_mut(slot);
        if let Some(cell) = page.cell(row, channel) {
            let replaced = cell.replaced || cell.ahead || replace;
            page.set_cell(row, channel, &Cell { base, latch: true, exact: true, replaced, ahead: false, ..cell });
        }
    }

    /// Makes the end values of a layer's entry the bases, if they replace those outright, and says whether it has.
    ///
    /// Nothing that the host has written can change such a commit, so its entry need not wait for an apply.
    #[inline]
    pub(crate) fn commit_ahead(&mut self, slot: u32, layer: u32) -> bool {
        let (Page { stacks, columns, .. }, row) = self.place_mut(slot);
        // Commits lie at the bottom, and are made in their order.
        let first = stacks.entries(row).find(|entry| entry.header().layer == layer || entry.header().has(COMMIT));
        let Some(entry) = first.filter(|entry| entry.header().is_opaque() && !entry.header().has(FRESH)) else {
            return false;
        };
        let (shape, channels) = (entry.block.headers.shape, entry.header().channels());
        let is_shown = |code| {
            columns
                .get(code)
                .is_some_and(|column: &Column| (column.latch.has(row), column.replaced.has(row)) == (true, false))
        };
        if !matches!(shape.kind, Kind::Tween | Kind::Spring)
            || channels.contains(Channel::Visibility)
            || !shape.procedural_codes(channels).all(is_shown)
        {
            return false;
        }
        for code in shape.procedural_codes(channels) {
            let (channel, column) = (Channel::of_code(code), &mut columns[code]);
            let end = if shape.kind == Kind::Spring { shape.goal() } else { shape.ends(channel)[1] };
            column.commit_ahead(row, channel, entry.get(end));
        }
        true
    }
}
