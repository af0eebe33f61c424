//! Reading joints, overriding them, and setting their attributes.

use std::f32::consts::FRAC_1_SQRT_2;

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::{Body, Fallible, Rng};

use crate::support::*;

fn turned(degrees: f32) -> Transform {
    Transform::from_rotation(rz(degrees))
}

#[test]
fn ragdoll_blends_without_shrinking() -> Fallible {
    let rig = straight(&[1.0]);
    for make in [JointOverride::local, JointOverride::world] {
        let mut figure = Figure::new(&rig)?;
        figure.joints().set(0, make(turned(90.0)).weight(0.5))?;
        figure.tick(0.0)?;
        assert_at(figure.at(1), [FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0]);

        let clip = Clip::builder_for(&rig).rotation(0, Curve::linear([(0.0, ry(10.0)), (1.0, rz(70.0))])?).build()?;
        let mut plain = Figure::new(&rig)?;
        figure.joints().set(0, make(turned(90.0)).weight(0.0))?;
        figure.joints().set(1, make(along_x(5.0)).with_position().weight(0.0))?;
        for figure in [&mut figure, &mut plain] {
            figure.anim.play(figure.id, &clip)?;
            figure.tick(0.3)?;
        }
        assert_eq!(figure.bits(), plain.bits());
    }
    Ok(())
}

#[test]
fn world_overrides_are_made_local_against_the_full_pose() -> Fallible {
    let mut figure = Figure::new(&straight(&[1.0; 3]))?;
    // The second joint is straight under the first at full weight, so it stays straight at any weight.
    figure.joints().set(1, JointOverride::world(turned(90.0)))?;
    for (weight, degrees) in [(1.0, 90.0), (0.5, 45.0), (0.0, 0.0)] {
        figure.joints().set(0, JointOverride::world(turned(90.0)).weight(weight))?;
        figure.tick(0.0)?;
        assert_at(figure.at(3), rz(degrees) * Vec3::X * 3.0);
    }
    Ok(())
}

#[test]
fn override_keeps_scale_and_bone_length_unless_asked() -> Fallible {
    let mut figure = Figure::new(&line_of([along_x(0.0), along_x(1.0).with_scale([2.0; 3]), along_x(1.0)]))?;
    figure.place(Transform::from_position([0.0, 0.0, 10.0]))?;
    let body = |x| JointOverride::world(Transform::new([x, 0.0, 0.0], rz(90.0), [7.0; 3]));
    figure.joints().set(1, body(4.0))?;
    figure.tick(0.0)?;
    assert_at(figure.at(2), [1.0, 2.0, 10.0]);

    figure.joints().set(1, body(4.0).with_position())?;
    figure.tick(0.0)?;
    assert_at(figure.at(2), [4.0, 2.0, 0.0]);

    // A root has no bone above it.
    figure.joints().release(1)?;
    figure.joints().set(0, body(4.0))?;
    figure.tick(0.0)?;
    assert_at(figure.at(2), [4.0, 3.0, 0.0]);

    figure.joints().release(0)?;
    figure.tick(0.0)?;
    assert_at(figure.at(2), [3.0, 0.0, 10.0]);
    Ok(())
}

#[test]
fn world_override_is_met_under_uneven_and_negative_scale() -> Fallible {
    let mut rng = Rng::new(3);
    for _ in 0..100 {
        let mut any = || {
            let scale = rng.array::<3>(0.5, 2.0).map(|size| if rng.chance(0.3) { -size } else { size });
            Transform::new(rng.array::<3>(-1.0, 1.0), rng.unit_quat(), scale)
        };
        let mut figure = Figure::new(&line_of([any(), any(), any(), any()]))?;
        figure.place(any())?;
        let bodies = [(3, any()), (1, any())];
        for (joint, body) in bodies {
            figure.joints().set(joint, JointOverride::world(body).with_position())?;
        }
        figure.tick(0.0)?;
        for (joint, body) in bodies {
            assert_at(figure.at(joint), body.position);
            assert_at(figure.world(joint).rotation() * Vec3::ONE, body.rotation * Vec3::ONE);
            assert_at(figure.world(joint).rotation() * Vec3::X, body.rotation * Vec3::X);
        }
    }
    Ok(())
}

#[test]
fn ik_starts_from_the_overrides() -> Fallible {
    let (mut figure, look) = Figure::with(&straight(&[1.0]), Aim::new(1, Vec3::X))?;
    figure.joints().set(0, JointOverride::local(turned(90.0)))?;
    figure.reach(look, Goal::at([1.0, 2.0, 0.0]))?;
    assert_at(figure.world(1).local_x(), rz(45.0) * Vec3::X);
    Ok(())
}

#[test]
fn reads_give_the_present_pose_with_the_bits_of_the_output() -> Fallible {
    let shear = GlobalTransform::from_rows([[1.0, 0.5, 0.0, 0.0], [0.0, 1.0, 0.0, 2.0], [0.0, 0.0, 1.0, 0.0]]);
    let rig =
        Rig::builder().joint(Joint::new("tip").parent(2).rest(along_x(1.0))).joint(Joint::new("base").matrix(shear));
    let rig = rig.joint(Joint::new("arm").parent(1)).build()?;
    let (mut figure, look) = Figure::with(&rig, Aim::new(2, Vec3::X))?;
    figure
        .anim
        .play(figure.id, Clip::builder().position(2, Curve::linear([(0.0, Vec3::ZERO), (1.0, Vec3::Z)])?).build()?)?;
    figure.place(Transform::new([3.0, 0.0, 0.0], Quat::IDENTITY, [2.0; 3]))?;
    figure.solvers().set_goal(look, Goal::at([3.0, 4.0, 9.0]))?;
    figure.anim.advance(0.5)?;

    let mut joints = figure.joints();
    assert_eq!(joints.animated_local(2)?, Transform::from_position([0.0, 0.0, 0.5]));
    assert_at(joints.animated_model(0)?.translation(), [1.0, 2.0, 0.5]);
    assert_at(joints.animated_world(0)?.translation(), [5.0, 4.0, 1.0]);
    assert!(joints.local(2)?.rotation.abs_diff_eq(ry(-90.0), 1e-5));
    assert_at(joints.model(0)?.translation(), [0.0, 2.0, 1.5]);
    let read = [joints.world(0)?, joints.world(1)?, joints.world(2)?];
    assert_eq!(figure.solvers().miss(look)?, None);
    figure.anim.pose(&Serial);
    assert_eq!(figure.anim.world_matrices(figure.id)?, read);
    Ok(())
}

#[test]
fn attributes_that_the_host_sets_cover_the_layers_until_released() -> Fallible {
    let rig = Rig::builder().joint(Body::PLAIN.joint("face")).joint(Body::PLAIN.joint("hat").parent(0)).build()?;
    let (mut figure, ramp) = (Figure::new(&rig)?, Curve::linear([(0.0, 0.0), (1.0, 8.0)])?);
    let id = figure.id;
    figure.anim.play(id, Clip::builder_for(&rig).float(0, 0, ramp.clone()).float(0, 1, ramp).build()?)?;
    figure.joints().set_float(0, 1, 0.5)?;
    figure.joints().set_color(1, Color::RED)?;
    figure.joints().set_visible(0, false)?;
    for time in [2.0, 4.0] {
        figure.tick(0.25)?;
        assert_eq!(figure.anim.joint_floats(id, 0)?, [time, 0.5]);
        assert_eq!((figure.anim.joint_color(id, 1)?, figure.anim.joint_visible(id, 1)?), (Color::RED, false));
    }
    figure.joints().release_attributes(0)?;
    figure.tick(0.0)?;
    assert_eq!(figure.anim.joint_floats(id, 0)?, [4.0, 4.0]);
    assert_eq!((figure.anim.joint_color(id, 1)?, figure.anim.joint_visible(id, 1)?), (Color::RED, true));
    assert_eq!(figure.anim.changed_instances().count(), 1);
    Ok(())
}

#[test]
fn layers_play_over_a_base_that_the_host_sets() -> Fallible {
    let mut figure = Figure::new(&Rig::builder().joint(Body::PLAIN.joint("face")).build()?)?;
    figure.joints().set_base(0, Value::Float(1, 2.0))?;
    figure.joints().set_base(0, Color::BLUE)?;
    figure.anim.play(figure.id, Clip::builder().float(0, 1, Curve::constant(4.0)?).build()?.looping().weight(0.25))?;
    figure.tick(0.1)?;
    assert_eq!(figure.anim.joint_floats(figure.id, 0)?, [0.0, 2.5]);
    assert_eq!(figure.anim.joint_color(figure.id, 0)?, Color::BLUE);
    Ok(())
}
