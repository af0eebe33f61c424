//! A rig of any size, and a clip for it whose values are easy to work out.

use anim_core::{Animator, Clip, Curve, GlobalTransform, InstanceId, Joint, Rig, Skin, Transform};

pub type Outcome<T = ()> = Result<T, anim_core::Error>;

/// Joints in a line, each under the one before, with all of them in one skin.
pub fn chain(joints: usize) -> Outcome<Rig> {
    let rig = (1..joints).fold(Rig::builder().joint(Joint::new("root")), |rig, joint| {
        rig.joint(Joint::new(format!("joint {joint}")).parent(joint - 1))
    });
    rig.skin(Skin::new(0..joints, vec![GlobalTransform::IDENTITY; joints])).build()
}

/// Lifts the root by a step of 1 after each second.
pub fn rise() -> Outcome<Clip> {
    Clip::builder().position(0, Curve::step((0..=64_u8).map(f32::from).map(|time| (time, [0.0, time, 0.0])))?).build()
}

pub fn at(x: f32) -> Transform {
    Transform::from_position([x, 0.0, 0.0])
}

/// The x and the y of the last palette entry.
pub fn shown(anim: &Animator, id: InstanceId) -> Outcome<[f32; 2]> {
    let place = anim.palette(id, 0)?.last().expect("the skin has joints").translation();
    Ok([place.x, place.y])
}

/// Brings a copy of the palettes up to date, as a renderer would.
pub fn upload(anim: &mut Animator, copy: &mut Vec<GlobalTransform>) {
    copy.resize(anim.palettes().len(), GlobalTransform::from_rows([[7.0; 4]; 3]));
    for (offset, matrices) in anim.unread_palettes() {
        copy[offset as usize / size_of::<GlobalTransform>()..][..matrices.len()].copy_from_slice(matrices);
    }
    anim.mark_instances_read();
}
