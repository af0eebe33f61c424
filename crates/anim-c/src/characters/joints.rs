//! Reading and overriding the joints of a spawned instance.

use std::mem::MaybeUninit;

use anim_core::{JointOverride, JointsMut, Value};

use crate::boundary::{
    AnimAnimatorId, AnimBool, AnimInstanceId, AnimMatrix, AnimResult, AnimTransform, AnimValue, ArrayOut, Def, Result,
    array, bad_enum, guard, read_def, required, write_defaults,
};

/// How far along the way to a pose joints are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimStage(pub u32);

impl AnimStage {
    /// With overrides and solvers.
    pub const FINAL: AnimStage = AnimStage(0);
    /// From the layers alone.
    pub const ANIMATED: AnimStage = AnimStage(1);
    /// The same, and with velocities, which cost more samples.
    pub const ANIMATED_WITH_VELOCITY: AnimStage = AnimStage(2);
}

/// A joint as it is now.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimJointPose {
    /// Relative to its parent.
    pub local: AnimTransform,
    /// In the rig's own space, before the placement.
    pub model: AnimMatrix,
    /// In the world.
    pub world: AnimMatrix,
    /// Along the axes of the world, with the placement counted as still. It is zero unless it was asked for.
    pub linear_velocity: [f32; 3],
    /// In radians a second, likewise.
    pub angular_velocity: [f32; 3],
}

fn read_pose(view: &mut JointsMut<'_>, joint: usize, stage: AnimStage) -> Result<AnimJointPose> {
    let (local, model, world) = match stage {
        AnimStage::FINAL => (view.local(joint)?, view.model(joint)?, view.world(joint)?),
        _ => (view.animated_local(joint)?, view.animated_model(joint)?, view.animated_world(joint)?),
    };
    let velocity = (stage == AnimStage::ANIMATED_WITH_VELOCITY).then(|| view.animated_velocity(joint)).transpose()?;
    let [linear_velocity, angular_velocity] =
        velocity.map_or([[0.0; 3]; 2], |velocity| [velocity.linear.into(), velocity.angular.into()]);
    Ok(AnimJointPose {
        local: local.into(),
        model: model.into(),
        world: world.into(),
        linear_velocity,
        angular_velocity,
    })
}

/// Gives the poses of some joints as a list, in the order of `joints`. It evaluates the instance once, at any update
/// rate, and changes nothing. For the latest pose, `anim_instance_get_joint_matrices` costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_joint_read_poses(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    stage: AnimStage,
    joints: *const u32,
    joint_count: usize,
    item_size: usize,
    poses: Option<&mut MaybeUninit<*const AnimJointPose>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let poses = ArrayOut::new(poses, count)?;
        // SAFETY: the caller passes null or an array of that length.
        let joints = unsafe { array(joints, joint_count, "joints") }?;
        if ![AnimStage::FINAL, AnimStage::ANIMATED, AnimStage::ANIMATED_WITH_VELOCITY].contains(&stage) {
            return bad_enum("an AnimStage", stage.0);
        }
        let state = &mut *animator.write()?;
        let (mut view, found) = (state.core.joints(instance.get())?, &mut state.lists.found_poses);
        found.clear();
        for &joint in joints {
            found.push(read_pose(&mut view, joint as usize, stage)?);
        }
        poses.fill(&mut state.lists.poses, item_size, found.iter().copied())
    })
}

/// A transform that you hold a joint at, as for a ragdoll. The joints below it follow. It keeps its scale.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimOverrideDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The transform.
    pub transform: AnimTransform,
    /// Whether that is in the world. By default it is relative to the parent.
    pub is_in_world: AnimBool,
    /// Whether the joint takes the position too. A root always does. Without it, bones do not stretch.
    pub with_position: AnimBool,
    /// From 0 to 1, which is the default.
    pub weight: f32,
    /// Leave it 0.
    pub reserved: u32,
    /// How fast the body moves. `anim_joint_release_all` goes on from it.
    pub linear_velocity: [f32; 3],
    /// How fast it turns, in radians a second.
    pub angular_velocity: [f32; 3],
}

impl Default for AnimOverrideDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            transform: AnimTransform::default(),
            is_in_world: AnimBool::default(),
            with_position: AnimBool::default(),
            weight: 1.0,
            reserved: 0,
            linear_velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimOverrideDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimOverrideDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_override_def_init(def: *mut AnimOverrideDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Overrides the transform of a joint, until it is released.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_joint_override(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    joint: u32,
    def: *const AnimOverrideDef,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let held = if def.is_in_world != 0 {
            JointOverride::world(def.transform)
        } else {
            JointOverride::local(def.transform)
        };
        let held = if def.with_position != 0 { held.with_position() } else { held };
        let held = held.weight(def.weight).velocity(def.linear_velocity, def.angular_velocity);
        animator.write()?.core.joints(instance.get())?.set(joint as usize, held)?;
        Ok(())
    })
}

/// Gives the transform of a joint back to the layers.
#[unsafe(no_mangle)]
pub extern "C" fn anim_joint_release(animator: AnimAnimatorId, instance: AnimInstanceId, joint: u32) -> AnimResult {
    guard(|| {
        animator.write()?.core.joints(instance.get())?.release(joint as usize)?;
        Ok(())
    })
}

/// Gives all transforms back to the layers, by an inertial transition of some seconds.
#[unsafe(no_mangle)]
pub extern "C" fn anim_joint_release_all(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    seconds: f64,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.joints(instance.get())?.release_all(seconds)?;
        Ok(())
    })
}

/// Holds the colour, the visibility or one float of a joint at a value, whatever the layers give.
#[unsafe(no_mangle)]
pub extern "C" fn anim_joint_override_attribute(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    joint: u32,
    value: Option<&AnimValue>,
) -> AnimResult {
    guard(|| {
        let value = required(value, "value")?;
        let (core, joint) = (&mut animator.write()?.core, joint as usize);
        let mut view = core.joints(instance.get())?;
        match value.get()? {
            Value::Color(color) => view.set_color(joint, color)?,
            Value::Visibility(is_visible) => view.set_visible(joint, is_visible)?,
            Value::Float(index, value) => view.set_float(joint, index, value)?,
            _ => return bad_enum("a colour, a visibility or a float", value.channel.0),
        }
        Ok(())
    })
}

/// Gives the colour, the visibility and the floats of a joint back to the layers.
#[unsafe(no_mangle)]
pub extern "C" fn anim_joint_release_attributes(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    joint: u32,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.joints(instance.get())?.release_attributes(joint as usize)?;
        Ok(())
    })
}

/// Replaces a rest value for one instance, such as a team colour. The layers play over it.
#[unsafe(no_mangle)]
pub extern "C" fn anim_joint_set_base(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    joint: u32,
    base: Option<&AnimValue>,
) -> AnimResult {
    guard(|| {
        let base = required(base, "base")?;
        animator.write()?.core.joints(instance.get())?.set_base(joint as usize, base.get()?)?;
        Ok(())
    })
}
