//! What a save needs of a pool: its generations, and the order in which its free slots are used.

use alloc::boxed::Box;
use core::array::from_fn;

use super::bits::ones;
use super::handle::{Handle, Tag};
use super::slab::{CHUNK, Ledger, Slab, empty_chunk};

impl<H: Handle, T> Slab<H, T> {
    pub(crate) fn slot_count(&self) -> usize {
        self.chunks.len() * CHUNK
    }

    /// In the order in which they are used.
    pub(crate) fn free_slots(&self) -> impl Iterator<Item = u32> {
        let slots =
            |&chunk: &u32| ones(self.ledgers[chunk as usize].free).map(move |at| chunk * CHUNK as u32 + at as u32);
        self.with_room.iter().rev().flat_map(slots)
    }

    /// A pool without values. The `free` slots are among those that have a generation.
    pub(crate) fn with_slots(tag: Tag, generations: &[u32], free: &[u32]) -> Self {
        let mut slab = Self::new(tag);
        for own in generations.chunks(CHUNK) {
            let differ = own.iter().any(|&other| other != own[0]);
            let generations = differ.then(|| Box::new(from_fn(|at| own.get(at).copied().unwrap_or(0))));
            slab.ledgers.push(Ledger { free: 0, generations, first: own[0] });
            slab.chunks.push(None);
        }
        for &slot in free {
            let ledger = &mut slab.ledgers[slot as usize / CHUNK];
            slab.with_room.extend((ledger.free == 0).then_some(slot / CHUNK as u32));
            ledger.free |= 1 << (slot as usize % CHUNK);
        }
        slab.with_room.reverse();
        slab
    }

    /// Fills a slot that is neither free nor filled, and says whether it was one.
    pub(crate) fn put(&mut self, slot: u32, value: T) -> bool {
        let (chunk, place) = (slot as usize / CHUNK, slot as usize % CHUNK);
        let is_held = self.ledgers.get(chunk).is_some_and(|ledger| ledger.free >> place & 1 == 0);
        let fits = is_held && self.get(slot).is_none();
        if fits {
            self.chunks[chunk].get_or_insert_with(empty_chunk)[place] = Some(value);
            self.len += 1;
        }
        fits
    }
}
