//! Which entity is which node, and how `Parent` components become links.

use anim_core::{Error, GlobalTransform, Hierarchy, Keep, NodeId, Transform};
use hecs::{Component, Entity, Or, With, Without, World};

use super::node_set::NodeSet;
use crate::components::Parent;
use crate::support::grown;

/// Marks an entity that has a node. Whatever is spawned lacks it, which tells a new entity from an
/// old one even where `World::clear` has given them the same `Entity`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node(pub(super) NodeId);

/// An entity that has a node, although its own components give no reason for one.
pub(super) type Unplaced<'a, L> = Without<With<Entity, &'a Node>, Or<&'a Parent, (&'a L, &'a GlobalTransform)>>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    /// The tree has the link that the component asks for.
    Settled,
    /// The link has yet to be tried.
    Waiting,
    Orphan,
    Cycle,
}

#[derive(Clone, Copy, Debug)]
struct Record {
    entity: Entity,
    /// What its `Parent` component says.
    requested: Option<Entity>,
    state: State,
}

#[derive(Debug, Default)]
pub(super) struct Links {
    pub(super) tree: Hierarchy,
    pub(super) restructured: NodeSet,
    /// The nodes that have left a parent since this was last emptied.
    pub(super) detached: NodeSet,
    /// By the index of the node.
    records: Vec<Record>,
    /// By the id of the entity. An entry may be stale.
    nodes: Vec<NodeId>,
    /// The nodes that are not settled, and some that have been removed since the last linking.
    unsettled: Vec<NodeId>,
    /// Whether a link has been cut since the last linking, which may have opened a cycle.
    cut: bool,
    /// Whether the tree has gained or lost a node or a link since its last pass.
    pub(super) is_edited: bool,
    /// The entities that the tree had no room for.
    pub(super) refused: Vec<(Entity, Error)>,
}

impl Links {
    #[inline]
    pub(super) fn node(&self, entity: Entity) -> Option<NodeId> {
        self.nodes.get(entity.id() as usize).copied().filter(|&node| self.entity(node) == Some(entity))
    }

    #[inline]
    pub(super) fn entity(&self, node: NodeId) -> Option<Entity> {
        self.tree.contains(node).then(|| self.entity_at(node.index()))
    }

    /// The entity of the live node with this index.
    #[inline]
    pub(super) fn entity_at(&self, index: usize) -> Entity {
        self.records[index].entity
    }

    pub(super) fn orphans(&self) -> impl Iterator<Item = Entity> {
        self.in_state(State::Orphan)
    }

    /// The entities whose link is ignored, since it closes a loop.
    pub(super) fn cycle_cuts(&self) -> impl Iterator<Item = Entity> {
        self.in_state(State::Cycle)
    }

    pub(super) fn faults(&self) -> impl Iterator<Item = (Entity, Error)> {
        self.cycle_cuts().map(|entity| (entity, Error::Cycle)).chain(self.refused.iter().cloned())
    }

    fn in_state(&self, state: State) -> impl Iterator<Item = Entity> {
        let records = self.unsettled.iter().map(|node| &self.records[node.index()]);
        records.filter(move |record| record.state == state).map(|record| record.entity)
    }

    /// Gives an entity a node and the components that go with it.
    pub(super) fn adopt<L: Component>(&mut self, world: &mut World, entity: Entity) -> Option<NodeId> {
        let lacks_global = world.entity(entity).map(|row| row.has::<L>() && !row.has::<GlobalTransform>()).ok()?;
        let node = self.insert(entity)?;
        let inserted = if lacks_global {
            world.insert(entity, (Node(node), GlobalTransform::IDENTITY))
        } else {
            world.insert_one(entity, Node(node))
        };
        inserted.expect("the entity was found above");
        Some(node)
    }

    /// Gives an entity a node. Its marker is the caller's affair.
    pub(super) fn insert(&mut self, entity: Entity) -> Option<NodeId> {
        let node =
            self.tree.insert(Transform::IDENTITY, None).map_err(|error| self.refused.push((entity, error))).ok()?;
        self.is_edited = true;
        *grown(&mut self.nodes, entity.id() as usize, NodeId::default()) = node;
        let record = Record { entity, requested: None, state: State::Settled };
        *grown(&mut self.records, node.index(), record) = record;
        Some(node)
    }

    /// Removes the node of an entity that is gone. Its children wait for the next linking.
    pub(super) fn release(&mut self, node: NodeId) {
        while let Some(child) = self.tree.children(node).ok().and_then(|mut children| children.next()) {
            self.unlink(child);
        }
        self.detach(node);
        self.restructured.remove(node);
        self.detached.remove(node);
        self.tree.remove(node).expect("only live nodes are released");
    }

    /// Notes what the `Parent` component of a node says.
    pub(super) fn request_parent(&mut self, node: NodeId, parent: Option<Entity>) {
        if std::mem::replace(&mut self.records[node.index()].requested, parent) != parent {
            self.unlink(node);
        }
    }

    /// Makes every link that can be made. All cuts come before it, so a parent and its child may swap
    /// places in one tick. Returns whether it had to adopt a parent.
    pub(super) fn link<L: Component>(&mut self, world: &mut World) -> bool {
        let (before, cut) = (self.tree.len(), std::mem::take(&mut self.cut));
        let mut unsettled = std::mem::take(&mut self.unsettled);
        unsettled.retain(|&node| {
            if !self.tree.contains(node) {
                return false;
            }
            let Record { requested, state, .. } = self.records[node.index()];
            let state = match requested {
                None => State::Settled,
                Some(_) if state == State::Cycle && !cut => State::Cycle,
                Some(parent) => self.try_link::<L>(world, node, parent),
            };
            self.records[node.index()].state = state;
            state != State::Settled
        });
        self.unsettled = unsettled;
        self.tree.len() != before
    }

    fn try_link<L: Component>(&mut self, world: &mut World, node: NodeId, parent: Entity) -> State {
        let Some(parent) = self.node(parent).or_else(|| self.adopt::<L>(world, parent)) else { return State::Orphan };
        if self.tree.set_parent(node, Some(parent), Keep::Local).is_err() {
            return State::Cycle;
        }
        self.restructured.insert(node);
        self.restructured.insert(parent);
        self.is_edited = true;
        State::Settled
    }

    /// Has the next linking try a node's link again, after all those that wait already.
    pub(super) fn unlink(&mut self, node: NodeId) {
        self.detach(node);
        if std::mem::replace(&mut self.records[node.index()].state, State::Waiting) == State::Settled {
            self.unsettled.push(node);
        }
    }

    fn detach(&mut self, node: NodeId) {
        (self.cut, self.is_edited) = (true, true);
        if let Ok(Some(parent)) = self.tree.parent(node) {
            self.detached.insert(node);
            self.restructured.insert(node);
            self.restructured.insert(parent);
            self.tree.set_parent(node, None, Keep::Local).expect("any live node can become a root");
        }
    }
}

#[cfg(feature = "validate")]
impl Links {
    pub(super) fn validate(&self) {
        self.tree.validate();
        let mut unsettled = NodeSet::default();
        for &node in &self.unsettled {
            assert!(self.tree.contains(node), "scene: unsettled nodes are live");
            assert!(!unsettled.contains(node), "scene: a node is listed as unsettled once");
            unsettled.insert(node);
        }
        for node in self.tree.nodes() {
            let Record { entity, requested, state } = self.records[node.index()];
            assert_eq!(self.node(entity), Some(node), "scene: nodes and entities map to each other");
            assert_eq!(
                unsettled.contains(node),
                state != State::Settled,
                "scene: the unsettled list matches the states"
            );
            let parent = self.parent(node).map(|parent| self.entity_at(parent.index()));
            let expected = requested.filter(|_| state == State::Settled);
            assert_eq!(parent, expected, "scene: a settled node has its requested parent, and others are roots");
            let requested_node = requested.and_then(|parent| self.node(parent));
            match state {
                State::Settled => {}
                State::Waiting => panic!("scene: a sync leaves no link untried"),
                State::Orphan => {
                    assert!(requested.is_some() && requested_node.is_none(), "scene: an orphan's parent has no node");
                }
                State::Cycle => {
                    let root = std::iter::successors(requested_node, |&node| self.parent(node)).last();
                    assert_eq!(root, Some(node), "scene: a link is refused only if it would close a cycle");
                }
            }
        }
    }

    pub(super) fn requested_parent(&self, node: NodeId) -> Option<Entity> {
        self.records[node.index()].requested
    }

    fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.tree.parent(node).expect("scene: parents are live")
    }
}
