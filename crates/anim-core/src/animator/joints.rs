//! Reading and writing the joints of one instance.

use core::fmt;

use super::facade::Animator;
use crate::channel::Value;
use crate::error::Result;
use crate::layer::Owner;
use crate::math::{GlobalTransform, Transform};
use crate::playback::{Playback, PoseReading};
use crate::pose::{Instances, Reading};
use crate::solver::{JointOverride, JointVelocity};
use crate::support::InstanceId;

/// The joints of one spawned instance, borrowed from its animator by [`Animator::joints`].
///
/// A read gives the pose as it is at this moment, at any update rate, and changes nothing. The first one evaluates the
/// instance, so keep the view for more reads. For the world matrices of a whole crowd, use
/// [`Animator::world_matrices`].
///
/// A write shows in the output at the instance's next update, and stays until it is released.
pub struct JointsMut<'a> {
    playback: &'a mut Playback,
    motion: &'a mut PoseReading,
    owner: Owner,
    index: u32,
    tick: u64,
    /// The pose that has been worked out, unless a write has come since.
    read: Option<Reading>,
}

impl Animator {
    /// The joints of a [spawned](Self::spawn) instance, to read and to override.
    ///
    /// ```
    /// use anim_core::{Animator, Joint, JointOverride, Rig, Transform, glam::{Quat, Vec3}};
    ///
    /// let hand = Joint::new("hand").parent(0).rest(Transform::from_position(Vec3::X));
    /// let mut anim = Animator::new();
    /// let id = anim.spawn(&Rig::builder().joint(Joint::new("arm")).joint(hand).build()?)?;
    ///
    /// let mut joints = anim.joints(id)?;
    /// joints.set(0, JointOverride::local(Transform::from_rotation(Quat::from_rotation_z(90f32.to_radians()))))?;
    /// assert!(joints.world(1)?.translation().abs_diff_eq(Vec3::Y, 1e-6));
    /// assert_eq!(joints.animated_world(1)?.translation(), Vec3::X);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn joints(&mut self, id: InstanceId) -> Result<JointsMut<'_>> {
        let index = self.playback.stacks.instances.spawned(id)?;
        let owner = self.playback.stacks.owner(id.into())?;
        Ok(JointsMut {
            playback: &mut self.playback,
            motion: &mut self.motion,
            owner,
            index,
            tick: self.ticks,
            read: None,
        })
    }
}

impl JointsMut<'_> {
    /// The transform of a joint relative to its parent, with the overrides and the solvers.
    pub fn local(&mut self, joint: usize) -> Result<Transform> {
        Ok(self.read(joint, Reading::Final)?.read_local(joint))
    }

    /// The same in model space, which is the rig's space before the placement.
    pub fn model(&mut self, joint: usize) -> Result<GlobalTransform> {
        self.matrix(joint, Reading::Final, GlobalTransform::IDENTITY)
    }

    /// The same in the world.
    pub fn world(&mut self, joint: usize) -> Result<GlobalTransform> {
        self.matrix(joint, Reading::Final, self.placement())
    }

    /// [`local`](Self::local) before any override or solver: what the layers give. It can drive a ragdoll's motors.
    pub fn animated_local(&mut self, joint: usize) -> Result<Transform> {
        Ok(self.read(joint, Reading::Animated)?.read_local(joint))
    }

    /// [`model`](Self::model) before any override or solver.
    pub fn animated_model(&mut self, joint: usize) -> Result<GlobalTransform> {
        self.matrix(joint, Reading::Animated, GlobalTransform::IDENTITY)
    }

    /// [`world`](Self::world) before any override or solver.
    pub fn animated_world(&mut self, joint: usize) -> Result<GlobalTransform> {
        self.matrix(joint, Reading::Animated, self.placement())
    }

    /// How fast the layers move a joint, along the axes of the world and per second of their clocks. It can launch
    /// a ragdoll's body.
    ///
    /// It is measured over the last 1/120 s of the layers, never across a wrap or a seek, and so does not depend on
    /// the frame rate. The placement counts as still: add the velocity of the character itself.
    pub fn animated_velocity(&mut self, joint: usize) -> Result<JointVelocity> {
        let index = self.index;
        Ok(self.read(joint, Reading::Motion)?.read_velocity(index, joint))
    }

    /// Overrides the transform of a joint, in place of any override that it had. The joints below it follow.
    pub fn set(&mut self, joint: usize, value: JointOverride) -> Result<()> {
        let index = self.index;
        self.write().set_override(index, joint, value)
    }

    /// Gives the transform of a joint back to the layers at once.
    pub fn release(&mut self, joint: usize) -> Result<()> {
        let index = self.checked(joint)?;
        self.write().release(index, Some(joint));
        Ok(())
    }

    /// Gives the transforms of all joints back to the layers, by an inertial transition. 0 seconds is a cut.
    ///
    /// The overrides go at once. The joints go on from where those had them, at their
    /// [velocities](JointOverride::velocity), and come to what the layers give within the time. That runs on the
    /// clock of the newest layer. Start the clip that is to follow, and set the placement, before this call.
    pub fn release_all(&mut self, seconds: impl Into<f64>) -> Result<()> {
        self.read = None;
        self.playback.release_overrides(self.owner, self.index, seconds.into(), self.motion)
    }

    /// Shows a joint in a linear colour, whatever the layers give.
    pub fn set_color(&mut self, joint: usize, color: impl Into<[f32; 4]>) -> Result<()> {
        self.hold(joint, Value::color(color))
    }

    /// Shows or hides a joint, whatever the layers give. Hiding it hides those below it too.
    pub fn set_visible(&mut self, joint: usize, visible: bool) -> Result<()> {
        self.hold(joint, Value::Visibility(visible))
    }

    /// Sets one float of a joint, such as a morph weight, whatever the layers give.
    pub fn set_float(&mut self, joint: usize, index: u16, value: f32) -> Result<()> {
        self.hold(joint, Value::Float(index, value))
    }

    /// Gives the colour, the visibility and the floats of a joint back to the layers.
    pub fn release_attributes(&mut self, joint: usize) -> Result<()> {
        let index = self.checked(joint)?;
        self.write().release_attributes(index, joint);
        Ok(())
    }

    /// Replaces the rest value of any channel of a joint for this instance, such as a team colour or the scale of a
    /// head. The layers play over it.
    pub fn set_base(&mut self, joint: usize, value: impl Into<Value>) -> Result<()> {
        let index = self.index;
        self.write().set_base(index, joint, value.into())
    }

    fn hold(&mut self, joint: usize, value: Value) -> Result<()> {
        self.playback.stacks.instances.hold_attribute(self.index, joint, value)
    }

    /// The index of the instance, if it has this joint.
    fn checked(&self, joint: usize) -> Result<u32> {
        self.playback.stacks.instances.instance(self.index).check_joint(joint).map(|()| self.index)
    }

    fn placement(&self) -> GlobalTransform {
        self.playback.stacks.instances.instance(self.index).placement
    }

    fn read(&mut self, joint: usize, reading: Reading) -> Result<&mut Instances> {
        let index = self.checked(joint)?;
        if self.read.replace(reading) != Some(reading) {
            if reading == Reading::Motion {
                self.playback.read_motion(self.owner, index, self.motion);
            } else {
                let (instances, frame) = self.playback.instances_in_frame();
                instances.read(index, reading, &frame, self.tick);
            }
        }
        Ok(&mut self.playback.stacks.instances)
    }

    fn matrix(&mut self, joint: usize, reading: Reading, root: GlobalTransform) -> Result<GlobalTransform> {
        let index = self.index;
        Ok(self.read(joint, reading)?.read_matrix(index, joint, root))
    }

    fn write(&mut self) -> &mut Instances {
        self.read = None;
        &mut self.playback.stacks.instances
    }
}

impl fmt::Debug for JointsMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rig = &self.playback.stacks.instances.instance(self.index).rig;
        f.debug_struct("JointsMut").field("rig", rig).finish_non_exhaustive()
    }
}
