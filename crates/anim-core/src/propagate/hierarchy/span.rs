//! One job: feeds the marked rows of a part of a level to the kernel.
//!
//! One group is more work than a processor can look past, so it would wait for each cache miss in
//! turn. Both ways through a span therefore ask for their memory ahead of time.

use core::mem::take;
use core::ops::Range;

use bytemuck::cast_slice;

use super::WORD;
use super::kernel::{self, Group, IN_ORDER, Inputs, Outcome};
use super::level::{Flags, Level};
use crate::GlobalTransform;
use crate::simd::{LANES, Simd, SimdLevel, dispatch};
use crate::support::{ones, prefetch, prefetch_item};

const CACHE_LINE: usize = 64;
const GROUPS_AHEAD: usize = 3;
/// Scattered rows are collected until there are this many.
const BATCH: usize = 2 * WORD;

/// A run of rows that starts at a word.
pub(super) struct Span<'a> {
    slots: &'a [u32],
    parents: &'a [u32],
    /// Only to be fetched, for the step that comes after this one.
    broods: &'a [Range<u32>],
    worlds: &'a mut [GlobalTransform],
    flags: &'a mut [Flags],
    marked: usize,
}

impl<'a> Span<'a> {
    /// A whole level, of which `marked` rows are marked.
    pub(super) fn of(level: &'a mut Level, marked: usize) -> Self {
        let Level { slots, parents, broods, worlds, flags, .. } = level;
        Self { slots, parents, broods, worlds, flags, marked }
    }

    /// Cuts off the shortest front that holds `wanted` marked rows, or all that is left.
    pub(super) fn split_off(&mut self, wanted: usize) -> Option<Self> {
        let mut marked = 0;
        let last = self.flags.iter().position(|flags| {
            marked += flags.marked.count_ones() as usize;
            marked >= wanted
        });
        let words = last.or(self.flags.len().checked_sub(1))? + 1;
        let rows = self.slots.len().min(words * WORD);
        self.marked -= marked;
        Some(Self {
            slots: self.slots.split_off(..rows)?,
            parents: self.parents.split_off(..rows)?,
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
        if self.slots.len() == LANES || self.marked * 2 > self.slots.len() {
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
        let (all_slots, all_parents) = (self.slots.as_chunks().0, self.parents.as_chunks().0);
        let groups = all_slots.iter().zip(all_parents).zip(self.worlds.as_chunks_mut::<LANES>().0);
        for (index, ((slots, parents), worlds)) in groups.enumerate() {
            let (flags, shift) = (&mut self.flags[index * LANES / WORD], index * LANES % WORD);
            let marked = (flags.marked >> shift) as u8;
            if marked == 0 {
                continue;
            }
            for &slot in all_slots.get(index + GROUPS_AHEAD).unwrap_or(slots) {
                prefetch_item(inputs.locals, slot as usize);
            }
            for line in 0..size_of_val(worlds) / CACHE_LINE {
                prefetch::<u8>(cast_slice(worlds), GROUPS_AHEAD * size_of_val(worlds) + line * CACHE_LINE);
            }
            let may_have_offsets = (flags.has_offset >> shift) as u8 != 0;
            let group = Group { rows: &IN_ORDER, slots, parents, may_have_offsets, marked };
            let Outcome { kept, overflowed } = kernel::compute(s, inputs, group, worlds);
            flags.changed &= !(u64::from(kept) << shift);
            flags.overflowed |= u64::from(overflowed) << shift;
        }
    }

    /// Packs marked rows from all over into groups.
    #[inline(always)]
    fn scattered<S: Simd>(&mut self, s: S, inputs: &Inputs<'_>) {
        let [mut rows, mut slots, mut parents] = [[0; BATCH + WORD]; 3];
        let mut word = 0;
        while word < self.flags.len() {
            let (mut count, mut may_have_offsets) = (0, false);
            while let Some(flags) = self.flags.get(word).filter(|_| count < BATCH) {
                may_have_offsets |= flags.marked & flags.has_offset != 0;
                for row in ones(flags.marked).map(|bit| word * WORD + bit) {
                    (rows[count], count) = (row as u32, count + 1);
                    prefetch(self.slots, row);
                    prefetch(self.parents, row);
                    prefetch(self.broods, row);
                    prefetch_item(self.worlds, row);
                }
                word += 1;
            }
            // Spare lanes repeat the first row of their group.
            let padded = count.next_multiple_of(LANES);
            let filler = rows[count / LANES * LANES];
            rows[count..padded].fill(filler);
            for ((&row, slot), parent) in rows[..padded].iter().zip(&mut slots).zip(&mut parents) {
                (*slot, *parent) = (self.slots[row as usize], self.parents[row as usize]);
                prefetch_item(inputs.locals, *slot as usize);
                prefetch_item(inputs.above, *parent as usize);
            }
            let groups = rows[..padded].as_chunks().0.iter().zip(slots.as_chunks().0).zip(parents.as_chunks().0);
            for (index, ((rows, slots), parents)) in groups.enumerate() {
                let marked = u8::MAX >> ((index + 1) * LANES).saturating_sub(count);
                let group = Group { rows, slots, parents, may_have_offsets, marked };
                let Outcome { kept, overflowed } = kernel::compute(s, inputs, group, self.worlds);
                for lane in ones(kept) {
                    let (flags, bit) = (&mut self.flags[rows[lane] as usize / WORD], rows[lane] as usize % WORD);
                    flags.changed &= !(1 << bit);
                    flags.overflowed |= u64::from(overflowed >> lane & 1) << bit;
                }
            }
        }
    }
}
