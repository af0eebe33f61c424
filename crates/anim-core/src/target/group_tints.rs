//! Handing the tint of a colour group to its slots. It is stored once, and each slot gets a mark.

use core::num::NonZeroU64;

use super::page::Page;
use super::rows::WORD;
use super::store::Targets;
use crate::channel::{Channel, Raw};
use crate::layer::ROWS;
use crate::support::{Handle, prefetch};

impl Targets {
    /// Stores the tint of a target that may be a group, and tells its slots that they have one.
    #[inline(always)]
    pub(super) fn tint_slots(&mut self, root: u32, tint: Raw) {
        prefetch(&self.tints, root as usize + 32);
        let Some(group) = self.tints.get_mut(root as usize) else { return };
        group.tint = tint;
        match group.rows {
            Some((first, bits)) => inherit_tint(&mut self.pages, first, bits.get()),
            None => self.deal_tint(root),
        }
    }

    /// The tint that a group has for its slots: its own, and if it is nested that of the group round it too.
    pub(super) fn tint_for_slots(&self, group: u32) -> Option<Raw> {
        let (page, row) = self.place(group);
        let own = || page.columns.get(Channel::Color.code())?.change(row, Channel::Color);
        if self.is_nested(group) { self.standing(group, Channel::Color).delta } else { own() }.map(|tint| tint.value)
    }

    /// Marks the slots of a group, and of the groups nested in it, by whether there is a tint for them.
    #[inline(never)]
    pub(super) fn deal_tint(&mut self, top: u32) {
        self.deal_to_own_slots(top);
        let mut next = self.first_reached(top);
        while let Some(slot) = next {
            if self.is_nested(slot) {
                self.deal_to_own_slots(slot);
            }
            next = self.next_reached(top, slot);
        }
    }

    fn deal_to_own_slots(&mut self, group: u32) {
        if self.slots_of(group).is_empty() {
            return;
        }
        let (tint, slots) = (self.tint_for_slots(group), &self.groups[group as usize].slots);
        let rows = slots.iter().map(|slot| self.rows[slot.index()]);
        let (first, mut bits) = (rows.clone().min().unwrap_or(0), Some(0));
        for row in rows {
            match tint {
                Some(_) => inherit_tint(&mut self.pages, row, 1),
                None => self.pages[row as usize / ROWS].drop_inherited_tint(row as usize),
            }
            bits = bits.zip(1_u64.checked_shl(row - first)).map(|(bits, bit)| bits | bit);
        }
        let is_flat = !self.is_nested(group) && !slots.iter().any(|slot| self.is_nested(slot.slot()));
        let own = &mut self.tints[group as usize];
        (own.tint, own.rows) =
            (tint.unwrap_or(own.tint), bits.filter(|_| is_flat).and_then(NonZeroU64::new).map(|bits| (first, bits)));
    }
}

impl Page {
    pub(super) fn drop_inherited_tint(&mut self, row: usize) {
        if let Some(column) = self.columns.get_mut(Channel::Color.code()) {
            column.marked.remove(row);
        }
    }
}

/// Gives some colour slots the tint of their group. `bits` stands for the rows from `first` on.
#[inline(always)]
pub(super) fn inherit_tint(pages: &mut [Page], first: u32, bits: u64) {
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
