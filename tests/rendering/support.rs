//! Small rigs whose values are easy to work out, and random ones with random stacks.

use anim_core::{
    Animator, Blend, Clip, Curve, GlobalTransform, InstanceId, Joint, LayerGroup, Playable, Rig, Skin, Spin, Transform,
};
use anim_testkit::{Rng, random};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub fn at(x: f32) -> Transform {
    Transform::from_position([x, 0.0, 0.0])
}

/// A base, and a cabin 1 in front of it that is the only joint of the skin.
pub fn lift() -> Outcome<Rig> {
    let cabin = Joint::new("cabin").parent(0).rest(Transform::from_position([0.0, 0.0, 1.0]));
    Ok(Rig::builder().joint(Joint::new("base")).joint(cabin).skin(skin_of(1)).build()?)
}

pub fn skin_of(joint: usize) -> Skin {
    Skin::new([joint], [GlobalTransform::IDENTITY])
}

/// Lifts joint 0 by 1 in each second.
pub fn rise() -> Outcome<Clip> {
    Ok(Clip::builder().position(0, Curve::linear([(0.0, [0.0; 3]), (64.0, [0.0, 64.0, 0.0])])?).build()?)
}

pub fn place_of(palette: &[GlobalTransform]) -> [f32; 3] {
    palette[0].translation().into()
}

pub fn bits(matrices: &[GlobalTransform]) -> &[u32] {
    bytemuck::cast_slice(matrices)
}

pub fn random_clip(rng: &mut Rng, rig: &Rig) -> Outcome<Clip> {
    Ok(random::clip(&random::tracks(rng, rig.joint_count()))?)
}

/// Plays one to four clips of any blend, some masked and some in a group, and perhaps a procedural motion.
pub fn play_random_stack(rng: &mut Rng, anim: &mut Animator, id: InstanceId) -> Outcome {
    let rig = anim.rig(id)?.clone();
    anim.play(id, random_clip(rng, &rig)?.looping())?;
    for _ in 0..rng.below(4) {
        let blend = random::pick(rng, &[Blend::Mix, Blend::Override, Blend::Additive]);
        let mut motion = random_clip(rng, &rig)?.looping().blend(blend).weight(rng.range(0.1, 1.0));
        if rng.chance(0.3) {
            motion = motion.mask(&random::mask(rng, rig.joint_count())?);
        }
        if rng.chance(0.3) {
            let group = anim.add_layer_group(id, LayerGroup::new())?;
            anim.layer_group(group)?.play(motion)?;
        } else {
            anim.play(id, motion)?;
        }
    }
    if rng.chance(0.3) {
        anim.play(id, Spin::new([0.0, 1.0, 0.0], 1.0).mask(&random::mask(rng, rig.joint_count())?))?;
    }
    Ok(())
}

#[track_caller]
pub fn assert_near(found: GlobalTransform, expected: GlobalTransform) {
    let size = expected.to_cols_array().iter().fold(1.0_f32, |size, entry| size.max(entry.abs()));
    let is_near = found.compute_matrix().abs_diff_eq(expected.compute_matrix(), 1e-5 * size);
    assert!(is_near, "{found:?} is not {expected:?}");
}
