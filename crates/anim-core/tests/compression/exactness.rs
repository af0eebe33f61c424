//! What compression must leave as it is.

use std::f32::consts::TAU;

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::{Fallible, Rng};

use crate::fixtures::*;

const FLICK: f64 = 1.0 / 705_600_000.0;

#[test]
fn a_jump_keeps_its_time_and_both_its_values_though_it_is_within_the_tolerance() -> Fallible {
    for height in [2.0, 0.0003] {
        let before = keys(60, |time| Vec3::X * 0.3 * time);
        let after = keys(120, |time| Vec3::new(0.3 * time, height, 0.0)).skip(60);
        let exact = Clip::builder().position(0, Curve::linear(before.chain(after))?).build()?;
        let small = checked(&chain(1, 0.0)?, &exact, MM)?;
        assert!(small.heap_size() + 1000 < exact.heap_size());
        assert!(small.sample_joint(0, 2.0 - FLICK).eq([Value::Position([0.6, 0.0, 0.0])]));
        assert!(small.sample_joint(0, 2.0).eq([Value::Position([0.6, height, 0.0])]));
    }
    Ok(())
}

#[test]
fn a_cubic_curve_keeps_its_jump() -> Fallible {
    let level = |time, y| (time, [Vec3::ZERO, Vec3::Y * y, Vec3::ZERO]);
    let steps = (0..60).map(|key| level((key - key / 30) as f32 / 29.0, (key / 30) as f32 * 0.0003));
    let small = checked(&chain(1, 0.0)?, &Clip::builder().position(0, Curve::cubic(steps)?).build()?, MM)?;
    assert!(small.sample_joint(0, 1.0 - FLICK).eq([Value::Position([0.0; 3])]));
    assert!(small.sample_joint(0, 1.0).eq([Value::Position([0.0, 0.0003, 0.0])]));
    Ok(())
}

#[test]
fn steps_lose_only_the_keys_that_repeat() -> Fallible {
    let exact = Clip::builder().position(0, Curve::step(keys(300, |time| Vec3::X * 0.0001 * time.floor()))?).build()?;
    let small = checked(&chain(1, 0.0)?, &exact, MM)?;
    assert!(small.heap_size() < exact.heap_size() / 3);
    for second in 1..=10 {
        for (time, steps) in [(f64::from(second) - FLICK, second - 1), (second.into(), second)] {
            assert!(small.sample_joint(0, time).eq([Value::Position([0.0001 * steps as f32, 0.0, 0.0])]));
        }
    }
    Ok(())
}

#[test]
fn other_channels_the_name_the_duration_markers_and_windows_are_untouched() -> Fallible {
    let path = wander(&mut Rng::new(1), 0.5);
    let exact = Clip::builder()
        .name("flicker")
        .position(0, Curve::linear(keys(60, path))?)
        .color(0, Curve::linear(keys(60, |time| (path(time) * 1e-4 + 0.5).extend(1.0).to_array()))?)
        .visibility(0, Curve::step(keys(60, |time| path(time).x > 0.0))?)
        .float(0, 1, Curve::linear(keys(60, |time| path(time).y * 1e-5))?)
        .marker("step", 0.4)
        .window("hit", 0.25..1.5);
    for (exact, duration) in [(exact.clone(), 2.0), (exact.clone().duration(1.75), 1.75), (exact.duration(3.0), 3.0)] {
        let exact = exact.build()?;
        let (small, report) = exact.compress(within(0.01))?;
        assert!(report.size < report.original_size);
        assert_eq!((small.name(), small.duration()), ("flicker", duration));
        assert!(small.markers().eq([("step", 0.4)]) && small.windows().eq([("hit", 0.25..1.5)]));
        for time in (0..200).map(|step| f64::from(step) * 0.0107) {
            assert!(small.sample_joint(0, time).skip(1).eq(exact.sample_joint(0, time).skip(1)));
        }
    }
    Ok(())
}

#[test]
fn a_curve_that_becomes_constant_still_drives_its_channel_for_the_whole_duration() -> Fallible {
    let rig = chain(1, 1.0)?;
    let tremor = keys(60, |time| Vec3::Y + Vec3::X * if time == 1.0 { 2e-5 } else { -2e-5 });
    let (small, _) = Clip::builder().position(0, Curve::linear(tremor)?).build()?.compress(Compression::new())?;
    assert_eq!((small.duration(), small.sample(0.0)), (2.0, small.sample(1.0)));

    // The constant is the rest value, and it must still hide the layer beneath.
    let mut anim = Animator::new();
    let instance = anim.spawn(&rig)?;
    anim.play(instance, Clip::builder().position(0, Curve::constant(Vec3::Z)?).duration(2.0).build()?.looping())?;
    anim.play(instance, small.blend(Blend::Override))?;
    anim.tick(0.5, &Serial)?;
    assert_eq!(anim.world_matrices(instance)?[0].translation(), Vec3::Y);
    Ok(())
}

#[test]
fn equal_first_and_last_keys_stay_equal() -> Fallible {
    let rig = chain(3, 0.3)?;
    for (frames, tolerance) in [(47, TENTH_MM), (47, MM), (142, MM), (142, 0.02)] {
        let phase = |time: f32| TAU * ((time * 30.0).round() % frames as f32) / frames as f32;
        let looped = |turn: &dyn Fn(f32) -> Quat| Curve::linear(keys(frames, |time| turn(phase(time))));
        let exact = Clip::builder()
            .position(0, Curve::linear(keys(frames, |time| Vec3::new(phase(time).sin(), phase(time).cos(), 0.3)))?)
            .rotation(0, looped(&|phase| Quat::from_rotation_x(0.3 + 0.4 * phase.sin()))?)
            // These turn right round. The quaternions of the second have a w of 0 all the way.
            .rotation(1, looped(&|phase| Quat::from_rotation_z(phase + 0.2 * phase.sin()))?)
            .rotation(
                2,
                looped(&|phase| {
                    Quat::from_rotation_y(phase + 0.2 * phase.sin()) * Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)
                })?,
            )
            .build()?;
        let small = checked(&rig, &exact, tolerance)?;
        assert!(small.heap_size() < exact.heap_size());
        for joint in 0..3 {
            for ends in small.sample_joint(joint, 0.0).zip(small.sample_joint(joint, small.duration())) {
                let is_negated =
                    matches!(ends, (Value::Rotation(first), Value::Rotation(last)) if first == last.map(|x| -x));
                assert!(ends.0 == ends.1 || is_negated, "{ends:?}");
            }
        }
    }
    Ok(())
}
