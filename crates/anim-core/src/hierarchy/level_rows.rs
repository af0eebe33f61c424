//! One job: feeds the marked rows of a part of a level to the kernel.
//!
//! One group is more work than a processor can look past, so it would wait for each cache miss in
//! turn. Both ways through a span therefore ask for their memory ahead of time.

use core::mem::take;
use core::ops::Range;

use bytemuck::cast_slice;

use super::batches::{Batches, LONGEST_BATCH};
use super::kernel::{IN_ORDER, Inputs, Outcome, RowGroup, compute};
use super::level::{Level, RowBits, Sources};
use super::locals::Local;
use super::sizes::{PAGES_AHEAD, WORD};
use crate::math::GlobalTransform;
use crate::simd::{LANES, Simd, SimdLevel, dispatch};
use crate::support::{ones, prefetch, prefetch_item};

const CACHE_LINE: usize = 64;
const GROUPS_AHEAD: usize = 3;
const GROUP_BYTES: usize = size_of::<[GlobalTransform; LANES]>();
const WORD_GROUPS: usize = WORD / LANES;

/// A run of rows that starts at a word.
pub(super) struct LevelRows<'a> {
    groups: &'a [Sources],
    /// Only to be fetched, for the step that comes after this one.
    broods: &'a [Range<u32>],
    worlds: &'a mut [GlobalTransform],
    flags: &'a mut [RowBits],
    marked: usize,
}

impl<'a> LevelRows<'a> {
    /// A whole level, of which `marked` rows are marked.
    pub(super) fn of(level: &'a mut Level, marked: usize) -> Self {
        let Level { groups, broods, worlds, flags, .. } = level;
        Self { groups, broods, worlds, flags, marked }
    }

    /// Cuts off the shortest front that holds `wanted` marked rows, or all that is left.
    pub(super) fn split_off(&mut self, wanted: usize) -> Option<Self> {
        let mut marked = 0;
        let last = self.flags.iter().position(|flags| {
            marked += flags.marked.count_ones() as usize;
            marked >= wanted
        });
        let words = last.or(self.flags.len().checked_sub(1))? + 1;
        let rows = self.worlds.len().min(words * WORD);
        self.marked -= marked;
        Some(Self {
            groups: self.groups.split_off(..rows / LANES)?,
            broods: self.broods.split_off(..rows)?,
            worlds: self.worlds.split_off_mut(..rows)?,
            flags: self.flags.split_off_mut(..words)?,
            marked,
        })
    }

    /// Computes the marked rows, and turns the marks of those that got other bits into changes.
    #[inline(never)]
    pub(super) fn compute(mut self, level: SimdLevel, inputs: &Inputs<'_>) {
        for flags in self.flags.iter_mut() {
            flags.changed = flags.marked;
            flags.overflowed &= !flags.marked;
        }
        if self.worlds.len() == LANES || self.marked * 2 > self.worlds.len() {
            dispatch!(level, s => self.in_place(s, inputs));
        } else {
            dispatch!(level, s => self.scattered(s, inputs));
        }
        for flags in self.flags {
            flags.changed |= take(&mut flags.new);
            flags.marked = 0;
        }
    }

    /// Computes each group of neighbours that has a mark, whole.
    #[inline(always)]
    fn in_place<S: Simd>(&mut self, s: S, inputs: &Inputs<'_>) {
        let (all, words) = (self.groups, self.worlds.as_chunks_mut::<LANES>().0.chunks_mut(WORD_GROUPS));
        for (word, (flags, worlds)) in self.flags.iter_mut().zip(words).enumerate() {
            let (groups, RowBits { marked, has_offset, .. }) = (&all[word * WORD_GROUPS..], *flags);
            prefetch(worlds, PAGES_AHEAD / GROUP_BYTES);
            for (index, (sources, worlds)) in groups.iter().zip(worlds).enumerate() {
                let shift = index * LANES;
                let marked = (marked >> shift) as u8;
                if marked == 0 {
                    continue;
                }
                fetch_locals(inputs.locals, &groups.get(index + GROUPS_AHEAD).unwrap_or(sources).slots);
                for line in 0..GROUP_BYTES / CACHE_LINE {
                    prefetch::<u8>(cast_slice(worlds), GROUPS_AHEAD * GROUP_BYTES + line * CACHE_LINE);
                }
                let group =
                    RowGroup { rows: &IN_ORDER, sources, may_have_offsets: (has_offset >> shift) as u8 != 0, marked };
                let Outcome { kept, overflowed } = compute(s, inputs, group, worlds);
                if kept != 0 {
                    flags.changed &= !(u64::from(kept) << shift);
                    flags.overflowed |= u64::from(overflowed) << shift;
                }
            }
        }
    }

    /// Packs marked rows from all over into groups.
    #[inline(always)]
    fn scattered<S: Simd>(&mut self, s: S, inputs: &Inputs<'_>) {
        let mut batches = Batches::new();
        let mut groups = [([0; LANES], Sources::default()); LONGEST_BATCH / LANES];
        while let Some(batch) = batches.next(self.flags, |flags| flags.marked) {
            let mut may_have_offsets = false;
            for row in batch.iter().map(|&row| row as usize) {
                let flags = &self.flags[row / WORD];
                may_have_offsets |= flags.marked & flags.has_offset != 0;
                prefetch(self.groups, row / LANES);
                prefetch(self.broods, row * (flags.has_brood >> (row % WORD) & 1) as usize);
                prefetch_item(self.worlds, row);
            }
            for (marked, (rows, sources)) in batch.chunks(LANES).zip(&mut groups) {
                for (lane, row) in rows.iter_mut().enumerate() {
                    // Spare lanes repeat the last row.
                    *row = marked[lane.min(marked.len() - 1)];
                    let (from, at) = (&self.groups[*row as usize / LANES], *row as usize % LANES);
                    (sources.slots[lane], sources.parents[lane]) = (from.slots[at], from.parents[at]);
                    prefetch_item(inputs.locals, from.slots[at] as usize);
                    prefetch_item(inputs.above, from.parents[at] as usize);
                }
            }
            for (marked, (rows, sources)) in batch.chunks(LANES).zip(&groups) {
                let group = RowGroup { rows, sources, may_have_offsets, marked: u8::MAX >> (LANES - marked.len()) };
                let Outcome { kept, overflowed } = compute(s, inputs, group, self.worlds);
                for lane in ones(kept) {
                    let (flags, bit) = (&mut self.flags[rows[lane] as usize / WORD], rows[lane] as usize % WORD);
                    flags.changed &= !(1 << bit);
                    flags.overflowed |= u64::from(overflowed >> lane & 1) << bit;
                }
            }
        }
    }
}

#[inline(always)]
fn fetch_locals(locals: &[Local], slots: &[u32; LANES]) {
    if slots[LANES - 1] == slots[0] + LANES as u32 - 1 {
        for line in 0..=size_of::<[Local; LANES]>() / CACHE_LINE {
            prefetch::<u8>(cast_slice(locals), slots[0] as usize * size_of::<Local>() + line * CACHE_LINE);
        }
    } else {
        slots.iter().for_each(|&slot| prefetch_item(locals, slot as usize));
    }
}
