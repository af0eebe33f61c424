//! The check that every `validate` is written with.

use super::handle::Handle;
use super::slab::Slab;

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
        let mut free = self.free.clone();
        free.sort_unstable();
        invariant!(free.windows(2).all(|pair| pair[0] != pair[1]), "a slot is free once");
        invariant!(free.iter().all(|&slot| self.get(slot).is_none()), "a free slot is empty");
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.values.iter().enumerate().filter_map(|(slot, value)| Some((slot as u32, value.as_ref()?)))
    }
}
