//! Checked edits of the hierarchy. They work on the world as it is now, not as of the last update.

use std::iter::successors;

use anim_core::{Error, GlobalTransform, Hierarchy, Keep, NodeId, Properties, Transform};
use hecs::{Component, Entity, World};

use super::columns::transform_of;
use super::graph::SceneGraph;
use crate::components::{OnJoint, Parent};
use crate::error::HierarchyError;

impl<L: Properties + Component> SceneGraph<L> {
    /// Inserts, edits or removes an entity's [`Parent`], after checking for a cycle. The next
    /// [`update`](Self::update) shows the result. The cost grows with the depth of the entities.
    ///
    /// [`Keep::World`] also rewrites the local transform, as in [`Hierarchy::set_parent`], and removes an
    /// [`OnJoint`], since the new local is relative to the parent itself.
    ///
    /// ```
    /// use anim_core::{Keep, Transform};
    /// use anim_hecs::SceneGraph;
    ///
    /// let mut world = hecs::World::new();
    /// let hand = world.spawn((Transform::from_position([5.0, 0.0, 0.0]),));
    /// let cup = world.spawn((Transform::from_position([6.0, 0.0, 0.0]),));
    /// SceneGraph::new().set_parent(&mut world, cup, Some(hand), Keep::World)?;
    /// assert_eq!(world.get::<&Transform>(cup)?.position.x, 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_parent(
        &mut self,
        world: &mut World,
        entity: Entity,
        parent: Option<Entity>,
        keep: Keep,
    ) -> Result<(), HierarchyError> {
        exist(world, [entity].into_iter().chain(parent))?;
        if world.get::<&Parent>(entity).ok().map(|parent| parent.0) == parent {
            return Ok(());
        }
        if parent.is_some_and(|parent| lineage(world, parent).any(|above| above == entity)) {
            return Err(Error::Cycle.into());
        }
        if keep == Keep::World {
            let (position, rotation, scale) = self.local_under(world, entity, parent)?.to_arrays();
            let mut local = world.get::<&mut L>(entity).map_err(|_| HierarchyError::NoLocal(entity))?;
            local.set_position(position);
            local.set_rotation(rotation);
            local.set_scale(scale);
            drop(local);
            _ = world.remove_one::<OnJoint>(entity);
        }
        match parent {
            Some(parent) => world.insert_one(entity, Parent(parent)).expect("the entity was found above"),
            None => _ = world.remove_one::<Parent>(entity),
        }
        if let Some(node) = self.links.node(entity) {
            self.links.tree.set_offset(node, None)?;
            self.links.restructured.insert(node);
            self.marks.insert(node);
        }
        Ok(())
    }

    /// Despawns an entity and everything below it, and returns how many entities that was.
    ///
    /// It starts with a [`sync`](Self::sync), so for many entities use [`despawn_all_recursive`](Self::despawn_all_recursive).
    pub fn despawn_recursive(&mut self, world: &mut World, entity: Entity) -> Result<usize, HierarchyError> {
        self.despawn_all_recursive(world, &[entity])
    }

    /// Despawns some entities and everything below them, and returns how many entities that was. They
    /// may lie below one another.
    pub fn despawn_all_recursive(&mut self, world: &mut World, entities: &[Entity]) -> Result<usize, HierarchyError> {
        exist(world, entities.iter().copied())?;
        self.sync(world);
        let (mut count, mut pending) = (0, entities.to_vec());
        while let Some(entity) = pending.pop() {
            if world.despawn(entity).is_ok() {
                count += 1;
                pending.extend(self.children(entity));
            }
        }
        self.sync(world);
        Ok(count)
    }

    /// Where an entity stands by its local and those above it, up to the first that has a world transform already.
    pub(crate) fn first_placement(world: &World, entity: Entity) -> GlobalTransform {
        let mut placement = GlobalTransform::IDENTITY;
        for above in lineage(world, entity) {
            if let Ok(known) = world.get::<&GlobalTransform>(above) {
                placement = *known * placement;
                break;
            }
            if let Ok(local) = world.get::<&L>(above) {
                placement = GlobalTransform::from(transform_of(&*local)) * placement;
            }
        }
        if placement.is_finite() { placement } else { GlobalTransform::IDENTITY }
    }

    /// The local that keeps the world pose under `parent`. Core works it out, on copies of the two lineages.
    fn local_under(&self, world: &World, entity: Entity, parent: Option<Entity>) -> Result<Transform, Error> {
        let mut copy = Hierarchy::new();
        let node = self.copy_lineage(world, entity, &mut copy)?;
        let parent = parent.map(|parent| self.copy_lineage(world, parent, &mut copy)).transpose()?;
        copy.set_parent(node, parent, Keep::World)?;
        copy.local(node)
    }

    fn copy_lineage(&self, world: &World, entity: Entity, copy: &mut Hierarchy) -> Result<NodeId, Error> {
        let lineage: Vec<_> = lineage(world, entity).collect();
        if lineage.len() > world.len() as usize {
            return Err(Error::Cycle);
        }
        let (mut node, mut parent) = (None, None);
        for &entity in lineage.iter().rev() {
            let local = world.get::<&L>(entity).map_or(Transform::IDENTITY, |local| transform_of(&*local));
            let offset = self.offset_under(entity, parent.replace(entity));
            let copied = copy.insert(local, node)?;
            copy.set_offset(copied, offset)?;
            node = Some(copied);
        }
        Ok(node.expect("a lineage starts with its entity"))
    }

    /// The offset of an entity, unless it belongs to a link that the host has cut since.
    fn offset_under(&self, entity: Entity, parent: Option<Entity>) -> Option<GlobalTransform> {
        self.offset(entity).filter(|_| self.parent(entity) == parent)
    }
}

fn exist(world: &World, mut entities: impl Iterator<Item = Entity>) -> Result<(), HierarchyError> {
    entities.find(|&entity| !world.contains(entity)).map_or(Ok(()), |entity| Err(HierarchyError::NoSuchEntity(entity)))
}

/// `entity`, its parent, and so on. In a cycle it stops once it is longer than the world is large.
fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent = |&entity: &Entity| Some(world.get::<&Parent>(entity).ok()?.0).filter(|&parent| world.contains(parent));
    successors(Some(entity), parent).take(world.len() as usize + 1)
}
