//! Rigs with an entity for each node.

use anim_core::{GlobalTransform, InstanceId, Joint, Ownership, Properties, Rig};
use hecs::{Entity, EntityBuilder, World};

use super::Carrier;
use crate::error::Result;
use crate::targets::find;
use crate::{Animatable, Parent, WorldAnimator};

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Gives an entity a rig whose joints are entities that the host has spawned, one for each joint in order.
    ///
    /// Those that are not targets yet are registered with `ownership`. What plays on the rig is written
    /// to their components, so it has no matrices or palettes. It is fastest if they were spawned in
    /// this order and with the same components.
    pub fn bind_rig(
        &mut self,
        world: &mut World,
        entity: Entity,
        rig: &Rig,
        nodes: &[Entity],
        ownership: Ownership,
    ) -> Result<InstanceId> {
        find(world, entity)?;
        let new = Vec::from_iter(nodes.iter().copied().filter(|&node| self.registered(world, node).is_err()));
        let joints: Result<Vec<_>> =
            nodes.iter().map(|&node| self.with_target(world, node, ownership, |_, id| Ok(id))).collect();
        let id = joints.and_then(|joints| Ok(self.core.bind(rig, &joints)?));
        let id = id.inspect_err(|_| new.into_iter().for_each(|node| _ = self.unregister(world, node)))?;
        self.carry(world, Carrier { entity, id, is_bound: true });
        Ok(id)
    }

    /// Spawns an entity for each joint below `entity`, [binds](Self::bind_rig) them as Exclusive, and
    /// returns them in the rig's order.
    ///
    /// Each has a [`Parent`], a [`GlobalTransform`], and the animated components at their rest values: the
    /// last of the four only if the rig has floats. They are ordinary entities, so remove them with
    /// [`despawn_recursive`](crate::SceneGraph::despawn_recursive).
    pub fn spawn_nodes(&mut self, world: &mut World, entity: Entity, rig: &Rig) -> Result<Vec<Entity>>
    where
        L: Default,
        C: Default,
        V: Default,
        F: Default,
    {
        find(world, entity)?;
        let has_floats = rig.joints().iter().any(|joint| !joint.rest_floats().is_empty());
        let mut builder = EntityBuilder::new();
        let nodes = Vec::from_iter(rig.joints().iter().map(|joint| {
            builder.add_bundle((Parent(entity), GlobalTransform::IDENTITY));
            builder.add(at_rest::<L>(joint)).add(at_rest::<C>(joint)).add(at_rest::<V>(joint));
            if has_floats {
                builder.add(at_rest::<F>(joint));
            }
            world.spawn(builder.build())
        }));
        for (joint, &node) in rig.joints().iter().zip(&nodes) {
            if let (Some(parent), Ok(link)) = (joint.parent_index(), world.query_one_mut::<&mut Parent>(node)) {
                *link = Parent(nodes[parent]);
            }
        }
        let bound = self.bind_rig(world, entity, rig, &nodes, Ownership::EXCLUSIVE);
        bound.inspect_err(|_| nodes.iter().for_each(|&node| _ = world.despawn(node)))?;
        Ok(nodes)
    }
}

fn at_rest<T: Properties + Default>(joint: &Joint) -> T {
    let (mut component, (position, rotation, scale)) = (T::default(), joint.rest_transform().to_arrays());
    component.set_position(position);
    component.set_rotation(rotation);
    component.set_scale(scale);
    component.set_color(joint.rest_color().into());
    component.set_visible(joint.rest_visible());
    joint.rest_floats().iter().zip(0..=u16::MAX).for_each(|(&value, index)| component.set_float(index, value));
    component
}
