//! Colour groups. A slot is a target of its own, which reads its group's tint and gets a copy of its colour entries.

use super::rows::{has_bit, set_bit};
use super::store::{ColorGroup, Targets};
use crate::channel::{Algebra, Channel};
use crate::layer::ACTIVE;
use crate::support::{Handle, TargetId};
use crate::time::UpdatePhase;

impl Targets {
    #[inline]
    pub(crate) fn slots_of(&self, root: u32) -> &[TargetId] {
        self.groups.get(root as usize).map_or(&[], |group| &group.slots)
    }

    pub(crate) fn root_of(&self, slot: u32) -> Option<u32> {
        Some(self.groups.get(slot as usize)?.root?.0)
    }

    /// Whether a tint or a layer drives the colour at the next apply.
    pub(crate) fn is_color_driven(&self, slot: u32) -> bool {
        let (page, row) = self.place(slot);
        page.columns.get(Channel::Color.code()).is_some_and(|column| has_bit(column.changed, row))
            || self.stack(slot).any(|entry| entry.header().has(ACTIVE) && entry.carries(Channel::Color))
    }

    /// Makes a target that is in no group a slot, and hands it the group's tint. Entries are the caller's affair.
    pub(crate) fn join(&mut self, root: u32, id: TargetId) {
        let needed = root.max(id.slot()) as usize + 1;
        if self.groups.len() < needed {
            self.groups.resize_with(needed, ColorGroup::default);
        }
        self.groups[id.index()].root = Some((root, self.groups[root as usize].slots.len() as u32));
        self.groups[root as usize].slots.push(id);
        if self.phase(root) != UpdatePhase::ALWAYS {
            self.set_phase(id.slot(), self.phase(root));
        }
        if self.tints.len() <= root as usize {
            self.tints.resize(root as usize + 1, Algebra::Factor.identity());
        }
        let (page, row) = self.place_mut(id.slot());
        page.set_root(row, root);
        if let Some(tint) = self.standing(root, Channel::Color).delta.filter(|tint| !tint.marked) {
            self.tints[root as usize] = tint.value;
            let (page, row) = self.place_mut(id.slot());
            page.inherit_tint(1 << row);
        }
    }

    /// Takes a slot out of its group, if it is in one, with all that it got from there. `own` says
    /// for each of its entries, from the bottom up, whether that stays.
    pub(crate) fn leave(&mut self, slot: u32, own: &[bool]) {
        let Some((root, index)) = self.groups.get_mut(slot as usize).and_then(|group| group.root.take()) else {
            return;
        };
        let slots = &mut self.groups[root as usize].slots;
        slots.swap_remove(index as usize);
        if let Some(moved) = slots.get(index as usize).copied() {
            self.groups[moved.index()].root = Some((root, index));
        }
        let mut own = own.iter();
        self.edit_stack(slot, |stacks, row| stacks.retain(row, |_| own.next() == Some(&true)));
        self.drop_phase(slot, self.phase(root));
        if self.standing(slot, Channel::Color).delta.is_some_and(|tint| tint.marked) {
            let (page, row) = self.place_mut(slot);
            set_bit(&mut page.column_mut(Channel::Color).changed, row, false);
        }
    }
}
