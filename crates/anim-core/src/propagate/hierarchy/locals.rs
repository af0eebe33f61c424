//! The local transforms by slot, and which of them have changed.

use alloc::vec::Vec;

use super::{NodeId, WORD};
use crate::Transform;
use crate::error::{Error, Result};
use crate::support::{Executor, ones, push_tight, run_jobs};

const JOB_WORDS: usize = 64;
/// Fewer slots are read in less time than it takes to wake a thread.
const PARALLEL_SLOTS: usize = 16_384;

const NOT_FINITE: Error = Error::NotFinite { what: "the local transform" };
const ZERO_ROTATION: Error = Error::ZeroRotation { what: "the local rotation" };

/// A rotation, a position and a scale without padding. An idle tick does little but read these.
#[derive(Clone, Copy, Debug)]
pub(super) struct Local([f32; 10]);

impl Local {
    #[inline(always)]
    fn of(transform: Transform) -> Self {
        let ([px, py, pz], [x, y, z, w], [sx, sy, sz]) = transform.to_arrays();
        Self([x, y, z, w, px, py, pz, sx, sy, sz])
    }

    #[inline(always)]
    fn four_from(&self, start: usize) -> &[f32; 4] {
        self.0[start..].first_chunk().expect("each part lies within the ten floats")
    }

    #[inline(always)]
    pub(super) fn rotation(&self) -> &[f32; 4] {
        self.four_from(0)
    }

    /// The position, and one float after it.
    #[inline(always)]
    pub(super) fn position(&self) -> &[f32; 4] {
        self.four_from(4)
    }

    /// The scale, after one other float.
    #[inline(always)]
    pub(super) fn scale(&self) -> &[f32; 4] {
        self.four_from(6)
    }

    #[inline(always)]
    fn same_bits(&self, other: &Self) -> bool {
        let mut differences = [0; 4];
        for start in [0, 4, 6] {
            let (ours, theirs) = (self.four_from(start), other.four_from(start));
            for part in 0..4 {
                differences[part] |= ours[part].to_bits() ^ theirs[part].to_bits();
            }
        }
        differences == [0; 4]
    }

    #[inline(always)]
    fn is_finite(&self) -> bool {
        let [a, b, c] = [self.rotation(), self.position(), self.scale()];
        (0..4).fold(true, |all, part| all & (a[part] * 0.0 + b[part] * 0.0 + c[part] * 0.0 == 0.0))
    }

    #[inline(always)]
    fn has_rotation(&self) -> bool {
        self.rotation().iter().fold(false, |any, &part| any | (part != 0.0))
    }
}

/// Refuses a local transform that has no matrix.
pub(super) fn check(transform: Transform) -> Result<Local> {
    match Local::of(transform) {
        local if !local.is_finite() => Err(NOT_FINITE),
        local if !local.has_rotation() => Err(ZERO_ROTATION),
        local => Ok(local),
    }
}

/// One bit for each of [`WORD`] slots.
#[derive(Clone, Copy, Debug, Default)]
struct Flags {
    live: u64,
    edited: u64,
    not_finite: u64,
    zero_rotation: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Locals {
    pub(super) values: Vec<Local>,
    flags: Vec<Flags>,
}

impl Locals {
    /// Fills a slot that was free, or the one after the last.
    pub(super) fn insert(&mut self, slot: u32, local: Local) {
        match self.values.get_mut(slot as usize) {
            Some(value) => *value = local,
            None => push_tight(&mut self.values, local),
        }
        self.flags.resize(self.values.len().div_ceil(WORD), Flags::default());
        let (flags, bit) = self.flags_of(slot);
        flags.live |= bit;
    }

    pub(super) fn remove(&mut self, slot: u32) {
        let (Flags { live, edited, not_finite, zero_rotation }, bit) = self.flags_of(slot);
        for bits in [live, edited, not_finite, zero_rotation] {
            *bits &= !bit;
        }
    }

    pub(super) fn get(&self, slot: u32) -> Transform {
        let [x, y, z, w, px, py, pz, sx, sy, sz] = self.values[slot as usize].0;
        Transform::new([px, py, pz], [x, y, z, w], [sx, sy, sz])
    }

    pub(super) fn set(&mut self, slot: u32, transform: Transform) -> Result<()> {
        let local = check(transform)?;
        if !core::mem::replace(&mut self.values[slot as usize], local).same_bits(&local) {
            self.mark_edited(slot);
        }
        Ok(())
    }

    pub(super) fn mark_edited(&mut self, slot: u32) {
        let (flags, bit) = self.flags_of(slot);
        flags.edited |= bit;
    }

    /// Takes the value of every live slot from the host.
    pub(super) fn read_all(
        &mut self,
        id: impl Fn(u32) -> NodeId + Copy + Sync,
        local_of: impl Fn(NodeId) -> Option<Transform> + Sync,
        executor: &dyn Executor,
    ) {
        let count = if self.values.len() < PARALLEL_SLOTS { 1 } else { self.flags.len().div_ceil(JOB_WORDS) };
        let jobs = self.values.chunks_mut(JOB_WORDS * WORD).zip(self.flags.chunks_mut(JOB_WORDS)).enumerate();
        run_jobs(executor, count, jobs, |(job, (values, flags))| {
            for (word, (values, flags)) in values.chunks_mut(WORD).zip(flags).enumerate() {
                read_word((job * JOB_WORDS + word) * WORD, values, flags, id, &local_of);
            }
        });
    }

    pub(super) fn edited_count(&self) -> usize {
        self.flags.iter().filter(|flags| flags.edited != 0).map(|flags| flags.edited.count_ones() as usize).sum()
    }

    pub(super) fn edited_slots(&self) -> impl Iterator<Item = u32> {
        self.slots(|flags| flags.edited)
    }

    pub(super) fn clear_edited(&mut self) {
        self.flags.iter_mut().for_each(|flags| flags.edited = 0);
    }

    pub(super) fn live_slots(&self) -> impl Iterator<Item = u32> {
        self.slots(|flags| flags.live)
    }

    pub(super) fn refusals(&self) -> impl Iterator<Item = (u32, Error)> {
        let not_finite = self.slots(|flags| flags.not_finite).map(|slot| (slot, NOT_FINITE));
        not_finite.chain(self.slots(|flags| flags.zero_rotation).map(|slot| (slot, ZERO_ROTATION)))
    }

    fn slots(&self, pick: impl Fn(&Flags) -> u64) -> impl Iterator<Item = u32> {
        super::level::positions(&self.flags, pick).map(|slot| slot as u32)
    }

    fn flags_of(&mut self, slot: u32) -> (&mut Flags, u64) {
        (&mut self.flags[slot as usize / WORD], 1 << (slot as usize % WORD))
    }
}

/// A function of its own tells the compiler that `values` is not what `local_of` reads.
#[inline(never)]
fn read_word(
    first: usize,
    values: &mut [Local],
    flags: &mut Flags,
    id: impl Fn(u32) -> NodeId,
    local_of: &impl Fn(NodeId) -> Option<Transform>,
) {
    (flags.not_finite, flags.zero_rotation) = (0, 0);
    for index in ones(flags.live) {
        let Some(local) = local_of(id((first + index) as u32)).map(Local::of) else { continue };
        if local.same_bits(&values[index]) {
            continue;
        }
        if !local.is_finite() {
            flags.not_finite |= 1 << index;
        } else if !local.has_rotation() {
            flags.zero_rotation |= 1 << index;
        } else {
            values[index] = local;
            flags.edited |= 1 << index;
        }
    }
}
