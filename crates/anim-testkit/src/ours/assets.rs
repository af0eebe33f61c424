//! A scene's skeleton and clips as anim's assets.

use anim_core::{Clip, Curve, Error, Joint, Rig, RigBuilder};

use crate::scenes::{ClipData, ExportedClip, JointData};

/// The rig of a skeleton.
pub fn rig(joints: &[JointData]) -> Result<Rig, Error> {
    rig_builder(joints).build()
}

pub(super) fn rig_builder(joints: &[JointData]) -> RigBuilder {
    let joint = |data: &JointData| {
        let joint = Joint::new(data.name).rest(data.rest);
        match data.parent {
            Some(parent) => joint.parent(parent),
            None => joint,
        }
    };
    joints.iter().map(joint).fold(Rig::builder(), |rig, joint| rig.joint(joint))
}

/// A clip for that rig. An additive one holds its difference from the rest pose.
pub fn clip(rig: &Rig, data: &ClipData) -> Result<Clip, Error> {
    let mut builder = Clip::builder_for(rig);
    for (joint, tracks) in data.joints.iter().enumerate() {
        builder = builder
            .position(joint, Curve::linear(tracks.position.keys())?)
            .rotation(joint, Curve::linear(tracks.rotation.keys())?)
            .scale(joint, Curve::linear(tracks.scale.keys())?);
    }
    let clip = builder.build()?;
    if data.additive { clip.additive(&rig.rest_pose()) } else { Ok(clip) }
}

/// A clip with the tracks that the export has, constant ones included.
pub(super) fn exported_clip(rig: &Rig, data: &ExportedClip) -> Result<Clip, Error> {
    let mut builder = Clip::builder_for(rig);
    for (joint, tracks) in data.joints.iter().enumerate() {
        if let Some(track) = &tracks.position {
            builder = builder.position(joint, Curve::linear(track.keys())?);
        }
        if let Some(track) = &tracks.rotation {
            builder = builder.rotation(joint, Curve::linear(track.keys())?);
        }
        if let Some(track) = &tracks.scale {
            builder = builder.scale(joint, Curve::linear(track.keys())?);
        }
    }
    builder.build()
}
