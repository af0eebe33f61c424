//! Clips that are made from other clips.

use std::mem::MaybeUninit;

use anim_core::RootSplit;

use super::clips::{AnimMarkerDef, add_markers};
use crate::boundary::{
    AnimBool, AnimClipId, AnimResult, AnimRigId, Def, fail, guard, read_def, required, write_defaults,
};

/// Creates a copy of a clip that has more markers and windows. It shares the keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_clip_create_with_markers(
    source: AnimClipId,
    markers: *const AnimMarkerDef,
    count: usize,
    clip: Option<&mut MaybeUninit<AnimClipId>>,
) -> AnimResult {
    guard(|| {
        let clip = required(clip, "clip")?;
        let builder = source.read()?.core.to_builder();
        // SAFETY: the defs are the caller's.
        let builder = unsafe { add_markers(builder, markers, count) }?;
        clip.write(AnimClipId::create(builder.build()?)?);
        Ok(())
    })
}

/// Creates a copy of a looping gait that has a sync marker, "left" or "right", wherever that foot comes down. The feet
/// are joints. A foot that stays on the ground gets no marker, and a clip that has sync markers gets no more.
#[unsafe(no_mangle)]
pub extern "C" fn anim_clip_create_with_foot_markers(
    source: AnimClipId,
    left_foot: u32,
    right_foot: u32,
    clip: Option<&mut MaybeUninit<AnimClipId>>,
) -> AnimResult {
    guard(|| {
        let (clip, feet) = (required(clip, "clip")?, [("left", left_foot as usize), ("right", right_foot as usize)]);
        clip.write(AnimClipId::create(source.read()?.core.with_foot_markers(feet)?)?);
        Ok(())
    })
}

/// Creates a copy of a clip for the joints of another rig that have the same names. Values are not adjusted for other
/// proportions. In Rust this is `Clip::retarget`.
#[unsafe(no_mangle)]
pub extern "C" fn anim_clip_create_for_rig(
    source: AnimClipId,
    rig: AnimRigId,
    clip: Option<&mut MaybeUninit<AnimClipId>>,
) -> AnimResult {
    guard(|| {
        let clip = required(clip, "clip")?;
        clip.write(AnimClipId::create(source.read()?.core.retarget(&rig.read()?.core)?)?);
        Ok(())
    })
}

/// Creates the clip of the changes from a reference pose, which plays as an additive layer. That pose is `reference` at
/// `seconds`, over the rest pose of `rig`. One of those two ids may be zero.
#[unsafe(no_mangle)]
pub extern "C" fn anim_clip_create_additive(
    source: AnimClipId,
    rig: AnimRigId,
    reference: AnimClipId,
    seconds: f64,
    clip: Option<&mut MaybeUninit<AnimClipId>>,
) -> AnimResult {
    guard(|| {
        let clip = required(clip, "clip")?;
        if !seconds.is_finite() {
            return fail(AnimResult::NOT_FINITE, "the time of a reference pose is not finite");
        }
        let pose = match (rig.bits, reference.bits) {
            (_, 0) => rig.read()?.core.rest_pose(),
            (0, _) => reference.read()?.core.sample(seconds),
            _ => reference.read()?.core.sample(seconds).or(&rig.read()?.core.rest_pose()),
        };
        clip.write(AnimClipId::create(source.read()?.core.additive(&pose)?)?);
        Ok(())
    })
}

/// What to split off a clip as root motion. By default that is the level travel of a joint, and its turn about the up
/// axis.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimRootSplitDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The joint. Use the same for all clips of a character.
    pub joint: u32,
    /// Whether the level travel is taken. True by default.
    pub with_travel: AnimBool,
    /// Whether the turn is taken. True by default.
    pub with_turn: AnimBool,
    /// Whether the rise and fall are taken too, as for a climb.
    pub with_height: AnimBool,
    /// Whether the facing of the first frame stays in the pose. Set it when the joint is the hips.
    pub keeps_facing: AnimBool,
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for AnimRootSplitDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            joint: 0,
            with_travel: 1,
            with_turn: 1,
            with_height: AnimBool::default(),
            keeps_facing: AnimBool::default(),
            reserved: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimRootSplitDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimRootSplitDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_root_split_def_init(def: *mut AnimRootSplitDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Creates a copy of a clip that plays on the spot, and moves its subject by root motion instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_clip_create_with_root_motion(
    source: AnimClipId,
    def: *const AnimRootSplitDef,
    clip: Option<&mut MaybeUninit<AnimClipId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let clip = required(clip, "clip")?;
        let mut split = RootSplit::joint(def.joint as usize);
        if def.with_travel == 0 {
            split = split.without_travel();
        }
        if def.with_turn == 0 {
            split = split.without_turn();
        }
        if def.with_height != 0 {
            split = split.with_height();
        }
        if def.keeps_facing != 0 {
            split = split.keep_facing();
        }
        clip.write(AnimClipId::create(source.read()?.core.split_root_motion(split)?)?);
        Ok(())
    })
}
