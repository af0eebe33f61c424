//! Colour slots get a copy of each entry that drives their group's colour.

use alloc::vec::Vec;

use super::stacks::StackRef;
use super::state::Playback;
use crate::error::{Error, MisfitKind, Result};
use crate::layer::{ACTIVE, CAPTURES, EntryRef, LayerEntry, MEMBER, state};
use crate::support::{Handle, TargetId};

const CIRCLE: Error =
    MisfitKind::GroupCycle.error("a colour group would reach itself through the groups that are nested in it");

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
        let targets = &self.stacks.targets;
        if targets
            .would_circle(root, targets.is_nested(root))
            .any(|outer| sorted.binary_search(&targets.handle(outer)).is_ok())
        {
            return Err(CIRCLE);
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

    pub(crate) fn set_nested(&mut self, group: TargetId, is_nested: bool) -> Result<()> {
        let (group, targets) = (self.stacks.targets.find(group)?, &self.stacks.targets);
        if targets.is_nested(group) == is_nested {
            return Ok(());
        }
        let is_in_circle = |inner| targets.root_of(inner) == Some(group);
        if is_nested && targets.would_circle(group, true).take_while(|&outer| outer != group).any(is_in_circle) {
            return Err(CIRCLE);
        }
        let inside = Vec::from_iter(targets.reached_slots(group));
        self.stacks.targets.set_nested(group, is_nested);
        for slot in inside {
            if is_nested { self.copy_entries_from_round(group, slot) } else { self.drop_foreign_entries(slot) }
        }
        Ok(())
    }

    /// A slot, and if it is nested the slots that it reaches.
    fn with_nested_slots(&self, slot: u32) -> Vec<u32> {
        let targets = &self.stacks.targets;
        [slot].into_iter().chain(targets.reached_slots(slot).take_while(|_| targets.is_nested(slot))).collect()
    }

    #[inline]
    pub(super) fn leave_color_group(&mut self, slot: u32) {
        if self.stacks.targets.root_of(slot).is_some() {
            self.stacks.targets.leave(slot);
            self.with_nested_slots(slot).into_iter().for_each(|target| self.drop_foreign_entries(target));
        }
    }

    /// Removes the entries that a target got from groups which no longer reach it. It keeps what they have committed.
    fn drop_foreign_entries(&mut self, target: u32) {
        self.commit_now(target);
        let (stacks, layers) = (&self.stacks, &self.layers);
        let mut has_lost_group = false;
        let stays = |entry: LayerEntry| {
            let mut sources = [target].into_iter().chain(stacks.targets.groups_reaching(target));
            let is_reached = sources.any(|source| stacks.is_own_entry(layers, source, &entry));
            // The mask of a layer group may leave out a joint that its members reach.
            has_lost_group = if entry.header.has(MEMBER) { has_lost_group } else { !is_reached };
            is_reached && !has_lost_group
        };
        let mut stays = Vec::from_iter(stacks.targets.stack(target).map(EntryRef::whole).map(stays)).into_iter();
        self.stacks.targets.edit_stack(target, |stacks, row| stacks.retain(row, |_| stays.next() == Some(true)));
    }

    fn join_color_group(&mut self, root: u32, slot: TargetId) {
        self.stacks.targets.join(root, slot);
        for target in self.with_nested_slots(slot.slot()) {
            self.copy_entries_from_round(slot.slot(), target);
        }
    }

    /// Gives a target the entries of the groups that reach `inner`, the outermost first.
    fn copy_entries_from_round(&mut self, inner: u32, target: u32) {
        for group in Vec::from_iter(self.stacks.targets.groups_reaching(inner)).into_iter().rev() {
            self.copy_entries(group, target);
        }
    }

    fn copy_entries(&mut self, root: u32, slot: u32) {
        let entries = self.stacks.targets.stack(root).map(|entry| entry.whole());
        let entries: Vec<LayerEntry> =
            entries.filter(|entry| self.stacks.is_own_entry(&self.layers, root, entry)).collect();
        for entry in entries {
            let layer = &self.layers[entry.header.layer];
            if layer.sequence().is_some() && !layer.is(state::COMMITTING) {
                self.extend_sequence(entry.header.layer, root, slot);
                continue;
            }
            let is_new = |entry: &LayerEntry| !self.stacks.is_own_entry(&self.layers, slot, entry);
            let Some(entry) = entry.for_slot().filter(is_new) else { continue };
            // What the group captured is its own colour, and the slot needs that of its own.
            let recaptures = entry.header.has(CAPTURES) && !layer.is(state::PENDING);
            let mut waiting = entry;
            waiting.header.set(ACTIVE, entry.header.has(ACTIVE) && !recaptures);
            let group = self.layers[entry.header.layer].place_of(&entry.header);
            self.stacks.targets.edit_stack(slot, |stacks, at| {
                stacks.insert(at, &waiting, group);
                true
            });
            if recaptures {
                self.capture(StackRef::Target(slot), entry);
            }
        }
    }
}
