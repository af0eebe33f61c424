//! How far clips move their subject.

use anim_core::{Ownership, RootMotion, Transform};

use crate::boundary::{
    AnimAnimatorId, AnimBool, AnimInstanceId, AnimResult, AnimSubject, AnimTransform, RecordOut, guard, required,
};
use crate::targets::ownership::check_row;

/// A way that root motion has gone.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimRootMotion {
    /// How far, in the frame that the subject had before.
    pub travel: [f64; 3],
    /// The radians about the up axis of the rig.
    pub turn: f64,
}

impl From<RootMotion> for AnimRootMotion {
    fn from(motion: RootMotion) -> Self {
        Self { travel: motion.travel(), turn: motion.turn() }
    }
}

/// Gives the root motion of the latest advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_root_motion_get_step(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    step: *mut AnimRootMotion,
    step_size: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let step = unsafe { RecordOut::new(step, step_size) }?;
        step.write(animator.read()?.core.root_step(subject.get()?)?.into());
        Ok(())
    })
}

/// Gives the sum of all steps. Its bits do not depend on how time was split into ticks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_root_motion_get_total(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    total: *mut AnimRootMotion,
    total_size: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let total = unsafe { RecordOut::new(total, total_size) }?;
        total.write(animator.read()?.core.root_total(subject.get()?)?.into());
        Ok(())
    })
}

/// Moves a transform of yours by the step of the latest advance.
#[unsafe(no_mangle)]
pub extern "C" fn anim_root_motion_move(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    transform: Option<&mut AnimTransform>,
) -> AnimResult {
    guard(|| {
        let transform = required(transform, "transform")?;
        let from = Transform::from(*transform);
        check_row(&from, Ownership::SHARED)?;
        *transform = animator.write()?.core.root_step(subject.get()?)?.moved(from).into();
        Ok(())
    })
}

/// Says whether each advance moves the placement of a spawned instance by its step. If you set the placement, as for a
/// collision, it goes on from there.
#[unsafe(no_mangle)]
pub extern "C" fn anim_root_motion_follow(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    follows: AnimBool,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.character(instance.get())?.follow_root_motion(follows != 0)?;
        Ok(())
    })
}
