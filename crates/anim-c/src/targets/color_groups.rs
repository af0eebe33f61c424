//! Many targets that are tinted as one.

use std::mem::MaybeUninit;

use anim_core::TargetId;

use crate::boundary::{AnimAnimatorId, AnimBool, AnimResult, AnimTargetId, array, guard, required};

/// Makes a target the root of a colour group: its tints and colour layers reach each slot, from that slot's own colour.
/// A slot is in one group at a time. One that is left out is restored by the next apply. Pass the root to each apply,
/// even if it has no colour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_color_group_set_slots(
    animator: AnimAnimatorId,
    root: AnimTargetId,
    slots: *const AnimTargetId,
    count: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or an array of that length.
        let slots = unsafe { array(slots.cast::<TargetId>(), count, "slots") }?;
        animator.write()?.core.set_slots(root.get(), slots)?;
        Ok(())
    })
}

/// Says whether what a root gets as a slot of another group reaches its own slots too.
#[unsafe(no_mangle)]
pub extern "C" fn anim_color_group_set_nested(
    animator: AnimAnimatorId,
    root: AnimTargetId,
    is_nested: AnimBool,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.set_nested(root.get(), is_nested != 0)?;
        Ok(())
    })
}

/// Tells whether a tint or a layer will drive the colour of a root at the next apply. Its slots need collecting only
/// then.
#[unsafe(no_mangle)]
pub extern "C" fn anim_color_group_get_driven(
    animator: AnimAnimatorId,
    root: AnimTargetId,
    is_driven: Option<&mut MaybeUninit<AnimBool>>,
) -> AnimResult {
    guard(|| {
        let is_driven = required(is_driven, "is_driven")?;
        is_driven.write(animator.read()?.core.is_color_driven(root.get())?.into());
        Ok(())
    })
}
