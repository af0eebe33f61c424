//! Fitting the entries of a layer to clips that have replaced its own, and may drive other joints and channels.

use alloc::vec::Vec;

use super::edit::{fit_to_row, for_rig, stands_for};
use super::find::{Row, Stacks};
use crate::asset::Rig;
use crate::channel::Channels;
use crate::layer::{
    CHANNELS, COMMIT, EntryMut, EntryRef, Header, Kind, Layer, LayerEntry, Layers, PageStacks, Shape, insertion_point,
    param,
};

/// One layer in the stacks of some targets.
struct Refit<'a> {
    slot: u32,
    layer: &'a Layer,
    layers: &'a Layers,
    rig: Option<Rig>,
    /// The stack of its owner, which gives the order of that owner's layers.
    order: Vec<Header>,
}

impl Stacks {
    /// Every entry keeps its level. The timing of the layer must be written afterwards.
    pub(crate) fn refit_clips(&mut self, slot: u32, layers: &Layers) {
        let layer = &layers[slot];
        if let Some(index) = self.spawned(layer.owner) {
            let instance = self.instances.instance_mut(index);
            let (rig, mut channels) = (instance.rig.clone(), Channels::NONE);
            for old in instance.edit().0.iter_mut().filter(|entry| entry.header.layer == slot) {
                let Some(clip) = layer.clip_of(old.header.step) else { continue };
                *old = for_rig(&clip_entry(old.header, clip.0.layout.kinds), layer, &rig);
                channels |= clip.0.layout.kinds;
            }
            return instance.expect(channels);
        }
        let (rig, order) = (self.rig(layer.owner).cloned(), self.stack_of(layer.owner).collect());
        let refit = Refit { slot, layer, layers, rig, order };
        let anchors: Vec<_> = match layer.sequence() {
            Some(sequence) => {
                let leaves = sequence.score.anchors.iter().filter(|&&leaf| layer.clip_of(leaf).is_some());
                leaves.map(|&leaf| LayerEntry::of_leaf(sequence, slot, layer.clock, leaf)).collect()
            }
            // The entries have the flags of the latest cross-fade, which the owner of a bound rig does not keep.
            None => {
                let headers =
                    self.entries_of(layer.owner, slot).map(EntryRef::header).chain(refit.order.iter().copied());
                let own = headers.filter(|header| header.layer == slot).take(1);
                own.map(|header| clip_entry(header, Channels::NONE)).collect()
            }
        };
        self.each_row(layer.owner, |targets, row| {
            targets.edit_stack(row.target, |stacks, at| {
                stacks.edit_each(at, |entry| refit.set_channels(entry, row));
                anchors.iter().for_each(|anchor| refit.reach(stacks, at, row, *anchor));
                true
            });
        });
    }
}

fn clip_entry(header: Header, channels: Channels) -> LayerEntry {
    let mut entry = LayerEntry::new(Shape::CLIP);
    entry.header = Header { flags: header.flags & !CHANNELS | u32::from(channels.0), ..header };
    entry
}

impl Refit<'_> {
    /// Whether an entry is the layer's in this row. A joint that is a colour slot of another plays a clip as both.
    fn is_own(&self, entry: EntryRef<'_>, row: Row) -> bool {
        let header = entry.header();
        header.layer == self.slot
            && (!header.is(Kind::Clip) || entry.block.params[param::JOINT][entry.lane] == row.joint as f32)
    }

    /// An entry whose clip no longer reaches the row stays without channels, to keep the layer's place.
    fn set_channels(&self, mut entry: EntryMut<'_>, row: Row) {
        let header = entry.header();
        if header.is(Kind::Clip) && entry.in_block().is_some_and(|entry| self.is_own(entry, row)) {
            let mut fitted = clip_entry(header, Channels::NONE);
            let is_reached = fit_to_row(&mut fitted, self.layer, self.rig.as_ref(), row);
            entry.set_flags(CHANNELS, false);
            entry.set_flags(if is_reached { fitted.header.flags & CHANNELS } else { 0 }, true);
        }
    }

    /// Adds an entry to a row that its clip has come to reach.
    fn reach(&self, stacks: &mut PageStacks, at: usize, row: Row, mut entry: LayerEntry) {
        let is_there = |other: EntryRef<'_>| match self.layer.sequence() {
            Some(_) => stands_for(self.layer, &other.header(), &entry.header),
            None => self.is_own(other, row),
        };
        if stacks.entries(at).any(is_there) || !fit_to_row(&mut entry, self.layer, self.rig.as_ref(), row) {
            return;
        }
        let stack: Vec<_> = stacks.entries(at).map(EntryRef::header).collect();
        if let Some(level) = self.level_of(&entry.header, &stack) {
            stacks.insert_at(at, level, &entry);
        }
    }

    /// The level that an entry would have if it had been in a stack since its layer started.
    fn level_of(&self, new: &Header, stack: &[Header]) -> Option<usize> {
        let flags = stack.iter().map(|header| (header.flags, header.layer));
        let highest = insertion_point(new.flags, self.layer.group(), flags)?;
        let own = self.rank(new)?;
        let lowest =
            stack.iter().rposition(|other| self.rank(other).is_some_and(|rank| rank <= own)).map_or(0, |at| at + 1);
        // Layers of other owners go by their age. A member stays among the members of its group.
        let is_above = |other: &Header| {
            self.rank(other).is_some()
                || self.layer.group().is_none()
                    && self.layer.is_older_than(self.layers[other.layer].serial)
                    && !other.has(COMMIT)
        };
        Some(stack[lowest..].iter().position(is_above).map_or(highest.max(lowest), |above| lowest + above))
    }

    /// The place of an entry among those of the layer's owner, if it is one of those and is not about to commit.
    fn rank(&self, header: &Header) -> Option<usize> {
        let layer = &self.layers[header.layer];
        let is_same = |other: &Header| {
            other.layer == header.layer
                && layer.sequence().is_none_or(|own| own.is_on_top(other.step) == own.is_on_top(header.step))
        };
        self.order.iter().position(is_same).filter(|_| !header.has(COMMIT))
    }
}
