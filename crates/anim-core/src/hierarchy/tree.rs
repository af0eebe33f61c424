//! The hierarchy itself, and reading from it.

use alloc::vec::Vec;
use core::fmt;

use super::level::Level;
use super::links::{Links, NONE, NodeId};
use super::locals::Locals;
use super::offsets::Offsets;
use crate::error::{Error, Result};
use crate::math::{GlobalTransform, Transform};
use crate::simd::SimdLevel;
use crate::support::{Executor, Tag};

pub(super) const OVERFLOW: Error = Error::NotFinite { what: "the world transform" };

/// Where the world transform of a node is. It has no place until its first pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) depth: u32,
    pub(super) row: u32,
}

impl Place {
    pub(super) const NOWHERE: Self = Self { depth: NONE, row: 0 };

    #[inline]
    pub(super) fn get(self) -> Option<(usize, usize)> {
        (self.depth != NONE).then_some((self.depth as usize, self.row as usize))
    }
}

/// A forest of nodes with local transforms, and the world transforms that follow from them.
///
/// Edits are cheap and take effect at the next [`propagate`](Self::propagate), which visits only what
/// they reach. Depth is unlimited, and there is room for 2²⁶ nodes. Results and their order are the
/// same on any executor and [`SimdLevel`]. A clone accepts the handles of its original.
///
/// ```
/// use anim_core::{Hierarchy, Serial, Transform};
///
/// let mut tree = Hierarchy::new();
/// let cart = tree.insert(Transform::from_position([10.0, 0.0, 0.0]), None)?;
/// let wheel = tree.insert(Transform::from_position([1.0, 0.0, 0.0]), Some(cart))?;
/// tree.propagate(&Serial);
/// assert_eq!(tree.world(wheel)?.translation().x, 11.0);
///
/// tree.set_local(wheel, Transform::from_position([2.0, 0.0, 0.0]))?;
/// tree.propagate(&Serial);
/// assert!(tree.changes().map(|(node, _)| node).eq([wheel]));
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Hierarchy {
    pub(super) links: Links,
    pub(super) locals: Locals,
    pub(super) offsets: Offsets,
    pub(super) levels: Vec<Level>,
    /// By slot.
    pub(super) places: Vec<Place>,
    /// The depths that have rows marked for the coming pass.
    pub(super) marked_depths: Vec<u32>,
    /// The depths at which the running pass has changed something.
    pub(super) changed_depths: Vec<u32>,
    /// One bit for each slot that the last pass changed.
    pub(super) changed: Vec<u64>,
    pub(super) change_count: usize,
    /// One bit for each slot that a pass has changed since the host last marked them as read.
    pub(super) unread: Vec<u64>,
    /// The next pass lists every node.
    pub(super) republish: bool,
    pub(super) simd_level: SimdLevel,
}

impl Hierarchy {
    /// A hierarchy with no nodes.
    pub fn new() -> Self {
        Self {
            links: Links::new(Tag::fresh()),
            locals: Locals::default(),
            offsets: Offsets::default(),
            levels: Vec::new(),
            places: Vec::new(),
            marked_depths: Vec::new(),
            changed_depths: Vec::new(),
            changed: Vec::new(),
            change_count: 0,
            unread: Vec::new(),
            republish: false,
            simd_level: SimdLevel::best(),
        }
    }

    /// Chooses the instruction set. It changes the speed and never the results.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.simd_level = level;
    }

    /// The instruction set in use.
    pub fn simd_level(&self) -> SimdLevel {
        self.simd_level
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.links.nodes.len()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the handle names a node of this hierarchy.
    pub fn contains(&self, node: NodeId) -> bool {
        self.slot(node).is_ok()
    }

    /// Every node, in the order of [`NodeId::index`].
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.locals.live_slots().map(|slot| self.id(slot))
    }

    /// The parent, or `None` for a root.
    pub fn parent(&self, node: NodeId) -> Result<Option<NodeId>> {
        Ok(self.links.parent(self.slot(node)?).map(|slot| self.id(slot)))
    }

    /// The children, in the order in which they were attached.
    pub fn children(&self, node: NodeId) -> Result<impl Iterator<Item = NodeId>> {
        Ok(self.links.children(self.slot(node)?).map(|slot| self.id(slot)))
    }

    /// Everything below a node, depth first, with each parent before its children.
    pub fn descendants(&self, node: NodeId) -> Result<impl Iterator<Item = NodeId>> {
        Ok(self.links.subtree(self.slot(node)?).skip(1).map(|slot| self.id(slot)))
    }

    /// The local transform, as it was given.
    pub fn local(&self, node: NodeId) -> Result<Transform> {
        Ok(self.locals.get(self.slot(node)?))
    }

    /// Sets the local transform. It is refused if it is not finite or its rotation is zero. Any other
    /// rotation counts as if it had unit length.
    pub fn set_local(&mut self, node: NodeId, local: Transform) -> Result<()> {
        self.locals.set(self.slot(node)?, local)
    }

    /// Reads the local transform of every node from the host's storage, in parallel, and notes which
    /// ones differ. The host needs no change detection of its own.
    ///
    /// `locals_from` gives the local of the node that it is asked about, or nothing to leave it as it
    /// is, so an `Option` will do. It may go on with the locals of the nodes with the next values of
    /// [`NodeId::index`], which then need no call of their own: that is the fast way for an array.
    /// Entries for indices that are not in use are ignored.
    ///
    /// Where [`set_local`](Self::set_local) would refuse the new local, the node keeps its old one and
    /// shows in [`faults`](Self::faults).
    ///
    /// ```
    /// use anim_core::{Hierarchy, NodeId, Serial, Transform};
    ///
    /// let mut tree = Hierarchy::new();
    /// let node = tree.insert(Transform::IDENTITY, None)?;
    /// let locals = vec![Transform::from_position([0.0, 3.0, 0.0])];
    /// tree.set_locals(|node: NodeId| locals[node.index()..].iter().copied(), &Serial);
    /// tree.propagate(&Serial);
    /// assert_eq!(tree.world(node)?.translation().y, 3.0);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn set_locals<I>(&mut self, locals_from: impl Fn(NodeId) -> I + Sync, executor: &dyn Executor)
    where
        I: IntoIterator<Item = Transform>,
    {
        self.locals.read_all(self.links.nodes.handles(), locals_from, executor);
    }

    /// The matrix that [`set_offset`](Self::set_offset) put between a node and its parent.
    pub fn offset(&self, node: NodeId) -> Result<Option<GlobalTransform>> {
        Ok(self.offsets.get(self.slot(node)?).copied())
    }

    /// The world transform as of the last [`propagate`](Self::propagate). It is the identity for a
    /// node that was inserted since.
    #[inline]
    pub fn world(&self, node: NodeId) -> Result<GlobalTransform> {
        let place = self.places[self.slot(node)? as usize].get();
        Ok(place.map_or(GlobalTransform::IDENTITY, |(depth, row)| self.levels[depth].worlds[row]))
    }

    /// The nodes whose local the last [`set_locals`](Self::set_locals) refused, and then those whose
    /// world transform is too large for `f32`. Each keeps its last good value.
    pub fn faults(&self) -> impl Iterator<Item = (NodeId, Error)> {
        let overflowed = self.levels.iter().flat_map(Level::overflowed).map(|slot| (slot, OVERFLOW));
        self.locals.refusals().chain(overflowed).map(|(slot, error)| (self.id(slot), error))
    }

    #[inline]
    pub(super) fn slot(&self, node: NodeId) -> Result<u32> {
        self.links.nodes.find(node)
    }

    #[inline]
    pub(super) fn id(&self, slot: u32) -> NodeId {
        self.links.nodes.handle(slot)
    }
}

impl Default for Hierarchy {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Hierarchy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hierarchy")
            .field("len", &self.len())
            .field("simd_level", &self.simd_level)
            .finish_non_exhaustive()
    }
}
