//! A set of nodes as one bit each.

use std::iter::successors;

use anim_core::NodeId;

use crate::support::grown;

const WORD: usize = u64::BITS as usize;

#[derive(Debug, Default)]
pub(super) struct NodeSet(Vec<u64>);

impl NodeSet {
    #[inline]
    pub(super) fn insert(&mut self, node: NodeId) {
        self.set(node.index(), true);
    }

    pub(super) fn remove(&mut self, node: NodeId) {
        self.set(node.index(), false);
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

    pub(super) fn clear(&mut self) {
        self.0.fill(0);
    }

    /// The [`NodeId::index`] of each member, in rising order.
    pub(super) fn indices(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(word, &bits)| {
            let any = |bits: u64| (bits != 0).then_some(bits);
            let rests = successors(any(bits), move |bits| any(bits & (bits - 1)));
            rests.map(move |bits| word * WORD + bits.trailing_zeros() as usize)
        })
    }
}
