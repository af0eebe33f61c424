//! The check that every `validate` is written with.

use super::handle::Handle;
use super::slab::{CHUNK, Slab};

/// `invariant!(condition, "what holds")` panics with those words unless it does.
macro_rules! invariant {
    ($holds:expr, $what:literal) => {
        assert!($holds, concat!("broken invariant: ", $what))
    };
}
pub(crate) use invariant;

impl<H: Handle, T> Slab<H, T> {
    pub(crate) fn validate(&self) {
        invariant!(self.iter().count() == self.len(), "a pool counts its values");
        let mut listed = self.with_room.clone();
        listed.sort_unstable();
        let with_room = (0..self.ledgers.len() as u32).filter(|&chunk| self.ledgers[chunk as usize].free != 0);
        invariant!(with_room.eq(listed), "a pool lists its chunks that have room");
        let is_free = |slot: usize| self.ledgers[slot / CHUNK].free >> (slot % CHUNK) & 1 == 1;
        invariant!(self.iter().all(|(slot, _)| !is_free(slot as usize)), "a free slot is empty");
    }
}
