//! Folding a finished layer into the bases.

use alloc::vec::Vec;

use super::find::Stacks;
use crate::eval::{Frame, Samples};
use crate::layer::{ACTIVE, BlockStacksMut, COMMIT, Header, Layer, LayerEntry, Owner};
use crate::motion::End;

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
            targets.edit_stack(row.target, |stacks, at| sink(stacks, at, slot, layer, &mut moved));
        });
        self.moved = moved;
        false
    }

    /// Whether a target has yet to take in the end value of a finished layer.
    pub(crate) fn awaits_commit(&self, owner: Owner, slot: u32) -> bool {
        self.rows_of(owner).any(|row| {
            let (stacks, at) = self.targets.stacks(row.target);
            stacks.of(at).any(|entries| entries.layer[at] == slot && entries.flags[at] & ACTIVE != 0)
        })
    }
}

fn commits(layer: &Layer, header: &Header) -> bool {
    header.has(ACTIVE) && layer.steps().get(usize::from(header.step)).is_none_or(|step| step.part.end != End::Release)
}

/// Moves the entries of a finished layer down to the commits, which are made in the order in which they finished.
fn sink(stacks: &mut BlockStacksMut<'_>, at: usize, slot: u32, layer: &Layer, moved: &mut Vec<LayerEntry>) -> bool {
    moved.clear();
    moved.extend(stacks.of(at).filter(|entries| entries.layer[at] == slot).map(|entries| entries.entry(at)));
    stacks.retain(at, |entries| entries.layer[at] != slot);
    for entry in moved.iter_mut() {
        // An entry that does not commit stays too, inactive, so that its owner knows of the layer to the last.
        entry.header.set(ACTIVE, commits(layer, &entry.header));
        entry.header.set(COMMIT, true);
        stacks.insert(at, entry, None);
    }
    !moved.is_empty()
}
