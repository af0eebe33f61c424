//! The stacks of all the targets of a page. Each is a linked list through the page's pool of entries.

use alloc::vec::Vec;

use super::entry::LayerEntry;
use super::entry_block::{EntryMut, EntryRef};
use super::entry_pool::{Address, EntryPool, ROWS};
use super::order::insertion_point;
use crate::simd::LANES;
use crate::support::{clone_in_place, prefetch};

#[derive(Debug)]
#[repr(C)]
pub(crate) struct PageStacks {
    pub(crate) pool: EntryPool,
    /// By address, as far as the last entry that has had another above it.
    above: Vec<Address>,
    bottom: [Address; ROWS],
}

clone_in_place!(PageStacks { pool, above, bottom });

impl Default for PageStacks {
    fn default() -> Self {
        Self { pool: EntryPool::default(), above: Vec::new(), bottom: [Address::NONE; ROWS] }
    }
}

impl PageStacks {
    #[inline(always)]
    pub(crate) fn bottom(&self, row: usize) -> Option<Address> {
        Some(self.bottom[row]).filter(|&at| at != Address::NONE)
    }

    #[inline(always)]
    pub(crate) fn above(&self, at: Address) -> Option<Address> {
        self.above.get(at.index()).copied().filter(|&at| at != Address::NONE)
    }

    /// The entry above `below`, or else the bottom of the row.
    #[inline(always)]
    pub(crate) fn next(&self, row: usize, below: Option<Address>) -> Option<Address> {
        below.map_or(self.bottom(row), |below| self.above(below))
    }

    /// Where the entries of a row are, from the bottom up.
    #[inline(always)]
    pub(crate) fn addresses(&self, row: usize) -> impl Iterator<Item = Address> + Clone {
        core::iter::successors(self.bottom(row), |&at| self.above(at))
    }

    /// The entries of a row, from the bottom up.
    #[inline(always)]
    pub(crate) fn entries(&self, row: usize) -> impl Iterator<Item = EntryRef<'_>> + Clone {
        self.addresses(row).map(|at| self.pool.entry(at))
    }

    /// Edits the entries of a row, from the bottom up.
    #[inline(always)]
    pub(crate) fn edit_each(&mut self, row: usize, mut edit: impl FnMut(EntryMut<'_>)) {
        let mut next = self.bottom(row);
        while let Some(at) = next {
            edit(self.pool.entry_mut(at));
            next = self.above(at);
        }
    }

    /// Puts an entry in its [place](insertion_point) in the stack of a row.
    #[inline]
    pub(crate) fn insert(&mut self, row: usize, entry: &LayerEntry, group: Option<u32>) {
        let stack = self.entries(row).map(EntryRef::header).map(|header| (header.flags, header.layer));
        let Some(level) = insertion_point(entry.header.flags, group, stack) else { return };
        self.insert_at(row, level, entry);
    }

    /// Puts an entry into the stack of a row, with `level` others beneath it.
    #[inline]
    pub(crate) fn insert_at(&mut self, row: usize, level: usize, entry: &LayerEntry) {
        let below = level.checked_sub(1).and_then(|level| self.addresses(row).nth(level));
        self.insert_above(row, below, entry);
    }

    /// Gives an empty row a whole stack.
    #[inline]
    pub(crate) fn fill(&mut self, row: usize, stack: &[LayerEntry]) {
        stack.iter().fold(None, |below, entry| Some(self.insert_above(row, below, entry)));
    }

    #[inline]
    fn insert_above(&mut self, row: usize, below: Option<Address>, entry: &LayerEntry) -> Address {
        let above = self.next(row, below);
        let at = self.pool.add(row, entry);
        self.link(row, below, Some(at));
        self.link(row, Some(at), above);
        at
    }

    /// Removes the entries of a row that `keep` refuses, and says whether there were any.
    #[inline]
    pub(crate) fn retain(&mut self, row: usize, mut keep: impl FnMut(EntryRef<'_>) -> bool) -> bool {
        let (mut below, mut next, mut has_removed) = (None, self.bottom(row), false);
        while let Some(at) = next {
            next = self.above(at);
            if keep(self.pool.entry(at)) {
                below = Some(at);
            } else {
                self.pool.remove(at);
                self.link(row, below, next);
                has_removed = true;
            }
        }
        has_removed
    }

    /// Makes `above` follow `below`, or be the bottom of the row.
    #[inline]
    fn link(&mut self, row: usize, below: Option<Address>, above: Option<Address>) {
        let Some(below) = below else { return self.bottom[row] = above.unwrap_or(Address::NONE) };
        if above.is_some() && self.above.len() <= below.index() {
            self.above.resize(self.pool.block_count() * LANES, Address::NONE);
        }
        if let Some(link) = self.above.get_mut(below.index()) {
            *link = above.unwrap_or(Address::NONE);
        }
    }

    /// Packs the entries anew if most blocks are empty.
    #[inline]
    pub(crate) fn trim(&mut self) {
        if self.pool.is_wasteful() {
            self.repack();
        }
    }

    #[cold]
    fn repack(&mut self) {
        let old = core::mem::take(self);
        for row in 0..ROWS {
            let mut below = None;
            for at in old.addresses(row) {
                let new = self.pool.add(row, &old.pool.entry(at).whole());
                self.link(row, below, Some(new));
                below = Some(new);
            }
        }
    }

    /// Starts to load where the stack of a row begins.
    #[inline(always)]
    pub(crate) fn prefetch_bottom(&self, row: usize) {
        prefetch(&self.bottom, row);
    }
}
