//! The local transforms by slot, and which of them have changed.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

use super::batches::Batches;
use super::level::{count, positions};
use super::links::NodeId;
use super::sizes::{PAGES_AHEAD, WORD};
use crate::error::{Error, Result};
use crate::math::Transform;
use crate::simd::SimdLevel;
use crate::support::{Executor, prefetch, push_tight, run_jobs};

/// The processor fetches ahead by itself, but not into the next page.
const READS_AHEAD: usize = 64;
const JOB_WORDS: usize = 64;
/// Fewer slots are read in less time than it takes to wake a thread.
const PARALLEL_SLOTS: usize = 16_384;

const NOT_FINITE: Error = Error::NotFinite { what: "the local transform" };
const ZERO_ROTATION: Error = Error::ZeroRotation { what: "the local rotation" };

/// A rotation, a position and a scale without padding. An idle tick does little but read these.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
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

    /// The ten floats in registers, which the compiler does not find by itself.
    #[inline(always)]
    fn vectors(&self) -> [Vec4; 3] {
        let [x, y, z, w, px, py, pz, sx, sy, sz] = self.0;
        [Vec4::new(x, y, z, w), Vec4::new(px, py, pz, sx), Vec4::new(sy, sz, 0.0, 0.0)]
    }

    #[inline(always)]
    fn equals(&self, other: &Self) -> bool {
        let ([a, b, c], [x, y, z]) = (self.vectors(), other.vectors());
        (a.cmpeq(x) & b.cmpeq(y) & c.cmpeq(z)).all()
    }

    /// As it is stored: with -0 as 0. The two are [equal](Self::equals), so otherwise the sign of a zero in a world
    /// transform would depend on which came first.
    #[inline(always)]
    fn canonical(self) -> Self {
        let [a, b, c] = self.vectors().map(|part| part + 0.0);
        Self([a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y])
    }

    #[inline(always)]
    fn is_finite(&self) -> bool {
        let [a, b, c] = self.vectors();
        (a * 0.0 * b * c).cmpeq(Vec4::ZERO).all()
    }

    #[inline(always)]
    fn has_rotation(&self) -> bool {
        self.vectors()[0] != Vec4::ZERO
    }
}

/// Refuses a local transform that has no matrix.
pub(super) fn checked_local(transform: Transform) -> Result<Local> {
    match Local::of(transform) {
        local if !local.is_finite() => Err(NOT_FINITE),
        local if !local.has_rotation() => Err(ZERO_ROTATION),
        local => Ok(local.canonical()),
    }
}

/// One bit for each of [`WORD`] slots.
#[derive(Clone, Copy, Debug, Default)]
struct SlotBits {
    live: u64,
    edited: u64,
    not_finite: u64,
    zero_rotation: u64,
}

impl SlotBits {
    #[cold]
    fn refuse(&mut self, bit: u64, is_finite: bool) {
        *if is_finite { &mut self.zero_rotation } else { &mut self.not_finite } |= bit & self.live;
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Locals {
    pub(super) values: Vec<Local>,
    flags: Vec<SlotBits>,
}

impl Locals {
    /// Fills a slot that was free, or one past the end.
    pub(super) fn insert(&mut self, slot: u32, local: Local) {
        while self.values.len() <= slot as usize {
            push_tight(&mut self.values, local);
        }
        self.values[slot as usize] = local;
        self.flags.resize(self.values.len().div_ceil(WORD), SlotBits::default());
        let (flags, bit) = self.flags_of(slot);
        flags.live |= bit;
    }

    pub(super) fn remove(&mut self, slot: u32) {
        let (SlotBits { live, edited, not_finite, zero_rotation }, bit) = self.flags_of(slot);
        for bits in [live, edited, not_finite, zero_rotation] {
            *bits &= !bit;
        }
    }

    /// Drops the slots after the last live one.
    pub(super) fn shrink_to_fit(&mut self) {
        let len = self.live_slots().last().map_or(0, |slot| slot as usize + 1);
        self.values.truncate(len);
        self.values.shrink_to_fit();
        self.flags.truncate(len.div_ceil(WORD));
        self.flags.shrink_to_fit();
    }

    pub(super) fn get(&self, slot: u32) -> Transform {
        let [x, y, z, w, px, py, pz, sx, sy, sz] = self.values[slot as usize].0;
        Transform::new([px, py, pz], [x, y, z, w], [sx, sy, sz])
    }

    pub(super) fn set(&mut self, slot: u32, transform: Transform) -> Result<()> {
        let local = checked_local(transform)?;
        if !local.equals(&self.values[slot as usize]) {
            self.values[slot as usize] = local;
            self.mark_edited(slot);
        }
        Ok(())
    }

    pub(super) fn mark_edited(&mut self, slot: u32) {
        let (flags, bit) = self.flags_of(slot);
        flags.edited |= bit;
    }

    /// Takes the value of every live slot from the host.
    pub(super) fn read_all<I: IntoIterator<Item = Transform>>(
        &mut self,
        id: impl Fn(u32) -> NodeId + Copy + Sync,
        locals_from: impl Fn(NodeId) -> I + Sync,
        executor: &dyn Executor,
    ) {
        let job_count = if self.values.len() < PARALLEL_SLOTS { 1 } else { self.flags.len().div_ceil(JOB_WORDS) };
        let jobs = self.values.chunks_mut(JOB_WORDS * WORD).zip(self.flags.chunks_mut(JOB_WORDS)).enumerate();
        run_jobs(executor, job_count, jobs, |(job, (values, flags))| {
            for (word, (values, flags)) in values.chunks_mut(WORD).zip(flags).enumerate() {
                let first = (job * JOB_WORDS + word) * WORD;
                prefetch(values, PAGES_AHEAD / size_of::<Local>());
                read_word(values, flags, |index| locals_from(id((first + index) as u32)).into_iter());
            }
        });
    }

    pub(super) fn edited_count(&self, level: SimdLevel) -> usize {
        count(level, &self.flags, |flags| flags.edited)
    }

    pub(super) fn next_edited<'a>(&self, batches: &'a mut Batches) -> Option<&'a [u32]> {
        batches.next(&self.flags, |flags| flags.edited)
    }

    pub(super) fn clear_edited(&mut self) {
        self.flags.iter_mut().for_each(|flags| flags.edited = 0);
    }

    pub(super) fn live_words(&self) -> impl Iterator<Item = u64> {
        self.flags.iter().map(|flags| flags.live)
    }

    pub(super) fn live_slots(&self) -> impl Iterator<Item = u32> {
        self.slots(|flags| flags.live)
    }

    pub(super) fn refusals(&self) -> impl Iterator<Item = (u32, Error)> {
        let not_finite = self.slots(|flags| flags.not_finite).map(|slot| (slot, NOT_FINITE));
        not_finite.chain(self.slots(|flags| flags.zero_rotation).map(|slot| (slot, ZERO_ROTATION)))
    }

    fn slots(&self, pick: impl Fn(&SlotBits) -> u64) -> impl Iterator<Item = u32> {
        positions(&self.flags, pick).map(|slot| slot as u32)
    }

    fn flags_of(&mut self, slot: u32) -> (&mut SlotBits, u64) {
        (&mut self.flags[slot as usize / WORD], 1 << (slot as usize % WORD))
    }
}

#[inline(always)]
fn read_word<I: Iterator<Item = Transform>>(values: &mut [Local], flags: &mut SlotBits, run_from: impl Fn(usize) -> I) {
    (flags.not_finite, flags.zero_rotation) = (0, 0);
    let (mut unread, mut edited) = (flags.live, 0);
    while unread != 0 {
        let start = unread.trailing_zeros() as usize;
        let mut bit = 1_u64 << start;
        unread &= !bit;
        // A slot that is not live takes what it is given, which saves a test for each of the others.
        for (value, local) in values[start..].iter_mut().zip(run_from(start)) {
            prefetch(core::slice::from_ref(value), READS_AHEAD);
            let local = Local::of(local);
            if !local.equals(value) {
                if local.is_finite() && local.has_rotation() {
                    *value = local.canonical();
                    edited |= bit;
                } else {
                    flags.refuse(bit, local.is_finite());
                }
            }
            bit <<= 1;
        }
        unread &= bit.wrapping_neg();
    }
    flags.edited |= edited & flags.live;
}
