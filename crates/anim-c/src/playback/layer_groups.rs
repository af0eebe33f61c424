//! Layers that blend among themselves.

use std::mem::MaybeUninit;

use anim_core::LayerGroup;

use crate::boundary::{
    AnimAnimatorId, AnimBool, AnimLayerGroupId, AnimMaskId, AnimResult, AnimSubject, Def, guard, read_def_or_default,
    required, write_defaults,
};

/// A group of layers, such as those of the upper body. `AnimPlayDef.group` plays in it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimLayerGroupDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// Its weight at each joint, or zero for none.
    pub mask: AnimMaskId,
    /// 1 by default.
    pub weight: f32,
    /// Whether it adds to the layers beneath. By default it is drawn over them.
    pub is_additive: AnimBool,
}

impl Default for AnimLayerGroupDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), mask: AnimMaskId::default(), weight: 1.0, is_additive: AnimBool::default() }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimLayerGroupDef {}

/// Writes the defaults of `AnimLayerGroupDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_layer_group_def_init(def: *mut AnimLayerGroupDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Adds a group on top of the stack of a subject. `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_layer_group_add(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    def: *const AnimLayerGroupDef,
    group: Option<&mut MaybeUninit<AnimLayerGroupId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def_or_default(def) }?;
        let group = required(group, "group")?;
        let mut settings = if def.is_additive != 0 { LayerGroup::additive() } else { LayerGroup::new() };
        if let Some(mask) = def.mask.optional()? {
            settings = settings.mask(&mask);
        }
        group.write(animator.write()?.core.add_layer_group(subject.get()?, settings.weight(def.weight))?.into());
        Ok(())
    })
}

/// Removes a group and its layers.
#[unsafe(no_mangle)]
pub extern "C" fn anim_layer_group_remove(animator: AnimAnimatorId, group: AnimLayerGroupId) -> AnimResult {
    guard(|| {
        animator.write()?.core.layer_group(group.get())?.remove();
        Ok(())
    })
}

/// Sets the weight of a group. At 0 its layers are not sampled, while their time runs on.
#[unsafe(no_mangle)]
pub extern "C" fn anim_layer_group_set_weight(
    animator: AnimAnimatorId,
    group: AnimLayerGroupId,
    weight: f32,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.layer_group(group.get())?.set_weight(weight)?;
        Ok(())
    })
}

/// Fades all layers of a group out. The group stays.
#[unsafe(no_mangle)]
pub extern "C" fn anim_layer_group_fade_out_all(
    animator: AnimAnimatorId,
    group: AnimLayerGroupId,
    seconds: f64,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.layer_group(group.get())?.fade_out_all(seconds)?;
        Ok(())
    })
}

/// Removes all layers of a group at once. The group stays.
#[unsafe(no_mangle)]
pub extern "C" fn anim_layer_group_stop_all(animator: AnimAnimatorId, group: AnimLayerGroupId) -> AnimResult {
    guard(|| {
        animator.write()?.core.layer_group(group.get())?.stop_all();
        Ok(())
    })
}
