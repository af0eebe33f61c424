//! Adding, changing and removing the entries of a layer.

use super::find::{Row, StackRef, Stacks};
use crate::asset::joints_reached;
use crate::layer::{
    Body, CHANNELS, EntryMut, EntryRef, Header, Layer, LayerEntry, Owner, RigEntry, Source, insertion_point,
};

impl Stacks {
    /// Puts one entry of a new layer into every stack that the layer reaches.
    pub(crate) fn insert(&mut self, layer: &Layer, entry: &LayerEntry) {
        let (header, clip, mask) = (entry.header, layer.clip(), layer.mask());
        if let Some(index) = self.spawned(layer.owner) {
            let instance = self.instances.instance_mut(index);
            let entry = match layer.source() {
                Source::Clip(clip, _) => RigEntry { header, body: Body::Clip(clip.clone(), mask.cloned()) },
                Source::Group(_) => RigEntry { header, body: Body::Group(mask.cloned()) },
                _ => RigEntry::spread(entry, joints_reached(&instance.rig, mask)),
            };
            instance.expect(header.channels());
            return instance.edit().insert(entry, layer.group());
        }
        let rig = self.bound_mut(layer.owner).map(|bound| {
            let stack = bound.layers.iter().map(|other| (other.flags, other.layer));
            if let Some(at) = insertion_point(header.flags, layer.group(), stack) {
                bound.layers.insert(at, header);
            }
            bound.rig.clone()
        });
        self.each_row(layer.owner, |targets, row| {
            let entry = match (clip, &rig) {
                (Some(clip), _) => Some(entry.for_joint(clip, row.joint)).filter(|entry| {
                    rig.is_none() || entry.header.has(CHANNELS) && mask.is_none_or(|mask| mask.weight(row.joint) > 0.0)
                }),
                (None, Some(rig)) => Some(*entry).filter(|_| layer.reaches(rig, row.joint)),
                (None, None) => Some(*entry),
            };
            let Some(entry) = (if row.is_slot { entry.and_then(LayerEntry::for_slot) } else { entry }) else { return };
            targets.edit_stack(row.target, |stacks, at| {
                // A joint may be reached both as itself and as a slot of another.
                let twice = rig.is_some()
                    && clip.is_none()
                    && stacks
                        .entries(at)
                        .map(EntryRef::header)
                        .any(|other| (other.layer, other.step) == (header.layer, header.step));
                if !twice {
                    stacks.insert(at, &entry, layer.group());
                }
                !twice
            });
        });
    }

    /// Visits each entry of a layer with the joint that it is for. A clip in a slot has one entry for all.
    #[inline]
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
    pub(crate) fn edit_stack(&mut self, stack: StackRef, mut edit: impl FnMut(EntryMut<'_>)) {
        match stack {
            StackRef::Target(target) => self.targets.edit_stack(target, |stacks, row| {
                stacks.edit_each(row, &mut edit);
                true
            }),
            StackRef::Joint { index, joint } => {
                self.instances
                    .instance_mut(index)
                    .edit()
                    .0
                    .iter_mut()
                    .filter_map(|entry| entry.entry_at(joint))
                    .for_each(edit);
            }
        }
    }

    /// Whether any entry of a layer passes a test.
    pub(crate) fn any_entry(&mut self, owner: Owner, layer: u32, test: impl Fn(&Header) -> bool) -> bool {
        let mut found = false;
        self.edit_entries(owner, layer, |_, entry| found |= test(&entry.header()));
        found
    }

    pub(crate) fn remove_entries(&mut self, owner: Owner, layer: u32) {
        if let Some(index) = self.spawned(owner) {
            return self.instances.instance_mut(index).edit().0.retain(|entry| entry.header.layer != layer);
        }
        self.each_row(owner, |targets, row| {
            targets.edit_stack(row.target, |stacks, at| stacks.retain(at, |entry| entry.header().layer != layer));
        });
        if let Some(bound) = self.bound_mut(owner) {
            bound.layers.retain(|other| other.layer != layer);
        }
    }
}
