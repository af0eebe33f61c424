//! A pool addressed by generational handles.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::array::from_fn;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

use super::handle::{Handle, MAX_HANDLES, Tag};
use super::in_place::clone_in_place;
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

/// Values are kept in chunks of this many. So growing copies none, and a few that are left keep little alive.
pub(super) const CHUNK: usize = 64;

/// Indexing by a bare slot is for links that the crate keeps valid itself.
#[derive(Debug)]
pub(crate) struct Slab<H, T> {
    tag: Tag,
    /// `None` for a chunk that was freed.
    pub(super) chunks: Vec<Option<Box<[Option<T>; CHUNK]>>>,
    pub(super) ledgers: Vec<Ledger>,
    /// The chunks that have a free slot.
    pub(super) with_room: Vec<u32>,
    pub(super) len: usize,
    handles: PhantomData<H>,
}

clone_in_place!(Slab<H, T> { tag, chunks, ledgers, with_room, len, handles });

/// What is known of the slots of one chunk.
#[derive(Debug)]
pub(super) struct Ledger {
    pub(super) free: u64,
    /// Made when a slot is first freed. Until then all are in the `first` generation.
    pub(super) generations: Option<Box<[u32; CHUNK]>>,
    pub(super) first: u32,
}

clone_in_place!(Ledger { free, generations, first });

#[inline(always)]
fn generation(ledgers: &[Ledger], slot: u32) -> u32 {
    let Some(ledger) = ledgers.get(slot as usize / CHUNK) else { return 0 };
    ledger.generations.as_ref().map_or(ledger.first, |generations| generations[slot as usize % CHUNK])
}

impl<H: Handle, T> Slab<H, T> {
    pub(crate) fn new(tag: Tag) -> Self {
        Self { tag, chunks: Vec::new(), ledgers: Vec::new(), with_room: Vec::new(), len: 0, handles: PhantomData }
    }

    pub(crate) fn tag(&self) -> Tag {
        self.tag
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The slot that the next [`insert`](Self::insert) takes.
    #[inline]
    pub(crate) fn next_slot(&self) -> usize {
        match self.with_room.last() {
            Some(&chunk) => chunk as usize * CHUNK + self.ledgers[chunk as usize].free.trailing_zeros() as usize,
            None => self.chunks.len() * CHUNK,
        }
    }

    /// Fails if the next [`insert`](Self::insert) would.
    #[inline]
    pub(crate) fn check_room(&self) -> Result<()> {
        if self.with_room.is_empty() { at_most("handles", self.next_slot() + 1, MAX_HANDLES) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn insert(&mut self, value: T) -> Result<H> {
        if self.with_room.is_empty() {
            self.add_chunk()?;
        }
        let slot = self.next_slot();
        let ledger = &mut self.ledgers[slot / CHUNK];
        ledger.free &= ledger.free - 1;
        if ledger.free == 0 {
            self.with_room.pop();
        }
        self.chunks[slot / CHUNK].get_or_insert_with(empty_chunk)[slot % CHUNK] = Some(value);
        self.len += 1;
        Ok(self.handle(slot as u32))
    }

    #[cold]
    fn add_chunk(&mut self) -> Result<()> {
        self.check_room()?;
        self.with_room.push(self.chunks.len() as u32);
        self.chunks.push(None);
        self.ledgers.push(Ledger { free: u64::MAX, generations: None, first: 0 });
        Ok(())
    }

    /// Inlined, it reads just the fields of the value that the caller wants.
    #[inline(always)]
    pub(crate) fn remove(&mut self, slot: u32) -> Option<T> {
        let (chunk, place) = (slot as usize / CHUNK, slot as usize % CHUNK);
        let value = self.chunks[chunk].as_mut()?[place].take()?;
        self.len -= 1;
        let ledger = &mut self.ledgers[chunk];
        let generation = &mut ledger.generations.get_or_insert_with(|| Box::new([ledger.first; CHUNK]))[place];
        if *generation < H::LAST_GENERATION {
            *generation += 1;
            if ledger.free == 0 {
                self.with_room.push(chunk as u32);
            }
            ledger.free |= 1 << place;
        }
        Some(value)
    }

    /// Frees the chunks that are empty. Their slots all go on from the latest generation that any has had.
    pub(crate) fn shrink_to_fit(&mut self) {
        for (chunk, ledger) in
            self.chunks.iter_mut().zip(&mut self.ledgers).filter(|(_, ledger)| ledger.free == u64::MAX)
        {
            let latest = ledger.generations.take().and_then(|generations| generations.iter().copied().max());
            (*chunk, ledger.first) = (None, latest.unwrap_or(ledger.first));
        }
        // The chunks that are still there fill up first, lowest first.
        self.with_room.sort_unstable_by_key(|&chunk| (self.chunks[chunk as usize].is_some(), !chunk));
    }

    /// One more than the highest slot that has a value.
    pub(crate) fn extent(&self) -> usize {
        let last_in = |chunk: &[Option<T>; CHUNK]| chunk.iter().rposition(Option::is_some);
        let mut chunks = self.chunks.iter().enumerate().rev();
        chunks.find_map(|(index, chunk)| Some(index * CHUNK + last_in(chunk.as_ref()?)? + 1)).unwrap_or(0)
    }

    /// The slot of a live handle.
    #[inline]
    pub(crate) fn find(&self, handle: H) -> Result<u32> {
        let slot = handle.slot();
        handle.check(self.tag, self.get(slot).map(|_| generation(&self.ledgers, slot)))
    }

    #[inline]
    pub(crate) fn handle(&self, slot: u32) -> H {
        H::pack(self.tag, generation(&self.ledgers, slot), slot)
    }

    /// [`handle`](Self::handle) for jobs, which borrow none of the values.
    #[inline]
    pub(crate) fn handles(&self) -> impl Fn(u32) -> H + Copy + Sync {
        let (tag, ledgers) = (self.tag, &self.ledgers[..]);
        move |slot| H::pack(tag, generation(ledgers, slot), slot)
    }

    #[cfg(any(feature = "save", feature = "validate"))]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..(self.chunks.len() * CHUNK) as u32).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    /// Starts to load a value.
    #[inline(always)]
    pub(crate) fn prefetch(&self, slot: u32) {
        if let Some(Some(chunk)) = self.chunks.get(slot as usize / CHUNK) {
            prefetch(&chunk[..], slot as usize % CHUNK);
            prefetch(&chunk[..], slot as usize % CHUNK + 1);
        }
    }

    /// Starts to load what the next [`insert`](Self::insert) will touch.
    #[inline(always)]
    pub(crate) fn prefetch_next(&self) {
        self.prefetch(self.next_slot() as u32);
        self.prefetch_handle(self.next_slot() as u32);
    }

    /// Starts to load what makes the handle of a slot.
    #[inline(always)]
    pub(crate) fn prefetch_handle(&self, slot: u32) {
        if let Some(Ledger { generations: Some(generations), .. }) = self.ledgers.get(slot as usize / CHUNK) {
            prefetch(&generations[..], slot as usize % CHUNK);
        }
    }
}

#[cold]
pub(super) fn empty_chunk<T>() -> Box<[Option<T>; CHUNK]> {
    Box::new(from_fn(|_| None))
}

impl<H, T> Slab<H, T> {
    #[inline(always)]
    pub(crate) fn get(&self, slot: u32) -> Option<&T> {
        self.chunks.get(slot as usize / CHUNK)?.as_ref()?[slot as usize % CHUNK].as_ref()
    }
}

impl<H, T> Index<u32> for Slab<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        self.get(slot).expect("internal links name live slots")
    }
}

impl<H, T> IndexMut<u32> for Slab<H, T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        let chunk = self.chunks.get_mut(slot as usize / CHUNK).and_then(Option::as_mut);
        chunk.and_then(|chunk| chunk[slot as usize % CHUNK].as_mut()).expect("internal links name live slots")
    }
}
