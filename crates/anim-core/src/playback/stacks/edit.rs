//! Adding, changing and removing the entries of a layer.

use super::find::{Row, StackRef, Stacks};
use crate::asset::{Rig, joints_reached};
use crate::layer::{
    Body, CHANNELS, EntryMut, Header, Kind, Layer, LayerEntry, Owner, PARTIAL, RigEntry, insertion_point,
};
use crate::target::Targets;

/// Whether a stack that has the entry `other` needs no `new` one. A sequence needs one to keep each of
/// its two places, and a joint may be reached both as itself and as a slot of another.
#[inline]
pub(super) fn stands_for(layer: &Layer, other: &Header, new: &Header) -> bool {
    other.layer == new.layer
        && match layer.sequence() {
            Some(sequence) => sequence.is_on_top(other.step) == sequence.is_on_top(new.step),
            None => !new.is(Kind::Clip),
        }
}

/// Makes an entry what a row gets of it, and says whether it reaches that row.
#[inline(always)]
pub(super) fn fit_to_row(entry: &mut LayerEntry, layer: &Layer, rig: Option<&Rig>, row: Row) -> bool {
    let clip = if entry.header.is(Kind::Clip) { layer.clip_of(entry.header.step) } else { None };
    let is_reached = match clip {
        Some(clip) => {
            *entry = entry.for_joint(clip, row.joint);
            rig.is_none() || entry.header.has(CHANNELS) && layer.mask().is_none_or(|mask| mask.weight(row.joint) > 0.0)
        }
        None => rig.is_none_or(|rig| layer.reaches(rig, row.joint)),
    };
    is_reached && (!row.is_slot || entry.for_slot().map(|own| *entry = own).is_some())
}

/// What the stack of a spawned rig gets of an entry.
pub(super) fn for_rig(entry: &LayerEntry, layer: &Layer, rig: &Rig) -> RigEntry {
    let (header, mask) = (entry.header, layer.mask_of(&entry.header));
    match layer.clip_of(header.step) {
        Some(clip) => RigEntry { header, body: Body::Clip(clip.clone(), mask.cloned()) },
        None if header.is(Kind::Group) => RigEntry { header, body: Body::Group(mask.cloned()) },
        None => RigEntry::spread(entry, joints_reached(rig, mask)),
    }
}

#[inline(always)]
fn insert_in_row(targets: &mut Targets, row: Row, rig: Option<&Rig>, layer: &Layer, entry: &LayerEntry) {
    // An entry is large, and a prop gets that of a procedural motion as it is.
    let mut fitted;
    let entry = if rig.is_none() && !row.is_slot && !entry.header.is(Kind::Clip) {
        entry
    } else {
        fitted = *entry;
        if !fit_to_row(&mut fitted, layer, rig, row) {
            return;
        }
        &fitted
    };
    targets.edit_stack(row.target, |stacks, at| {
        let may_be_there = rig.is_some() || layer.sequence().is_some();
        let is_new =
            !may_be_there || !stacks.entries(at).any(|other| stands_for(layer, &other.header(), &entry.header));
        if is_new {
            stacks.insert(at, entry, layer.place_of(&entry.header));
        }
        is_new
    });
}

impl Stacks {
    /// Puts one entry of a new layer into every stack that the layer reaches.
    #[inline]
    pub(crate) fn insert(&mut self, layer: &Layer, entry: &LayerEntry) {
        let header = entry.header;
        if let Some(index) = self.spawned(layer.owner) {
            let instance = self.instances.instance_mut(index);
            instance.expect(header.channels());
            if !instance.stack.0.iter().any(|other| stands_for(layer, &other.header, &header)) {
                let entry = for_rig(entry, layer, &instance.rig);
                instance.edit().insert(entry, layer.place_of(&header));
            }
            return;
        }
        let rig = self.bound_mut(layer.owner).map(|bound| {
            let stack = bound.layers.iter().map(|other| (other.flags, other.layer));
            if !bound.layers.iter().any(|other| stands_for(layer, other, &header))
                && let Some(at) = insertion_point(header.flags, layer.place_of(&header), stack)
            {
                bound.layers.insert(at, header);
            }
            bound.rig.clone()
        });
        self.each_row(layer.owner, |targets, row| insert_in_row(targets, row, rig.as_ref(), layer, entry));
    }

    /// [`insert`](Self::insert) for one row that the layer has come to reach.
    pub(crate) fn insert_in(&mut self, row: Row, layer: &Layer, entry: &LayerEntry) {
        let rig = self.rig(layer.owner).cloned();
        insert_in_row(&mut self.targets, row, rig.as_ref(), layer, entry);
    }

    /// Visits each entry of a layer with the joint that it is for. A clip in a slot has one entry for all.
    #[inline(always)]
    pub(crate) fn edit_entries(
        &mut self,
        owner: Owner,
        layer: u32,
        mut edit: impl FnMut(Option<(StackRef, usize)>, EntryMut<'_>),
    ) {
        match self.spawned(owner) {
            Some(index) => {
                for entry in
                    self.instances.instance_mut(index).edit().0.iter_mut().filter(|entry| entry.header.layer == layer)
                {
                    entry.edit_entries(|joint, entry| {
                        edit(joint.map(|joint| (StackRef::Joint { index, joint }, joint)), entry)
                    });
                }
            }
            None => self.each_row(owner, |targets, Row { target, joint, .. }| {
                targets.edit_entries(target, layer, |entry| edit(Some((StackRef::Target(target), joint)), entry));
            }),
        }
    }

    /// Visits the entries of all layers at one stack, from the bottom up.
    #[inline]
    pub(crate) fn edit_stack(&mut self, stack: StackRef, mut edit: impl FnMut(EntryMut<'_>)) {
        match stack {
            StackRef::Target(target) => self.targets.edit_stack(target, |stacks, row| {
                stacks.edit_each(row, &mut edit);
                true
            }),
            StackRef::Joint { index, joint } => {
                for entry in &mut self.instances.instance_mut(index).edit().0 {
                    if let Some(own) = entry.entry_at(joint) {
                        edit(own);
                    }
                    // The pose asks the header whether any joint has lost some axes.
                    entry.header.flags |= entry.entry_at(joint).map_or(0, |own| own.header().flags & PARTIAL);
                }
            }
        }
    }

    /// Replaces the entry that a stack has of the same layer and step.
    #[inline]
    pub(crate) fn replace(&mut self, stack: StackRef, entry: &LayerEntry) {
        self.edit_stack(stack, |mut other| {
            if (other.header().layer, other.header().step) == (entry.header.layer, entry.header.step) {
                other.set(entry);
            }
        });
    }

    /// Visits the entries of all layers in all the stacks of an owner, each with its joint.
    pub(crate) fn edit_all(&mut self, owner: Owner, mut edit: impl FnMut(Option<usize>, EntryMut<'_>)) {
        match self.spawned(owner) {
            Some(index) => {
                self.instances.instance_mut(index).edit().0.iter_mut().for_each(|entry| entry.edit_entries(&mut edit));
            }
            None => self.each_row(owner, |targets, row| {
                targets.edit_stack(row.target, |stacks, at| {
                    stacks.edit_each(at, |entry| edit(Some(row.joint), entry));
                    true
                });
            }),
        }
    }

    /// Sets some flags in the entries that are `wanted`, in all the stacks of an owner.
    pub(crate) fn flag_all(&mut self, owner: Owner, flags: u32, wanted: impl Fn(&Header) -> bool) {
        self.edit_all(owner, |_, mut entry| entry.set_flags(if wanted(&entry.header()) { flags } else { 0 }, true));
        if let Some(index) = self.spawned(owner) {
            let headers = self.instances.instance_mut(index).edit().0.iter_mut().map(|entry| &mut entry.header);
            headers.filter(|header| wanted(header)).for_each(|header| header.set(flags, true));
        }
    }

    /// Removes the entries that are gone from all the stacks of an owner.
    #[inline]
    pub(crate) fn remove_entries(&mut self, owner: Owner, is_gone: impl Fn(&Header) -> bool) {
        if let Some(index) = self.spawned(owner) {
            return self.instances.instance_mut(index).edit().0.retain(|entry| !is_gone(&entry.header));
        }
        self.each_row(owner, |targets, row| {
            targets.edit_stack(row.target, |stacks, at| stacks.retain(at, |entry| !is_gone(&entry.header())));
        });
        if let Some(bound) = self.bound_mut(owner) {
            bound.layers.retain(|other| !is_gone(other));
        }
    }
}
