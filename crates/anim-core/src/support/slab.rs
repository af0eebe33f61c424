//! A flat pool addressed by generational handles.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

use super::handle::{Handle, MAX_HANDLES, Tag};
use super::prefetch::prefetch;
use crate::error::{Result, at_most};

/// Pushes with 3% of spare room instead of up to as much again. The cost is still
/// amortised constant.
pub(crate) fn push_tight<T>(list: &mut Vec<T>, value: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(list.len() / 32 + 16);
    }
    list.push(value);
}

/// Indexing by a bare slot is for links that the crate keeps valid itself.
#[derive(Clone, Debug)]
pub(crate) struct Slab<H, T> {
    tag: Tag,
    pub(super) values: Vec<Option<T>>,
    /// Made when a slot is first freed. A slot past their end is in its first.
    generations: Vec<u32>,
    pub(super) free: Vec<u32>,
    len: usize,
    handles: PhantomData<H>,
}

impl<H: Handle, T> Slab<H, T> {
    pub(crate) fn new(tag: Tag) -> Self {
        Self { tag, values: Vec::new(), generations: Vec::new(), free: Vec::new(), len: 0, handles: PhantomData }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The slot that the next [`insert`](Self::insert) takes.
    pub(crate) fn next_slot(&self) -> usize {
        self.free.last().map_or(self.values.len(), |&slot| slot as usize)
    }

    /// Fails if the next [`insert`](Self::insert) would.
    pub(crate) fn check_room(&self) -> Result<()> {
        at_most("handles", self.next_slot() + 1, MAX_HANDLES)
    }

    pub(crate) fn insert(&mut self, value: T) -> Result<H> {
        self.check_room()?;
        let slot = self.free.pop().unwrap_or_else(|| {
            push_tight(&mut self.values, None);
            self.values.len() as u32 - 1
        });
        self.values[slot as usize] = Some(value);
        self.len += 1;
        Ok(self.handle(slot))
    }

    pub(crate) fn remove(&mut self, slot: u32) -> Option<T> {
        let value = self.values[slot as usize].take()?;
        self.len -= 1;
        if self.generations.len() <= slot as usize {
            self.generations.reserve_exact(self.values.capacity() - self.generations.len());
            self.generations.resize(self.values.len(), 0);
        }
        let generation = &mut self.generations[slot as usize];
        if *generation < H::LAST_GENERATION {
            *generation += 1;
            self.free.push(slot);
        }
        Some(value)
    }

    /// The slot of a live handle.
    #[inline]
    pub(crate) fn find(&self, handle: H) -> Result<u32> {
        let slot = handle.slot();
        handle.check(self.tag, self.get(slot).map(|_| self.generation(slot)))
    }

    #[inline]
    pub(crate) fn handle(&self, slot: u32) -> H {
        H::pack(self.tag, self.generation(slot), slot)
    }

    #[inline]
    fn generation(&self, slot: u32) -> u32 {
        self.generations.get(slot as usize).copied().unwrap_or(0)
    }

    /// [`handle`](Self::handle) for jobs, which borrow none of the values.
    #[inline]
    pub(crate) fn handles(&self) -> impl Fn(u32) -> H + Copy + Sync {
        let (tag, generations) = (self.tag, &self.generations[..]);
        move |slot| H::pack(tag, generations.get(slot as usize).copied().unwrap_or(0), slot)
    }

    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<&T> {
        self.values.get(slot as usize)?.as_ref()
    }

    /// Starts to load a value.
    #[inline(always)]
    pub(crate) fn prefetch(&self, slot: u32) {
        prefetch(&self.values, slot as usize);
        prefetch(&self.values, slot as usize + 1);
    }

    /// Starts to load what makes the handle of a slot.
    #[inline(always)]
    pub(crate) fn prefetch_handle(&self, slot: u32) {
        prefetch(&self.generations, slot as usize);
    }
}

impl<H, T> Index<u32> for Slab<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        self.values[slot as usize].as_ref().expect("internal links name live slots")
    }
}

impl<H, T> IndexMut<u32> for Slab<H, T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        self.values[slot as usize].as_mut().expect("internal links name live slots")
    }
}
