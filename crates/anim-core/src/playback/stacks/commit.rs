//! Folding a finished layer into the bases.

use alloc::vec::Vec;

use super::find::Stacks;
use crate::eval::{Frame, Samples};
use crate::layer::{ACTIVE, COMMIT, EntryRef, Header, Layer, LayerEntry, Owner, PageStacks};

impl Stacks {
    /// Commits a layer, and says whether that is done. The base of a target must first take in what
    /// the host has written, so there it waits for an apply.
    pub(crate) fn commit(&mut self, slot: u32, samples: &mut Samples, frame: &Frame<'_>) -> bool {
        let layer = &frame.layers[slot];
        if let Some(index) = self.spawned(layer.owner) {
            self.edit_entries(layer.owner, slot, |_, mut entry| {
                let mut header = entry.header();
                header.set(COMMIT, commits(layer, &header));
                entry.set_header(&header);
            });
            self.instances.instance_mut(index).commit(slot, samples, frame);
            return true;
        }
        let mut moved = core::mem::take(&mut self.moved);
        self.each_row(layer.owner, |targets, row| {
            targets.edit_stack(row.target, |stacks, row| sink(stacks, row, slot, layer, &mut moved));
        });
        self.moved = moved;
        false
    }

    /// Whether a target has yet to take in the end value of a finished layer.
    pub(crate) fn awaits_commit(&self, owner: Owner, slot: u32) -> bool {
        let awaits = |target| {
            self.targets.stack(target).map(EntryRef::header).any(|header| header.layer == slot && header.has(ACTIVE))
        };
        if self.is_lone(owner) { awaits(owner.slot()) } else { self.rows_of(owner).any(|row| awaits(row.target)) }
    }
}

fn commits(layer: &Layer, header: &Header) -> bool {
    header.has(ACTIVE) && layer.commits(header.step)
}

/// Moves the entries of a finished layer down to the commits, which are made in the order in which they finished.
fn sink(stacks: &mut PageStacks, row: usize, slot: u32, layer: &Layer, moved: &mut Vec<LayerEntry>) -> bool {
    let (mut is_in_place, mut is_past_others) = (true, false);
    stacks.edit_each(row, |mut entry| {
        let header = entry.header();
        if header.layer == slot {
            // An entry that does not commit stays too, inactive, so that its owner knows of the layer to the last.
            entry.set_flags(ACTIVE, commits(layer, &header));
            entry.set_flags(COMMIT, true);
            is_in_place &= !is_past_others;
        } else {
            is_past_others |= !header.has(COMMIT);
        }
    });
    if !is_in_place {
        moved.extend(stacks.entries(row).filter(|entry| entry.header().layer == slot).map(EntryRef::whole));
        stacks.retain(row, |entry| entry.header().layer != slot);
        moved.drain(..).for_each(|entry| stacks.insert(row, &entry, None));
    }
    true
}
