//! The scene graph and its look-ups.

use std::fmt;
use std::iter::successors;
use std::marker::PhantomData;

use anim_core::{Error, GlobalTransform, Hierarchy, NodeId, Properties, SimdLevel, Transform};
use hecs::{Component, Entity, World};

use super::demand::Demand;
use super::links::Links;
use super::marks::Marks;
use super::mirror::Mirror;
use super::node_set::NodeSet;
use crate::support::Arena;

/// The system that keeps the [`GlobalTransform`] components of a world up to date.
///
/// `L` is the component that holds the local transform. An entity takes part if it has a [`Parent`](crate::Parent),
/// is named by one, or has both an `L` and a `GlobalTransform`. It then gets a private component, and
/// a `GlobalTransform` if it has an `L`. What `L` leaves out, or the lack of an `L`, counts as the
/// identity. Use one `SceneGraph` for each world.
///
/// Look-ups answer as of the last [`update`](Self::update) or [`sync`](Self::sync).
///
/// ```
/// use anim_core::{GlobalTransform, Serial, Transform};
/// use anim_hecs::{Parent, SceneGraph};
///
/// let mut world = hecs::World::new();
/// let mut scene = SceneGraph::new();
/// let cart = world.spawn((Transform::from_position([10.0, 0.0, 0.0]),));
/// let wheel = world.spawn((Transform::from_position([1.0, 0.0, 0.0]), Parent(cart)));
///
/// scene.update(&mut world, &Serial);
/// assert_eq!(world.get::<&GlobalTransform>(wheel)?.translation().x, 11.0);
/// assert!(scene.children(cart).eq([wheel]));
/// # Ok::<(), hecs::ComponentError>(())
/// ```
pub struct SceneGraph<L = Transform> {
    pub(super) links: Links,
    pub(super) mirror: Mirror,
    pub(super) marks: Marks,
    /// Whether the next sync checks that each marker is on the entity that it was given to.
    pub(super) may_have_respawned: bool,
    /// Whether the tree is known to have no faults, so that they need not be searched for.
    pub(super) is_faultless: bool,
    /// The nodes that have changed since the last update began, besides those of the tree's last pass.
    pub(super) also_changed: NodeSet,
    /// Every node that has an offset, and some that have lost theirs or are gone.
    pub(super) with_offsets: NodeSet,
    /// Whether an offset has been set since the last pass.
    pub(super) has_new_offsets: bool,
    pub(super) arena: Arena,
    pub(super) demand: Demand,
    local: PhantomData<fn() -> L>,
}

impl SceneGraph {
    /// A scene graph over [`Transform`] components. For another type, use `SceneGraph::<L>::default()`.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<L> Default for SceneGraph<L> {
    fn default() -> Self {
        Self {
            links: Links::default(),
            mirror: Mirror::default(),
            marks: Marks::default(),
            may_have_respawned: false,
            is_faultless: false,
            also_changed: NodeSet::default(),
            with_offsets: NodeSet::default(),
            has_new_offsets: false,
            arena: Arena::default(),
            demand: Demand::Always,
            local: PhantomData,
        }
    }
}

impl<L: Properties + Component> SceneGraph<L> {
    /// One that hands out no `GlobalTransform` until something is placed, so that links which only
    /// make colour groups cost no propagation.
    pub(crate) fn lazy() -> Self {
        Self { demand: Demand::NotNow, ..Self::default() }
    }

    /// Whether an update has anything to do, even if that is only to see the last placed entity go.
    pub(crate) fn is_needed(&self, world: &World) -> bool {
        self.demand.needs_update::<L>(world)
    }

    /// Chooses the instruction set. It changes the speed and never the results.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.links.tree.set_simd_level(level);
    }

    /// The number of entities that take part.
    pub fn len(&self) -> usize {
        self.tree().len()
    }

    /// Whether no entity takes part.
    pub fn is_empty(&self) -> bool {
        self.tree().is_empty()
    }

    /// Whether the entity takes part.
    pub fn contains(&self, entity: Entity) -> bool {
        self.links.node(entity).is_some()
    }

    /// The parent in effect: `None` for a root, an orphan, and the entity at which a cycle is cut.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        Some(self.entity(self.tree().parent(self.links.node(entity)?).ok()??))
    }

    /// The parent, its parent, and so on.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        successors(self.parent(entity), |&entity| self.parent(entity))
    }

    /// The children, in the order in which their links were found.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let children = self.links.node(entity).and_then(|node| self.tree().children(node).ok());
        children.into_iter().flatten().map(|node| self.entity(node))
    }

    /// Everything below an entity, depth first, with each parent before its children.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let below = self.links.node(entity).and_then(|node| self.tree().descendants(node).ok());
        below.into_iter().flatten().map(|node| self.entity(node))
    }

    /// The world transform of an entity that takes part, whether or not it has the component.
    #[inline]
    pub fn world_transform(&self, entity: Entity) -> Option<GlobalTransform> {
        self.tree().world(self.links.node(entity)?).ok()
    }

    /// The entities that joined, or whose world transform changed or was put right, in the last
    /// [`update`](Self::update) or a [`propagate_offsets`](Self::propagate_offsets) since. Each comes
    /// once, with its world transform. No other [`GlobalTransform`] component has been written.
    pub fn changes(&self) -> impl Iterator<Item = (Entity, GlobalTransform)> {
        let latest = self.tree_changes().filter(|&(node, _)| !self.also_changed.contains(node));
        let others = self.also_changed.indices().map(|index| self.links.entity_at(index));
        let others = others.filter_map(|entity| Some((entity, self.world_transform(entity)?)));
        latest.map(|(node, world)| (self.entity(node), *world)).chain(others)
    }

    /// The entities that joined or whose world transform changed since the last
    /// [`mark_changes_read`](Self::mark_changes_read), each once. For a host that may update more than once for each upload.
    pub fn unread_changes(&self) -> impl Iterator<Item = (Entity, GlobalTransform)> {
        self.tree().unread_changes().map(|(node, world)| (self.entity(node), *world))
    }

    /// Empties [`unread_changes`](Self::unread_changes).
    pub fn mark_changes_read(&mut self) {
        self.links.tree.mark_changes_read();
    }

    /// Lists an entity in [`take_restructured`](Self::take_restructured), for a change that no sync can see.
    pub(crate) fn mark_restructured(&mut self, entity: Entity) {
        if let Some(node) = self.links.node(entity) {
            self.links.restructured.insert(node);
        }
    }

    /// Fills `entities` with those that, since the last call, have joined, got another parent, gained
    /// or lost a child, or gained or lost a component. Each appears once.
    pub fn take_restructured(&mut self, entities: &mut Vec<Entity>) {
        entities.clear();
        entities.extend(self.links.restructured.indices().map(|index| self.links.entity_at(index)));
        self.links.restructured.clear();
    }

    /// Adds the entities that have left a parent since the last call, whether or not they have a new one.
    pub(crate) fn take_detached(&mut self, entities: &mut Vec<Entity>) {
        entities.extend(self.links.detached.indices().map(|index| self.links.entity_at(index)));
        self.links.detached.clear();
    }

    /// The entities whose [`Parent`](crate::Parent) names one that does not exist. They count as roots.
    pub fn orphans(&self) -> impl Iterator<Item = Entity> {
        self.links.orphans()
    }

    /// What is wrong in the world, for as long as it is:
    ///
    /// - [`Error::Cycle`]: this entity's [`Parent`](crate::Parent) closes a loop, so it counts as a root;
    /// - [`Error::NotFinite`] or [`Error::ZeroRotation`]: its last good transform stays in use;
    /// - [`Error::LimitExceeded`]: there is no room for it.
    pub fn faults(&self) -> impl Iterator<Item = (Entity, Error)> {
        self.links.faults().chain(self.tree_faults().map(|(node, error)| (self.entity(node), error)))
    }

    /// The offset that an entity has.
    pub(super) fn offset(&self, entity: Entity) -> Option<GlobalTransform> {
        self.tree().offset(self.links.node(entity)?).ok()?
    }

    /// The world transform of `parent` and the offset of `entity`, if that is the link in effect.
    #[inline]
    pub(crate) fn link(&self, entity: Entity, parent: Entity) -> Option<(GlobalTransform, Option<GlobalTransform>)> {
        let (tree, node) = (self.tree(), self.links.node(entity)?);
        let above = tree.parent(node).ok()?.filter(|&above| self.entity(above) == parent)?;
        Some((tree.world(above).ok()?, tree.offset(node).ok()?))
    }

    /// The changes of the tree's last pass. It searches no further than the last of them.
    pub(super) fn tree_changes(&self) -> impl Iterator<Item = (NodeId, &GlobalTransform)> {
        self.tree().changes().take(self.tree().change_count())
    }

    pub(super) fn tree_faults(&self) -> impl Iterator<Item = (NodeId, Error)> {
        self.tree().faults().take(if self.is_faultless { 0 } else { usize::MAX })
    }

    pub(super) fn reset_marks(&mut self) {
        self.marks.reset(self.links.tree.len(), self.mirror.locations.all.len());
    }

    pub(super) fn tree(&self) -> &Hierarchy {
        &self.links.tree
    }

    pub(super) fn entity(&self, node: NodeId) -> Entity {
        self.links.entity_at(node.index())
    }
}

impl<L> fmt::Debug for SceneGraph<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SceneGraph").field("tree", &self.links.tree).finish_non_exhaustive()
    }
}
