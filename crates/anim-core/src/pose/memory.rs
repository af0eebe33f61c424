//! Giving instances their slots, and giving the memory back.

use alloc::vec::Vec;
use core::mem::take;
use core::ops::Range;

use super::dirty::DirtyState;
use super::gaps::{Gaps, starts};
use super::instance::Instance;
use super::instances::{Instances, Storage};
use super::slot::InstanceSlot;
use crate::asset::Rig;
use crate::error::{Result, at_most};
use crate::math::GlobalTransform;
use crate::support::{Handle, InstanceId, push_tight};
use crate::workers::Workers;

/// The most matrices in each of the two buffers: 3 GiB.
const MAX_MATRICES: usize = 1 << 26;
/// A list keeps this much spare room, so that a few instances can come and go without allocating.
const KEPT_BYTES: usize = 16_384;

/// Makes a buffer at least this long.
fn extend_tight(buffer: &mut Vec<GlobalTransform>, len: usize) {
    if buffer.capacity() < len {
        buffer.reserve_exact(len - buffer.len() + buffer.len() / 8);
    }
    buffer.resize(len.max(buffer.len()), GlobalTransform::IDENTITY);
}

/// Frees the end of a list once the `used` front is a small part of it.
fn cut_back<T>(list: &mut Vec<T>, used: usize) {
    let kept = (2 * used).max(KEPT_BYTES / size_of::<T>());
    if list.capacity() > 2 * kept {
        list.truncate(used);
        list.shrink_to(kept);
    }
}

impl Instances {
    pub(crate) fn spawn(&mut self, rig: &Rig) -> Result<InstanceId> {
        self.storages.check_room()?;
        let run = self.find_room(rig)?;
        let id = self.storages.insert(Storage::Spawned(run.start as u32))?;
        self.settle(run, Instance::new(id, rig));
        Ok(id)
    }

    /// Forgets an instance that has no layers left.
    pub(crate) fn remove(&mut self, slot: u32) {
        if let Some(Storage::Spawned(index)) = self.storages.remove(slot) {
            self.vacate(index as usize);
        }
    }

    /// Gives an instance a rig that has the same joints, and moves it to a slot with room for that rig's palettes.
    /// Its joint matrices go with it, and the palettes are left to the caller. Gives the index of that slot.
    pub(super) fn relocate(&mut self, index: u32, rig: &Rig) -> Result<u32> {
        let (old, run) = (index as usize, self.find_room(rig)?);
        let (new, mut instance) = (run.start, self.instance(index).clone());
        (instance.rig, instance.relocated, instance.unread) = (rig.clone(), true, true);
        self.storages[instance.id.slot()] = Storage::Spawned(new as u32);
        self.settle(run, instance);
        self.world.copy_within(self.slots[old].world.clone(), self.slots[new].world.start);
        self.states.swap(old, new);
        self.states[new].touched = true;
        self.vacate(old);
        Ok(new as u32)
    }

    /// Takes a run of empty slots with room for a rig out of the gaps, or adds one at the end.
    fn find_room(&mut self, rig: &Rig) -> Result<Range<usize>> {
        let (joints, palette_len) = (rig.joint_count(), rig.0.palette_len());
        if let Some(run) = self.gaps.take_fitting(&self.slots, joints, palette_len) {
            return Ok(run);
        }
        let (world, palette) = starts(&self.slots, self.slots.len());
        at_most("joints of all instances", world + joints, MAX_MATRICES)?;
        at_most("palette entries of all instances", palette + palette_len, MAX_MATRICES)?;
        extend_tight(&mut self.world, world + joints);
        extend_tight(&mut self.palettes, palette + palette_len);
        push_tight(&mut self.slots, InstanceSlot { instance: None, world: 0..0, palette: 0..0 });
        push_tight(&mut self.states, DirtyState::EMPTY);
        Ok(self.slots.len() - 1..self.slots.len())
    }

    /// Puts an instance in the first slot of a run, and gives the rest back to the gaps.
    fn settle(&mut self, run: Range<usize>, instance: Instance) {
        let (joints, palette_len) = (instance.rig.joint_count(), instance.rig.0.palette_len());
        let (world, palette) = starts(&self.slots, run.start);
        let (world, palette) = (world..world + joints, palette..palette + palette_len);
        self.world[world.clone()].fill(GlobalTransform::IDENTITY);
        self.palettes[palette.clone()].fill(GlobalTransform::IDENTITY);
        self.slots[run.start] = InstanceSlot { instance: Some(instance), world, palette };
        self.states[run.start] = DirtyState::new(joints);
        self.gaps.insert(&self.slots, run.start + 1..run.end);
    }

    fn vacate(&mut self, index: usize) {
        (self.slots[index].instance, self.states[index]) = (None, DirtyState::EMPTY);
        let run = self.gaps.take_around(&self.slots, index);
        if run.end < self.slots.len() {
            return self.gaps.insert(&self.slots, run);
        }
        let (world, palette) = starts(&self.slots, run.start);
        self.slots.truncate(run.start);
        self.states.truncate(run.start);
        cut_back(&mut self.world, world);
        cut_back(&mut self.palettes, palette);
        cut_back(&mut self.slots, run.start);
        cut_back(&mut self.states, run.start);
    }

    /// Closes the gaps, and frees all spare room. If that moves a palette, every instance is listed as changed.
    pub(crate) fn shrink_to_fit(&mut self) {
        let mut taken = self.slots.iter().map(|slot| slot.instance.is_some());
        self.states.retain(|_| taken.next() == Some(true));
        self.slots.retain(|slot| slot.instance.is_some());
        let (mut world, mut palette) = (0, 0);
        for (index, slot) in self.slots.iter_mut().enumerate() {
            self.republish |= slot.palette.start != palette;
            for (buffer, range, end) in
                [(&mut self.world, &mut slot.world, &mut world), (&mut self.palettes, &mut slot.palette, &mut palette)]
            {
                let old = take(range);
                *range = *end..*end + old.len();
                buffer.copy_within(old, range.start);
                *end = range.end;
            }
            if let Some(instance) = &mut slot.instance {
                instance.stack.0.shrink_to_fit();
                self.storages[instance.id.slot()] = Storage::Spawned(index as u32);
            }
        }
        for (buffer, len) in [(&mut self.world, world), (&mut self.palettes, palette)] {
            buffer.truncate(len);
            buffer.shrink_to_fit();
        }
        self.storages.shrink_to_fit();
        self.slots.shrink_to_fit();
        self.states.shrink_to_fit();
        self.faults.shrink_to_fit();
        (self.reader, self.definitions) = Default::default();
        (self.gaps, self.cuts, self.workers) = (Gaps::default(), Vec::new(), Workers::default());
    }
}
