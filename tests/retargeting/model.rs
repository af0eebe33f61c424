//! On random rigs and curves of every kind, a pair makes the same turn in model space: `T = S * S0^-1 * T0`.

use anim_core::glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use anim_core::{Channel, Clip, Joint, Pose, Retarget, Rig, Value};
use anim_testkit::{Rng, random};

use crate::support::{Outcome, edited};

/// The axes of a joint in model space, with the signs of the scales at rest and not their sizes.
fn axes(rig: &Rig, pose: &Pose, index: usize) -> DMat3 {
    let (joint, rest) = (&rig.joints()[index], rig.joints()[index].rest_transform());
    let rotation = match pose.get(index, Channel::Rotation) {
        Some(Value::Rotation(rotation)) => Quat::from_array(rotation),
        _ => rest.rotation,
    };
    let own = DMat3::from_quat(rotation.as_dquat().normalize()) * DMat3::from_diagonal(rest.scale.as_dvec3().signum());
    joint.parent_index().map_or(own, |parent| axes(rig, pose, parent) * own)
}

fn change(rig: &Rig, clip: &Clip, seconds: f64, joint: usize) -> DQuat {
    DQuat::from_mat3(&(axes(rig, &clip.sample(seconds), joint) * axes(rig, &rig.rest_pose(), joint).transpose()))
}

fn with_random_axes(rng: &mut Rng, joint: Joint) -> Joint {
    let signs = Vec3::from([(); 3].map(|()| if rng.chance(0.2) { -1.0 } else { 1.0 }));
    let rest = joint.rest_transform().with_rotation(rng.unit_quat()).with_scale(signs);
    joint.rest(rest)
}

/// The largest angle by which a pair's changes from rest differ.
fn worst_angle(rng: &mut Rng, source: &Rig, target: &Rig, pairs: &[(usize, usize)]) -> Outcome<f64> {
    let names = pairs.iter().map(|&(from, to)| (source.joints()[from].name(), target.joints()[to].name()));
    let builder = Retarget::builder(source, target).map(names).map_only();
    let retarget = builder.references(&source.rest_pose(), &target.rest_pose()).build()?;
    let clip = random::clip(&random::tracks(rng, source.joint_count()))?;
    let (made, mut worst) = (retarget.clip(&clip)?, 0.0_f64);
    for _ in 0..20 {
        let seconds = f64::from(rng.range(0.0, clip.duration() as f32));
        for &(from, to) in pairs {
            let apart = change(source, &clip, seconds, from).inverse() * change(target, &made, seconds, to);
            worst = worst.max(2.0 * DVec3::new(apart.x, apart.y, apart.z).length());
        }
    }
    Ok(worst)
}

#[test]
fn same_tree_with_other_axes_and_mirrored_scales_is_exact() -> Outcome {
    for seed in 0..20 {
        let rng = &mut Rng::new(seed);
        let tree = random::rig(rng, 10)?;
        let source = edited(&tree, |_, joint| with_random_axes(rng, joint))?;
        let target = edited(&tree, |_, joint| with_random_axes(rng, joint))?;
        let worst = worst_angle(rng, &source, &target, &(0..10).map(|joint| (joint, joint)).collect::<Vec<_>>())?;
        assert!(worst < 1e-5, "seed {seed}: {worst}");
    }
    Ok(())
}

#[test]
fn any_two_trees_with_any_map_follow_the_formula() -> Outcome {
    for seed in 0..20 {
        let rng = &mut Rng::new(seed);
        let (source, target) = (random::rig(rng, 8)?, random::rig(rng, 7)?);
        let source = edited(&source, |_, joint| with_random_axes(rng, joint))?;
        let mut joints: Vec<_> = (0..8).collect();
        rng.shuffle(&mut joints);
        let worst = worst_angle(rng, &source, &target, &joints.into_iter().zip(0..4).collect::<Vec<_>>())?;
        // Each of four joints in a line may be 1e-4 off where it is probed, and half as much again in between.
        assert!(worst < 6e-4, "seed {seed}: {worst}");
    }
    Ok(())
}
