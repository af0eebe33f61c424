//! Solvers with levels of detail, model-space output, added skins and previews.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Fallible;

use crate::support::*;

fn drop_joint(figure: &mut Figure, joint: Option<usize>) -> Fallible {
    let lod = joint.map(|joint| JointLod::without(figure.anim.rig(figure.id)?, [joint])).transpose()?;
    Ok(figure.anim.instance_mut(figure.id)?.set_lod(lod.as_ref())?)
}

fn hanging(joints: [usize; 2]) -> SpringBones {
    SpringBones::new(joints).settings(SpringSettings::new().gravity(Vec3::NEG_Y))
}

#[test]
fn solver_that_needs_a_dropped_joint_is_skipped() -> Fallible {
    let (rig, feet) = biped([0.1, 0.3]);
    let mut plain = Figure::new(&rig)?;
    plain.tick(0.0)?;
    // Each needs joint 3, and none needs joint 6.
    let solvers: [(Solver, bool); 7] = [
        (TwoBones::new(1, 2, 3).into(), true),
        (Aim::new(3, Vec3::Z).shared_with([(1, 0.5)]).into(), true),
        (Chain::new(0, 3).into(), true),
        (Feet::new(0, [TwoBones::new(1, 2, 3)]).into(), false),
        (hanging([2, 3]).into(), false),
        (hanging([4, 5]).center(3).into(), false),
        (hanging([4, 5]).collider(Collider::sphere(3, Vec3::ZERO, 0.01)).into(), false),
    ];
    for (index, (solver, has_goal)) in solvers.into_iter().enumerate() {
        for is_dropped_first in [true, false] {
            let mut figure = plain.clone();
            drop_joint(&mut figure, is_dropped_first.then_some(3))?;
            let solver = figure.solvers().add(solver.clone())?;
            if has_goal {
                figure.solvers().set_goal(solver, Goal::at([0.3, 0.5, 0.4]))?;
            } else if index == 3 {
                figure.solvers().set_ground(solver, 0, Ground::new(-0.1, Vec3::Y))?;
            }
            drop_joint(&mut figure, Some(3))?;
            figure.tick(0.1)?;
            assert_eq!((figure.bits(), figure.solvers().miss(solver)?), (plain.bits(), None), "solver {index}");

            let mut whole = figure.clone();
            for (figure, joint) in [(&mut figure, Some(6)), (&mut whole, None)] {
                drop_joint(figure, joint)?;
                (0..2).try_for_each(|_| figure.tick(0.1))?;
            }
            assert_eq!(figure.bits(), whole.bits(), "solver {index}");
            assert_ne!(figure.bits(), plain.bits(), "solver {index}");
        }
    }

    // One dropped leg skips all feet, or the pelvis would sink over a leg that does not bend.
    let (mut figure, feet) = Figure::with(&rig, feet)?;
    figure.solvers().set_ground(feet, 0, Ground::new(-0.1, Vec3::Y))?;
    drop_joint(&mut figure, Some(6))?;
    figure.tick(0.1)?;
    assert_eq!(figure.bits(), plain.bits());
    Ok(())
}

#[test]
fn spring_bones_reset_on_a_return_from_lod() -> Fallible {
    let (mut figure, _) = Figure::with(&straight(&[0.0, 0.1]), hanging([1, 2]))?;
    (0..50).try_for_each(|_| figure.tick(0.1))?;
    assert_at(figure.at(2), rz(-45.0) * Vec3::X * 0.1);

    drop_joint(&mut figure, Some(2))?;
    figure.tick(0.1)?;
    assert_eq!(figure.anim.tick(0.1, &Serial)?, Report::default(), "nothing moves it");
    figure.place(Transform::from_position(Vec3::Y * 50.0))?;
    drop_joint(&mut figure, None)?;
    figure.tick(0.1)?;
    assert_at(figure.at(2), [0.1, 50.0, 0.0]);

    // The first step from rest: the bone, and a sixtieth of the stiffness and of the gravity.
    figure.tick(1.0 / 60.0)?;
    assert_at(figure.world(1).local_x(), Vec3::new(0.1 + 1.0 / 60.0, -1.0 / 60.0, 0.0).normalize());
    Ok(())
}

#[test]
fn override_of_a_dropped_joint_waits_for_its_return() -> Fallible {
    let mut figure = Figure::new(&straight(&[1.0, 1.0]))?;
    drop_joint(&mut figure, Some(1))?;
    for joint in [0, 1] {
        figure.joints().set(joint, JointOverride::local(Transform::from_rotation(rz(90.0))))?;
    }
    for (dropped, tip) in [(Some(1), [0.0, 2.0, 0.0]), (None, [-1.0, 1.0, 0.0])] {
        drop_joint(&mut figure, dropped)?;
        figure.tick(0.0)?;
        assert_at(figure.at(2), tip);
    }
    Ok(())
}

#[test]
fn goals_stay_in_the_world_with_model_space_output_and_a_new_skin() -> Fallible {
    let (mut figure, leg) = Figure::with(&biped([0.1, 0.3]).0, TwoBones::new(1, 2, 3))?;
    figure.anim.instance_mut(figure.id)?.set_space(Space::Model);
    figure.solvers().set_goal(leg, Goal::at([5.0, 0.4, 0.0]))?;
    for x in [4.8, 5.1] {
        figure.anim.instance_mut(figure.id)?.add_skin(&Skin::new([3], [GlobalTransform::IDENTITY]))?;
        figure.place(Transform::from_position([x, 0.0, 0.0]))?;
        figure.tick(0.1)?;
        assert_at(figure.anim.output(figure.id)?.joint_matrices()[3].translation(), [5.0 - x, 0.4, 0.0]);
        assert_at(figure.joints().world(3)?.translation(), [5.0, 0.4, 0.0]);
    }
    Ok(())
}

#[test]
fn preview_swings_the_hair_ahead_and_leaves_it_where_it_is() -> Fallible {
    let (mut figure, _) = Figure::with(&straight(&[0.0, 0.1]), hanging([1, 2]))?;
    figure.tick(0.02)?;
    let (before, preview) = (figure.bits(), figure.anim.preview(0.01, [], &Serial)?);
    figure.tick(0.0)?;
    assert_eq!(figure.bits(), before);
    figure.tick(0.01)?;
    assert_eq!(preview.output(figure.id)?.joint_matrices(), figure.anim.world_matrices(figure.id)?);
    assert_ne!(figure.bits(), before);
    Ok(())
}
