//! The same clip for both sides.

use std::ffi::CStr;

use anim_c::assets::clips::{AnimClipDef, AnimTrackDef, anim_clip_create};
use anim_c::boundary::column::AnimConstColumn;
use anim_c::boundary::ids::AnimClipId;
use anim_c::boundary::values::AnimChannel;
use anim_core::{Clip, Curve};

use crate::{Fallible, created};

const KEYS: usize = 31;

#[repr(C)]
struct Key {
    time: f32,
    position: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

/// A second of keys on the position, the rotation and the scale of each joint.
pub(crate) fn clips(name: &CStr, joints: usize, strength: f32) -> Fallible<(Clip, AnimClipId)> {
    let key = |joint: usize, frame: usize| {
        let time = frame as f32 / (KEYS - 1) as f32;
        let x = strength * (time * std::f32::consts::TAU + joint as f32).sin();
        Key { time, position: [x, 0.25, -x], rotation: [x, 0.1, 0.0, 1.0], scale: [1.0 + x; 3] }
    };
    let keys: Vec<[Key; KEYS]> = (0..joints).map(|joint| std::array::from_fn(|frame| key(joint, frame))).collect();
    let (mut clip, mut tracks) = (Clip::builder().name(name.to_str()?), Vec::new());
    for (joint, keys) in keys.iter().enumerate() {
        clip = clip
            .position(joint, Curve::linear(keys.iter().map(|key| (key.time, key.position)))?)
            .rotation(joint, Curve::linear(keys.iter().map(|key| (key.time, key.rotation)))?)
            .scale(joint, Curve::linear(keys.iter().map(|key| (key.time, key.scale)))?);
        let column =
            |offset| AnimConstColumn { data: keys.as_ptr().wrapping_byte_add(offset).cast(), stride: size_of::<Key>() };
        let track = |channel, offset| AnimTrackDef {
            joint: joint as u32,
            channel,
            key_count: KEYS,
            times: column(std::mem::offset_of!(Key, time)),
            values: column(offset),
            ..AnimTrackDef::default()
        };
        tracks.extend([
            track(AnimChannel::POSITION, std::mem::offset_of!(Key, position)),
            track(AnimChannel::ROTATION, std::mem::offset_of!(Key, rotation)),
            track(AnimChannel::SCALE, std::mem::offset_of!(Key, scale)),
        ]);
    }
    let def = AnimClipDef {
        name: name.as_ptr(),
        tracks: tracks.as_ptr(),
        track_count: tracks.len(),
        ..AnimClipDef::default()
    };
    // SAFETY: the def points at the name, the tracks and the keys, which outlive the call.
    Ok((clip.build()?, created(|out| unsafe { anim_clip_create(&def, out) })?))
}
