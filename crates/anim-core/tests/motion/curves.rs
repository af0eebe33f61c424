//! Curves and clips, sampled alone and played.

use std::f32::consts::TAU;

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

/// Checks a curve on its own and through the kernels, at 0, 0.5, 1 and so on.
#[track_caller]
fn assert_runs<const N: usize>(curve: Curve<f32>, expected: [f64; N]) -> Outcome {
    assert_all_near(std::array::from_fn(|index| curve.sample(index as f64 / 2.0)), expected);
    // A clip of one joint and a clip of several are laid out differently.
    let rig = Rig::builder().joint(Body::PLAIN.joint("a")).joint(Body::PLAIN.joint("b")).build()?;
    for joint in 0..2 {
        on_rigs(&rig, |s| {
            s.play(Clip::builder().float(joint, 1, curve.clone()).duration(9.0).build()?)?;
            for (index, expected) in expected.into_iter().enumerate() {
                assert_near(s.tick(if index == 0 { 0.0 } else { 0.5 })?.joint(joint).floats[1], expected);
            }
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn time_clamps_at_both_ends() -> Outcome {
    assert_runs(Curve::linear([(0.5, 2.0), (1.5, 4.0)])?, [2.0, 2.0, 3.0, 4.0, 4.0])?;
    assert_runs(Curve::from_fn(0.5..=1.5, |t| t * t)?, [0.25, 0.25, 1.0, 2.25, 2.25])?;
    let curve = Curve::<f32>::linear([(0.5, 2.0), (1.5, 4.0)])?;
    assert_eq!([f64::NAN, f64::NEG_INFINITY, f64::INFINITY].map(|time| curve.sample(time)), [2.0, 2.0, 4.0]);
    Ok(())
}

#[test]
fn step_holds_until_the_next_key() -> Outcome {
    assert_runs(Curve::step([(0.0, 1.0), (1.0, 5.0), (1.75, 3.0)])?, [1.0, 1.0, 5.0, 5.0, 3.0])
}

#[test]
fn one_key_is_a_constant() -> Outcome {
    assert_runs(Curve::linear([(0.75, 3.0)])?, [3.0; 4])?;
    assert_runs(Curve::cubic([(0.75, [9.0, 3.0, 9.0])])?, [3.0; 4])
}

#[test]
fn two_keys_at_one_time_are_a_jump() -> Outcome {
    assert_runs(Curve::linear([(0.0, 0.0), (1.0, 2.0), (1.0, 10.0), (2.0, 20.0)])?, [0.0, 1.0, 10.0, 15.0, 20.0])?;
    assert_runs(Curve::linear([(0.5, 1.0), (0.5, 2.0), (1.5, 4.0), (1.5, 9.0)])?, [1.0, 2.0, 3.0, 9.0, 9.0])
}

#[test]
fn cubic_keys_are_hermite_with_tangents_per_second() -> Outcome {
    // The keys of t³ reproduce it.
    assert_runs(Curve::cubic([(0.0, [7.0, 0.0, 0.0]), (2.0, [12.0, 8.0, 7.0])])?, [0.0, 0.125, 1.0, 3.375, 8.0, 8.0])
}

#[test]
fn rotation_keys_are_normalised_and_slerped() -> Outcome {
    let curve = Curve::<Quat>::linear([(0.0, Quat::IDENTITY * 3.0), (1.0, rz(176.0) * 0.1)])?;
    assert!(curve.sample(0.25).abs_diff_eq(rz(44.0), 1e-6));
    everywhere(Body::PLAIN, |s| {
        s.play(Clip::builder().rotation(0, curve.clone()).build()?)?;
        (1..=8).try_for_each(|step| s.tick(0.125).map(|s| s.assert_rotation(rz(22.0 * step as f32))))
    })
}

#[test]
fn position_curve_maps_into_a_whole_transform() -> Outcome {
    let path = Curve::<Vec3>::linear([(1.0, Vec3::ZERO), (2.0, Vec3::X * 4.0)])?;
    let whole = path.map(|position| Transform::new(position, rz(position.x * 10.0), Vec3::ONE));
    assert_eq!(whole.domain(), 1.0..=2.0);
    everywhere(Body::PLAIN, |s| {
        s.play(Clip::builder().transform(0, whole.clone()).build()?)?;
        assert_eq!(s.tick(1.75)?.x(), 3.0);
        s.assert_rotation(rz(30.0));
        Ok(())
    })
}

#[test]
fn baked_curve_stays_within_its_tolerance() -> Outcome {
    let path = |t: f32| {
        let position = [5.0 * (t * TAU).cos(), (t - 1.234).abs(), (t * t * 3.0).sin()];
        Transform::new(position, about(Vec3::X, 300.0 * t) * rz(50.0 * (t * 4.0).sin()), [1.0 + t * t; 3])
    };
    let cubic = Curve::<f32>::cubic([(0.0, [0.0, 0.0, 9.0]), (1.0, [4.0, 1.0, -6.0]), (3.0, [5.0, 2.0, 0.0])])?;
    for tolerance in [0.1, 1e-3] {
        let (baked, lines) = (Curve::<Transform>::from_fn(0.0..=3.0, path)?.bake(tolerance)?, cubic.bake(tolerance)?);
        assert!(format!("{baked:?} {lines:?}").matches("Linear keys").count() == 4);
        for t in (0..=6007).map(|step| step as f32 * 3.0 / 6007.0) {
            let (exact, near) = (path(t), baked.sample(t));
            let turn = 2.0 * (exact.rotation.inverse() * near.rotation).xyz().length();
            let gaps = [exact.position.distance(near.position), exact.scale.distance(near.scale), turn];
            assert!(gaps.iter().all(|&gap| gap <= tolerance), "{gaps:?} at {t}");
            assert!((lines.sample(t) - cubic.sample(t)).abs() <= tolerance);
        }
    }
    Ok(())
}

#[test]
fn baking_keeps_a_jump() -> Outcome {
    let baked = Curve::<f32>::from_fn(0.0..=1.0, |t| if t < 0.3 { 0.0 } else { 5.0 })?.bake(0.01)?;
    assert_eq!([0.29999, 0.30001].map(|t| baked.sample(t)), [0.0, 5.0]);
    let baked = Curve::<bool>::from_fn(0.0..=1.0, |t| t > 0.3)?.bake(0.01)?;
    assert_eq!([0.29999, 0.30001].map(|t| baked.sample(t)), [false, true]);
    Ok(())
}

#[test]
fn copies_of_a_clip_that_was_cut_short_keep_its_duration() -> Outcome {
    let rig = Rig::builder().joint(Joint::new("root")).build()?;
    let clip = Clip::builder_for(&rig).position(0, Curve::linear([(0.0, Vec3::ZERO), (2.0, Vec3::X)])?);
    let clip = clip.duration(1.0).build()?;
    let copies = [clip.additive(&rig.rest_pose())?, clip.retarget(&rig)?, clip.to_builder().marker("M", 0.5).build()?];
    assert_eq!(copies.map(|copy| copy.duration()), [1.0; 3]);
    Ok(())
}

#[test]
fn clip_lasts_until_its_last_key_or_marker_unless_told() -> Outcome {
    let clip = ramp(2.0, &[])?;
    assert_eq!(clip.duration(), 2.0);
    assert_eq!(clip.to_builder().marker("late", 3.0).build()?.duration(), 3.0);
    assert_eq!(clip.sample(0.5).get(0, Channel::Position), Some(x(5.0)));
    assert_eq!(clip.sample(0.5).get(0, Channel::Scale), None);
    everywhere(Body::PLAIN, |s| {
        s.play(clip.to_builder().duration(1.0).build()?)?;
        assert_eq!((s.tick(1.5)?.x(), s.events()), (10.0, "Finished".into()));
        Ok(())
    })
}

#[test]
fn noise_of_an_exporter_in_a_rotation_counts_as_zero() -> Outcome {
    let key = |x: f32, y: f32| Value::rotation([x, y, 0.6, 0.8]);
    let curve = Curve::linear([(0.0, [3e-24, 1e-9, 0.6, 0.8]), (1.0, [-1e-38, 9e-11, 0.6, 0.8])])?;
    let clip = Clip::builder().rotation(0, curve).build()?;
    let joint = Joint::new("root").rest(Transform::new([0.0; 3], [2e-33, 1e-9, 0.6, 0.8], [1.0; 3]));
    assert_eq!(Rig::builder().joint(joint).build()?.rest_pose().get(0, Channel::Rotation), Some(key(0.0, 1e-9)));
    assert_eq!(clip.sample(0.0).get(0, Channel::Rotation), Some(key(0.0, 1e-9)));
    assert_eq!(clip.sample(1.0).get(0, Channel::Rotation), Some(key(0.0, 0.0)));
    Ok(())
}

#[test]
fn joint_keeps_its_shear_under_a_key_that_repeats_its_noisy_rest_rotation() -> Outcome {
    let sheared = GlobalTransform::from_rows([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.5, 0.0], [1e-20, 0.0, 1.0, 0.0]]);
    let rig = Rig::builder().joint(Joint::new("root").matrix(sheared)).build()?;
    let rest = rig.joints()[0].rest_transform().rotation.to_array();
    let clip = Clip::builder_for(&rig).rotation(0, Curve::linear([(0.0, rest), (1.0, rest)])?).build()?;
    let mut anim = Animator::new();
    let id = anim.spawn(&rig)?;
    anim.play(id, &clip)?;
    anim.tick(0.5, &Serial)?;
    assert_eq!(anim.world_matrices(id)?, [sheared]);
    Ok(())
}
