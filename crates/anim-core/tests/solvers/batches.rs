//! Solvers among other instances and over time: neighbours, weight 0, update rates and rollback.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Fallible;
use anim_testkit::puppets::Puppets;

use crate::support::*;

#[test]
fn neighbours_in_a_batch_change_no_bit() -> Fallible {
    let mut crowd = Puppets::new(0..37)?;
    let mut loners = (0..37).map(|seed| Puppets::new([seed])).collect::<Result<Vec<_>, _>>()?;
    for frame in 0..8 {
        crowd.frame(frame, &Serial)?;
        for (index, loner) in loners.iter_mut().enumerate() {
            loner.frame(frame, &Serial)?;
            assert!(crowd.state(index)? == loner.state(0)?, "puppet {index}, frame {frame}");
        }
    }
    Ok(())
}

#[test]
fn rollback_replays_solvers_and_swinging_hair() -> Fallible {
    let mut puppets = Puppets::new(0..20)?;
    (0..5).try_for_each(|frame| puppets.frame(frame, &Serial))?;
    let mut saved = puppets.clone();
    let run = |puppets: &mut Puppets| -> Fallible<Vec<_>> {
        (5..25).try_for_each(|frame| puppets.frame(frame, &Serial))?;
        Ok((0..20).map(|index| puppets.state(index)).collect::<Result<_, _>>()?)
    };
    assert!(run(&mut puppets)? == run(&mut saved)?);
    Ok(())
}

#[test]
fn each_solver_at_weight_zero_changes_no_bit() -> Fallible {
    let (rig, feet) = biped([0.1, 0.3]);
    let mut plain = Figure::new(&rig)?;
    plain.anim.play(plain.id, Spin::new(Vec3::ONE, 1.0))?;
    let mut figure = plain.clone();
    let mut solvers = figure.solvers();
    let ik = [solvers.add(TwoBones::new(1, 2, 3))?, solvers.add(Aim::new(0, Vec3::Z))?, solvers.add(Chain::new(0, 6))?];
    let (feet, hair) = (solvers.add(feet)?, solvers.add(SpringBones::new([4, 5, 6]))?);
    ik.iter().try_for_each(|&solver| solvers.set_goal(solver, Goal::at(Vec3::ONE)))?;
    solvers.set_ground(feet, 0, Ground::new(-0.2, Vec3::ONE))?;
    ik.into_iter().chain([feet, hair]).try_for_each(|solver| solvers.set_weight(solver, 0.0))?;
    for _ in 0..3 {
        figure.tick(0.1)?;
        plain.tick(0.1)?;
        assert_eq!(figure.bits(), plain.bits());
    }
    Ok(())
}

#[test]
fn solver_changes_no_bit_outside_the_joints_below_it() -> Fallible {
    let (mut figure, leg) = Figure::with(&biped([0.1, 0.3]).0, TwoBones::new(4, 5, 6))?;
    figure.anim.play(figure.id, Spin::new(Vec3::ONE, 1.0))?;
    figure.tick(0.3)?;
    let animated = figure.bits();
    figure.reach(leg, Goal::at(Vec3::ONE))?;
    assert_eq!(figure.bits()[..4 * 12], animated[..4 * 12]);
    assert_ne!(figure.bits(), animated);
    Ok(())
}

#[test]
fn still_instance_with_a_still_goal_is_not_posed_again() -> Fallible {
    let (mut figure, look) = Figure::with(&straight(&[1.0]), Aim::new(0, Vec3::X))?;
    figure.reach(look, Goal::at(Vec3::ONE))?;
    assert!(figure.solvers().miss(look)?.is_some());
    assert_eq!(figure.anim.tick(0.1, &Serial)?, Report::default());
    Ok(())
}

#[test]
fn solved_pose_is_held_between_turns_and_solved_again_at_the_next() -> Fallible {
    let (mut figure, look) = Figure::with(&straight(&[1.0]), Aim::new(0, Vec3::X))?;
    figure.anim.set_update_rate(figure.id, UpdateRate::PoseEvery(4))?;
    figure.reach(look, Goal::at(Vec3::Y))?;
    figure.place(Transform::from_position(Vec3::NEG_X))?;
    let mut seen = Vec::new();
    for _ in 0..4 {
        figure.tick(0.1)?;
        seen.push(figure.at(1));
    }
    assert_at(seen[0], [-1.0, 1.0, 0.0]);
    assert_at(seen[3], Vec3::NEG_X + rz(45.0) * Vec3::X);
    Ok(())
}
