//! A weight for each joint.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use anim_core::JointMask;

use crate::boundary::{
    AnimLibraryId, AnimMaskId, AnimResult, AnimRigId, Result, array, guard, registered, required, text,
};

registered!(AnimMaskId, JointMask, "mask", b'K');

impl AnimMaskId {
    /// The mask, unless the id is zero.
    pub(crate) fn optional(self) -> Result<Option<JointMask>> {
        (self.bits != 0).then(|| Ok(self.read()?.clone())).transpose()
    }
}

/// Creates a mask from a weight for each joint, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_mask_create(
    weights: *const f32,
    count: usize,
    mask: Option<&mut MaybeUninit<AnimMaskId>>,
) -> AnimResult {
    guard(|| {
        let mask = required(mask, "mask")?;
        // SAFETY: the caller passes null or an array of that length.
        let weights = unsafe { array(weights, count, "weights") }?;
        mask.write(AnimMaskId::create(JointMask::from_weights(weights.iter().copied())?)?);
        Ok(())
    })
}

/// Creates a mask of one joint and all below it.
#[unsafe(no_mangle)]
pub extern "C" fn anim_mask_create_subtree(
    rig: AnimRigId,
    joint: u32,
    mask: Option<&mut MaybeUninit<AnimMaskId>>,
) -> AnimResult {
    guard(|| {
        let mask = required(mask, "mask")?;
        mask.write(AnimMaskId::create(JointMask::subtree(&rig.read()?.core, joint as usize)?)?);
        Ok(())
    })
}

/// Creates an id for a mask of a data file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_mask_create_from_library(
    library: AnimLibraryId,
    name: *const c_char,
    mask: Option<&mut MaybeUninit<AnimMaskId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        let mask = required(mask, "mask")?;
        mask.write(AnimMaskId::create(library.read()?.mask(name)?.clone())?);
        Ok(())
    })
}

/// Destroys the id of a mask. The layers that have it keep it.
#[unsafe(no_mangle)]
pub extern "C" fn anim_mask_destroy(mask: AnimMaskId) -> AnimResult {
    guard(|| mask.destroy())
}
