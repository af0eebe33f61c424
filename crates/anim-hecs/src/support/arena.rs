//! Memory for the columns that one call borrows from the world.

use std::sync::{Mutex, PoisonError};

use bumpalo::Bump;

/// It soon stops growing, so a steady tick allocates nothing. The mutex only makes it `Sync`, and is never locked.
#[derive(Debug, Default)]
pub(crate) struct Arena(Mutex<Bump>);

impl Arena {
    /// Frees what the last call left in it.
    pub(crate) fn reset(&mut self) -> &Bump {
        let bump = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        bump.reset();
        bump
    }
}
