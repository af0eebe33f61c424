//! Steering the layers of a subject.

use std::mem::MaybeUninit;

use anim_core::UpdateRate;

use crate::boundary::{
    AnimAnimatorId, AnimBool, AnimLayerId, AnimResult, AnimSubject, ArrayOut, RecordOut, bad_enum, fail, guard,
};

/// Removes a layer at once, without committing.
#[unsafe(no_mangle)]
pub extern "C" fn anim_layer_stop(animator: AnimAnimatorId, layer: AnimLayerId) -> AnimResult {
    guard(|| {
        animator.write()?.core.stop(layer.get())?;
        Ok(())
    })
}

/// Lowers the weight of a layer to 0 over some seconds, and then removes it.
#[unsafe(no_mangle)]
pub extern "C" fn anim_layer_fade_out(animator: AnimAnimatorId, layer: AnimLayerId, seconds: f64) -> AnimResult {
    guard(|| {
        animator.write()?.core.fade_out(layer.get(), seconds)?;
        Ok(())
    })
}

/// Sets the weight of a layer, 0 or more.
#[unsafe(no_mangle)]
pub extern "C" fn anim_layer_set_weight(animator: AnimAnimatorId, layer: AnimLayerId, weight: f32) -> AnimResult {
    guard(|| {
        animator.write()?.core.set_weight(layer.get(), weight)?;
        Ok(())
    })
}

/// Sets the speed of a layer, which goes on from where it is. A negative speed plays it backward.
#[unsafe(no_mangle)]
pub extern "C" fn anim_layer_set_speed(animator: AnimAnimatorId, layer: AnimLayerId, speed: f32) -> AnimResult {
    guard(|| {
        animator.write()?.core.set_speed(layer.get(), speed)?;
        Ok(())
    })
}

/// Stops or resumes the time of a layer. It keeps driving its channels.
#[unsafe(no_mangle)]
pub extern "C" fn anim_layer_set_paused(
    animator: AnimAnimatorId,
    layer: AnimLayerId,
    is_paused: AnimBool,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.set_paused(layer.get(), is_paused != 0)?;
        Ok(())
    })
}

/// Jumps to some seconds from the start of a layer, counted across its repeats. No marker fires.
#[unsafe(no_mangle)]
pub extern "C" fn anim_layer_seek(animator: AnimAnimatorId, layer: AnimLayerId, seconds: f64) -> AnimResult {
    guard(|| {
        animator.write()?.core.seek(layer.get(), seconds)?;
        Ok(())
    })
}

/// Where a layer has come to.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimLayerInfo {
    /// The seconds within its motion, from 0 to the duration.
    pub time: f64,
    /// Its weight times its fade.
    pub weight: f32,
    /// Whether it has not yet come to its end.
    pub is_playing: AnimBool,
}

/// Gives the time and the weight of a layer. One that has gone away gives `ANIM_RESULT_STALE_ID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_layer_get_info(
    animator: AnimAnimatorId,
    layer: AnimLayerId,
    info: *mut AnimLayerInfo,
    info_size: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let info = unsafe { RecordOut::new(info, info_size) }?;
        let (core, layer) = (&animator.read()?.core, layer.get());
        info.write(AnimLayerInfo {
            time: core.layer_time(layer)?,
            weight: core.layer_weight(layer)?,
            is_playing: core.is_playing(layer).into(),
        });
        Ok(())
    })
}

/// Removes all layers of a subject at once. The next apply or pose restores its bases.
#[unsafe(no_mangle)]
pub extern "C" fn anim_subject_stop_all(animator: AnimAnimatorId, subject: AnimSubject) -> AnimResult {
    guard(|| {
        animator.write()?.core.stop_all(subject.get()?)?;
        Ok(())
    })
}

/// Lists the layers of a subject, from the bottom up.
#[unsafe(no_mangle)]
pub extern "C" fn anim_subject_list_layers(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    layers: Option<&mut MaybeUninit<*const AnimLayerId>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let layers = ArrayOut::new(layers, count)?;
        let state = &mut *animator.write()?;
        layers.fill_fixed(&mut state.lists.layers, state.core.layers(subject.get()?)?.into_iter())
    })
}

/// How often a subject is evaluated. Its time and its events run on at the full rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimUpdateRate(pub u32);

impl AnimUpdateRate {
    /// On every nth advance. Between its turns an instance stays where it is.
    pub const EVERY: AnimUpdateRate = AnimUpdateRate(0);
    /// On every nth advance. Between its turns an instance follows its placement.
    pub const POSE_EVERY: AnimUpdateRate = AnimUpdateRate(1);
    /// Not at all.
    pub const NEVER: AnimUpdateRate = AnimUpdateRate(2);
}

/// Evaluates a subject less often. `n` runs from 1 to 65,535. Those that share a rate take turns, and setting the same
/// rate again keeps the turn.
#[unsafe(no_mangle)]
pub extern "C" fn anim_subject_set_update_rate(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    rate: AnimUpdateRate,
    n: u32,
) -> AnimResult {
    guard(|| {
        let period = || u16::try_from(n).or_else(|_| fail(AnimResult::OUT_OF_RANGE, "an update rate is above 65535"));
        let rate = match rate {
            AnimUpdateRate::EVERY => UpdateRate::Every(period()?),
            AnimUpdateRate::POSE_EVERY => UpdateRate::PoseEvery(period()?),
            AnimUpdateRate::NEVER => UpdateRate::Never,
            _ => return bad_enum("an AnimUpdateRate", rate.0),
        };
        animator.write()?.core.set_update_rate(subject.get()?, rate)?;
        Ok(())
    })
}
