//! Whole bodies that differ in names, bone axes, rest pose, facing and proportions.

use anim_core::glam::Vec3;
use anim_core::{
    Animator, Blend, Clip, Compression, Curve, GlobalTransform, Playable, Retarget, Rig, Serial, Transform,
};
use anim_hecs::WorldAnimator;
use anim_testkit::{Rng, random};

use crate::support::{
    ANKLES, Build, HIPS, LIMBS, Outcome, PLAIN, UNREAL, assert_near, at_rest, body, dance, direction, edited, posed,
    rx, ry,
};

const OTHER: Build = Build { names: UNREAL, size: 0.6, arm_length: 0.5, arms_down: 45.0, knees_bent: 20.0, ..PLAIN };

#[test]
fn limbs_point_where_the_sources_do_and_keep_their_lengths() -> Outcome {
    for seed in 0..24 {
        let rng = &mut Rng::new(seed);
        let facing = random::pick(rng, &[ry(0.0), ry(180.0), ry(90.0), ry(33.0), rx(90.0), rx(180.0)]);
        let is_flat = rng.chance(0.3);
        let (source, target) = (body(rng, PLAIN)?, body(rng, Build { facing, is_flat, ..OTHER })?);
        let (clip, rest) = (dance(rng, &source)?, at_rest(&target)?);
        let made = Retarget::builder(&source, &target).build()?.clip(&clip)?;
        for seconds in [0.0, 0.37, 1.0, 1.83] {
            let (from, to) = (posed(&source, &clip, seconds)?, posed(&target, &made, seconds)?);
            for limb in LIMBS {
                assert_near(direction(&to, limb, limb + 1), facing * direction(&from, limb, limb + 1), 1e-4);
            }
            // The last two are the bones that a flat rig lacks.
            for [top, end] in LIMBS.map(|limb| [limb, limb + 1]).into_iter().chain([[HIPS, 10], [3, 6]]) {
                let length = |joints: &[GlobalTransform]| joints[top].translation().distance(joints[end].translation());
                assert!((length(&to) - length(&rest)).abs() < 2e-4, "seed {seed}");
            }
            // With straight legs, the target is the source at 0.6 of its size.
            assert_near(to[HIPS].translation(), facing * from[HIPS].translation() * 0.6, 1e-4);
        }
    }
    Ok(())
}

#[test]
fn feet_stay_flat_on_the_ground_when_bent_legs_are_straightened() -> Outcome {
    let rng = &mut Rng::new(1);
    let (source, target) = (body(rng, PLAIN)?, body(rng, OTHER)?);
    let stand = Curve::constant(source.joints()[5].rest_transform().rotation)?;
    let stand = Clip::builder_for(&source).rotation(5, stand).duration(1.0).build()?;
    let joints = posed(&target, &Retarget::builder(&source, &target).build()?.clip(&stand)?, 0.5)?;
    for ankle in ANKLES {
        assert!((joints[ankle].translation().y - 0.06).abs() < 1e-5);
        assert_near(joints[ankle + 1].translation() - joints[ankle].translation(), [0.0, -0.048, 0.09], 1e-5);
    }
    Ok(())
}

#[test]
fn lowest_foot_of_other_legs_is_as_high_as_the_sources_on_request() -> Outcome {
    let clearance = |rig: &Rig, clip: &Clip, seconds| -> Outcome<f32> {
        let (joints, rest) = (posed(rig, clip, seconds)?, at_rest(rig)?);
        let feet = ANKLES.into_iter().flat_map(|ankle| [ankle, ankle + 1]);
        Ok(feet.map(|foot| joints[foot].translation().y - rest[foot].translation().y).fold(f32::MAX, f32::min))
    };
    for (seed, is_flat) in (0..6).zip([false, true].into_iter().cycle()) {
        let rng = &mut Rng::new(seed);
        let (source, target) = (body(rng, PLAIN)?, body(rng, Build { is_flat, ..OTHER })?);
        let target = edited(&target, |index, joint| {
            let (rest, is_toe) = (joint.rest_transform(), ANKLES.map(|ankle| ankle + 1).contains(&index));
            joint.rest(rest.with_position(rest.position * if is_toe { 1.2 } else { 1.0 }))
        })?;
        let (clip, builder) = (dance(rng, &source)?, Retarget::builder(&source, &target));
        let (plain, grounded) =
            (builder.clone().build()?.clip(&clip)?, builder.keep_feet_on_ground().build()?.clip(&clip)?);
        let mut plain_gap = 0.0_f32;
        for seconds in [0.0, 0.21, 0.9, 1.33, 1.95] {
            let expected = 0.6 * clearance(&source, &clip, seconds)?;
            assert!((clearance(&target, &grounded, seconds)? - expected).abs() < 5e-4, "seed {seed}");
            plain_gap = plain_gap.max((clearance(&target, &plain, seconds)? - expected).abs());
        }
        assert!(plain_gap > 2e-3, "seed {seed}");
    }
    Ok(())
}

#[test]
fn additive_clip_stays_additive() -> Outcome {
    let rng = &mut Rng::new(2);
    let (source, target) = (body(rng, PLAIN)?, body(rng, OTHER)?);
    let (clip, retarget) = (dance(rng, &source)?, Retarget::builder(&source, &target).build()?);
    let still = Curve::constant(source.joints()[5].rest_transform().rotation)?;
    let stand = retarget.clip(&Clip::builder_for(&source).rotation(5, still).duration(2.0).build()?)?;
    let mut anim = Animator::new();
    let id = anim.spawn(&target)?;
    anim.play(id, stand.blend(Blend::Override))?;
    anim.play(id, &retarget.clip(&clip.additive(&source.rest_pose())?)?)?;
    anim.tick(0.8, &Serial)?;
    for (found, expected) in anim.world_matrices(id)?.iter().zip(posed(&target, &retarget.clip(&clip)?, 0.8)?) {
        assert_near(found.translation(), expected.translation(), 1e-4);
    }
    Ok(())
}

#[test]
fn keys_carry_over_one_for_one_where_the_parents_pair() -> Outcome {
    let rng = &mut Rng::new(3);
    let (source, target) = (body(rng, PLAIN)?, body(rng, OTHER)?);
    let (clip, retarget) = (dance(rng, &source)?, Retarget::builder(&source, &target).build()?);
    assert!(retarget.clip(&clip)?.heap_size() <= clip.heap_size());
    assert_eq!(retarget.unpaired().to_string(), "joints only in the source: Armature\njoints only in the target: root");

    let (compressed, _) = clip.compress(Compression::new())?;
    let (from, to) = (posed(&source, &compressed, 0.6)?, posed(&target, &retarget.clip(&compressed)?, 0.6)?);
    assert_near(direction(&to, 8, 9), direction(&from, 8, 9), 1e-3);
    Ok(())
}

#[test]
fn retargeted_clip_plays_in_hecs() -> Outcome {
    let (rng, mut world, mut anim) = (&mut Rng::new(4), hecs::World::new(), WorldAnimator::new());
    let (source, target) = (body(rng, PLAIN)?, body(rng, OTHER)?);
    let (clip, hero) = (dance(rng, &source)?, world.spawn((Transform::from_position(Vec3::X),)));
    anim.add_rig(&mut world, hero, &target)?;
    anim.play(&mut world, hero, &Retarget::builder(&source, &target).build()?.clip(&clip)?)?;
    anim.update(&mut world, 0.5, &Serial)?;
    let found = direction(anim.output(&world, hero)?.joint_matrices(), 7, 8);
    assert_near(found, direction(&posed(&source, &clip, 0.5)?, 7, 8), 1e-4);
    Ok(())
}
