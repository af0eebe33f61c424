//! Keeping just the steps of a sequence that have an effect in its stacks.
//!
//! A sequence has up to two places in a stack: one among the tweens, and one on top for its additive steps.
//! Its entries in each lie together, by rank. The last to leave a place stays there, inactive, to keep it.

use alloc::vec::Vec;

use super::edit::{fit_to_row, for_rig};
use super::find::{Row, Stacks};
use crate::asset::Rig;
use crate::channel::Channels;
use crate::layer::{
    ACTIVE, CAPTURES, EntryMut, EntryRef, FRESH, Header, Kept, Kind, Layer, LayerEntry, MOVING, ON_BASE, PARTIAL,
    PageStacks, RigStack, SETTLED, SequenceState, Shape, StackMemory, Timing, param,
};
use crate::target::Targets;

/// So many leaves are searched faster one by one than by their ranks.
const FEW: usize = 8;

/// The leaves that a sequence is to have in its stacks.
pub(crate) struct WantedSteps<'a> {
    pub(crate) slot: u32,
    pub(crate) layer: &'a Layer,
    pub(crate) sequence: &'a SequenceState,
    /// By rank.
    pub(crate) leaves: &'a [u16],
    /// One of them that has just captured, and whose entries are made anew.
    pub(crate) fresh: Option<u16>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StepScratch {
    /// For each wanted leaf: whether the stack in hand has it.
    found: Vec<bool>,
    /// The leaves that stay in it although they are not wanted.
    lingering: Vec<(u16, Shape)>,
}

impl Stacks {
    /// Puts the wanted steps into all stacks or `only` one, takes the others out, and writes their timing.
    #[inline]
    pub(crate) fn show_steps(
        &mut self,
        wanted: &WantedSteps<'_>,
        only: Option<Row>,
        kept: &mut Kept,
        timing: &mut Timing<'_>,
        scratch: &mut StepScratch,
    ) {
        let (owner, slot) = (wanted.layer.owner, wanted.slot);
        if self.is_lone(owner)
            && let Some(next) = wanted.successor(self.targets.stack(owner.slot()), kept.get(owner.slot()))
        {
            return self.targets.edit_entries(
                owner.slot(),
                slot,
                #[inline(always)]
                |mut entry| {
                    entry.set(&next);
                    timing.write(Some(0), entry);
                },
            );
        }
        let mut write = |joint: Option<usize>, mut entry: EntryMut<'_>| match wanted.index_of(entry.header().step) {
            Some(_) => timing.write(joint, entry),
            None => entry.set_flags(ACTIVE | MOVING | SETTLED, false),
        };
        if let Some(index) = self.spawned(owner) {
            let instance = self.instances.instance_mut(index);
            let rig = instance.rig.clone();
            instance.expect(wanted.sequence.score.channels);
            wanted.show_on_rig(instance.edit(), &rig, kept, scratch);
            return self.edit_entries(owner, slot, |place, entry| write(place.map(|(_, joint)| joint), entry));
        }
        let rig = self.rig(owner).cloned();
        let mut visit = |targets: &mut Targets, row: Row| {
            let memory = kept.get_mut(row.target);
            targets.edit_stack(row.target, |stacks, at| {
                wanted.show_in_row(stacks, at, row, rig.as_ref(), memory, scratch)
            });
            targets.edit_entries(row.target, slot, |entry| write(Some(row.joint), entry));
        };
        match only {
            Some(row) => visit(&mut self.targets, row),
            None => self.each_row(owner, visit),
        }
    }
}

impl WantedSteps<'_> {
    #[inline]
    fn index_of(&self, leaf: u16) -> Option<usize> {
        if self.leaves.len() <= FEW {
            return self.leaves.iter().position(|&other| other == leaf);
        }
        self.leaves.binary_search_by_key(&self.sequence.rank(leaf), |&leaf| self.sequence.rank(leaf)).ok()
    }

    /// Whether an entry is one of the sequence's that has no effect, or is to be made anew.
    #[inline]
    fn is_leaving(&self, header: &Header) -> bool {
        header.layer == self.slot && (self.index_of(header.step).is_none() || self.fresh == Some(header.step))
    }

    /// The level at which a leaf belongs, if the stack has a place for it. Also gives the items of the sequence's
    /// entries that lie next to it in that place.
    #[inline(always)]
    fn place_of<T: Copy>(
        &self,
        leaf: u16,
        stack: impl Iterator<Item = (Header, T)>,
    ) -> Option<(usize, [Option<T>; 2])> {
        let (leaves, mut place, mut below) = (&self.sequence.score.leaves, None, None);
        let own = leaves[usize::from(leaf)];
        for (level, (header, item)) in stack.enumerate() {
            if header.layer != self.slot {
                continue;
            }
            let other = leaves[usize::from(header.step)];
            if other.is_on_top == own.is_on_top {
                if other.rank >= own.rank {
                    return Some((level, [Some(item), below]));
                }
                (place, below) = (Some(level + 1), Some(item));
            }
        }
        place.map(|level| (level, [None, below]))
    }

    /// Whether each of the sequence's two places in a stack has a wanted step.
    #[inline]
    fn places_held(&self, stack: impl Iterator<Item = Header>) -> [bool; 2] {
        let mut is_held = [false; 2];
        for header in stack.filter(|header| header.layer == self.slot && self.index_of(header.step).is_some()) {
            is_held[usize::from(self.sequence.is_on_top(header.step))] = true;
        }
        is_held
    }

    /// Whether an entry stays: it is another layer's, or wanted, or the first in a place that is not held.
    #[inline]
    fn stays(&self, header: &Header, is_held: &mut [bool; 2]) -> bool {
        header.layer != self.slot
            || self.index_of(header.step).is_some()
            || !core::mem::replace(&mut is_held[usize::from(self.sequence.is_on_top(header.step))], true)
    }

    #[inline]
    fn entry(&self, leaf: u16) -> LayerEntry {
        LayerEntry::of_leaf(self.sequence, self.slot, self.layer.clock, leaf)
    }

    /// The entry that just takes the place of the only one in a stack, as the steps of a plain row do. There is then no
    /// order to find, and no capture to note.
    #[inline(always)]
    fn successor<'s>(
        &self,
        mut stack: impl Iterator<Item = EntryRef<'s>>,
        memory: Option<&StackMemory>,
    ) -> Option<LayerEntry> {
        let (&[leaf], None, Some(old), None) = (self.leaves, self.fresh, stack.next(), stack.next()) else {
            return None;
        };
        let (Header { layer, step, flags, .. }, shape) = (old.header(), old.block.headers.shape);
        let is_done = layer == self.slot && step != leaf && flags & (FRESH | SETTLED) == 0;
        if !is_done
            || shape.kind == Kind::Clip
            || self.sequence.is_on_top(step) != self.sequence.is_on_top(leaf)
            || memory.is_some_and(|memory| memory.is_unsettled)
        {
            return None;
        }
        let mut entry = self.entry(leaf);
        if let Some(memory) = memory {
            memory.recall(&self.sequence.score, &mut entry);
        }
        (entry.shape == shape).then_some(entry)
    }

    /// Says whether it has changed the stack.
    #[inline]
    fn show_in_row(
        &self,
        stacks: &mut PageStacks,
        at: usize,
        row: Row,
        rig: Option<&Rig>,
        mut memory: Option<&mut StackMemory>,
        scratch: &mut StepScratch,
    ) -> bool {
        let mut leaving = self.survey(stacks.entries(at), row, memory.as_deref_mut(), scratch);
        let StepScratch { found, lingering } = &*scratch;
        let lingers =
            |header: &Header| header.layer == self.slot && lingering.iter().any(|&(leaf, _)| leaf == header.step);
        let mut has_changed = false;
        for (&leaf, _) in self.leaves.iter().zip(found).filter(|(_, found)| !**found) {
            if row.is_slot && !self.sequence.score.leaf_step(leaf).channels().contains(Channels::COLOR) {
                continue;
            }
            let mut entry = self.entry(leaf);
            if !fit_to_row(&mut entry, self.layer, rig, row) {
                continue;
            }
            let stack = stacks.addresses(at).map(|other| (stacks.pool.entry(other).header(), other));
            let Some((level, neighbours)) = self.place_of(leaf, stack) else { continue };
            if let Some(memory) = &memory {
                memory.recall(&self.sequence.score, &mut entry);
                if self.fresh == Some(leaf) && entry.header.has(CAPTURES) {
                    entry.header.set(FRESH | if memory.is_on_base { ON_BASE } else { 0 }, true);
                }
            }
            // A step that follows one of its own shape takes that one's lane, so the page keeps its order.
            let spare_of = |other: Option<_>| {
                let (address, other) = (other?, stacks.pool.entry(other?));
                let header = other.header();
                let is_free = header.step == leaf || self.index_of(header.step).is_none() && !lingers(&header);
                (is_free && self.is_leaving(&header) && other.block.headers.shape == entry.shape).then_some(address)
            };
            match spare_of(neighbours[0]).or_else(|| spare_of(neighbours[1])) {
                Some(spare) => {
                    stacks.pool.entry_mut(spare).set(&entry);
                    leaving = leaving.saturating_sub(1);
                }
                None => stacks.insert_at(at, level, &entry),
            }
            has_changed = true;
        }
        if leaving > 0 {
            let mut is_held = self.places_held(stacks.entries(at).map(EntryRef::header));
            has_changed |=
                stacks.retain(at, |entry| self.stays(&entry.header(), &mut is_held) || lingers(&entry.header()));
        }
        has_changed
    }

    /// Finds which leaves a stack has, and notes the captures of those that leave. Gives the number of those.
    #[inline]
    fn survey<'s>(
        &self,
        stack: impl Iterator<Item = EntryRef<'s>>,
        row: Row,
        mut memory: Option<&mut StackMemory>,
        StepScratch { found, lingering }: &mut StepScratch,
    ) -> usize {
        found.clear();
        found.resize(self.leaves.len(), false);
        lingering.clear();
        let (mut leaving, mut stays_unsettled) = (0, self.fresh.is_some());
        for entry in stack.filter(|entry| entry.header().layer == self.slot) {
            let (header, shape) = (entry.header(), entry.block.headers.shape);
            if let Some(index) = self.index_of(header.step).filter(|_| self.fresh != Some(header.step)) {
                // A joint that is a colour slot of another plays a clip as both.
                found[index] |=
                    !header.is(Kind::Clip) || entry.block.params[param::JOINT][entry.lane] == row.joint as f32;
                stays_unsettled |= header.has(CAPTURES);
                continue;
            }
            leaving += 1;
            if header.has(CAPTURES) && self.sequence.has_started(header.step) && self.fresh != Some(header.step) {
                stays_unsettled |= header.has(FRESH);
                if let Some(memory) = memory.as_mut().filter(|memory| memory.is_unsettled) {
                    memory.follow(self.sequence, &entry.whole());
                }
                // A capture of the base must meet the next apply, which may find that the host has moved that.
                if header.has(FRESH) && header.has(ON_BASE) && lingering.iter().all(|&(_, other)| other != shape) {
                    lingering.push((header.step, shape));
                }
            }
        }
        if let Some(memory) = memory {
            memory.is_unsettled &= stays_unsettled;
        }
        leaving
    }

    /// No host writes the base of a spawned rig, so its captures never move.
    fn show_on_rig(
        &self,
        stack: &mut RigStack,
        rig: &Rig,
        kept: &mut Kept,
        StepScratch { found, .. }: &mut StepScratch,
    ) {
        found.clear();
        found.resize(self.leaves.len(), false);
        for entry in stack.0.iter().filter(|entry| entry.header.layer == self.slot && !self.is_leaving(&entry.header)) {
            found[self.index_of(entry.header.step).unwrap_or_default()] = true;
        }
        for (&leaf, _) in self.leaves.iter().zip(&*found).filter(|(_, found)| !**found) {
            let Some((level, _)) = self.place_of(leaf, stack.0.iter().map(|entry| (entry.header, ()))) else {
                continue;
            };
            let entry = self.entry(leaf);
            if stack.0.get(level).is_none_or(|old| (old.header.layer, old.header.step) != (self.slot, leaf)) {
                let spare = kept.spare.iter().position(|spare| spare.shape() == Some(entry.shape));
                let new = spare.map_or_else(|| for_rig(&entry, self.layer, rig), |index| kept.spare.swap_remove(index));
                stack.0.insert(level, new);
            }
            let mut header = entry.header;
            stack.0[level].edit_entries(|joint, mut place| {
                let mut own = entry;
                if let Some(memory) = joint.and_then(|joint| kept.get(joint as u32)) {
                    memory.recall(&self.sequence.score, &mut own);
                }
                header.flags |= own.header.flags & PARTIAL;
                place.set(&own);
            });
            stack.0[level].header = header;
        }
        let mut is_held = self.places_held(stack.0.iter().map(|entry| entry.header));
        kept.spare.extend(
            stack
                .0
                .extract_if(.., |entry| !self.stays(&entry.header, &mut is_held))
                .filter(|entry| entry.shape().is_some()),
        );
    }
}
