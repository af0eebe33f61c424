//! Spawning and placing instances.

use std::mem::MaybeUninit;

use anim_core::{GlobalTransform, Space, TargetId, Transform};

use crate::boundary::{
    AnimAnimatorId, AnimBool, AnimInstanceId, AnimMatrix, AnimResult, AnimRigId, AnimTargetId, AnimTransform, array,
    bad_enum, guard, required,
};

/// Adds an instance whose joints the animator keeps. `anim_animator_pose` computes its matrices and palettes.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_spawn(
    animator: AnimAnimatorId,
    rig: AnimRigId,
    instance: Option<&mut MaybeUninit<AnimInstanceId>>,
) -> AnimResult {
    guard(|| {
        let instance = required(instance, "instance")?;
        instance.write(animator.write()?.core.spawn(&rig.read()?.core)?.into());
        Ok(())
    })
}

/// Adds an instance whose joints are targets of yours, one for each joint. `anim_animator_apply` writes their local
/// values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_instance_bind(
    animator: AnimAnimatorId,
    rig: AnimRigId,
    joints: *const AnimTargetId,
    count: usize,
    instance: Option<&mut MaybeUninit<AnimInstanceId>>,
) -> AnimResult {
    guard(|| {
        let instance = required(instance, "instance")?;
        // SAFETY: the caller passes null or an array of that length.
        let joints = unsafe { array(joints.cast::<TargetId>(), count, "joints") }?;
        instance.write(animator.write()?.core.bind(&rig.read()?.core, joints)?.into());
        Ok(())
    })
}

/// Removes an instance and its layers.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_despawn(animator: AnimAnimatorId, instance: AnimInstanceId) -> AnimResult {
    guard(|| {
        animator.write()?.core.despawn(instance.get())?;
        Ok(())
    })
}

/// Places a spawned instance in the world.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_set_placement(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    placement: Option<&AnimMatrix>,
) -> AnimResult {
    guard(|| {
        let placement = required(placement, "placement")?;
        let placement = GlobalTransform::from(*placement);
        animator.write()?.core.set_placement(instance.get(), placement)?;
        Ok(())
    })
}

/// The same as `anim_instance_set_placement`, from a transform whose rotation is of unit length.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_set_transform(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    transform: Option<&AnimTransform>,
) -> AnimResult {
    guard(|| {
        let transform = required(transform, "transform")?;
        let transform = Transform::from(*transform);
        animator.write()?.core.set_placement(instance.get(), transform)?;
        Ok(())
    })
}

/// Says that an instance has jumped. It is posed at once at any update rate, shows no motion from its previous
/// palettes, and takes its spring bones along.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_teleport(animator: AnimAnimatorId, instance: AnimInstanceId) -> AnimResult {
    guard(|| {
        animator.write()?.core.instance_mut(instance.get())?.teleport();
        Ok(())
    })
}

/// What the matrices of an instance lead to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimSpace(pub u32);

impl AnimSpace {
    /// The world: they include the placement. This is the default.
    pub const WORLD: AnimSpace = AnimSpace(0);
    /// The rig's own space. Your shader applies the placement, so moving the instance changes no palette.
    pub const MODEL: AnimSpace = AnimSpace(1);
}

/// Sets the space of the joint matrices and the palettes of an instance.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_set_space(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    space: AnimSpace,
) -> AnimResult {
    guard(|| {
        let space = match space {
            AnimSpace::WORLD => Space::World,
            AnimSpace::MODEL => Space::Model,
            _ => return bad_enum("an AnimSpace", space.0),
        };
        animator.write()?.core.instance_mut(instance.get())?.set_space(space);
        Ok(())
    })
}

/// Says whether an instance keeps the palettes of the tick before, for motion vectors.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_keep_previous(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    keeps: AnimBool,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.instance_mut(instance.get())?.keep_previous(keeps != 0);
        Ok(())
    })
}
