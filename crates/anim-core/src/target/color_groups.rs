//! Colour groups. A slot is a target of its own, which reads its group's tint and gets a copy of its colour entries.

use alloc::vec::Vec;
use core::num::NonZeroU64;

use super::page::{NO_ROOT, Page};
use super::rows::WORD;
use super::store::Targets;
use crate::channel::{Algebra, Channel, Raw};
use crate::layer::{ACTIVE, ROWS};
use crate::support::{Handle, TargetId, prefetch};
use crate::time::UpdatePhase;

#[derive(Clone, Debug, Default)]
pub(super) struct ColorGroup {
    pub(super) slots: Vec<TargetId>,
    /// The group that this target is a slot of, and its place in that group's list.
    pub(super) root: Option<(u32, u32)>,
}

/// All that handing in a tint touches of a group.
#[derive(Clone, Copy, Debug)]
pub(super) struct GroupTint {
    pub(super) tint: Raw,
    /// Slots mostly lie side by side. If all are among 64 rows: the first of those, and a bit for
    /// each. That saves looking them up.
    pub(super) rows: Option<(u32, NonZeroU64)>,
}

impl GroupTint {
    /// Must come when a slot joins, leaves or moves.
    #[inline]
    pub(super) fn forget_rows(&mut self) {
        self.rows = None;
    }
}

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

    /// Makes a target that is in no group a slot, and hands it the group's tint. Entries are the caller's affair.
    pub(crate) fn join(&mut self, root: u32, id: TargetId) {
        let needed = root.max(id.slot()) as usize + 1;
        if self.groups.len() < needed {
            self.groups.resize_with(needed, ColorGroup::default);
        }
        self.groups[id.index()].root = Some((root, self.groups[root as usize].slots.len() as u32));
        self.groups[root as usize].slots.push(id);
        if self.tints.len() <= root as usize {
            self.tints.resize(root as usize + 1, GroupTint { tint: Algebra::Factor.identity(), rows: None });
        }
        self.tints[root as usize].forget_rows();

        let (page, row) = self.place(root);
        let tint = page.columns.get(Channel::Color.code()).and_then(|column| column.change(row, Channel::Color));
        let (phase, (page, row)) = (self.phase(root), self.place_mut(id.slot()));
        page.roots.set(row, root);
        page.group_phases.set(row, phase);
        if let Some(tint) = tint {
            inherit_tint(&mut self.pages, self.rows[id.index()], 1);
            self.tints[root as usize].tint = tint.value;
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
        self.tints[root as usize].forget_rows();
        let mut own = own.iter();
        self.edit_stack(slot, |stacks, row| stacks.retain(row, |_| own.next() == Some(&true)));
        let (page, row) = self.place_mut(slot);
        page.roots.set(row, NO_ROOT);
        page.group_phases.set(row, UpdatePhase::ALWAYS);
        if let Some(column) = page.columns.get_mut(Channel::Color.code()) {
            column.marked.remove(row);
        }
    }

    /// Stores the tint of a target that may be a group, and tells its slots that they have one.
    #[inline(always)]
    pub(super) fn tint_slots(&mut self, root: u32, tint: Raw) {
        prefetch(&self.tints, root as usize + 32);
        let Some(group) = self.tints.get_mut(root as usize) else { return };
        group.tint = tint;
        match group.rows {
            Some((first, bits)) => inherit_tint(&mut self.pages, first, bits.get()),
            None => self.tint_each_slot(root),
        }
    }

    #[inline(never)]
    fn tint_each_slot(&mut self, root: u32) {
        let rows = self.groups[root as usize].slots.iter().map(|slot| self.rows[slot.index()]);
        let (first, mut bits) = (rows.clone().min().unwrap_or(0), Some(0));
        for row in rows {
            inherit_tint(&mut self.pages, row, 1);
            bits = bits.zip(1_u64.checked_shl(row - first)).map(|(bits, bit)| bits | bit);
        }
        self.tints[root as usize].rows = bits.and_then(NonZeroU64::new).map(|bits| (first, bits));
    }
}

/// Gives some colour slots the tint of their group. `bits` stands for the rows from `first` on.
#[inline(always)]
fn inherit_tint(pages: &mut [Page], first: u32, bits: u64) {
    #[inline(always)]
    fn mark(pages: &mut [Page], row: usize, bits: u64) {
        let (page, word) = (&mut pages[row / ROWS], row % ROWS / WORD);
        page.dirty.0[word] |= bits;
        page.column_mut(Channel::Color).marked.0[word] |= bits;
    }
    let (first, bits) = (first as usize, u128::from(bits) << (first as usize % WORD));
    mark(pages, first, bits as u64);
    if bits >> WORD != 0 {
        mark(pages, first + WORD, (bits >> WORD) as u64);
    }
}
