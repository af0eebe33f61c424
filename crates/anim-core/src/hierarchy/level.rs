//! The world transforms of all the nodes at one depth.

use alloc::vec::Vec;
use core::ops::Range;

use super::sizes::WORD;
use crate::math::GlobalTransform;
use crate::simd::{LANES, SimdLevel, dispatch};
use crate::support::ones;

/// The positions of the set bits in one field of a run of words.
#[inline]
pub(super) fn positions<T>(words: &[T], pick: impl Fn(&T) -> u64) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(move |(word, bits)| ones(pick(bits)).map(move |bit| word * WORD + bit))
}

/// The number of set bits in one field of a run of words.
pub(super) fn count<T>(level: SimdLevel, words: &[T], pick: impl Fn(&T) -> u64) -> usize {
    // The wide level brings an instruction that counts bits.
    dispatch!(level, s => {
        let mut count = 0;
        for word in words {
            count += pick(word).count_ones() as usize;
        }
        count
    })
}

/// One bit for each of [`WORD`] rows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RowBits {
    pub(super) live: u64,
    pub(super) has_offset: u64,
    /// Has had a child.
    pub(super) has_brood: u64,
    /// To be computed in this pass.
    pub(super) marked: u64,
    /// Counts as changed in this pass whatever its value.
    pub(super) new: u64,
    pub(super) changed: u64,
    pub(super) overflowed: u64,
}

/// What a group of rows is computed from, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Sources {
    pub(super) slots: [u32; LANES],
    /// Rows of the level above. Roots name row 0 of a level that holds the identity.
    pub(super) parents: [u32; LANES],
}

/// The lists by row are padded to whole groups of [`LANES`]. A row that is not live has slot 0 and
/// parent 0, so that the kernel can compute it along with its group.
///
/// Rows never move, since the level below names them. A removal leaves a hole for the next insertion.
#[derive(Clone, Debug, Default)]
pub(super) struct Level {
    pub(super) groups: Vec<Sources>,
    pub(super) worlds: Vec<GlobalTransform>,
    /// Rows of the level below that include all the children of a row, and maybe others.
    pub(super) broods: Vec<Range<u32>>,
    pub(super) flags: Vec<RowBits>,
    holes: Vec<u32>,
    /// Whether its depth is on the list for the coming pass.
    pub(super) listed: bool,
}

impl Level {
    pub(super) fn len(&self) -> usize {
        self.worlds.len() - self.holes.len()
    }

    #[inline]
    pub(super) fn slot(&self, row: usize) -> u32 {
        self.groups[row / LANES].slots[row % LANES]
    }

    /// Adds a row, with the world transform that it had elsewhere unless it is new.
    pub(super) fn insert(&mut self, slot: u32, world: Option<GlobalTransform>) -> usize {
        let row = self.holes.pop().map_or(self.worlds.len(), |hole| hole as usize);
        if row == self.worlds.len() {
            self.resize(row + LANES);
            self.holes.extend((row as u32 + 1..(row + LANES) as u32).rev());
        }
        (self.groups[row / LANES].slots[row % LANES], self.worlds[row]) = (slot, world.unwrap_or_default());
        let flags = &mut self.flags[row / WORD];
        flags.live |= 1 << (row % WORD);
        flags.new |= u64::from(world.is_none()) << (row % WORD);
        row
    }

    pub(super) fn remove(&mut self, row: usize) -> GlobalTransform {
        let world = self.worlds[row];
        let Sources { slots, parents } = &mut self.groups[row / LANES];
        (slots[row % LANES], parents[row % LANES], self.broods[row]) = (0, 0, 0..0);
        let RowBits { live, has_offset, has_brood, marked, new, changed, overflowed } = &mut self.flags[row / WORD];
        for bits in [live, has_offset, has_brood, marked, new, changed, overflowed] {
            *bits &= !(1 << (row % WORD));
        }
        self.holes.push(row as u32);
        if self.len() == 0 {
            self.resize(0);
            self.holes.clear();
        }
        world
    }

    fn resize(&mut self, rows: usize) {
        self.groups.resize(rows / LANES, Sources::default());
        self.worlds.resize(rows, GlobalTransform::IDENTITY);
        self.broods.resize(rows, 0..0);
        self.flags.resize(rows.div_ceil(WORD), RowBits::default());
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.groups.shrink_to_fit();
        self.worlds.shrink_to_fit();
        self.broods.shrink_to_fit();
        self.flags.shrink_to_fit();
    }

    /// Notes that `row` has a child in this row of the level below.
    pub(super) fn add_child(&mut self, row: usize, child: u32) {
        let brood = &mut self.broods[row];
        let start = if brood.end == 0 { child } else { brood.start.min(child) };
        *brood = start..brood.end.max(child + 1);
        self.flags[row / WORD].has_brood |= 1 << (row % WORD);
    }

    pub(super) fn set_has_offset(&mut self, row: usize, has_offset: bool) {
        let bits = &mut self.flags[row / WORD].has_offset;
        *bits = *bits & !(1 << (row % WORD)) | u64::from(has_offset) << (row % WORD);
    }

    #[inline]
    pub(super) fn mark(&mut self, row: usize) {
        self.flags[row / WORD].marked |= 1 << (row % WORD);
    }

    /// Marks the live ones of fewer than [`WORD`] rows, which may reach past the end.
    #[inline]
    pub(super) fn mark_few(&mut self, first: usize, count: usize) {
        let bits = u128::from((1_u64 << count) - 1) << (first % WORD);
        for (word, bits) in [(first / WORD, bits as u64), (first / WORD + 1, (bits >> WORD) as u64)] {
            if let Some(flags) = self.flags.get_mut(word) {
                flags.marked |= bits & flags.live;
            }
        }
    }

    pub(super) fn mark_all(&mut self) {
        self.flags.iter_mut().for_each(|flags| flags.marked = flags.live);
    }

    pub(super) fn overflowed(&self) -> impl Iterator<Item = u32> {
        positions(&self.flags, |flags| flags.overflowed).map(|row| self.slot(row))
    }
}
