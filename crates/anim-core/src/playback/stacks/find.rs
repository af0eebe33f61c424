//! Finding the stacks that a subject stands for.

use alloc::vec::Vec;

use crate::asset::{Rig, joints_reached};
use crate::channel::Channel;
use crate::error::{Error, Result, index_below};
use crate::layer::{Body, EntryRef, Header, Kind, Layer, LayerEntry, Layers, Owner, param};
use crate::pose::{Bound, Instances, Storage};
use crate::simd::LANES;
use crate::support::{Handle, Subject, Tag, TargetId, clone_in_place};
use crate::target::Targets;

#[derive(Debug)]
pub(crate) struct Stacks {
    pub(crate) targets: Targets,
    pub(crate) instances: Instances,
    /// Scratch for [`each_row`](Self::each_row).
    rows: Vec<Row>,
    /// Scratch for moving entries.
    pub(super) moved: Vec<LayerEntry>,
}

clone_in_place!(Stacks { targets, instances; rows, moved });

/// A target that the layers of some owner reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub(crate) target: u32,
    /// The joint that it stands for, which is 0 for a prop.
    pub(crate) joint: usize,
    /// Whether it is reached as a colour slot.
    pub(crate) is_slot: bool,
}

/// One stack with one base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StackRef {
    Target(u32),
    Joint { index: u32, joint: usize },
}

impl StackRef {
    /// Tells it from the other stacks of one owner.
    #[inline]
    pub(crate) fn key(self) -> u32 {
        match self {
            Self::Target(target) => target,
            Self::Joint { joint, .. } => joint as u32,
        }
    }
}

/// A stack with more entries than this is edited for many layers at once.
const SHALLOW: usize = 8;

impl Stacks {
    pub(crate) fn new(tag: Tag) -> Self {
        Self { targets: Targets::new(tag), instances: Instances::new(tag), rows: Vec::new(), moved: Vec::new() }
    }

    /// The rig of an owner that is an instance.
    #[inline]
    pub(crate) fn rig(&self, owner: Owner) -> Option<&Rig> {
        owner.is_instance().then(|| self.instances.rig(owner.slot()))
    }

    #[inline]
    pub(super) fn bound_mut(&mut self, owner: Owner) -> Option<&mut Bound> {
        match owner.is_instance().then(|| &mut self.instances.storages[owner.slot()])? {
            Storage::Bound(bound) => Some(bound),
            Storage::Spawned(_) => None,
        }
    }

    /// The stack that has one channel of one joint of a subject.
    pub(crate) fn stack_at(&self, subject: Subject, joint: usize, channel: Channel) -> Result<StackRef> {
        let owner = self.owner(subject)?;
        index_below("joint", joint, self.rig(owner).map_or(1, Rig::joint_count))?;
        let Some(index) = self.spawned(owner) else {
            let row = self.rows_of(owner).find(|row| row.joint == joint);
            return row.map(|row| StackRef::Target(row.target)).ok_or(Error::StaleHandle { what: TargetId::WHAT });
        };
        if let Channel::Float(float) = channel {
            index_below("float", float.into(), self.instances.instance(index).floats(joint).len())?;
        }
        Ok(StackRef::Joint { index, joint })
    }

    pub(crate) fn header_at(&self, stack: StackRef, level: usize) -> Header {
        match stack {
            StackRef::Target(target) => self.targets.stack(target).nth(level).map_or(Header::EMPTY, EntryRef::header),
            StackRef::Joint { index, .. } => self.instances.instance(index).stack.0[level].header,
        }
    }

    /// Visits the header of each entry that may reach a stack, from the bottom up.
    #[inline]
    pub(crate) fn each_header(&self, stack: StackRef, visit: impl FnMut(Header)) {
        match stack {
            StackRef::Target(target) => self.targets.stack(target).map(EntryRef::header).for_each(visit),
            StackRef::Joint { index, .. } => {
                self.instances.instance(index).stack.0.iter().map(|entry| entry.header).for_each(visit);
            }
        }
    }

    /// Whether an entry is meant for a target itself, as a prop or as a joint, and not as a colour slot.
    pub(crate) fn is_own_entry(&self, layers: &Layers, target: u32, entry: &LayerEntry) -> bool {
        let layer = &layers[entry.header.layer];
        if !layer.owner.is_instance() {
            return layer.owner.slot() == target;
        }
        let Storage::Bound(bound) = &self.instances.storages[layer.owner.slot()] else { return false };
        let id = self.targets.handle(target);
        if entry.header.is(Kind::Clip) {
            return bound.targets.get(entry.params[param::JOINT] as usize) == Some(&id);
        }
        bound.targets.iter().position(|&joint| joint == id).is_some_and(|joint| layer.reaches(&bound.rig, joint))
    }

    #[inline]
    pub(crate) fn owner(&self, subject: Subject) -> Result<Owner> {
        match subject {
            Subject::Target(id) => self.targets.find(id).map(Owner::target),
            Subject::Instance(id) => self.instances.storages.find(id).map(Owner::instance),
        }
    }

    #[inline]
    pub(crate) fn subject(&self, owner: Owner) -> Subject {
        if owner.is_instance() {
            self.instances.storages.handle(owner.slot()).into()
        } else {
            self.targets.handle(owner.slot()).into()
        }
    }

    /// The slot of an owner that keeps its own stack.
    #[inline]
    pub(crate) fn spawned(&self, owner: Owner) -> Option<u32> {
        match self.instances.storages.get(owner.is_instance().then(|| owner.slot())?)? {
            Storage::Spawned(index) => Some(*index),
            Storage::Bound(_) => None,
        }
    }

    /// The targets that an owner stands for, each followed by its colour slots.
    pub(crate) fn rows_of(&self, owner: Owner) -> impl Iterator<Item = Row> {
        let bound = match self.instances.storages.get(owner.slot()) {
            Some(Storage::Bound(bound)) if owner.is_instance() => &bound.targets[..],
            _ => &[],
        };
        let joints = bound.iter().enumerate().filter_map(|(joint, &id)| Some((joint, self.targets.find(id).ok()?)));
        joints.chain((!owner.is_instance()).then_some((0, owner.slot()))).flat_map(|(joint, target)| {
            let slots = self.targets.reached_slots(target).map(move |target| Row { target, joint, is_slot: true });
            [Row { target, joint, is_slot: false }].into_iter().chain(slots)
        })
    }

    /// The row by which the layers of an owner reach a colour slot of the target `root`, or that target itself.
    pub(crate) fn row_at(&self, owner: Owner, root: u32, target: u32) -> Row {
        let joint = match self.instances.storages.get(owner.slot()) {
            Some(Storage::Bound(bound)) if owner.is_instance() => {
                bound.targets.iter().position(|&joint| joint == self.targets.handle(root))
            }
            _ => None,
        };
        Row { target, joint: joint.unwrap_or(0), is_slot: target != root }
    }

    /// The stacks that the procedural motion of a layer reaches, each with whether it does so as a colour slot.
    pub(crate) fn stacks_reached<'a>(&'a self, layer: &'a Layer) -> impl Iterator<Item = (StackRef, bool)> {
        let (rig, spawned) = (self.rig(layer.owner), self.spawned(layer.owner));
        let joints = spawned.zip(rig).into_iter().flat_map(|(index, rig)| {
            joints_reached(rig, layer.mask()).map(move |joint| (StackRef::Joint { index, joint }, false))
        });
        let rows = self.rows_of(layer.owner).filter(move |row| rig.is_none_or(|rig| layer.reaches(rig, row.joint)));
        rows.map(|row| (StackRef::Target(row.target), row.is_slot)).chain(joints)
    }

    /// The entries of a procedural layer in all its stacks.
    pub(crate) fn entries_of(&self, owner: Owner, layer: u32) -> impl Iterator<Item = EntryRef<'_>> {
        let of_rig = self.spawned(owner).into_iter().flat_map(|index| &self.instances.instance(index).stack.0);
        let blocks = of_rig.filter(move |entry| entry.header.layer == layer).flat_map(|entry| match &entry.body {
            Body::Joints(blocks) => &blocks[..],
            _ => &[],
        });
        let lanes = blocks.flat_map(|(_, block)| (0..LANES).map(|lane| EntryRef { block: block.entries(), lane }));
        let of_targets = self.rows_of(owner).flat_map(|row| self.targets.stack(row.target));
        of_targets.chain(lanes).filter(move |entry| entry.header().layer == layer)
    }

    /// Whether an owner is one target, and stands for no other stack.
    #[inline]
    pub(crate) fn is_lone(&self, owner: Owner) -> bool {
        !owner.is_instance() && self.targets.slots_of(owner.slot()).is_empty()
    }

    #[inline(always)]
    pub(crate) fn is_deep(&self, owner: Owner) -> bool {
        if !owner.is_instance() {
            return self.targets.stack(owner.slot()).nth(SHALLOW).is_some();
        }
        SHALLOW
            < match &self.instances.storages[owner.slot()] {
                Storage::Spawned(index) => self.instances.instance(*index).stack.0.len(),
                Storage::Bound(bound) => bound.layers.len(),
            }
    }

    /// Visits [`rows_of`](Self::rows_of) with the targets free to change.
    #[inline(always)]
    pub(super) fn each_row(&mut self, owner: Owner, mut visit: impl FnMut(&mut Targets, Row)) {
        // With one call of `visit`, that is compiled into the loop.
        let lone = [Row { target: owner.slot(), joint: 0, is_slot: false }];
        let rows = if self.is_lone(owner) {
            &lone[..]
        } else {
            self.list_rows(owner);
            &self.rows
        };
        for &row in rows {
            visit(&mut self.targets, row);
        }
    }

    fn list_rows(&mut self, owner: Owner) {
        let mut rows = core::mem::take(&mut self.rows);
        rows.clear();
        self.rows_of(owner).for_each(|row| rows.push(row));
        self.rows = rows;
    }

    /// The headers of the entries in an owner's own stack, from the bottom up. A layer may have several,
    /// and the stack of a target may hold layers of its group or of a bound rig.
    pub(crate) fn stack_of(&self, owner: Owner) -> impl Iterator<Item = Header> {
        let (entries, bound) = match self.instances.storages.get(owner.slot()).filter(|_| owner.is_instance()) {
            Some(Storage::Spawned(index)) => (&self.instances.instance(*index).stack.0[..], &[][..]),
            Some(Storage::Bound(bound)) => (&[][..], &bound.layers[..]),
            None => (&[][..], &[][..]),
        };
        let of_target = (!owner.is_instance()).then(|| self.targets.stack(owner.slot())).into_iter().flatten();
        of_target.map(EntryRef::header).chain(entries.iter().map(|entry| entry.header)).chain(bound.iter().copied())
    }
}
