//! Who is whose parent, and walks over that without a stack.

use alloc::vec::Vec;
use core::iter::successors;

use crate::support::{Slab, Tag, handle};

handle!(
    /// A node of a [`Hierarchy`](crate::Hierarchy).
    NodeId,
    "node",
    5
);

/// Stands for no slot or index.
pub(super) const NONE: u32 = u32::MAX;

/// How far the list of moved slots may outgrow a small tree.
const SPARE_MOVES: usize = 64;

#[inline]
fn link(slot: u32) -> Option<u32> {
    (slot != NONE).then_some(slot)
}

/// Whether the row of a node still fits its links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    Placed,
    /// It is new or has another parent, and is listed in [`Links::moved`].
    Moved,
    /// It is about to be placed again, and so is everything below it.
    Lifted,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    parent: u32,
    first_child: u32,
    next: u32,
    /// The first child names the last one here.
    previous: u32,
    pub(super) standing: Standing,
}

impl Node {
    pub(super) const DETACHED: Self =
        Self { parent: NONE, first_child: NONE, next: NONE, previous: NONE, standing: Standing::Placed };
}

#[derive(Clone, Debug)]
pub(super) struct Links {
    pub(super) nodes: Slab<NodeId, Node>,
    /// The slots that became [`Standing::Moved`] since the last pass. Some may have been removed since.
    pub(super) moved: Vec<u32>,
}

impl Links {
    pub(super) fn new(tag: Tag) -> Self {
        Self { nodes: Slab::new(tag), moved: Vec::new() }
    }

    #[inline]
    pub(super) fn parent(&self, slot: u32) -> Option<u32> {
        link(self.nodes[slot].parent)
    }

    #[inline]
    pub(super) fn first_child(&self, slot: u32) -> Option<u32> {
        link(self.nodes[slot].first_child)
    }

    #[inline]
    pub(super) fn children(&self, slot: u32) -> impl Iterator<Item = u32> {
        successors(self.first_child(slot), |&child| link(self.nodes[child].next))
    }

    /// `slot`, its parent, and so on up to its root.
    pub(super) fn lineage(&self, slot: u32) -> impl Iterator<Item = u32> {
        successors(Some(slot), |&slot| self.parent(slot))
    }

    /// `top` and everything below it, depth first.
    pub(super) fn subtree(&self, top: u32) -> impl Iterator<Item = u32> {
        successors(Some(top), move |&slot| self.step(top, slot))
    }

    /// What follows `slot` in the depth-first walk from `top`.
    pub(super) fn step(&self, top: u32, slot: u32) -> Option<u32> {
        self.first_child(slot).or_else(|| self.step_over(top, slot))
    }

    /// What follows the whole subtree of `slot` in the depth-first walk from `top`.
    pub(super) fn step_over(&self, top: u32, slot: u32) -> Option<u32> {
        self.lineage(slot).take_while(|&slot| slot != top).find_map(|slot| link(self.nodes[slot].next))
    }

    /// Whether `slot` is `top` or lies below it.
    pub(super) fn is_within(&self, slot: u32, top: u32) -> bool {
        // The way up to `top` cannot be longer than its subtree is large. Stopping there keeps the
        // building of a long chain cheap from either end.
        self.lineage(slot).zip(self.subtree(top)).any(|(above, _)| above == top)
    }

    /// Makes `slot` the last child of `parent`, or a root.
    pub(super) fn attach(&mut self, slot: u32, parent: Option<u32>) {
        self.detach(slot);
        if let Some(parent) = parent {
            let first = self.first_child(parent).unwrap_or(slot);
            let last = core::mem::replace(&mut self.nodes[first].previous, slot);
            if first == slot {
                self.nodes[parent].first_child = slot;
            } else {
                self.nodes[last].next = slot;
                self.nodes[slot].previous = last;
            }
            self.nodes[slot].parent = parent;
        }
        if core::mem::replace(&mut self.nodes[slot].standing, Standing::Moved) == Standing::Placed {
            self.moved.push(slot);
            // Nodes may come and go for ever without a pass.
            if self.moved.len() > 2 * self.nodes.len() + SPARE_MOVES {
                self.prune_moved();
            }
        }
    }

    /// Drops the slots that have been removed from the list of moved ones, and those that are listed twice.
    pub(super) fn prune_moved(&mut self) {
        self.moved.retain(|&slot| self.nodes.get(slot).is_some_and(|node| node.standing == Standing::Moved));
        self.moved.sort_unstable();
        self.moved.dedup();
    }

    /// Takes `slot` out of its parent's list of children.
    pub(super) fn detach(&mut self, slot: u32) {
        let Some(parent) = self.parent(slot) else { return };
        let Node { next, previous, .. } = self.nodes[slot];
        let first = self.nodes[parent].first_child;
        if first == slot {
            self.nodes[parent].first_child = next;
        } else {
            self.nodes[previous].next = next;
        }
        self.nodes[link(next).unwrap_or(first)].previous = previous;
        let node = &mut self.nodes[slot];
        (node.parent, node.next, node.previous) = (NONE, NONE, NONE);
    }
}
