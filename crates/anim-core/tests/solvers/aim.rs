//! Aiming, with answers that can be worked out by hand.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Fallible;

use crate::support::*;

/// A spine of three joints along Y, whose last is at the origin.
fn spine() -> Rig {
    line_of([-0.6, 0.3, 0.3].map(|y| Transform::from_position([0.0, y, 0.0])))
}

fn yaw(figure: &Figure, joint: usize) -> f32 {
    let forward = figure.world(joint).local_z();
    forward.x.atan2(forward.z).to_degrees()
}

#[test]
fn aim_does_not_flip_behind() -> Fallible {
    let (mut figure, look) = Figure::with(&spine(), Aim::new(2, Vec3::Z).cone(60f32.to_radians()))?;
    for (target, turn) in [(45.0f32, 45.0), (90.0, 60.0), (165.0, 30.0), (180.0, 0.0), (-165.0, -30.0)] {
        let miss = figure.reach(look, Goal::at(ry(target) * Vec3::Z * 5.0))?.unwrap();
        assert_near(yaw(&figure, 2), turn, 1e-3);
        assert_near(miss.to_degrees(), (target - turn).abs(), 1e-3);
    }
    let (mut figure, look) = Figure::with(&spine(), Aim::new(2, Vec3::Z).eye([0.1, 0.0, 0.0]))?;
    assert_near(figure.reach(look, Goal::at(Vec3::Z))?.unwrap(), 0.0, 1e-5);
    assert_near(yaw(&figure, 2), -5.739, 1e-3);
    Ok(())
}

#[test]
fn joints_share_the_turn_and_the_last_takes_what_is_left() -> Fallible {
    let (mut figure, look) = Figure::with(&spine(), Aim::new(2, Vec3::Z).shared_with([(0, 0.25), (1, 0.5)]))?;
    for (target, weight, whole) in [(80.0, 1.0, 80.0), (120.0, 1.0, 90.0), (80.0, 0.5, 40.0)] {
        figure.solvers().set_weight(look, weight)?;
        figure.reach(look, Goal::at(ry(target) * Vec3::Z))?;
        for (joint, share) in [0.25, 0.75, 1.0].into_iter().enumerate() {
            assert_near(yaw(&figure, joint), whole * share, 1e-3);
        }
    }
    Ok(())
}

#[test]
fn target_nearer_than_the_eye_changes_nothing() -> Fallible {
    let (mut figure, look) = Figure::with(&spine(), Aim::new(2, Vec3::Z).eye([0.0, 0.0, 0.2]).shared_with([(0, 0.5)]))?;
    figure.tick(0.0)?;
    let animated = figure.bits();
    for target in [Vec3::X * 0.19, figure.at(2)] {
        figure.reach(look, Goal::at(target).pole_direction(Vec3::X))?;
        assert_eq!(figure.bits(), animated);
    }
    Ok(())
}

#[test]
fn up_hint_rolls_the_joint_and_fades_near_the_line_of_sight() -> Fallible {
    let (mut figure, look) = Figure::with(&spine(), Aim::new(2, Vec3::Z).shared_with([(1, 0.5)]))?;
    for (off_line, roll) in [(90.0, 90.0), (5.5, 45.0), (0.5, 0.0)] {
        figure.reach(look, Goal::at(Vec3::Z).pole_direction(ry(off_line) * Vec3::Z))?;
        assert_at(figure.world(2).local_z(), Vec3::Z);
        assert_near(degrees_between(figure.world(2).local_y(), Vec3::Y), roll, 0.01);
    }
    Ok(())
}

#[test]
fn ik_runs_in_the_order_added() -> Fallible {
    // The aim of the parent spoils that of the child, unless it comes first.
    for (order, child_yaw) in [([0, 2], -20.0), ([2, 0], 10.0)] {
        let mut figure = Figure::new(&spine())?;
        for joint in order {
            let target =
                figure.joints().world(joint)?.translation() + ry(if joint == 0 { 30.0 } else { -20.0 }) * Vec3::Z;
            let look = figure.solvers().add(Aim::new(joint, Vec3::Z))?;
            figure.reach(look, Goal::at(target))?;
        }
        assert_near(yaw(&figure, 2), child_yaw, 1e-3);
    }
    Ok(())
}
