//! What the layers of a stack contribute to one channel.

use alloc::vec::Vec;

use crate::simd::{Block, Lanes};

/// One level of the stack. The masks have a bit for each lane.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    /// As many axes as the channel has. Lanes outside `lanes` may hold anything.
    pub(crate) value: Block<4>,
    pub(crate) weight: Lanes,
    /// Where it carries the channel with a weight above 0.
    pub(crate) lanes: u8,
    pub(crate) mix: u8,
    pub(crate) additive: u8,
    /// Where it is to be folded into the base, and takes no other part.
    pub(crate) commit: u8,
    /// Where it is additive, yet counts towards the value that a tween starts from.
    pub(crate) chained: u8,
    /// Its level in the stack.
    pub(crate) level: u32,
}

/// A list that keeps its entries when it is cleared, so that they are filled in place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Samples {
    entries: Vec<Sample>,
    len: usize,
}

impl Samples {
    /// Empties the list, and makes room for a stack of this depth.
    #[inline(always)]
    pub(crate) fn reset(&mut self, depth: usize) {
        self.len = 0;
        if self.entries.len() < depth {
            self.grow(depth);
        }
    }

    #[cold]
    fn grow(&mut self, depth: usize) {
        let (value, weight) = (Block::ZERO, Lanes::ZERO);
        self.entries
            .resize(depth, Sample { value, weight, lanes: 0, mix: 0, additive: 0, commit: 0, chained: 0, level: 0 });
    }

    /// The next entry, all of which the caller sets.
    #[inline(always)]
    pub(crate) fn push(&mut self) -> &mut Sample {
        self.len += 1;
        &mut self.entries[self.len - 1]
    }

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[Sample] {
        &self.entries[..self.len]
    }
}
