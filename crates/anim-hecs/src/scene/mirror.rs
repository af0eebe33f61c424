//! Finds what the host did to the shape of the world, by comparing columns with last tick's copies.

use anim_core::{Executor, NodeId};
use hecs::{Archetype, Entity, Query, With, World};

use super::archetype_copy::{ArchetypeCopy, RUN};
use super::links::{Links, Node};
use super::locations::{Location, Locations};
use crate::components::Parent;
use crate::support::any;

#[derive(Debug, Default)]
pub(super) struct Mirror {
    /// In the order of `World::archetypes`, which only ever grows.
    pub(super) copies: Vec<ArchetypeCopy>,
    /// For each run of the archetype that is being compared.
    differs: Vec<bool>,
    pub(super) locations: Locations,
    /// The nodes that came into another archetype since the last update, maybe with a fresh `GlobalTransform`.
    pub(super) arrived: Vec<NodeId>,
    /// The nodes that are no longer where they were.
    left: Vec<NodeId>,
    entities: Vec<Entity>,
}

impl Mirror {
    /// The entities that satisfy `Q`, which are none in a steady tick.
    pub(super) fn find<Q: Query>(&mut self, world: &mut World) -> std::vec::Drain<'_, Entity> {
        if any::<Q>(world) {
            self.entities.extend(world.query_mut::<With<Entity, Q>>());
        }
        self.entities.drain(..)
    }

    /// Brings the copies up to date. Returns false if it met a marker that is not ours.
    pub(super) fn compare(&mut self, world: &World, links: &mut Links, executor: &dyn Executor) -> bool {
        self.copies.resize(self.copies.len().max(world.archetypes().len()), ArchetypeCopy::default());
        let mut archetypes = world.archetypes();
        let mut all_ours = true;
        for index in 0..self.copies.len() {
            match archetypes.next().filter(|archetype| !archetype.is_empty() && archetype.has::<Node>()) {
                Some(archetype) => all_ours &= self.compare_archetype(index, archetype, world, links, executor),
                None => self.left.extend(self.copies[index].nodes.drain(..).map(|node| node.0)),
            }
        }
        all_ours
    }

    fn compare_archetype(
        &mut self,
        index: usize,
        archetype: &Archetype,
        world: &World,
        links: &mut Links,
        executor: &dyn Executor,
    ) -> bool {
        let (nodes, parents) = (archetype.get::<&Node>(), archetype.get::<&Parent>());
        let (nodes, parents) = (nodes.as_deref().unwrap_or_default(), parents.as_deref().unwrap_or_default());
        let copy = &mut self.copies[index];
        self.left.extend(copy.nodes.iter().skip(nodes.len()).map(|node| node.0));
        copy.resize(nodes.len(), parents.len());
        copy.compare(nodes, parents, &mut self.differs, executor);
        let mut all_ours = true;
        for run in (0..self.differs.len()).filter(|&run| self.differs[run]) {
            for (row, &Node(node)) in nodes.iter().enumerate().skip(run * RUN).take(RUN) {
                let parent = parents.get(row);
                if copy.nodes[row] != nodes[row] {
                    self.left.push(std::mem::replace(&mut copy.nodes[row], Node(NodeId::default())).0);
                    if !links.entity(node).is_some_and(|ours| ours.id() == archetype.ids()[row] && world.contains(ours))
                    {
                        all_ours = false;
                        continue;
                    }
                    copy.nodes[row] = nodes[row];
                    let here = Location { archetype: index as u32, row: row as u32 };
                    if self.locations.set(node, here).archetype != here.archetype {
                        self.arrived.push(node);
                        links.restructured.insert(node);
                    }
                } else if parent == copy.parents.get(row) {
                    continue;
                }
                if let Some(&parent) = parent {
                    copy.parents[row] = parent;
                }
                links.request_parent(node, parent.map(|parent| parent.0));
            }
            copy.summarize(run);
        }
        all_ours
    }

    /// Unmarks the entities that bring a marker from another world or scene graph, so they count as new.
    pub(super) fn unmark_foreign(&mut self, world: &mut World, links: &Links) {
        let marked = world.query_mut::<(Entity, &Node)>().into_iter();
        self.entities
            .extend(marked.filter(|&(entity, node)| links.entity(node.0) != Some(entity)).map(|(entity, _)| entity));
        for entity in self.entities.drain(..) {
            world.remove_one::<Node>(entity).expect("the marker was just found");
        }
    }

    /// The nodes that have left their row and turned up in no other.
    pub(super) fn take_gone(&mut self) -> impl Iterator<Item = NodeId> {
        // Freed from the top down, the indices are reused in rising order, which is the fast one to read.
        self.left.retain(|&node| node != NodeId::default());
        self.left.sort_unstable_by_key(|node| std::cmp::Reverse(node.index()));
        self.left.dedup();
        self.left.drain(..).filter(|&node| {
            let location = self.locations.all[node.index()];
            let gone = self.copies[location.archetype as usize].nodes.get(location.row as usize) != Some(&Node(node));
            if gone {
                self.locations.set(node, Location::NOWHERE);
            }
            gone
        })
    }
}

#[cfg(feature = "validate")]
impl Mirror {
    pub(super) fn validate(&self, links: &Links) {
        assert!(self.left.is_empty() && self.entities.is_empty(), "scene: a sync empties its lists");
        self.locations.validate(links.tree.len());
        let mut rows = 0;
        for (copy, archetype) in self.copies.iter().zip(0..) {
            copy.validate();
            for (&Node(node), row) in copy.nodes.iter().zip(0..) {
                assert!(links.tree.contains(node), "scene: copied rows hold live nodes");
                let location = self.locations.all[node.index()];
                assert_eq!(location, Location { archetype, row }, "scene: a node's location is its copied row");
                let parent = copy.parents.get(row as usize).map(|parent| parent.0);
                assert_eq!(parent, links.requested_parent(node), "scene: the copied parent is the requested one");
                rows += 1;
            }
        }
        assert_eq!(rows, links.tree.len(), "scene: each node has one copied row");
    }
}
