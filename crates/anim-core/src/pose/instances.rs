//! The store of all instances, and the two buffers that hold their output.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use super::batch::PoseScratch;
use super::dirty::DirtyState;
use super::instance::Instance;
use super::slot::InstanceSlot;
use crate::asset::Rig;
use crate::error::{Error, Result, at_most};
use crate::layer::Header;
use crate::math::GlobalTransform;
use crate::report::Fault;
use crate::support::{Handle, InstanceId, Slab, Tag, TargetId, push_tight};
use crate::time::UpdatePhase;
use crate::workers::Workers;

/// The most matrices in each of the two buffers: 3 GiB.
const MAX_MATRICES: usize = 1 << 26;

/// An instance whose joints are targets of the host's.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub(crate) rig: Rig,
    /// One for each joint. Those that have been unregistered are passed over.
    pub(crate) targets: Vec<TargetId>,
    /// The header of each entry of its layers, as it was when that was played.
    pub(crate) layers: Vec<Header>,
    /// The phase that it last gave its targets.
    pub(crate) phase: UpdatePhase,
}

#[derive(Clone, Debug)]
pub(crate) enum Storage {
    Spawned(u32),
    Bound(Box<Bound>),
}

#[derive(Clone, Debug)]
pub(crate) struct Instances {
    pub(crate) storages: Slab<InstanceId, Storage>,
    pub(super) slots: Vec<InstanceSlot>,
    pub(super) states: Vec<DirtyState>,
    /// The empty slots, by their sizes in the two buffers.
    pub(super) empty: BTreeMap<(usize, usize), Vec<u32>>,
    pub(super) world: Vec<GlobalTransform>,
    pub(crate) palettes: Vec<GlobalTransform>,
    /// The bits of the clocks that have moved since the latest pose.
    pub(crate) clocks_moved: u64,
    /// The host's copy of the output is from another time, so the next pose lists everything.
    pub(crate) republish: bool,
    pub(crate) faults: Vec<Fault>,
    /// Where each job of the pose in hand ends, in slots.
    pub(super) cuts: Vec<usize>,
    pub(super) workers: Workers<PoseScratch>,
}

fn extend_tight(buffer: &mut Vec<GlobalTransform>, by: usize) -> Range<usize> {
    let start = buffer.len();
    if buffer.capacity() - start < by {
        buffer.reserve_exact(by + start / 8);
    }
    buffer.resize(start + by, GlobalTransform::IDENTITY);
    start..start + by
}

impl Instances {
    pub(crate) fn new(tag: Tag) -> Self {
        Self {
            storages: Slab::new(tag),
            slots: Vec::new(),
            states: Vec::new(),
            empty: BTreeMap::new(),
            world: Vec::new(),
            palettes: Vec::new(),
            clocks_moved: 0,
            republish: false,
            faults: Vec::new(),
            cuts: Vec::new(),
            workers: Workers::default(),
        }
    }

    pub(crate) fn spawn(&mut self, rig: &Rig) -> Result<InstanceId> {
        self.storages.check_room()?;
        let sizes = (rig.joint_count(), rig.0.palette_len());
        let index = match self.empty.get_mut(&sizes).and_then(Vec::pop) {
            Some(index) => index,
            None => {
                at_most("joints of all instances", self.world.len() + sizes.0, MAX_MATRICES)?;
                at_most("palette entries of all instances", self.palettes.len() + sizes.1, MAX_MATRICES)?;
                let (world, palette) =
                    (extend_tight(&mut self.world, sizes.0), extend_tight(&mut self.palettes, sizes.1));
                push_tight(&mut self.slots, InstanceSlot { instance: None, world, palette });
                push_tight(&mut self.states, DirtyState::new(sizes.0));
                self.slots.len() as u32 - 1
            }
        };
        let id = self.storages.insert(Storage::Spawned(index))?;
        self.states[index as usize].touched = true;
        let slot = &mut self.slots[index as usize];
        slot.instance = Some(Instance::new(id, rig));
        self.world[slot.world.clone()].fill(GlobalTransform::IDENTITY);
        self.palettes[slot.palette.clone()].fill(GlobalTransform::IDENTITY);
        Ok(id)
    }

    /// Forgets an instance that has no layers left.
    pub(crate) fn remove(&mut self, slot: u32) {
        if let Some(Storage::Spawned(index)) = self.storages.remove(slot) {
            self.states[index as usize].touched = true;
            let freed = &mut self.slots[index as usize];
            freed.instance = None;
            self.empty.entry((freed.world.len(), freed.palette.len())).or_default().push(index);
        }
    }

    pub(crate) fn rig(&self, slot: u32) -> &Rig {
        match &self.storages[slot] {
            Storage::Spawned(index) => &self.instance(*index).rig,
            Storage::Bound(bound) => &bound.rig,
        }
    }

    /// The slot of an instance that has its own matrices.
    #[inline]
    pub(crate) fn spawned(&self, id: InstanceId) -> Result<u32> {
        self.storages.find(id)?;
        match self.storages[id.slot()] {
            Storage::Spawned(index) => Ok(index),
            Storage::Bound(_) => {
                Err(Error::Misfit { why: "the joints of this instance are targets, so the host has their values" })
            }
        }
    }

    #[inline]
    pub(crate) fn instance(&self, index: u32) -> &Instance {
        self.slots[index as usize].instance.as_ref().expect("a home names a taken index")
    }

    #[inline]
    pub(crate) fn instance_mut(&mut self, index: u32) -> &mut Instance {
        self.states[index as usize].touched = true;
        self.slots[index as usize].instance.as_mut().expect("a home names a taken index")
    }

    #[inline]
    pub(crate) fn world_of(&self, index: u32) -> &[GlobalTransform] {
        &self.world[self.slots[index as usize].world.clone()]
    }

    /// Where the palette of one skin of a slot lies in the buffer.
    #[inline]
    pub(crate) fn palette_range(&self, index: u32, skin: usize) -> Range<usize> {
        let (first, starts) = (self.slots[index as usize].palette.start, &self.instance(index).rig.0.palette_starts);
        first + starts[skin]..first + starts[skin + 1]
    }

    fn changed_slots(&self, tick: u64) -> impl Iterator<Item = (&InstanceSlot, &Instance)> {
        let seated = self.slots.iter().filter_map(|slot| Some((slot, slot.instance.as_ref()?)));
        seated.filter(move |(_, instance)| self.republish || instance.changed_on == Some(tick))
    }

    pub(crate) fn changed(&self, tick: u64) -> impl Iterator<Item = InstanceId> {
        self.changed_slots(tick).map(|(_, instance)| instance.id)
    }

    /// The stretches of the palette buffer that have changed, with neighbours merged.
    pub(crate) fn changed_palettes(&self, tick: u64) -> impl Iterator<Item = Range<usize>> {
        let ranges = self.changed_slots(tick).map(|(slot, _)| slot.palette.clone());
        let mut ranges = ranges.filter(|range| !range.is_empty()).peekable();
        core::iter::from_fn(move || {
            let mut merged = ranges.next()?;
            while let Some(next) = ranges.next_if(|next| next.start == merged.end) {
                merged.end = next.end;
            }
            Some(merged)
        })
    }
}
