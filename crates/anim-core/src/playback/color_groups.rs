//! Colour slots get a copy of each entry that drives their group's colour.

use alloc::vec::Vec;

use super::stacks::StackRef;
use super::state::Playback;
use crate::error::{Error, Result};
use crate::layer::{ACTIVE, CAPTURES, LayerEntry, state};
use crate::support::{Handle, TargetId};

impl Playback {
    pub(crate) fn set_slots(&mut self, group: TargetId, slots: &[TargetId]) -> Result<()> {
        let root = self.stacks.targets.find(group)?;
        if self.stacks.targets.slots_of(root) == slots {
            return Ok(());
        }
        slots.iter().try_for_each(|&slot| self.stacks.targets.find(slot).map(drop))?;
        let mut sorted: Vec<_> = slots.iter().copied().chain([group]).collect();
        sorted.sort_unstable();
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::Duplicate { what: "a target among a group and its slots" });
        }
        let mut leaving = self.stacks.targets.slots_of(root).to_vec();
        leaving.retain(|slot| sorted.binary_search(slot).is_err());
        for slot in leaving {
            self.leave_color_group(slot.slot());
        }
        for &slot in slots {
            if self.stacks.targets.root_of(slot.slot()) != Some(root) {
                self.leave_color_group(slot.slot());
                self.join_color_group(root, slot);
            }
        }
        Ok(())
    }

    pub(super) fn leave_color_group(&mut self, slot: u32) {
        if self.stacks.targets.root_of(slot).is_some() {
            self.commit_now(slot);
            let stack = self.stacks.targets.stack(slot);
            let own: Vec<bool> =
                stack.map(|entry| self.stacks.is_own_entry(&self.layers, slot, &entry.whole())).collect();
            self.stacks.targets.leave(slot, &own);
        }
    }

    fn join_color_group(&mut self, root: u32, slot: TargetId) {
        self.stacks.targets.join(root, slot);
        let entries = self.stacks.targets.stack(root).map(|entry| entry.whole());
        let entries: Vec<LayerEntry> =
            entries.filter(|entry| self.stacks.is_own_entry(&self.layers, root, entry)).collect();
        for entry in entries {
            let layer = &self.layers[entry.header.layer];
            if layer.sequence().is_some() && !layer.is(state::COMMITTING) {
                self.extend_sequence(entry.header.layer, root, slot.slot());
                continue;
            }
            let is_new = |entry: &LayerEntry| !self.stacks.is_own_entry(&self.layers, slot.slot(), entry);
            let Some(entry) = entry.for_slot().filter(is_new) else { continue };
            // What the group captured is its own colour, and the slot needs that of its own.
            let recaptures = entry.header.has(CAPTURES) && !layer.is(state::PENDING);
            let mut waiting = entry;
            waiting.header.set(ACTIVE, entry.header.has(ACTIVE) && !recaptures);
            let group = self.layers[entry.header.layer].group();
            self.stacks.targets.edit_stack(slot.slot(), |stacks, at| {
                stacks.insert(at, &waiting, group);
                true
            });
            if recaptures {
                self.capture(StackRef::Target(slot.slot()), entry);
            }
        }
    }
}
