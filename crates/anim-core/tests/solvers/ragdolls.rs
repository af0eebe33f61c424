//! Launching a ragdoll with the velocities of the animation, and letting go of it.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::{Fallible, Rng};

use crate::support::*;

/// What is left of an offset `x` with velocity `v`, at time `t` of an inertial transition.
fn left_of(x: f32, v: f32, t: f32, length: f32) -> f32 {
    let u = (t / length).min(1.0);
    (1.0 - u) * (1.0 - u) * (x * (1.0 + 2.0 * u) + v * t)
}

/// The root goes from 0 to 3 along Z in a second, and then jumps back.
fn stride() -> Result<Motion, Error> {
    Ok(Clip::builder().position(0, Curve::linear([(0.0, Vec3::ZERO), (1.0, Vec3::Z * 3.0)])?).build()?.looping())
}

#[test]
fn velocity_is_that_of_the_layers_along_the_axes_of_the_world() -> Fallible {
    let mut figure = Figure::new(&straight(&[0.5]))?;
    figure.anim.play(figure.id, stride()?)?;
    figure.anim.play(figure.id, Spin::new(Vec3::Z, 1.0))?;
    figure.place(Transform::new([9e5, 0.0, 0.0], ry(90.0), [2.0; 3]))?;
    figure.joints().set(0, JointOverride::local(Transform::IDENTITY))?;
    figure.tick(0.4)?;

    let velocity = figure.joints().animated_velocity(1)?;
    // The chord of the last 1/120 s lies along the tangent at its middle.
    let tangent = Quat::from_rotation_z(0.4 - 1.0 / 240.0) * Vec3::Y * 0.5;
    assert!(velocity.linear.abs_diff_eq(ry(90.0) * (Vec3::Z * 3.0 + tangent) * 2.0, 1e-3), "{velocity:?}");
    assert!(velocity.angular.abs_diff_eq(Vec3::X, 1e-3), "{velocity:?}");
    Ok(())
}

#[test]
fn velocity_ignores_wraps_seeks_and_the_frame_rate() -> Fallible {
    let mut figure = Figure::new(&straight(&[0.5]))?;
    assert_eq!(figure.joints().animated_velocity(1)?.linear, Vec3::ZERO);
    let layer = figure.anim.play(figure.id, stride()?)?;
    for dt in [0.0, 0.998, 0.002, 0.0001, 0.004, 17.5] {
        figure.tick(dt)?;
        assert_near(figure.joints().animated_velocity(1)?.linear.z, 3.0, 1e-3);
    }
    figure.anim.seek(layer, 0.1)?;
    assert_near(figure.joints().animated_velocity(1)?.linear.z, 3.0, 1e-3);
    figure.anim.set_paused(layer, true)?;
    assert_eq!(figure.joints().animated_velocity(1)?.linear, Vec3::ZERO);
    Ok(())
}

#[test]
fn reading_a_velocity_changes_nothing() -> Fallible {
    let mut figure = Figure::new(&straight(&[0.5]))?;
    figure.anim.play(figure.id, stride()?)?;
    figure.anim.cross_fade(figure.id, stride()?.speed(-0.7), 1.0)?;
    figure.anim.play(figure.id, Wave::new(Value::position(Vec3::Y), 2.0))?;
    let mut twin = figure.clone();
    for _ in 0..20 {
        figure.anim.advance(0.07)?;
        let mut joints = figure.joints();
        let before = joints.animated_world(1)?;
        assert_ne!(joints.animated_velocity(1)?.linear, Vec3::ZERO);
        assert_eq!(joints.animated_world(1)?, before);
        figure.anim.pose(&Serial);
        twin.tick(0.07)?;
        assert_eq!((figure.bits(), figure.anim.events()), (twin.bits(), twin.anim.events()));
    }
    Ok(())
}

#[test]
fn released_ragdoll_goes_on_from_its_pose_at_its_velocity() -> Fallible {
    let mut figure = Figure::new(&straight(&[1.0]))?;
    figure.anim.play(figure.id, stride()?)?;
    figure.place(Transform::from_position([5.0, 0.0, 0.0]))?;
    figure.tick(0.25)?;
    let mut plain = figure.clone();
    let body = Transform::new([5.0, -1.0, 0.0], rz(60.0), Vec3::ONE);
    figure.joints().set(0, JointOverride::world(body).velocity([0.0, -2.0, 0.0], [0.0, 0.0, 1.5]))?;
    figure.joints().release_all(0.5)?;

    for step in 0..=12 {
        figure.tick(if step == 0 { 0.0 } else { 0.05 })?;
        let time = step as f32 * 0.05;
        let left = |x, v| left_of(x, v, time, 0.5);
        let root = Vec3::new(5.0, left(-1.0, -2.0), 0.75 + 3.0 * time + left(-0.75, -3.0));
        assert_at(figure.at(0), root);
        assert_at(figure.at(1), root + Quat::from_rotation_z(left(60f32.to_radians(), 1.5)) * Vec3::X);
    }
    (0..12).try_for_each(|_| plain.tick(0.05))?;
    assert_eq!(figure.bits(), plain.bits());
    Ok(())
}

#[test]
fn release_of_any_overrides_keeps_the_pose_and_the_bone_lengths() -> Fallible {
    for seed in 0..40 {
        let mut rng = Rng::new(seed);
        let (mut figure, look) = Figure::with(&straight(&[0.5; 10]), Aim::new(9, Vec3::X))?;
        figure.anim.play(figure.id, Spin::new(Vec3::ONE, 1.0))?;
        figure.place(Transform::new(rng.array::<3>(-3.0, 3.0), rng.unit_quat(), Vec3::ONE))?;
        figure.solvers().set_goal(look, Goal::at(rng.array::<3>(-9.0, 9.0)))?;
        // The second release comes in the middle of the first.
        for _ in 0..2 {
            for _ in 0..5 {
                let body = Transform::new(rng.array::<3>(-1.0, 1.0), rng.unit_quat(), Vec3::ONE);
                let body = if rng.chance(0.5) { JointOverride::world(body) } else { JointOverride::local(body) };
                let body = body.velocity(rng.array::<3>(-2.0, 2.0), rng.array::<3>(-2.0, 2.0));
                figure.joints().set(rng.below(11), body.weight(rng.range(0.0, 2.0).min(1.0)))?;
            }
            figure.tick(0.05)?;
            let held = Vec::from_iter((0..11).map(|joint| figure.at(joint)));
            figure.joints().release_all(0.3)?;
            figure.tick(0.0)?;
            (0..11).for_each(|joint| assert_at(figure.at(joint), held[joint]));
            figure.tick(0.1)?;
            (0..10).for_each(|joint| assert_near(figure.at(joint).distance(figure.at(joint + 1)), 0.5, 1e-5));
        }
    }
    Ok(())
}

#[test]
fn release_in_no_time_is_a_cut_and_a_bad_one_changes_nothing() -> Fallible {
    let mut figure = Figure::new(&straight(&[1.0]))?;
    let raised = JointOverride::local(Transform::from_rotation(rz(90.0)));
    figure.joints().set(0, raised)?;
    assert!(matches!(figure.joints().release_all(-1.0), Err(Error::OutOfRange { .. })));
    let refusal = figure.joints().set(0, raised.velocity(Vec3::NAN, Vec3::ZERO)).unwrap_err();
    assert!(refusal.to_string().contains("the velocity of an override"), "{refusal}");
    figure.tick(0.0)?;
    assert_at(figure.at(1), Vec3::Y);

    let mut wild = figure.clone();
    wild.joints().set(0, raised.velocity(Vec3::MAX, Vec3::MAX))?;
    wild.joints().release_all(1e9)?;
    wild.tick(1.0)?;
    assert!(wild.world(1).is_finite());

    figure.joints().release_all(0.0)?;
    figure.tick(0.0)?;
    assert_eq!((figure.at(1), figure.anim.layer_count()), (Vec3::X, 0));
    Ok(())
}
