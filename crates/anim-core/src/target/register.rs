//! Reading the channels of a value of the host's, which become those of its target.

use super::column::Cell;
use super::ownership::{Ownership, Policy};
use super::store::Targets;
use crate::asset::MAX_FLOATS;
use crate::channel::Channel;
use crate::error::Result;
use crate::host::{Properties, read};
use crate::layer::ROWS;
use crate::support::{Handle, TargetId};

impl Targets {
    /// Reads and checks every channel that the host has and the ownership lets through.
    #[inline]
    pub(crate) fn read_bases(&mut self, host: &impl Properties, ownership: Ownership) -> Result<()> {
        self.readings.clear();
        let live = |channel| if ownership.policy(channel) == Policy::Off { None } else { read(host, channel) };
        // Read in one go, the host's components come from memory together.
        let fixed: [_; Channel::FIXED] = core::array::from_fn(|code| live(Channel::of_code(code)));
        let fixed = fixed.into_iter().enumerate().filter_map(|(code, live)| Some((Channel::of_code(code), live?)));
        let floats = (Channel::FIXED..Channel::FIXED + MAX_FLOATS).map(Channel::of_code);
        for (channel, live) in fixed.chain(floats.map_while(|channel| Some((channel, live(channel)?)))) {
            channel.check_live(live)?;
            self.readings.push((channel, Cell::at_rest(ownership.policy(channel), live)));
        }
        Ok(())
    }

    /// Makes what was read last the channels of a target.
    pub(super) fn install_bases(&mut self, slot: u32) {
        let row = self.rows[slot as usize] as usize;
        let page = &mut self.pages[row / ROWS];
        page.columns.iter_mut().for_each(|column| column.clear(row % ROWS));
        page.touch(row % ROWS);
        self.readings.iter().rev().for_each(|(channel, cell)| page.set_cell(row % ROWS, *channel, cell));
    }

    pub(crate) fn sync_channels(&mut self, id: TargetId, host: &impl Properties, ownership: Ownership) -> Result<()> {
        let row = self.row_of(id)?;
        self.read_bases(host, ownership)?;
        let (page, row) = (&mut self.pages[row / ROWS], row % ROWS);
        for channel in (0..page.columns.len()).map(Channel::of_code) {
            if page.cell(row, channel).is_some() && read(host, channel).is_none() {
                page.columns[channel.code()].clear(row);
                page.touch(row);
            }
        }
        for (channel, cell) in &self.readings {
            if page.cell(row, *channel).is_none() {
                page.set_cell(row, *channel, cell);
            }
        }
        Ok(())
    }

    pub(crate) fn register(&mut self, host: &impl Properties, ownership: Ownership) -> Result<TargetId> {
        self.read_bases(host, ownership)?;
        let id = self.admit()?;
        self.install_bases(id.slot());
        Ok(id)
    }
}
