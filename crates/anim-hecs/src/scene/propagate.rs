//! Locals in, world transforms out.

use anim_core::{Executor, GlobalTransform, Properties, Transform};
use bumpalo::Bump;
use bumpalo::collections::CollectIn;
use hecs::{Archetype, Component, Entity, Or, Query, With, World};

use super::columns;
use super::graph::SceneGraph;
use super::links::Node;
use crate::components::Parent;
use crate::error::HierarchyError;

/// A root without a local has nothing that we could tell it, so its `GlobalTransform` is the host's.
type Written<'a, L> = With<&'a mut GlobalTransform, Or<&'a L, &'a Parent>>;

impl<L: Properties + Component> SceneGraph<L> {
    /// Reads every local and every [`Parent`], and writes the [`GlobalTransform`]s that changed. Run
    /// it after the last system that moves things.
    ///
    /// It allocates only after the shape of the world has changed. Bad data does not stop it: see
    /// [`faults`](Self::faults) and [`orphans`](Self::orphans).
    pub fn update(&mut self, world: &mut World, executor: &dyn Executor) {
        self.sync_on(world, executor);
        self.update_synced(world, executor);
    }

    /// The rest of an update, in a world whose shape has not changed since a sync.
    pub(crate) fn update_synced(&mut self, world: &mut World, executor: &dyn Executor) {
        self.also_changed.clear();
        self.has_new_offsets = false;
        let arena = self.arena.reset();
        let (tree, locations) = (&mut self.links.tree, &self.mirror.locations);

        let guards = borrow::<&L, _>(world, arena, |archetype| archetype.get::<&L>());
        let locals = &*arena.alloc_slice_fill_iter(guards.iter().map(|guard| guard.as_deref().unwrap_or_default()));
        let locals_from = |node| columns::read(locations, locals, node);
        for &node in &self.mirror.arrived {
            if tree.contains(node) && locals_from(node).next().is_none() {
                tree.set_local(node, Transform::IDENTITY).expect("a live node accepts the identity");
            }
        }
        tree.set_locals(locals_from, executor);
        tree.propagate(executor);
        drop(guards);

        let mut guards = borrow::<Written<'_, L>, _>(world, arena, |archetype| archetype.get::<&mut GlobalTransform>());
        let globals =
            arena.alloc_slice_fill_iter(guards.iter_mut().map(|guard| guard.as_deref_mut().unwrap_or_default()));
        columns::write(tree, &self.mirror, globals, executor);
        for node in self.mirror.arrived.drain(..) {
            let Ok(value) = tree.world(node) else { continue };
            if let Some(global) = columns::component(locations, globals, node).filter(|global| **global != value) {
                *global = value;
                self.also_changed.insert(node);
            }
        }
    }

    /// Has the next [`update`](Self::update) put an entity's [`GlobalTransform`] right. The component
    /// is otherwise written only when its value changes, so call this after overwriting it.
    pub fn refresh(&mut self, entity: Entity) {
        self.mirror.arrived.extend(self.links.node(entity));
    }

    /// Puts a matrix between an entity and its parent, or takes it away: the world transform becomes
    /// `parent * offset * local`. It is dropped when the entity gets another parent or loses it.
    ///
    /// It shows at the next [`update`](Self::update) or [`propagate_offsets`](Self::propagate_offsets).
    pub fn set_offset(&mut self, entity: Entity, offset: Option<GlobalTransform>) -> Result<(), HierarchyError> {
        let node = self.links.node(entity).ok_or(HierarchyError::NotInScene(entity))?;
        self.links.tree.set_offset(node, offset)?;
        self.has_new_offsets = true;
        Ok(())
    }

    /// Carries the offsets that were set since the last [`update`](Self::update) into the subtrees
    /// below them, and adds those to [`changes`](Self::changes). It does not scan the world, and uses
    /// the locals that the update read.
    pub fn propagate_offsets(&mut self, world: &mut World, executor: &dyn Executor) {
        if !std::mem::take(&mut self.has_new_offsets) {
            return;
        }
        self.links.tree.changes().for_each(|(node, _)| self.also_changed.insert(node));
        self.links.tree.propagate(executor);
        for (node, value) in self.links.tree.changes() {
            // The host may have moved rows since the update, so the locations are not to be trusted.
            let found = world.query_one_mut::<(&Node, Written<'_, L>)>(self.links.entity_at(node.index()));
            if let Some((_, global)) = found.ok().filter(|(marker, _)| marker.0 == node) {
                *global = *value;
            }
        }
    }
}

/// One column of each archetype that holds nodes and satisfies `Q`, by the index of the archetype.
fn borrow<'a, Q: Query, Guard>(
    world: &'a World,
    arena: &'a Bump,
    column: impl Fn(&'a Archetype) -> Option<Guard>,
) -> bumpalo::collections::Vec<'a, Option<Guard>> {
    let wanted = |archetype: &&Archetype| !archetype.is_empty() && archetype.satisfies::<With<Q, &Node>>();
    world.archetypes().map(|archetype| Some(archetype).filter(wanted).and_then(&column)).collect_in(arena)
}
