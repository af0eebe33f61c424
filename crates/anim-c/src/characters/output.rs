//! What a pose has computed.

use std::mem::MaybeUninit;

use anim_core::GlobalTransform;

use crate::animator::frame::AnimSince;
use crate::boundary::{
    AnimAnimatorId, AnimBool, AnimInstanceId, AnimMatrix, AnimResult, ArrayOut, RecordOut, guard, required,
};

/// Gives the placement of an instance, with any root motion that it has followed.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_get_placement(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    placement: Option<&mut MaybeUninit<AnimMatrix>>,
) -> AnimResult {
    guard(|| {
        let placement = required(placement, "placement")?;
        placement.write(animator.read()?.core.output(instance.get())?.placement().into());
        Ok(())
    })
}

/// Gives a view of the matrix of each joint of an instance.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_get_joint_matrices(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    matrices: Option<&mut MaybeUninit<*const AnimMatrix>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let matrices = ArrayOut::new(matrices, count)?;
        matrices.lend(animator.read()?.core.output(instance.get())?.joint_matrices());
        Ok(())
    })
}

/// Gives a view of the palette of one skin: the matrix of each of its joints times the inverse bind matrix.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_get_palette(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    skin: u32,
    matrices: Option<&mut MaybeUninit<*const AnimMatrix>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let matrices = ArrayOut::new(matrices, count)?;
        matrices.lend(animator.read()?.core.palette(instance.get(), skin as usize)?);
        Ok(())
    })
}

/// Gives a view of the palette of the tick before. It needs `anim_instance_keep_previous`.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_get_previous_palette(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    skin: u32,
    matrices: Option<&mut MaybeUninit<*const AnimMatrix>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let matrices = ArrayOut::new(matrices, count)?;
        matrices.lend(animator.read()?.core.output(instance.get())?.previous_palette(skin as usize)?);
        Ok(())
    })
}

/// Gives the place of a palette among all of them, counted in matrices. It keeps that place until a shrink, a copy or a
/// load.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_get_palette_range(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    skin: u32,
    first: Option<&mut MaybeUninit<usize>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let first = required(first, "first")?;
        let count = required(count, "count")?;
        let range = animator.read()?.core.palette_range(instance.get(), skin as usize)?;
        first.write(range.start);
        count.write(range.len());
        Ok(())
    })
}

/// A box along the axes of the world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimBounds {
    /// The least of each axis.
    pub lower: [f32; 3],
    /// The greatest of each axis.
    pub upper: [f32; 3],
}

/// Gives the smallest box that holds every joint, grown by `padding` on each side.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_get_bounds(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    padding: f32,
    bounds: Option<&mut MaybeUninit<AnimBounds>>,
) -> AnimResult {
    guard(|| {
        let bounds = required(bounds, "bounds")?;
        let (lower, upper) = animator.read()?.core.output(instance.get())?.bounds(padding)?.to_arrays();
        bounds.write(AnimBounds { lower, upper });
        Ok(())
    })
}

/// What a joint has besides its matrix.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimJointAttributes {
    /// A view of its floats, such as morph weights.
    pub floats: *const f32,
    /// How many there are.
    pub float_count: u32,
    /// Whether it and all its ancestors are visible.
    pub is_visible: AnimBool,
    /// Its colour.
    pub color: [f32; 4],
}

/// Gives the colour, the visibility and the floats of a joint, as of the latest pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_instance_get_joint_attributes(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    joint: u32,
    attributes: *mut AnimJointAttributes,
    attributes_size: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let attributes = unsafe { RecordOut::new(attributes, attributes_size) }?;
        let (core, joint) = (&animator.read()?.core, joint as usize);
        let output = core.output(instance.get())?;
        let floats = output.joint_floats(joint)?;
        attributes.write(AnimJointAttributes {
            floats: floats.as_ptr(),
            float_count: floats.len() as u32,
            is_visible: output.joint_visible(joint)?.into(),
            color: output.joint_color(joint)?.into(),
        });
        Ok(())
    })
}

/// Lists the instances whose output has changed.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_list_changes(
    animator: AnimAnimatorId,
    since: AnimSince,
    instances: Option<&mut MaybeUninit<*const AnimInstanceId>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let instances = ArrayOut::new(instances, count)?;
        let state = &mut *animator.write()?;
        if since.is_mark()? {
            instances.fill_fixed(&mut state.lists.instances, state.core.unread_instances())?;
        } else {
            instances.fill_fixed(&mut state.lists.instances, state.core.changed_instances())?;
        }
        Ok(())
    })
}

/// Marks the changes of all instances and of their palettes as read.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_mark_changes_read(animator: AnimAnimatorId) -> AnimResult {
    guard(|| {
        animator.write()?.core.mark_instances_read();
        Ok(())
    })
}

/// Gives a view of the palettes of all instances, as one buffer. Upload all of it when your own buffer is new. Entries
/// that belong to no instance mean nothing.
#[unsafe(no_mangle)]
pub extern "C" fn anim_palette_get_all(
    animator: AnimAnimatorId,
    matrices: Option<&mut MaybeUninit<*const AnimMatrix>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let matrices = ArrayOut::new(matrices, count)?;
        matrices.lend(animator.read()?.core.palettes());
        Ok(())
    })
}

/// A part of the buffer of all palettes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimPaletteChange {
    /// A view of that part.
    pub matrices: *const AnimMatrix,
    /// Where it starts, counted in matrices.
    pub first: usize,
    /// How many matrices it has.
    pub count: usize,
}

/// Lists the parts of that buffer to upload. Neighbours are merged, so a crowd in motion is one part.
#[unsafe(no_mangle)]
pub extern "C" fn anim_palette_list_changes(
    animator: AnimAnimatorId,
    since: AnimSince,
    item_size: usize,
    changes: Option<&mut MaybeUninit<*const AnimPaletteChange>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let changes = ArrayOut::new(changes, count)?;
        let state = &mut *animator.write()?;
        let item = |(offset, matrices): (u64, &[GlobalTransform])| AnimPaletteChange {
            matrices: matrices.as_ptr().cast(),
            first: offset as usize / size_of::<AnimMatrix>(),
            count: matrices.len(),
        };
        if since.is_mark()? {
            changes.fill(&mut state.lists.palettes, item_size, state.core.unread_palettes().map(item))?;
        } else {
            changes.fill(&mut state.lists.palettes, item_size, state.core.changed_palettes().map(item))?;
        }
        Ok(())
    })
}
