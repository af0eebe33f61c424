//! Finds what the host did to the shape of the world, by comparing columns with last tick's copies.

use anim_core::{Executor, NodeId};
use bumpalo::Bump;
use hecs::{Archetype, Component, Entity, Query, With, World};

use super::archetype_copy::{ArchetypeCopy, RUN};
use super::borrow::with_columns;
use super::links::{Links, Node, Unplaced};
use super::locations::{Location, Locations};
use super::marks::Marks;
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

/// Which archetypes a comparison visits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    All,
    /// Those that have changed size, or in which a marked node is not in its row. The rows of the others may
    /// have changed places, so a location must be checked before it is used.
    Suspects,
}

impl Mirror {
    /// The entities that satisfy `Q`, which are none in a steady tick.
    pub(super) fn find<Q: Query>(&mut self, world: &mut World) -> std::vec::Drain<'_, Entity> {
        if any::<Q>(world) {
            self.entities.extend(world.query_mut::<With<Entity, Q>>());
        }
        self.entities.drain(..)
    }

    /// Suspects each archetype whose number of nodes is not that of its copy.
    pub(super) fn suspect_resized(&mut self, world: &World) {
        self.make_copies(world);
        let mut archetypes = world.archetypes();
        for copy in &mut self.copies {
            let has_nodes =
                |archetype: &&Archetype| !copy.nodes.is_empty() || !archetype.is_empty() && archetype.has::<Node>();
            let len = archetypes.next().filter(has_nodes).map_or(0, Archetype::len);
            copy.is_suspect |= len as usize != copy.nodes.len();
        }
    }

    /// Reads the `Parent` of each marked node that is still in its row, and suspects the archetypes of the others.
    pub(super) fn check_marked(&mut self, world: &World, arena: &Bump, marks: &Marks, links: &mut Links) {
        with_columns(world, arena, |nodes: &[&[Node]]| {
            with_columns(world, arena, |parents: &[&[Parent]]| {
                for index in marks.nodes().indices() {
                    let (archetype, row) = self.locations.all[index].indices();
                    let copy = &mut self.copies[archetype];
                    if nodes.get(archetype).and_then(|nodes| nodes.get(row)) != Some(&copy.nodes[row]) {
                        copy.is_suspect = true;
                    } else if let Some(&parent) = parents[archetype].get(row)
                        && std::mem::replace(&mut copy.parents[row], parent) != parent
                    {
                        links.request_parent(copy.nodes[row].0, Some(parent.0));
                    }
                }
            });
        });
    }

    /// Whether each of these nodes is in the row that its location names.
    pub(super) fn are_in_place(&self, world: &World, arena: &Bump, mut nodes: impl Iterator<Item = NodeId>) -> bool {
        with_columns(world, arena, |columns: &[&[Node]]| {
            nodes.all(|node| {
                let (archetype, row) = self.locations.all[node.index()].indices();
                columns.get(archetype).and_then(|column| column.get(row)) == Some(&Node(node))
            })
        })
    }

    /// Brings the copies in `scope` up to date. Returns false if it met a marker that is not ours.
    pub(super) fn compare<L: Component>(
        &mut self,
        world: &World,
        links: &mut Links,
        scope: Scope,
        executor: &dyn Executor,
    ) -> bool {
        self.make_copies(world);
        let mut archetypes = world.archetypes();
        let mut all_ours = true;
        for index in 0..self.copies.len() {
            let archetype = archetypes.next();
            if !std::mem::take(&mut self.copies[index].is_suspect) && scope == Scope::Suspects {
                continue;
            }
            match archetype.filter(|archetype| !archetype.is_empty() && archetype.has::<Node>()) {
                Some(archetype) => {
                    self.copies[index].is_unplaced = archetype.satisfies::<Unplaced<'_, L>>();
                    all_ours &= self.compare_archetype(index, archetype, world, links, executor);
                }
                None => self.left.extend(self.copies[index].nodes.drain(..).map(|node| node.0)),
            }
        }
        all_ours
    }

    /// Whether a node has left its row, and lives on in an archetype that was not compared.
    pub(super) fn has_lost_a_node(&self, world: &World, links: &Links) -> bool {
        self.left.iter().any(|&node| {
            let Some(entity) = links.entity(node) else { return false };
            !is_copied(&self.copies, &self.locations, node)
                && world.get::<&Node>(entity).is_ok_and(|marker| marker.0 == node)
        })
    }

    /// The live node with this index.
    #[inline]
    pub(super) fn node_at(&self, index: usize) -> NodeId {
        let (archetype, row) = self.locations.all[index].indices();
        self.copies[archetype].nodes[row].0
    }

    fn make_copies(&mut self, world: &World) {
        self.copies.resize(self.copies.len().max(world.archetypes().len()), ArchetypeCopy::default());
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
            let gone = !is_copied(&self.copies, &self.locations, node);
            if gone {
                self.locations.set(node, Location::NOWHERE);
            }
            gone
        })
    }
}

/// Whether the copy of a node's row still holds it.
fn is_copied(copies: &[ArchetypeCopy], locations: &Locations, node: NodeId) -> bool {
    let (archetype, row) = locations.all[node.index()].indices();
    copies[archetype].nodes.get(row) == Some(&Node(node))
}

#[cfg(feature = "validate")]
impl Mirror {
    pub(super) fn validate(&self, links: &Links) {
        assert!(self.left.is_empty() && self.entities.is_empty(), "scene: a sync empties its lists");
        self.locations.validate(links.tree.len());
        let mut rows = 0;
        for (copy, archetype) in self.copies.iter().zip(0..) {
            copy.validate();
            assert!(!copy.is_suspect, "scene: a sync compares every suspect archetype");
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
