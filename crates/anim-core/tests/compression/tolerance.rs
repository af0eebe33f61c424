//! No point strays farther than was asked, on keys or between them.

use std::f32::consts::{PI, TAU};

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::stray::Shell;
use anim_testkit::{Fallible, Rng};

use crate::fixtures::*;

#[test]
fn long_chain_keeps_the_tolerance() -> Fallible {
    let rig = chain(50, 0.1)?;
    let sway = Curve::linear(keys(60, |time| Quat::from_rotation_z(0.01f32.to_radians() * (PI * time).sin())))?;
    let exact = (0..50).fold(Clip::builder_for(&rig), |clip, joint| clip.rotation(joint, sway.clone())).build()?;
    // Joint i is 0.1 (49 - i) from the tip, which sums to 122.5 m. Each bone's own end moves by 0.017 mm.
    let still = Shell::new(&rig, 0.0).sampled_error(&exact, &Clip::builder().build()?);
    assert!((still - 122.5 * 0.01f64.to_radians()).abs() < 1e-5, "{still}");
    assert!(checked(&rig, &exact, TENTH_MM)?.heap_size() < exact.heap_size() / 3);
    Ok(())
}

#[test]
fn long_travel_and_half_turns_compress() -> Fallible {
    let rig = Rig::builder().joint(Joint::new("traveller")).joint(Joint::new("turner"));
    let rig = rig.joint(bone(2, Some(1), Vec3::X * 0.5)).build()?;
    let travel = keys(300, |time| Vec3::new(20.0 * time, 0.1 * (9.0 * time).sin(), 0.0));
    let turn = keys(300, |time| Quat::from_rotation_y(PI + 0.6 * (2.0 * time).sin()));
    let exact =
        Clip::builder_for(&rig).position(0, Curve::linear(travel)?).rotation(1, Curve::linear(turn)?).build()?;
    assert!(checked(&rig, &exact, TENTH_MM)?.heap_size() < exact.heap_size() * 3 / 4);
    Ok(())
}

#[test]
fn keys_half_a_turn_apart_keep_their_way_round_and_whole_turns_stay_whole() -> Fallible {
    let rig = chain(3, 0.3)?;
    for per_key in [PI, PI - 1e-4, 3.0, 1.0, TAU / 30.0] {
        let spin = keys(60, |time| Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), per_key * (time * 30.0).round()));
        checked(&rig, &Clip::builder().rotation(0, Curve::linear(spin)?).build()?, MM)?;
    }
    Ok(())
}

#[test]
fn a_looser_tolerance_holds_with_fewer_bytes() -> Fallible {
    for seed in 0..3 {
        let mut rng = Rng::new(seed);
        let rig = creature(&mut rng, 0.2, Vec3::ONE)?;
        let exact = dance(&mut rng, &rig)?.build()?;
        let [fine, medium, coarse] =
            [TENTH_MM, MM, 0.03].map(|limit| checked(&rig, &exact, limit).unwrap().heap_size());
        assert!(coarse < medium && medium < fine && fine < exact.heap_size() * 2 / 3, "{fine} {medium} {coarse}");
    }
    Ok(())
}

#[test]
fn scale_in_the_rig_counts() -> Fallible {
    for (length, scale) in [(0.002, Vec3::splat(100.0)), (20.0, Vec3::splat(0.01)), (0.2, Vec3::new(4.0, -1.0, 0.25))] {
        let mut rng = Rng::new(4);
        let rig = creature(&mut rng, length, scale)?;
        let exact = dance(&mut rng, &rig)?.build()?;
        assert!(checked(&rig, &exact, MM)?.heap_size() < exact.heap_size() * 2 / 3);
    }
    Ok(())
}

#[test]
fn a_joint_that_is_hidden_by_a_scale_of_zero_is_measured_as_if_shown() -> Fallible {
    let [hidden, shown] = [Vec3::ZERO, Vec3::ONE].map(|scale| creature(&mut Rng::new(5), 0.2, scale).unwrap());
    let exact = dance(&mut Rng::new(6), &shown)?.without_curve(20, Channel::Scale).build()?;
    let (small, _) = exact.compress_for(&hidden, within(MM))?;
    assert!(Shell::new(&shown, 0.03).sampled_error(&exact, &small) <= MM.into());
    assert!(small.heap_size() < exact.heap_size() / 2);
    Ok(())
}

#[test]
fn the_unit_and_the_radius_are_in_metres() -> Fallible {
    let mut rng = Rng::new(7);
    let rig = creature(&mut rng, 20.0, Vec3::ONE)?;
    let exact = dance(&mut rng, &rig)?.build()?;
    let (small, report) = exact.compress(within(MM).unit(0.01)?.radius(2.0)?)?;
    let centimetres = Shell::new(&rig, 200.0).sampled_error(&exact, &small);
    assert!(0.02 < centimetres && centimetres <= 0.1, "{centimetres}");
    assert!(0.0002 < report.error && report.error <= MM, "{report:?}");
    Ok(())
}

#[test]
fn curves_with_key_times_of_their_own_keep_the_tolerance() -> Fallible {
    let (mut rng, rig) = (Rng::new(8), chain(12, 0.15)?);
    let mut clip = Clip::builder_for(&rig);
    for joint in 0..12 {
        let (turn, mut time) = (wander(&mut rng, 0.5), -0.2);
        let times = std::iter::repeat_with(|| {
            time += rng.range(0.001, 0.1);
            time
        });
        clip = clip.rotation(joint, Curve::linear(times.take(40).map(|at| (at, Quat::from_scaled_axis(turn(at)))))?);
    }
    let exact = clip.build()?;
    assert!(checked(&rig, &exact, MM)?.heap_size() < exact.heap_size() / 2);
    Ok(())
}

#[test]
fn cubic_keys_become_linear_ones_only_where_those_are_smaller() -> Fallible {
    let (mut rng, rig) = (Rng::new(9), chain(4, 0.2)?);
    let mut dense = Clip::builder();
    for joint in 0..4 {
        let turn = wander(&mut rng, 0.4);
        let value = |time| Quat::from_scaled_axis(turn(time));
        let slope = |time: f32| (value(time + 0.01) - value(time - 0.01)) * 50.0;
        dense = dense.rotation(joint, Curve::cubic(keys(60, |time| [slope(time), value(time), slope(time)]))?);
    }
    let dense = dense.build()?;
    assert!(checked(&rig, &dense, MM)?.heap_size() < dense.heap_size() / 2);

    // Its two keys are the same, and it goes 1.25 m up between them.
    let arc =
        Curve::cubic([(0.0, [Vec3::ZERO, Vec3::ZERO, Vec3::Y * 5.0]), (1.0, [Vec3::Y * -5.0, Vec3::ZERO, Vec3::ZERO])]);
    let small = checked(&rig, &Clip::builder().position(0, arc?).build()?, MM)?;
    assert_eq!(small.sample(0.5).get(0, Channel::Position), Some(Value::Position([0.0, 1.25, 0.0])));
    Ok(())
}

#[test]
fn a_closure_lengthens_the_levers_above_it() -> Fallible {
    let (rig, turn) = (chain(2, 0.1)?, wander(&mut Rng::new(10), 0.1));
    let boom = Curve::from_fn(0.0..=2.0, |time| Vec3::X * 10.0 * (PI * time / 2.0).sin())?;
    let swing = Curve::linear(keys(60, |time| Quat::from_scaled_axis(turn(time))))?;
    let exact = Clip::builder().rotation(0, swing).position(1, boom).build()?;
    let small = checked(&rig, &exact, TENTH_MM)?;
    assert!(small.heap_size() < exact.heap_size() && small.sample_joint(1, 0.77).eq(exact.sample_joint(1, 0.77)));
    Ok(())
}

#[test]
fn an_additive_clip_keeps_the_tolerance_over_any_rotations() -> Fallible {
    // The chain is folded at rest, and five times as long when a base clip straightens it.
    let folded = |index: usize| {
        let rest = Transform::new(Vec3::Y * 0.3, Quat::from_rotation_z(PI), Vec3::ONE);
        bone(index, index.checked_sub(1), Vec3::ZERO).rest(rest)
    };
    let (mut rng, rig) = (Rng::new(11), (0..6).map(folded).fold(Rig::builder(), RigBuilder::joint).build()?);
    let exact = dance(&mut rng, &rig)?.build()?;
    let exact = exact.additive(&exact.sample(0.0))?;
    let (small, report) = exact.compress(within(MM))?;
    assert!(report.size < report.original_size * 2 / 3, "{report:?}");

    let level = Curve::constant(Quat::IDENTITY)?;
    let straight = (0..6).fold(Clip::builder(), |clip, joint| clip.rotation(joint, level.clone())).build()?;
    for base in [None, Some(&straight)] {
        let error = Shell::new(&rig, 0.03).posed_error(&exact, &small, base)?;
        assert!(0.0 < error && error <= report.error.into() && report.error <= MM, "{error} {report:?}");
    }
    Ok(())
}

#[test]
fn a_matrix_with_shear_counts_and_its_joint_stays_at_rest_bit_for_bit() -> Fallible {
    let shear = GlobalTransform::from_rows([[1.0, 3.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.2], [0.0, 0.0, 1.0, 0.0]]);
    let rig = Rig::builder().joint(Joint::new("slanted").matrix(shear));
    let rig = (1..5).map(|index| bone(index, Some(index - 1), Vec3::Y * 0.2)).fold(rig, RigBuilder::joint).build()?;
    let rest = rig.joints()[0].rest_transform().position;
    // It leaves its rest position by far less than the tolerance, which loses the shear.
    let nudge = Curve::linear(keys(60, |time| rest + Vec3::X * 1e-5 * (time - 1.0).max(0.0)))?;
    let exact = dance(&mut Rng::new(12), &rig)?.retain_curves(|joint, _| joint > 0).position(0, nudge).build()?;
    let (small, report) = exact.compress(within(MM))?;
    assert!(report.size < report.original_size, "{report:?}");
    assert!(Shell::new(&rig, 0.01).posed_error(&exact, &small, None)? <= MM.into());
    Ok(())
}

#[test]
fn compressing_again_measures_from_the_compressed_clip() -> Fallible {
    let mut rng = Rng::new(13);
    let rig = creature(&mut rng, 0.2, Vec3::ONE)?;
    let once = checked(&rig, &dance(&mut rng, &rig)?.build()?, MM)?;
    checked(&rig, &once, MM)?;
    assert!(checked(&rig, &once, 0.03)?.heap_size() < once.heap_size());
    let (same, report) = once.compress(within(1e-9))?;
    assert_eq!((same.sample(0.71), report.size, report.error), (once.sample(0.71), once.heap_size(), 0.0));
    Ok(())
}

#[test]
fn the_report_names_the_joint_and_the_time_of_the_worst_error() -> Fallible {
    let rig = Rig::builder().joint(Joint::new("still")).joint(Joint::new("twitching")).build()?;
    // A line with one key 0.5 mm off it.
    let line = keys(300, |time| Vec3::new(0.125 * time, if time == 4.0 { 0.0005 } else { 0.0 }, 0.0));
    let (_, report) = Clip::builder_for(&rig).position(1, Curve::linear(line)?).build()?.compress(within(MM))?;
    assert_eq!((report.joint, report.time), (1, 4.0));
    assert!((report.error - 0.0005).abs() < 1e-6, "{report:?}");
    Ok(())
}
