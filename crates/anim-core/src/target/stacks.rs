//! Reading and editing the stack of a target.

use super::store::Targets;
use crate::channel::{Channel, Channels, Raw};
use crate::layer::{EntryMut, EntryRef, Headers, Kind, Layers, PageStacks};
use crate::support::ones;

impl Targets {
    /// The entries of a target, from the bottom up.
    #[inline]
    pub(crate) fn stack(&self, slot: u32) -> impl Iterator<Item = EntryRef<'_>> + Clone {
        let (page, row) = self.place(slot);
        page.stacks.entries(row)
    }

    /// The base of one channel of a target, without the commits that wait. It is the identity where that is Off.
    #[inline]
    pub(crate) fn base_of(&self, slot: u32, channel: Channel) -> Raw {
        let (page, row) = self.place(slot);
        let column = page.columns.get(channel.code()).filter(|column| column.registered.has(row));
        column.map_or(channel.algebra().identity(), |column| column.bases.get(row, channel))
    }

    /// The channels of a target that are not Off.
    pub(crate) fn channels_of(&self, slot: u32) -> impl Iterator<Item = Channel> {
        let (page, row) = self.place(slot);
        (0..page.columns.len()).map(Channel::of_code).filter(move |&channel| page.has(row, channel))
    }

    /// Edits a target's stack, given its row. `edit` says whether it has changed anything.
    #[inline]
    pub(crate) fn edit_stack(&mut self, slot: u32, edit: impl FnOnce(&mut PageStacks, usize) -> bool) {
        let (page, row) = self.place_mut(slot);
        if edit(&mut page.stacks, row) {
            page.touch(row);
        }
    }

    /// Edits the timing and the flags of the entries that one layer has in a target's stack.
    #[inline]
    pub(crate) fn edit_entries(&mut self, slot: u32, layer: u32, mut edit: impl FnMut(EntryMut<'_>)) {
        let (page, row) = self.place_mut(slot);
        // All that the summary of a page depends on.
        let summarised = |headers: &Headers, lane: usize| (headers.flags[lane], headers.weight[lane] >= 1.0);
        let (mut is_dirty, mut is_edited) = (false, false);
        page.stacks.edit_each(
            row,
            #[inline(always)]
            |entry| {
                if let EntryMut::InBlock(headers, params, lane) = entry
                    && headers.layer[lane] == layer
                {
                    let before = summarised(headers, lane);
                    edit(EntryMut::InBlock(headers, params, lane));
                    (is_dirty, is_edited) = (true, is_edited | (summarised(headers, lane) != before));
                }
            },
        );
        if is_edited {
            page.touch(row);
        } else if is_dirty {
            page.dirty.insert(row);
        }
    }

    /// The block and the lane of a layer without steps, to be retimed, if it is a tween and no colour slot has a copy.
    #[inline]
    pub(crate) fn lone_tween(&mut self, slot: u32, layer: u32) -> Option<(&mut Headers, usize)> {
        if !self.slots_of(slot).is_empty() {
            return None;
        }
        let (page, row) = self.place_mut(slot);
        page.dirty.insert(row);
        // The layers of a deep stack are retimed together instead.
        let at = page.stacks.addresses(row).take(8).find(|&at| page.stacks.pool.entry(at).header().layer == layer)?;
        match page.stacks.pool.entry_mut(at) {
            EntryMut::InBlock(headers, _, lane) if headers.shape.kind == Kind::Tween => Some((headers, lane)),
            _ => None,
        }
    }

    /// The channels of one of a target's entries that the target does not let through.
    pub(crate) fn masked(&self, slot: u32, entry: EntryRef<'_>, layers: &Layers) -> Channels {
        let (page, row) = self.place(slot);
        let (carried, mut masked) = (entry.header().channels(), Channels::NONE);
        let mut check = |channel| masked |= if page.has(row, channel) { Channels::NONE } else { channel.into() };
        ones((carried & !Channels::FLOATS).0).map(Channel::of_code).for_each(&mut check);
        if carried.contains(Channels::FLOATS) {
            entry.each_float(layers, check);
        }
        masked
    }
}
