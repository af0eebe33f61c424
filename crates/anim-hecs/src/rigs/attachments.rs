//! Entities that follow a joint. The joint becomes their offset in the scene graph.

use anim_core::{Animator, GlobalTransform, Keep};
use hecs::{Entity, World};

use super::entities::RigEntities;
use crate::components::{Animatable, OnJoint, Parent};
use crate::error::{EntityFault, Result, WorldError};
use crate::scene::SceneGraph;

#[derive(Debug, Default)]
pub(super) struct Attachments {
    /// The entities whose offset in the scene graph is a joint, sorted.
    attached: Vec<Entity>,
    /// That list as it was before the running update. Empty between calls.
    before: Vec<Entity>,
}

impl Attachments {
    /// Sets the offset of each entity that is on a joint, and removes the offsets of those that have let go.
    pub(super) fn update<L: Animatable>(
        &mut self,
        core: &Animator,
        rigs: &RigEntities,
        scene: &mut SceneGraph<L>,
        world: &World,
        faults: &mut Vec<(Entity, EntityFault)>,
    ) {
        let Self { attached, before } = self;
        std::mem::swap(attached, before);
        for (entity, &Parent(carrier), &OnJoint(joint)) in world.query::<(Entity, &Parent, &OnJoint)>().iter() {
            // An orphan, or the entity at which a cycle is cut, is a root, and the scene graph lists it.
            if scene.parent(entity) == Some(carrier) {
                let matrix = joint_matrix(core, rigs, world, carrier, joint);
                match matrix.and_then(|matrix| follow(scene, entity, carrier, &matrix)) {
                    Ok(()) => attached.push(entity),
                    Err(error) => faults.push((entity, EntityFault::Refused(error))),
                }
            }
        }
        attached.sort_unstable();
        if attached != before {
            for &entity in before.iter().filter(|entity| attached.binary_search(entity).is_err()) {
                // This fails only for an entity that is gone.
                _ = scene.set_offset(entity, None);
            }
        }
        before.clear();
    }
}

/// Gives an entity a `Parent` and an `OnJoint`, after checking that the joint exists.
pub(crate) fn attach<L: Animatable>(
    core: &Animator,
    rigs: &RigEntities,
    scene: &mut SceneGraph<L>,
    world: &mut World,
    entity: Entity,
    carrier: Entity,
    joint: usize,
) -> Result<()> {
    joint_matrix(core, rigs, world, carrier, joint)?;
    scene.set_parent(world, entity, Some(carrier), Keep::Local)?;
    world.insert_one(entity, OnJoint(joint)).map_err(|_| WorldError::NoSuchEntity(entity))
}

fn joint_matrix(
    core: &Animator,
    rigs: &RigEntities,
    world: &World,
    carrier: Entity,
    joint: usize,
) -> Result<GlobalTransform> {
    let matrices = core.world_matrices(rigs.required(core, world, carrier)?)?;
    matrices.get(joint).copied().ok_or(WorldError::NoSuchJoint(carrier, joint))
}

fn follow<L: Animatable>(
    scene: &mut SceneGraph<L>,
    entity: Entity,
    carrier: Entity,
    joint: &GlobalTransform,
) -> Result<()> {
    // A carrier with a zero scale has no inverse, so the last offset stays. An equal one would cost a pass.
    match scene.world_transform(carrier).and_then(|carrier| joint.relative_to(&carrier)) {
        Some(offset) if scene.offset(entity) != Some(offset) => Ok(scene.set_offset(entity, Some(offset))?),
        _ => Ok(()),
    }
}

#[cfg(feature = "validate")]
impl Attachments {
    pub(super) fn validate(&self) {
        assert!(self.attached.is_sorted_by(|a, b| a < b), "rigs: attached entities are sorted, and listed once");
        assert!(self.before.is_empty(), "rigs: a pose empties the earlier list of attached entities");
    }

    pub(super) fn validate_frame<L: Animatable>(
        &self,
        scene: &SceneGraph<L>,
        world: &World,
        faults: &[(Entity, EntityFault)],
    ) {
        let mut on_joints = world.query::<(Entity, &Parent, &OnJoint)>();
        let linked = on_joints.iter().filter(|&(entity, parent, _)| scene.parent(entity) == Some(parent.0));
        let is_refused = |entity| faults.iter().any(|fault| fault.0 == entity && fault.1 != EntityFault::CopiedId);
        let mut found = 0;
        for (entity, ..) in linked {
            let is_attached = self.attached.binary_search(&entity).is_ok();
            assert!(is_attached || is_refused(entity), "rigs: an entity on a joint is attached or reported");
            found += usize::from(is_attached);
        }
        assert_eq!(found, self.attached.len(), "rigs: only entities on joints are attached");
    }
}
