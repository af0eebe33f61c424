//! Where in the world the components of each node are.

use std::ops::Range;

use anim_core::NodeId;

use super::node_set::NodeSet;
use crate::support::grown;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Location {
    /// An index into `World::archetypes`.
    pub(super) archetype: u32,
    pub(super) row: u32,
}

impl Location {
    pub(super) const NOWHERE: Self = Self { archetype: u32::MAX, row: 0 };

    /// The archetype and the row.
    #[inline]
    pub(super) fn indices(self) -> (usize, usize) {
        (self.archetype as usize, self.row as usize)
    }
}

#[derive(Debug, Default)]
pub(super) struct Locations {
    /// By the index of the node.
    pub(super) all: Vec<Location>,
    /// The nodes whose next row belongs to the node with the next index. Most do, and so can be read
    /// as slices.
    followed: NodeSet,
    followed_count: usize,
}

impl Locations {
    /// Returns where the node was before.
    pub(super) fn set(&mut self, node: NodeId, location: Location) -> Location {
        let index = node.index();
        let before = std::mem::replace(grown(&mut self.all, index, Location::NOWHERE), location);
        for index in index.saturating_sub(1)..=index {
            let next_row = Location { row: self.all[index].row + 1, ..self.all[index] };
            let is_followed = self.all.get(index + 1) == Some(&next_row);
            self.followed_count = self.followed_count + usize::from(is_followed) - self.followed.run_from(index, 1);
            self.followed.set(index, is_followed);
        }
        before
    }

    /// The number of runs that this many nodes lie in.
    pub(super) fn run_count(&self, nodes: usize) -> usize {
        nodes - self.followed_count
    }

    /// The archetype of the node with this index, and the rows that hold it and up to `most - 1` that follow it.
    #[inline(always)]
    pub(super) fn run(&self, index: usize, most: usize) -> (usize, Range<usize>) {
        let Location { archetype, row } = self.all[index];
        (archetype as usize, row as usize..row as usize + self.run_length(index, most))
    }

    /// The number of rows in a [`run`](Self::run).
    #[inline(always)]
    pub(super) fn run_length(&self, index: usize, most: usize) -> usize {
        1 + self.followed.run_from(index, most - 1)
    }
}

#[cfg(feature = "validate")]
impl Locations {
    pub(super) fn validate(&self, node_count: usize) {
        let placed = self.all.iter().filter(|&&location| location != Location::NOWHERE).count();
        assert_eq!(placed, node_count, "scene: only live nodes have a location");
        let is_followed = |&index: &usize| {
            let (this, next) = (self.all[index], self.all[index + 1]);
            this.archetype == next.archetype && this.row + 1 == next.row
        };
        let followed = (0..self.all.len().saturating_sub(1)).filter(is_followed);
        assert!(self.followed.indices().eq(followed), "scene: runs match the locations");
        assert_eq!(self.followed.indices().count(), self.followed_count, "scene: the count of runs is right");
    }
}
