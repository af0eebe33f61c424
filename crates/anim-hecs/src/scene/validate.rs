//! The invariants of the scene graph, for tests. Each part checks its own fields.

use std::collections::BTreeSet;

use anim_core::{GlobalTransform, NodeId, Properties, Transform};
use hecs::{Component, Entity, World};

use super::columns::transform_of;
use super::demand::Demand;
use super::graph::SceneGraph;
use super::links::Node;
use super::marks::ChangeDetection;
use crate::components::Parent;

impl<L: Properties + Component> SceneGraph<L> {
    /// Panics with the name of a broken invariant. These hold between any two calls.
    #[doc(hidden)]
    pub fn validate(&self) {
        self.links.validate();
        self.mirror.validate(&self.links);
        self.marks.validate();
        assert!(!self.is_faultless || self.tree().faults().next().is_none(), "scene: no fault is hidden");
        let live = BTreeSet::from_iter(self.tree().nodes().map(NodeId::index));
        for set in [&self.links.restructured, &self.links.detached, &self.also_changed, self.marks.nodes()] {
            assert!(set.indices().all(|index| live.contains(&index)), "scene: sets of nodes hold live nodes");
        }
    }

    /// Also checks that the world agrees with the scene graph, as it must right after an update.
    /// A `GlobalTransform` that the host has overwritten needs a [`refresh`](Self::refresh) before that update.
    #[doc(hidden)]
    pub fn validate_frame(&self, world: &World) {
        self.validate();
        if self.demand == Demand::NotNow {
            return assert!(!self.is_needed(world), "scene: an update wakes it once something is placed");
        }
        let mut unmarked = self.mirror.arrived.iter().filter(|&&node| !self.marks.nodes().contains(node));
        assert!(
            self.marks.is_all() || unmarked.all(|&node| !self.tree().contains(node)),
            "scene: what has arrived is marked"
        );
        let faulty = BTreeSet::from_iter(self.faults().map(|(entity, _)| entity));
        let mut rows = world.query::<(Entity, Option<&Node>, Option<&Parent>, Option<&L>, Option<&GlobalTransform>)>();
        let mut marked = 0;
        for (entity, marker, parent, local, global) in rows.iter() {
            let Some(&Node(node)) = marker else {
                let takes_part = parent.is_some() || local.is_some() && global.is_some();
                assert!(!takes_part || faulty.contains(&entity), "scene: whatever takes part has a node");
                continue;
            };
            marked += 1;
            assert_eq!(self.links.entity(node), Some(entity), "scene: a marker names its entity's node");
            let parent = parent.map(|parent| parent.0);
            assert_eq!(self.links.requested_parent(node), parent, "scene: the requested parent is the component's");
            let is_read = self.tree().local(node) == Ok(local.map_or(Transform::IDENTITY, transform_of));
            assert!(is_read || faulty.contains(&entity), "scene: the local transform is the component's");
            if let Some(&global) = global.filter(|_| local.is_some() || parent.is_some()) {
                assert_eq!(self.tree().world(node), Ok(global), "scene: the component holds the world transform");
            }
        }
        assert_eq!(marked, self.len(), "scene: each node has an entity");
        let mut parents = self.orphans().filter_map(|orphan| world.get::<&Parent>(orphan).ok());
        assert!(parents.all(|parent| !world.contains(parent.0)), "scene: an orphan's parent does not exist");
        if self.change_detection() == ChangeDetection::Automatic {
            assert!(self.mirror.arrived.is_empty(), "scene: an update writes all that has arrived");
            self.validate_rows(world);
        }
    }

    /// Whether some entity waits to be taken by [`take_restructured`](Self::take_restructured).
    pub(crate) fn has_restructured(&self) -> bool {
        self.links.restructured.indices().next().is_some()
    }

    fn validate_rows(&self, world: &World) {
        for (archetype, copy) in world.archetypes().zip(&self.mirror.copies) {
            let nodes = archetype.get::<&Node>();
            assert!(nodes.as_deref().unwrap_or_default() == copy.nodes, "scene: the copied rows are the world's");
        }
    }
}
