//! Rigs follow their entities, and entities follow joints.

use std::mem::take;

use anim_core::{Executor, GlobalTransform, InstanceId, Report};
use hecs::{Entity, World};

use crate::{Animatable, EntityFault, OnJoint, Parent, WorldAnimator, WorldError};

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// The last system: puts each rig at its entity and poses it, moves what hangs on its joints, and frees
    /// the rigs of entities that are gone.
    ///
    /// A rig that rides on another is posed once more for each rig beneath it.
    pub fn pose(&mut self, world: &mut World, executor: &dyn Executor) -> Report {
        self.rig_faults.clear();
        let absent = self.tidy_rigs(world);
        let lasting_faults = self.rig_faults.len();
        let mut report = Report::default();
        // Each round settles one more level of riders, and the scene graph has no cycles.
        for _ in 0..=self.carriers.count {
            self.rig_faults.truncate(lasting_faults);
            self.place_rigs(world);
            report += self.core.pose(executor);
            if !self.hang_on_joints(world, executor) {
                break;
            }
        }
        report.absent += absent;
        report.faults += self.rig_faults.len();
        report
    }

    /// Removes the ids that are not their entity's own, and frees the instances that nothing carries.
    fn tidy_rigs(&mut self, world: &mut World) -> usize {
        let mut carried = 0;
        for (entity, &id) in world.query_mut::<(Entity, &InstanceId)>() {
            if self.entity(id) == Some(entity) {
                carried += 1;
            } else {
                self.rig_faults.push((entity, EntityFault::CopiedId));
            }
        }
        for &(entity, _) in &self.rig_faults {
            _ = world.remove_one::<InstanceId>(entity);
        }
        let gone = self.carriers.count - carried;
        for index in 0..if gone == 0 { 0 } else { self.carriers.all.len() } {
            if let Some(carrier) = self.carriers.all[index]
                && self.instance(world, carrier.entity) != Some(carrier.id)
            {
                self.free_rig(carrier.id);
            }
        }
        gone
    }

    fn place_rigs(&mut self, world: &mut World) {
        for (entity, &id, placement) in world.query_mut::<(Entity, &InstanceId, &GlobalTransform)>() {
            if self.carriers.get(id).is_some_and(|carrier| !carrier.is_bound)
                && let Err(error) = self.core.set_placement(id, *placement)
            {
                self.rig_faults.push((entity, EntityFault::Refused(error.into())));
            }
        }
    }

    /// Returns whether that has moved a rig.
    fn hang_on_joints(&mut self, world: &mut World, executor: &dyn Executor) -> bool {
        let (mut before, mut hanging) = (take(&mut self.scratch.hanging), take(&mut self.scratch.entities));
        for (entity, &Parent(carrier), &OnJoint(joint)) in world.query::<(Entity, &Parent, &OnJoint)>().iter() {
            // An orphan, or the entity at which a cycle is cut, is a root, and the scene graph lists it.
            if self.scene.parent(entity) == Some(carrier) {
                match self.hang(world, entity, carrier, joint) {
                    Ok(()) => hanging.push(entity),
                    Err(error) => self.rig_faults.push((entity, EntityFault::Refused(error))),
                }
            }
        }
        hanging.sort_unstable();
        if hanging != before {
            for &entity in before.iter().filter(|entity| hanging.binary_search(entity).is_err()) {
                // This fails only for an entity that is gone.
                _ = self.scene.set_offset(entity, None);
            }
        }
        before.clear();
        (self.scratch.hanging, self.scratch.entities) = (hanging, before);
        if !self.scene.has_new_offsets() {
            return false;
        }
        self.scene.propagate_offsets(world, executor);
        self.scene.latest_changes().any(|entity| world.satisfies::<&InstanceId>(entity))
    }

    fn hang(&mut self, world: &World, entity: Entity, carrier: Entity, joint: usize) -> Result<(), WorldError> {
        let matrix = self.joint_matrix(world, carrier, joint)?;
        // Under a carrier that has been scaled flat, the last offset has to do.
        match self.scene.world_transform(carrier).and_then(|carrier| matrix.relative_to(&carrier)) {
            Some(offset) => Ok(self.scene.set_offset(entity, Some(offset))?),
            None => Ok(()),
        }
    }
}
