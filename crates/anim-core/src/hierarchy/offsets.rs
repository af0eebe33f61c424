//! The matrices that a few nodes have between their parent and their local transform.

use alloc::vec::Vec;

use super::links::NONE;
use crate::math::GlobalTransform;

#[derive(Clone, Debug, Default)]
pub(super) struct Offsets {
    /// By slot, as far as the last one that ever had an offset: an index of `matrices`, or [`NONE`].
    indices: Vec<u32>,
    matrices: Vec<GlobalTransform>,
    free: Vec<u32>,
}

impl Offsets {
    #[inline]
    pub(super) fn get(&self, slot: u32) -> Option<&GlobalTransform> {
        self.matrices.get(*self.indices.get(slot as usize)? as usize)
    }

    pub(super) fn shrink_to_fit(&mut self) {
        let old = core::mem::take(self);
        for slot in 0..old.indices.len() as u32 {
            self.set(slot, old.get(slot).copied());
        }
        self.indices.shrink_to_fit();
        self.matrices.shrink_to_fit();
    }

    /// Returns whether that is a change.
    pub(super) fn set(&mut self, slot: u32, matrix: Option<GlobalTransform>) -> bool {
        if self.get(slot).map(GlobalTransform::as_bytes) == matrix.as_ref().map(GlobalTransform::as_bytes) {
            return false;
        }
        self.indices.resize(self.indices.len().max(slot as usize + 1), NONE);
        let index = &mut self.indices[slot as usize];
        let Some(matrix) = matrix else {
            self.free.push(core::mem::replace(index, NONE));
            return true;
        };
        if *index == NONE {
            *index = self.free.pop().unwrap_or_else(|| {
                self.matrices.push(matrix);
                self.matrices.len() as u32 - 1
            });
        }
        self.matrices[*index as usize] = matrix;
        true
    }
}
