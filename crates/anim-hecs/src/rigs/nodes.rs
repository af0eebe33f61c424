//! Rigs with an entity for each node.

use anim_core::{GlobalTransform, InstanceId, Joint, Ownership, Properties, Rig};
use hecs::{Entity, EntityBuilder, World};

use super::entities::{RigEntities, RigEntity};
use crate::components::{Animatable, Parent};
use crate::error::Result;
use crate::support::find;
use crate::targets::Targets;

/// Makes the nodes the joints of a new instance. On an error, those that it registered are unregistered again.
pub(crate) fn bind_rig<L: Animatable, C: Animatable, V: Animatable, F: Animatable>(
    targets: &mut Targets<'_, L, C, V, F>,
    rigs: &mut RigEntities,
    world: &mut World,
    entity: Entity,
    rig: &Rig,
    nodes: &[Entity],
    ownership: Ownership,
) -> Result<InstanceId> {
    find(world, entity)?;
    let new = Vec::from_iter(nodes.iter().copied().filter(|&node| targets.registered(world, node).is_err()));
    let joints: Result<Vec<_>> =
        nodes.iter().map(|&node| targets.with_target(world, node, ownership, |_, id| Ok(id))).collect();
    let id = joints.and_then(|joints| Ok(targets.core.bind(rig, &joints)?));
    let id = id.inspect_err(|_| new.into_iter().for_each(|node| _ = targets.unregister(world, node)))?;
    rigs.insert(targets.core, world, RigEntity { entity, id, is_bound: true, is_placed: false });
    Ok(id)
}

/// Spawns an entity at rest for each joint, and binds them. On an error, it despawns them again.
pub(crate) fn spawn_nodes<L, C, V, F>(
    targets: &mut Targets<'_, L, C, V, F>,
    rigs: &mut RigEntities,
    world: &mut World,
    entity: Entity,
    rig: &Rig,
) -> Result<Vec<Entity>>
where
    L: Animatable + Default,
    C: Animatable + Default,
    V: Animatable + Default,
    F: Animatable + Default,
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
    let bound = bind_rig(targets, rigs, world, entity, rig, &nodes, Ownership::EXCLUSIVE);
    bound.inspect_err(|_| nodes.iter().for_each(|&node| _ = world.despawn(node)))?;
    Ok(nodes)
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
