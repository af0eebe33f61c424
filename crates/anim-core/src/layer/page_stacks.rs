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
    /// By address, as far as the last entry that has not been alone. It means nothing for one that is.
    above: Vec<Link>,
    bottom: [Link; ROWS],
}

/// The way to an entry. That to the bottom of a stack also says whether the entry is alone, as most are, so that a walk
/// need not wait for the memory of another link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Link(u32);

impl Link {
    const NONE: Self = Self(u32::MAX);
    const ALONE: u32 = 1 << 31;

    #[inline(always)]
    fn address(self) -> Option<Address> {
        (self != Self::NONE).then_some(Address(self.0 & !Self::ALONE))
    }
}

clone_in_place!(PageStacks { pool, above, bottom });

impl Default for PageStacks {
    fn default() -> Self {
        Self { pool: EntryPool::default(), above: Vec::new(), bottom: [Link::NONE; ROWS] }
    }
}

impl PageStacks {
    /// The link that follows one that leads somewhere.
    #[inline(always)]
    fn after(&self, link: Link) -> Link {
        if link.0 & Link::ALONE != 0 {
            Link::NONE
        } else {
            self.above.get(link.0 as usize).copied().unwrap_or(Link::NONE)
        }
    }

    /// Where the entries of a row are, from the bottom up.
    #[inline(always)]
    pub(crate) fn addresses(&self, row: usize) -> impl Iterator<Item = Address> + Clone {
        let mut next = self.bottom[row];
        core::iter::from_fn(
            #[inline(always)]
            move || {
                let at = next.address()?;
                next = self.after(next);
                Some(at)
            },
        )
    }

    /// The entries of a row, from the bottom up.
    #[inline(always)]
    pub(crate) fn entries(&self, row: usize) -> impl Iterator<Item = EntryRef<'_>> + Clone {
        self.addresses(row).map(|at| self.pool.entry(at))
    }

    /// Edits the entries of a row, from the bottom up.
    #[inline(always)]
    pub(crate) fn edit_each(&mut self, row: usize, mut edit: impl FnMut(EntryMut<'_>)) {
        let mut next = self.bottom[row];
        while let Some(at) = next.address() {
            edit(self.pool.entry_mut(at));
            next = self.after(next);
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
        let at = self.pool.add(row, entry);
        let (new, bottom) = (Link(at.0), self.bottom[row]);
        match below {
            None if bottom == Link::NONE => self.bottom[row] = Link(at.0 | Link::ALONE),
            None => {
                self.join_others(row);
                (*self.link_above(at), self.bottom[row]) = (self.bottom[row], new);
            }
            Some(below) => {
                self.join_others(row);
                *self.link_above(at) = core::mem::replace(self.link_above(below), new);
            }
        }
        at
    }

    /// Prepares a stack that is not empty for one more entry.
    #[inline]
    fn join_others(&mut self, row: usize) {
        if self.bottom[row].0 & Link::ALONE != 0 {
            self.bottom[row].0 &= !Link::ALONE;
            *self.link_above(Address(self.bottom[row].0)) = Link::NONE;
        }
    }

    #[inline]
    fn link_above(&mut self, at: Address) -> &mut Link {
        if self.above.len() <= at.index() {
            self.above.resize(self.pool.block_count() * LANES, Link::NONE);
        }
        &mut self.above[at.index()]
    }

    /// Removes the entries of a row that `keep` refuses, and says whether there were any.
    #[inline]
    pub(crate) fn retain(&mut self, row: usize, mut keep: impl FnMut(EntryRef<'_>) -> bool) -> bool {
        let (mut below, mut next, mut kept, mut has_removed) = (None, self.bottom[row], 0, false);
        while let Some(at) = next.address() {
            next = self.after(next);
            if keep(self.pool.entry(at)) {
                (below, kept) = (Some(at), kept + 1);
                continue;
            }
            self.pool.remove(at);
            match below {
                Some(below) => *self.link_above(below) = next,
                None => self.bottom[row] = next,
            }
            has_removed = true;
        }
        if kept == 1 {
            self.bottom[row].0 |= Link::ALONE;
        }
        has_removed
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
                below = Some(self.insert_above(row, below, &old.pool.entry(at).whole()));
            }
        }
    }

    /// Starts to load where the stack of a row begins.
    #[inline(always)]
    pub(crate) fn prefetch_bottom(&self, row: usize) {
        prefetch(&self.bottom, row);
    }

    /// After that, starts to load its lowest entry and the link to any other.
    #[inline(always)]
    pub(crate) fn prefetch_lowest(&self, row: usize) {
        if let Some(at) = self.bottom[row].address() {
            self.pool.prefetch_headers(at.block());
            if self.bottom[row].0 & Link::ALONE == 0 {
                prefetch(&self.above, at.index());
            }
        }
    }
}
