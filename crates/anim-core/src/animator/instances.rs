//! Rig instances and their output.

use super::facade::Animator;
use crate::asset::Rig;
use crate::error::{MisfitKind, Result};
use crate::math::{Color, GlobalTransform};
use crate::pose::{Changes, Space};
use crate::support::{InstanceId, Subject, TargetId};

impl Animator {
    /// Adds a copy of a rig at the origin. The animator keeps its joints, and its output is valid
    /// from the next [`pose`](Self::pose).
    ///
    /// ```
    /// use anim_core::{Animator, Clip, Curve, Joint, Playable, Rig, Serial, Transform};
    ///
    /// let rig = Rig::builder().joint(Joint::new("root")).joint(Joint::new("tip").parent(0)).build()?;
    /// let reach = Clip::builder_for(&rig).position(1, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 2.0, 0.0])])?).build()?;
    ///
    /// let mut anim = Animator::new();
    /// let id = anim.spawn(&rig)?;
    /// anim.set_placement(id, Transform::from_position([5.0, 0.0, 0.0]))?;
    /// anim.play(id, reach.looping().phase(0.25))?;
    /// anim.tick(0.25, &Serial)?;
    /// assert_eq!(anim.world_matrices(id)?[1].translation().to_array(), [5.0, 1.0, 0.0]);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn spawn(&mut self, rig: &Rig) -> Result<InstanceId> {
        self.playback.stacks.instances.spawn(rig)
    }

    /// Adds a copy of a rig whose joints are targets, one for each joint in order.
    ///
    /// What plays on the instance goes into those targets' stacks, over their own bases and through
    /// their gates. It has no matrices or palettes: the host has the local values, and propagates them.
    pub fn bind(&mut self, rig: &Rig, joints: &[TargetId]) -> Result<InstanceId> {
        self.playback.stacks.bind(rig, joints)
    }

    /// Removes an instance and its layers. The targets of a bound one stay registered, and are
    /// restored by the next apply.
    pub fn despawn(&mut self, id: InstanceId) -> Result<()> {
        self.playback.despawn(id)
    }

    /// Whether a target or an instance exists.
    pub fn contains(&self, subject: impl Into<Subject>) -> bool {
        self.playback.stacks.owner(subject.into()).is_ok()
    }

    /// How many instances there are.
    pub fn instance_count(&self) -> usize {
        self.playback.stacks.instances.storages.len()
    }

    /// The rig that an instance is a copy of.
    pub fn rig(&self, id: InstanceId) -> Result<&Rig> {
        Ok(self.playback.stacks.instances.rig(self.playback.stacks.instances.storages.find(id)?))
    }

    /// Sets where an instance stands: the parent of its root joints.
    pub fn set_placement(&mut self, id: InstanceId, placement: impl Into<GlobalTransform>) -> Result<()> {
        let instances = &mut self.playback.stacks.instances;
        instances.set_placement(instances.spawned(id)?, &placement.into())
    }

    /// Gives an instance one extra update at any [update rate](Self::set_update_rate), as after a teleport.
    ///
    /// It is updated by each [`pose`](Self::pose) from the next one until the advance after that. A new instance
    /// has one.
    pub fn force_update(&mut self, id: InstanceId) -> Result<()> {
        let instances = &mut self.playback.stacks.instances;
        instances.instance_mut(instances.spawned(id)?).forced = true;
        Ok(())
    }

    /// The world matrix of each joint, in the rig's order.
    ///
    /// An instance in [`Space::Model`] has none: read its [`joint_matrices`](crate::InstanceOutput::joint_matrices).
    pub fn world_matrices(&self, id: InstanceId) -> Result<&[GlobalTransform]> {
        let output = self.output(id)?;
        match output.space() {
            Space::World => Ok(output.joint_matrices()),
            Space::Model => Err(MisfitKind::OutputNotKept.error(
                "the instance is in model space: its world matrices are its placement times its joint matrices",
            )),
        }
    }

    /// The skinning matrices of one skin of an instance, which take vertices to world space, unless you
    /// have [set another](crate::InstanceMut::set_space).
    pub fn palette(&self, id: InstanceId, skin: usize) -> Result<&[GlobalTransform]> {
        Ok(&self.palettes()[self.palette_range(id, skin)?])
    }

    /// Where a [`palette`](Self::palette) lies in [`palettes`](Self::palettes), counted in matrices.
    /// It stays there for as long as the instance lives, unless you call [`shrink_to_fit`](Self::shrink_to_fit)
    /// or [change its skins](crate::InstanceMut::add_skin).
    pub fn palette_range(&self, id: InstanceId, skin: usize) -> Result<core::ops::Range<usize>> {
        self.output(id)?.palette_range(skin)
    }

    /// The palettes of all instances, as one buffer for the GPU. Only a spawn or a change of skins makes it longer.
    /// It gets shorter when a despawn leaves most of it unused at the end.
    pub fn palettes(&self) -> &[GlobalTransform] {
        &self.playback.stacks.instances.palettes
    }

    /// The parts of [`palettes`](Self::palettes) that belong to [changed instances](Self::changed_instances),
    /// each with its offset in bytes. Neighbours are merged, so a crowd in motion is one upload.
    ///
    /// If you may advance more than once for each upload, use [`unread_palettes`](Self::unread_palettes).
    pub fn changed_palettes(&self) -> impl Iterator<Item = (u64, &[GlobalTransform])> {
        self.playback.stacks.instances.changed_palettes(Changes::OnTick(self.ticks))
    }

    /// The instances whose matrices, colours, visibility or floats have changed since the latest advance.
    pub fn changed_instances(&self) -> impl Iterator<Item = InstanceId> {
        self.playback.stacks.instances.changed(Changes::OnTick(self.ticks))
    }

    /// [`changed_palettes`](Self::changed_palettes) for the [unread instances](Self::unread_instances), so that
    /// any number of ticks may pass between two uploads.
    ///
    /// ```
    /// use anim_core::{Animator, GlobalTransform, Joint, Rig, Serial, Skin};
    ///
    /// let rig = Rig::builder().joint(Joint::new("root")).skin(Skin::new([0], [GlobalTransform::IDENTITY])).build()?;
    /// let mut anim = Animator::new();
    /// anim.spawn(&rig)?;
    /// anim.tick(0.01, &Serial)?;
    /// anim.tick(0.01, &Serial)?;
    /// assert_eq!((anim.changed_palettes().count(), anim.unread_palettes().count()), (0, 1));
    ///
    /// anim.mark_instances_read();
    /// assert_eq!(anim.unread_palettes().count(), 0);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn unread_palettes(&self) -> impl Iterator<Item = (u64, &[GlobalTransform])> {
        self.playback.stacks.instances.changed_palettes(Changes::Unread)
    }

    /// The instances whose matrices, colours, visibility or floats have changed since the last
    /// [`mark_instances_read`](Self::mark_instances_read). From a [`resync`](Self::resync) to the next pose, that is all.
    pub fn unread_instances(&self) -> impl Iterator<Item = InstanceId> {
        self.playback.stacks.instances.changed(Changes::Unread)
    }

    /// Empties [`unread_instances`](Self::unread_instances) and [`unread_palettes`](Self::unread_palettes).
    /// Call it after each upload.
    pub fn mark_instances_read(&mut self) {
        self.playback.stacks.instances.mark_read();
    }

    /// The colour of a joint.
    pub fn joint_color(&self, id: InstanceId, joint: usize) -> Result<Color> {
        self.output(id)?.joint_color(joint)
    }

    /// Whether a joint and all its ancestors are visible.
    pub fn joint_visible(&self, id: InstanceId, joint: usize) -> Result<bool> {
        self.output(id)?.joint_visible(joint)
    }

    /// The floats of a joint, such as its morph weights.
    pub fn joint_floats(&self, id: InstanceId, joint: usize) -> Result<&[f32]> {
        self.output(id)?.joint_floats(joint)
    }
}
