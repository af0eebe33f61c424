//! Edits of the shape of the tree.

use super::links::{Node, NodeId};
use super::locals::checked_local;
use super::sizes::WORD;
use super::tree::{Hierarchy, OVERFLOW, Place};
use crate::error::{Error, Result, finite};
use crate::math::{GlobalTransform, Transform, quat};
use crate::support::Handle;

/// What stays the same when a node gets another parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// The local transform, so the node jumps to the same place under its new parent.
    #[default]
    Local,
    /// The world transform, so the local one is rewritten. A local transform cannot hold shear. Where
    /// it would have to, the position is kept, and the rest is as in [`GlobalTransform::rotation`].
    World,
}

impl Hierarchy {
    /// Adds a root, or the last child of `parent`. The local is checked as in [`set_local`](Self::set_local).
    pub fn insert(&mut self, local: Transform, parent: Option<NodeId>) -> Result<NodeId> {
        let local = checked_local(local)?;
        let parent = parent.map(|parent| self.slot(parent)).transpose()?;
        let node = self.links.nodes.insert(Node::DETACHED)?;
        self.locals.insert(node.slot(), local);
        self.places.resize(self.locals.values.len(), Place::NOWHERE);
        self.links.attach(node.slot(), parent);
        Ok(node)
    }

    /// Removes one node. Its children become roots and keep their local transforms.
    pub fn remove(&mut self, node: NodeId) -> Result<()> {
        let slot = self.slot(node)?;
        while let Some(child) = self.links.first_child(slot) {
            self.relink(child, None);
        }
        self.remove_leaf(slot);
        Ok(())
    }

    /// Removes a node and everything below it, and returns how many nodes that was.
    pub fn remove_recursive(&mut self, node: NodeId) -> Result<usize> {
        let (top, before) = (self.slot(node)?, self.len());
        let mut next = Some(top);
        while let Some(slot) = next {
            next = self.links.first_child(slot);
            if next.is_none() {
                next = self.links.parent(slot).filter(|_| slot != top);
                self.remove_leaf(slot);
            }
        }
        Ok(before - self.len())
    }

    /// Makes a node the last child of `parent`, or a root, and drops its [offset](Self::set_offset).
    /// Naming the parent that it has already changes nothing.
    ///
    /// A parent within the node's own subtree is [`Error::Cycle`]. [`Keep::World`] works from the
    /// locals as they are now, and gives [`Error::SingularParent`] under a parent with a zero scale.
    ///
    /// ```
    /// use anim_core::{Hierarchy, Keep, Transform};
    ///
    /// let mut tree = Hierarchy::new();
    /// let hand = tree.insert(Transform::from_position([5.0, 0.0, 0.0]), None)?;
    /// let cup = tree.insert(Transform::from_position([6.0, 0.0, 0.0]), None)?;
    /// tree.set_parent(cup, Some(hand), Keep::World)?;
    /// assert_eq!(tree.local(cup)?.position.x, 1.0);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn set_parent(&mut self, node: NodeId, parent: Option<NodeId>, keep: Keep) -> Result<()> {
        let slot = self.slot(node)?;
        let parent = parent.map(|parent| self.slot(parent)).transpose()?;
        if parent == self.links.parent(slot) {
            return Ok(());
        }
        if parent.is_some_and(|parent| self.links.is_within(parent, slot)) {
            return Err(Error::Cycle);
        }
        if keep == Keep::World {
            let frame = parent.map_or(Ok(GlobalTransform::IDENTITY), |parent| self.present_world(parent))?;
            let local = self.present_world(slot)?.relative_to(&frame).ok_or(Error::SingularParent)?;
            self.locals.set(slot, local.into())?;
        }
        self.relink(slot, parent);
        Ok(())
    }

    /// Puts a matrix between a node and its parent, or takes it away: the world transform becomes
    /// `parent * offset * local`. With a joint's matrix there, a node follows a joint that is no node.
    ///
    /// The offset belongs to the link, and is dropped when the node gets another parent or loses it.
    pub fn set_offset(&mut self, node: NodeId, offset: Option<GlobalTransform>) -> Result<()> {
        let slot = self.slot(node)?;
        finite("the offset", offset.unwrap_or_default().rows().as_flattened())?;
        self.replace_offset(slot, offset);
        Ok(())
    }

    fn replace_offset(&mut self, slot: u32, offset: Option<GlobalTransform>) {
        if !self.offsets.set(slot, offset) {
            return;
        }
        if let Some((depth, row)) = self.places[slot as usize].get() {
            self.levels[depth].set_has_offset(row, offset.is_some());
        }
        self.locals.mark_edited(slot);
    }

    fn relink(&mut self, slot: u32, parent: Option<u32>) {
        self.replace_offset(slot, None);
        self.links.attach(slot, parent);
    }

    fn remove_leaf(&mut self, slot: u32) {
        self.replace_offset(slot, None);
        self.links.detach(slot);
        self.locals.remove(slot);
        self.links.nodes.remove(slot);
        if let Some(bits) = self.changed.get_mut(slot as usize / WORD) {
            self.change_count -= (*bits >> (slot as usize % WORD) & 1) as usize;
            *bits &= !(1 << (slot as usize % WORD));
            self.unread[slot as usize / WORD] &= !(1 << (slot as usize % WORD));
        }
        if let Some((depth, row)) = core::mem::replace(&mut self.places[slot as usize], Place::NOWHERE).get() {
            self.levels[depth].remove(row);
        }
    }

    /// The world transform with every edit so far, whether or not it has been propagated.
    fn present_world(&self, slot: u32) -> Result<GlobalTransform> {
        let world = self.links.lineage(slot).fold(GlobalTransform::IDENTITY, |below, slot| {
            let local = self.locals.get(slot);
            let below = local.with_rotation(quat::normalize(local.rotation.into()).unwrap_or(quat::IDENTITY)) * below;
            self.offsets.get(slot).map_or(below, |&offset| offset * below)
        });
        if world.is_finite() { Ok(world) } else { Err(OVERFLOW) }
    }
}
