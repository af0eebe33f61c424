//! One copy of a description for all instances that add it.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::any::Definition;
use crate::support::clone_in_place;

/// Enough for all strands of a few characters with much hair.
const REMEMBERED: usize = 256;

/// The descriptions that were added most recently. Sharing one only saves memory and time, so forgetting it is safe.
#[derive(Debug, Default)]
pub(crate) struct SharedDefinitions(Vec<Arc<Definition>>);

clone_in_place!(SharedDefinitions { 0 });

impl SharedDefinitions {
    pub(crate) fn share(&mut self, definition: Definition) -> Arc<Definition> {
        let shared = match self.0.iter().rposition(|known| **known == definition) {
            Some(place) => self.0.remove(place),
            None => Arc::new(definition),
        };
        if self.0.len() == REMEMBERED {
            self.0.remove(0);
        }
        self.0.push(shared.clone());
        shared
    }
}
