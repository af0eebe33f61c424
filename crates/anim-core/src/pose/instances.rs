//! The store of all instances, and the two buffers that hold their output.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec4;

use super::batch::{PoseScratch, Reader};
use super::dirty::DirtyState;
use super::gaps::Gaps;
use super::instance::Instance;
use super::outfits::Outfits;
use super::slot::InstanceSlot;
use crate::asset::Rig;
use crate::error::{MisfitKind, Result, finite};
use crate::layer::Header;
use crate::math::GlobalTransform;
use crate::report::Fault;
use crate::solver::{SharedDefinitions, SolverIds};
use crate::support::{Handle, InstanceId, Slab, Tag, TargetId, clone_in_place};
use crate::time::UpdatePhase;
use crate::workers::Workers;

/// An instance whose joints are targets of the host's.
#[derive(Debug)]
pub(crate) struct Bound {
    pub(crate) rig: Rig,
    /// One for each joint. Those that have been unregistered are passed over.
    pub(crate) targets: Vec<TargetId>,
    /// The header of each entry of its layers, as it was when that was played.
    pub(crate) layers: Vec<Header>,
    /// The phase that it last gave its targets.
    pub(crate) phase: UpdatePhase,
}

clone_in_place!(Bound { rig, targets, layers, phase });

#[derive(Debug)]
pub(crate) enum Storage {
    Spawned(u32),
    Bound(Box<Bound>),
}

impl Clone for Storage {
    fn clone(&self) -> Self {
        match self {
            Self::Spawned(index) => Self::Spawned(*index),
            Self::Bound(bound) => Self::Bound(bound.clone()),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Bound(own), Self::Bound(source)) => own.clone_from(source),
            (own, _) => *own = source.clone(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Instances {
    pub(crate) storages: Slab<InstanceId, Storage>,
    pub(super) slots: Vec<InstanceSlot>,
    pub(super) states: Vec<DirtyState>,
    pub(super) gaps: Gaps,
    pub(super) outfits: Outfits,
    /// The joint matrices of each instance, in its own [space](super::Space).
    pub(super) world: Vec<GlobalTransform>,
    pub(crate) palettes: Vec<GlobalTransform>,
    /// The bits of the clocks that have moved since the latest pose.
    pub(crate) clocks_moved: u64,
    /// The tick of the latest pose.
    pub(super) posed_on: u64,
    /// The host's copy of the output is from another time, so the next pose lists everything.
    pub(crate) republish: bool,
    pub(crate) faults: Vec<Fault>,
    /// Where each job of the pose in hand ends, in slots.
    pub(super) cuts: Vec<usize>,
    pub(super) workers: Workers<PoseScratch>,
    pub(super) reader: Reader,
    pub(super) solver_ids: SolverIds,
    pub(super) definitions: SharedDefinitions,
}

clone_in_place!(Instances {
    storages, slots, states, gaps, outfits, world, palettes, clocks_moved, posed_on, republish, faults, solver_ids,
    definitions; cuts, workers, reader
});

impl Instances {
    pub(crate) fn new(tag: Tag) -> Self {
        Self {
            storages: Slab::new(tag),
            slots: Vec::new(),
            states: Vec::new(),
            gaps: Gaps::default(),
            outfits: Outfits::default(),
            world: Vec::new(),
            palettes: Vec::new(),
            clocks_moved: 0,
            posed_on: 0,
            republish: false,
            faults: Vec::new(),
            cuts: Vec::new(),
            workers: Workers::default(),
            reader: Reader::default(),
            solver_ids: SolverIds::new(tag),
            definitions: SharedDefinitions::default(),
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
            Storage::Bound(_) => Err(MisfitKind::NeedsSpawnedRig
                .error("the joints of this instance are targets, so the host has their values")),
        }
    }

    #[inline]
    pub(crate) fn instance(&self, index: u32) -> &Instance {
        self.slots[index as usize].instance.as_ref().expect("the storage of an instance names a taken slot")
    }

    #[inline]
    pub(crate) fn instance_mut(&mut self, index: u32) -> &mut Instance {
        self.states[index as usize].touched = true;
        self.slots[index as usize].instance.as_mut().expect("the storage of an instance names a taken slot")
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

    #[inline]
    pub(crate) fn placement(&self, index: u32) -> &GlobalTransform {
        &self.instance(index).placement
    }

    #[inline]
    pub(crate) fn set_placement(&mut self, index: u32, placement: &GlobalTransform) -> Result<()> {
        if !self.instance(index).placement.has_bits_of(placement) {
            // The sum of the rows nearly always tells.
            let [a, b, c] = placement.rows().map(Vec4::from_array);
            if !(a + b + c).abs().cmplt(Vec4::INFINITY).all() {
                finite("a placement", placement.rows().as_flattened())?;
            }
            let instance = self.instance_mut(index);
            (instance.placement, instance.moved) = (*placement, true);
        }
        Ok(())
    }
}
