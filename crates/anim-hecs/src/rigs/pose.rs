//! The last system of a frame: rigs follow their entities, and entities follow joints.

use anim_core::{Animator, Executor, GlobalTransform, InstanceId, Report};
use hecs::{Entity, World};

use super::attachments::Attachments;
use super::entities::RigEntities;
use crate::components::Animatable;
use crate::error::EntityFault;
use crate::scene::SceneGraph;
use crate::support::clone_in_place;

/// What the pose system keeps between frames.
#[derive(Debug, Default)]
pub(crate) struct Poser {
    pub(super) attachments: Attachments,
    /// What the latest pose found.
    pub(crate) faults: Vec<(Entity, EntityFault)>,
}

clone_in_place!(Poser { attachments, faults });

impl Poser {
    pub(crate) fn pose<L: Animatable>(
        &mut self,
        core: &mut Animator,
        rigs: &mut RigEntities,
        scene: &mut SceneGraph<L>,
        world: &mut World,
        executor: &dyn Executor,
    ) -> Report {
        self.faults.clear();
        let absent = rigs.reconcile(core, world, &mut self.faults);
        let lasting_faults = self.faults.len();
        let mut report = Report::default();
        self.attachments.sync(scene, world);
        // Each round settles one more level of riders, and the scene graph has no cycles.
        for _ in 0..=rigs.len() {
            self.faults.truncate(lasting_faults);
            self.place(core, rigs, world);
            report += core.pose(executor);
            let has_forced = self.attachments.follow(core, rigs, scene, world, &mut self.faults);
            let has_moved_a_rig = scene.propagate_offsets_watching::<InstanceId>(world, executor);
            if !has_moved_a_rig && !has_forced {
                break;
            }
        }
        report.absent += absent;
        report.faults += self.faults.len();
        report
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.attachments.shrink_to_fit();
        self.faults.shrink_to_fit();
    }

    fn place(&mut self, core: &mut Animator, rigs: &RigEntities, world: &mut World) {
        for (entity, &id, placement) in world.query_mut::<(Entity, &InstanceId, &GlobalTransform)>() {
            if rigs.get(id).is_some_and(|rig| !rig.is_bound)
                && let Err(error) = core.set_placement(id, *placement)
            {
                self.faults.push((entity, EntityFault::Refused(error.into())));
            }
        }
    }
}

#[cfg(feature = "validate")]
impl Poser {
    pub(crate) fn validate(&self) {
        self.attachments.validate();
    }

    /// What holds after a pose.
    pub(crate) fn validate_frame<L: Animatable>(&self, scene: &SceneGraph<L>, world: &World) {
        self.attachments.validate_frame(scene, world, &self.faults);
    }
}
