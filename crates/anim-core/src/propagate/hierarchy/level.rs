//! The world transforms of all the nodes at one depth.

use alloc::vec::Vec;

use super::WORD;
use crate::GlobalTransform;
use crate::support::ones;

/// The positions of the set bits in one field of a run of words.
#[inline]
pub(super) fn positions<T>(words: &[T], pick: impl Fn(&T) -> u64) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(move |(word, bits)| ones(pick(bits)).map(move |bit| word * WORD + bit))
}

/// Where the inputs of a world transform are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) slot: u32,
    /// A row of the level above. Roots name row 0 of a level that holds the identity.
    pub(super) parent: u32,
    pub(super) offset: u32,
}

/// One bit for each of [`WORD`] rows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flags {
    live: u64,
    /// To be computed in this pass.
    pub(super) marked: u64,
    /// Counts as changed in this pass whatever its value.
    pub(super) new: u64,
    pub(super) changed: u64,
    pub(super) overflowed: u64,
}

/// Rows never move, since the level below names them. A removal leaves a hole for the next insertion.
#[derive(Clone, Debug, Default)]
pub(super) struct Level {
    pub(super) rows: Vec<Row>,
    pub(super) worlds: Vec<GlobalTransform>,
    pub(super) flags: Vec<Flags>,
    holes: Vec<u32>,
    /// Whether its depth is on the list for the coming pass.
    pub(super) listed: bool,
}

impl Level {
    pub(super) fn len(&self) -> usize {
        self.rows.len() - self.holes.len()
    }

    /// Adds a row, with the world transform that it had elsewhere unless it is new.
    pub(super) fn insert(&mut self, inputs: Row, world: Option<GlobalTransform>) -> usize {
        let row = self.holes.pop().map_or(self.rows.len(), |hole| hole as usize);
        if row == self.rows.len() {
            self.rows.push(inputs);
            self.worlds.push(GlobalTransform::IDENTITY);
            self.flags.resize(self.rows.len().div_ceil(WORD), Flags::default());
        }
        (self.rows[row], self.worlds[row]) = (inputs, world.unwrap_or_default());
        let flags = &mut self.flags[row / WORD];
        flags.live |= 1 << (row % WORD);
        flags.new |= u64::from(world.is_none()) << (row % WORD);
        row
    }

    pub(super) fn remove(&mut self, row: usize) -> GlobalTransform {
        let world = self.worlds[row];
        let Flags { live, marked, new, changed, overflowed } = &mut self.flags[row / WORD];
        for bits in [live, marked, new, changed, overflowed] {
            *bits &= !(1 << (row % WORD));
        }
        self.holes.push(row as u32);
        if self.len() == 0 {
            self.rows.clear();
            self.worlds.clear();
            self.flags.clear();
            self.holes.clear();
        }
        world
    }

    #[inline]
    pub(super) fn mark(&mut self, row: usize) {
        self.flags[row / WORD].marked |= 1 << (row % WORD);
    }

    pub(super) fn mark_all(&mut self) {
        self.flags.iter_mut().for_each(|flags| flags.marked = flags.live);
    }

    pub(super) fn count(&self, pick: impl Fn(&Flags) -> u64) -> usize {
        self.flags.iter().map(|flags| pick(flags).count_ones() as usize).sum()
    }

    /// The slot and the world transform of each row that the last pass changed.
    #[inline]
    pub(super) fn changes(&self) -> impl Iterator<Item = (u32, &GlobalTransform)> {
        let (rows, worlds) = (&self.rows[..], &self.worlds[..self.rows.len()]);
        positions(&self.flags, |flags| flags.changed).map(move |row| (rows[row].slot, &worlds[row]))
    }

    pub(super) fn overflowed(&self) -> impl Iterator<Item = u32> {
        positions(&self.flags, |flags| flags.overflowed).map(|row| self.rows[row].slot)
    }
}
