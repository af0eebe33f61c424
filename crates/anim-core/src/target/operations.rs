//! What the host can do to the bases between ticks. Unlike an apply, these act at once.

use core::array::from_fn;

use super::column::Cell;
use super::ownership::{Ownership, Policy};
use super::store::Targets;
use crate::channel::{Channel, Channels, Raw, Value, same_bits};
use crate::error::{MisfitKind, Result};
use crate::host::{Columns, Properties, Segment, read, write};
use crate::support::{Handle, TargetId};

/// Writes a value unless the host has it, and gives what the host has then.
fn impose(host: &mut impl Properties, channel: Channel, live: Raw, value: Raw) -> Raw {
    if same_bits(&live, &value, channel.width()) {
        return live;
    }
    write(host, channel, &value);
    read(host, channel).unwrap_or(value)
}

impl Targets {
    /// Hands `change` each of the named channels that is not Off and that the host has, with its live value.
    fn each_cell<P: Properties>(
        &mut self,
        slot: u32,
        host: &mut P,
        channels: Channels,
        mut change: impl FnMut(&mut P, Channel, &mut Cell, Raw),
    ) {
        let (page, row) = self.place_mut(slot);
        for channel in (0..page.columns.len()).map(Channel::of_code).filter(|&channel| channels.contains(channel)) {
            if let Some((mut cell, live)) = page.cell(row, channel).and_then(|cell| Some((cell, read(host, channel)?)))
            {
                change(host, channel, &mut cell, live);
                page.set_cell(row, channel, &cell);
            }
        }
    }

    /// Checks the lengths and the ids, and that the live values of the `read` channels could be bases.
    /// Each of the targets then [awaits](Self::take_awaited) a visit.
    pub(crate) fn check_lent<C: Columns>(&mut self, segments: &mut [Segment<'_, C>], read: Channels) -> Result<()> {
        self.awaited.resize(self.rows.len(), false);
        for segment in segments {
            segment.check()?;
            let Segment { ids, columns: Some(columns) } = segment else { continue };
            for (row, id) in ids.iter().enumerate().filter(|(_, id)| id.bits() != 0) {
                self.check_live(self.find(*id)?, &columns.row(row), read)?;
                self.awaited[id.index()] = true;
            }
        }
        Ok(())
    }

    /// True once for each target that was passed, however many rows have its id.
    pub(crate) fn take_awaited(&mut self, id: TargetId) -> bool {
        id.bits() != 0 && core::mem::take(&mut self.awaited[id.index()])
    }

    fn check_live(&self, slot: u32, host: &impl Properties, channels: Channels) -> Result<()> {
        let (page, row) = self.place(slot);
        let named = (0..page.columns.len()).map(Channel::of_code).filter(|&channel| channels.contains(channel));
        let mut registered = named.filter(|&channel| page.has(row, channel));
        registered.try_for_each(|channel| read(host, channel).map_or(Ok(()), |live| channel.check_live(live)))
    }

    /// Gives the driven channels their base back, and with `idle_too` the Hold and Exclusive ones, and then
    /// drops the deltas. As in an apply, a write of the host's is adopted or followed first.
    pub(crate) fn restore(&mut self, slot: u32, host: &mut impl Properties, idle_too: bool) {
        self.each_cell(slot, host, Channels::ALL, |host, channel, cell, live| {
            if cell.latch || idle_too && matches!(cell.policy, Policy::Hold | Policy::Exclusive) {
                let base = cell.base_given(channel, live);
                *cell = Cell { record: impose(host, channel, live, base), ..Cell::at_rest(cell.policy, base) };
            }
        });
        if idle_too {
            let (page, row) = self.place_mut(slot);
            page.columns.iter_mut().for_each(|column| column.drop_deltas(row));
        }
    }

    /// Reads the bases of a target that has been restored.
    pub(crate) fn register_again(&mut self, slot: u32, host: &impl Properties, ownership: Ownership) -> Result<()> {
        self.read_bases(host, ownership)?;
        self.install_bases(slot);
        Ok(())
    }

    pub(crate) fn recache(&mut self, slot: u32, host: &mut impl Properties, channels: Channels) {
        self.each_cell(slot, host, channels, |_, _, cell, live| {
            let read = Cell { latch: cell.latch, ..Cell::at_rest(cell.policy, live) };
            *cell = if cell.ahead { Cell { last: live, record: live, ..*cell } } else { read };
        });
    }

    pub(crate) fn rebase_position(&mut self, slot: u32, host: &mut impl Properties) {
        self.each_cell(slot, host, Channels::POSITION, |_, _, cell, live| {
            let base: Raw = from_fn(|axis| live[axis] - (cell.last[axis] - cell.base[axis]));
            if !cell.ahead {
                cell.base = if cell.latch && base.iter().all(|x| x.is_finite()) { base } else { live };
            }
            (cell.last, cell.record, cell.replaced) = (live, live, false);
        });
    }

    /// Writes what the latest apply resolved, to a host that has been somewhere else since.
    pub(crate) fn resync(&mut self, slot: u32, host: &mut impl Properties) {
        self.each_cell(slot, host, Channels::ALL, |host, channel, cell, live| {
            if cell.latch || cell.policy == Policy::Hold {
                cell.record = if same_bits(&live, &cell.record, channel.width()) {
                    live
                } else {
                    impose(host, channel, live, cell.last)
                };
            }
        });
    }

    pub(crate) fn set_base(&mut self, id: TargetId, host: &impl Properties, value: Value) -> Result<()> {
        let (page, row) = self.place_mut(self.find(id)?);
        let parts = value.parts()?;
        if parts.clone().all(|(channel, _)| page.cell(row, channel).is_none()) {
            return Err(MisfitKind::MissingChannel.error("the target does not have that channel, or its policy is Off"));
        }
        for (channel, base) in parts {
            let Some(mut cell) = page.cell(row, channel) else { continue };
            if let Some(live) = read(host, channel).filter(|&live| channel.check_live(live).is_ok()) {
                // Whatever the host has written is spent, but the gate must know that it stands there.
                if !same_bits(&live, &cell.record, channel.width()) {
                    (cell.last, cell.record) = (live, live);
                }
            }
            page.set_cell(
                row,
                channel,
                &Cell { base, latch: true, exact: true, replaced: false, ahead: false, ..cell },
            );
        }
        Ok(())
    }
}
