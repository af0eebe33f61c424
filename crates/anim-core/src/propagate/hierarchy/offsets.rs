//! The matrices that a few nodes have between their parent and their local transform.

use alloc::vec::Vec;

use super::links::NONE;
use crate::GlobalTransform;

#[derive(Clone, Debug, Default)]
pub(super) struct Offsets {
    matrices: Vec<GlobalTransform>,
    free: Vec<u32>,
}

impl Offsets {
    /// The matrix at `index`, which may be [`NONE`].
    #[inline]
    pub(super) fn get(&self, index: u32) -> Option<&GlobalTransform> {
        self.matrices.get(index as usize)
    }

    /// Gives up the matrix at `index`, if any, and returns the index of the new one.
    pub(super) fn replace(&mut self, index: u32, matrix: Option<GlobalTransform>) -> u32 {
        let held = (index != NONE).then_some(index);
        let Some(matrix) = matrix else {
            self.free.extend(held);
            return NONE;
        };
        let index = held.or_else(|| self.free.pop()).unwrap_or_else(|| {
            self.matrices.push(matrix);
            self.matrices.len() as u32 - 1
        });
        self.matrices[index as usize] = matrix;
        index
    }
}
