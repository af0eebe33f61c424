//! A set of nodes as one bit each.

use anim_core::NodeId;

use crate::support::grown;

const WORD: usize = u64::BITS as usize;

#[derive(Debug, Default)]
pub(super) struct NodeSet(Vec<u64>);

impl NodeSet {
    /// Returns whether the node is new to the set.
    #[inline]
    pub(super) fn insert(&mut self, node: NodeId) -> bool {
        let (word, bit) = (grown(&mut self.0, node.index() / WORD, 0), 1 << (node.index() % WORD));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    pub(super) fn remove(&mut self, node: NodeId) {
        if self.contains(node) {
            self.set(node.index(), false);
        }
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, is_member: bool) {
        let word = grown(&mut self.0, index / WORD, 0);
        *word = *word & !(1 << (index % WORD)) | u64::from(is_member) << (index % WORD);
    }

    /// How many indices in a row are members, from this one on, counting no further than `most`.
    #[inline]
    pub(super) fn run_from(&self, first: usize, most: usize) -> usize {
        let mut index = first;
        while let Some(word) = self.0.get(index / WORD).filter(|_| index - first < most) {
            let (members, rest_of_word) = ((word >> (index % WORD)).trailing_ones() as usize, WORD - index % WORD);
            index += members;
            if members < rest_of_word {
                break;
            }
        }
        most.min(index - first)
    }

    #[inline]
    pub(super) fn contains(&self, node: NodeId) -> bool {
        self.run_from(node.index(), 1) == 1
    }

    /// Makes room in an empty set for the indices below `count`.
    pub(super) fn reserve(&mut self, count: usize) {
        self.0.reserve(count.div_ceil(WORD));
    }

    /// It keeps its memory and drops its words, so that an empty set takes no time to walk or to clear.
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// The [`NodeId::index`] of each member, in rising order.
    pub(super) fn indices(&self) -> impl Iterator<Item = usize> {
        let (mut words, mut first, mut bits) = (self.0.iter().enumerate(), 0, 0_u64);
        std::iter::from_fn(move || {
            if bits == 0 {
                (first, bits) = words.find(|&(_, &bits)| bits != 0).map(|(word, &bits)| (word * WORD, bits))?;
            }
            let index = first + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(index)
        })
    }
}
