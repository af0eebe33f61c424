//! Colour groups. A slot is a target of its own, which reads its group's tint and gets a copy of its colour entries.

use core::iter::successors;

use super::group_records::{ColorGroup, GroupTint};
use super::group_tints::inherit_tint;
use super::page::NO_ROOT;
use super::store::Targets;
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
        page.columns.get(Channel::Color.code()).is_some_and(|column| column.with_deltas().has(row))
            || self.stack(slot).any(|entry| entry.header().has(ACTIVE) && entry.carries(Channel::Color))
    }

    #[inline]
    pub(crate) fn is_nested(&self, group: u32) -> bool {
        self.groups.get(group as usize).is_some_and(|group| group.is_nested)
    }

    /// The slots of a group, each followed by its own if it is nested.
    #[inline]
    pub(crate) fn reached_slots(&self, top: u32) -> impl Iterator<Item = u32> {
        successors(self.first_reached(top), move |&slot| self.next_reached(top, slot))
    }

    #[inline]
    pub(super) fn first_reached(&self, group: u32) -> Option<u32> {
        self.slots_of(group).first().map(|slot| slot.slot())
    }

    pub(super) fn next_reached(&self, top: u32, mut slot: u32) -> Option<u32> {
        if let Some(inner) = self.first_reached(slot).filter(|_| self.is_nested(slot)) {
            return Some(inner);
        }
        while slot != top {
            let (root, place) = self.groups[slot as usize].root?;
            if let Some(next) = self.slots_of(root).get(place as usize + 1) {
                return Some(next.slot());
            }
            slot = root;
        }
        None
    }

    /// The groups that reach a slot, from the nearest outward.
    pub(crate) fn groups_reaching(&self, slot: u32) -> impl Iterator<Item = u32> {
        successors(self.root_of(slot), |&group| self.root_of(group).filter(|_| self.is_nested(group)))
    }

    /// The groups round `group` that would reach themselves if they were its slots, given whether it is nested.
    /// That takes a circle of which all or all but one are nested.
    pub(crate) fn would_circle(&self, group: u32, is_nested: bool) -> impl Iterator<Item = u32> {
        let outward = successors(self.root_of(group), |&inner| self.root_of(inner));
        outward.scan(usize::from(!is_nested), |flat, outer| {
            *flat += usize::from(!self.is_nested(outer));
            (*flat <= 1).then_some(outer)
        })
    }

    fn group_mut(&mut self, slot: u32) -> &mut ColorGroup {
        if self.groups.len() <= slot as usize {
            self.groups.resize_with(slot as usize + 1, ColorGroup::default);
        }
        &mut self.groups[slot as usize]
    }

    /// Entries are the caller's affair, here and in the next two.
    pub(crate) fn set_nested(&mut self, group: u32, is_nested: bool) {
        self.group_mut(group).is_nested = is_nested;
        if let Some(root) = self.root_of(group) {
            self.tints[root as usize].forget_rows();
        }
        self.deal_tint(group);
    }

    /// Makes a target that is in no group a slot, and hands it the group's tint.
    pub(crate) fn join(&mut self, root: u32, id: TargetId) {
        self.group_mut(id.slot()).root = Some((root, self.slots_of(root).len() as u32));
        self.group_mut(root).slots.push(id);
        if self.tints.len() <= root as usize {
            self.tints.resize(root as usize + 1, GroupTint { tint: Algebra::Factor.identity(), rows: None });
        }
        self.tints[root as usize].forget_rows();

        let (phase, (page, row)) = (self.phase(root), self.place_mut(id.slot()));
        page.roots.set(row, root);
        page.group_phases.set(row, phase);
        if let Some(tint) = self.tint_for_slots(root) {
            self.tints[root as usize].tint = tint;
            inherit_tint(&mut self.pages, self.rows[id.index()], 1);
            if self.is_nested(id.slot()) {
                self.deal_tint(id.slot());
            }
        }
    }

    /// Takes a slot out of its group, if it is in one, and takes back the group's tint.
    pub(crate) fn leave(&mut self, slot: u32) {
        let Some((root, index)) = self.groups.get_mut(slot as usize).and_then(|group| group.root.take()) else {
            return;
        };
        let slots = &mut self.groups[root as usize].slots;
        slots.swap_remove(index as usize);
        if let Some(moved) = slots.get(index as usize).copied() {
            self.groups[moved.index()].root = Some((root, index));
        }
        self.tints[root as usize].forget_rows();
        let (page, row) = self.place_mut(slot);
        page.roots.set(row, NO_ROOT);
        page.group_phases.set(row, UpdatePhase::ALWAYS);
        page.drop_inherited_tint(row);
        if self.is_nested(slot) {
            self.deal_tint(slot);
        }
    }
}
