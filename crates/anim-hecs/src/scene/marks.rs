//! Which nodes the next update has to read from the world.

use anim_core::NodeId;

use super::node_set::NodeSet;

/// How a [`SceneGraph`](crate::SceneGraph) learns what the host has moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeDetection {
    /// Each update compares every local transform and every [`Parent`](crate::Parent) with its last value.
    /// The host has nothing to do, and the cost grows with the size of the scene.
    #[default]
    Automatic,
    /// The host calls [`mark_moved`](crate::SceneGraph::mark_moved), and an update reads only those entities.
    /// Entities that stand still cost nothing.
    Manual,
}

/// Reading all nodes in order is faster than finding them one by one, once more than one in this many is marked.
const NODES_PER_MARK: usize = 4;
/// This many are found quickly in a scene of any size.
const FEW_MARKS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Marks {
    detection: ChangeDetection,
    /// Whether every node counts as marked until the next update. `nodes` is then incomplete.
    overflows: bool,
    nodes: NodeSet,
    count: usize,
    /// The count beyond which every node counts as marked.
    limit: usize,
}

impl Marks {
    pub(super) fn detection(&self) -> ChangeDetection {
        self.detection
    }

    pub(super) fn set_detection(&mut self, detection: ChangeDetection) {
        if std::mem::replace(&mut self.detection, detection) != detection {
            self.insert_all();
        }
    }

    /// Whether every node counts as marked.
    #[inline]
    pub(super) fn is_all(&self) -> bool {
        self.overflows || self.detection == ChangeDetection::Automatic
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0 && !self.is_all()
    }

    /// The marked nodes, unless [all](Self::is_all) are.
    pub(super) fn nodes(&self) -> &NodeSet {
        &self.nodes
    }

    #[inline]
    pub(super) fn insert(&mut self, node: NodeId) {
        if !self.is_all() && self.nodes.insert(node) {
            self.count += 1;
            self.overflows = self.count > self.limit;
        }
    }

    pub(super) fn insert_all(&mut self) {
        self.overflows = true;
    }

    pub(super) fn remove(&mut self, node: NodeId) {
        if self.nodes.contains(node) {
            self.nodes.remove(node);
            self.count -= 1;
        }
    }

    /// Unmarks everything, and makes room so that marking does not allocate.
    pub(super) fn reset(&mut self, node_count: usize, index_count: usize) {
        self.nodes.clear();
        if self.detection == ChangeDetection::Manual {
            self.nodes.reserve(index_count);
        }
        (self.overflows, self.count, self.limit) = (false, 0, FEW_MARKS.max(node_count / NODES_PER_MARK));
    }
}

#[cfg(feature = "validate")]
impl Marks {
    pub(super) fn validate(&self) {
        assert_eq!(self.nodes.indices().count(), self.count, "scene: the count of marks is right");
        assert!(self.is_all() || self.count <= self.limit, "scene: too many marks count as all");
    }
}
