//! Spring bones. Unless a test says otherwise the bone is 0.1 long, with a stiffness of 1 and a drag of 0.4.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::Fallible;

use crate::support::*;

const STEP: f64 = 1.0 / 60.0;

fn settings() -> SpringSettings {
    SpringSettings::new().stiffness(1.0).drag(0.4)
}

fn strand() -> SpringBones {
    SpringBones::new([1, 2]).settings(settings())
}

/// An anchor, and a bone along X that is let go 30 degrees from there.
fn let_go(strand: SpringBones) -> Fallible<(Figure, SolverId)> {
    let (mut figure, hair) = Figure::with(&straight(&[0.0, 0.1]), strand)?;
    for degrees in [30.0, 0.0] {
        figure.joints().set_base(1, Value::rotation(rz(degrees)))?;
        figure.tick(0.0)?;
    }
    Ok((figure, hair))
}

/// The angle of the bone above its anchor's X axis.
fn angle(figure: &Figure) -> f32 {
    let (anchor, bone) = (figure.world(0), figure.world(1).local_x());
    bone.dot(anchor.local_y()).atan2(bone.dot(anchor.local_x())).to_degrees()
}

fn run(figure: &mut Figure, ticks: usize, dt: f64) -> Fallible<f32> {
    (0..ticks).try_for_each(|_| figure.tick(dt))?;
    Ok(angle(figure))
}

#[test]
fn spring_bone_ignores_the_frame_rate() -> Fallible {
    for (seconds, expected, splits) in [(STEP, 25.835, &[1, 2, 4][..]), (0.1, 2.662, &[1, 3, 6, 24, 100])] {
        let mut results = Vec::new();
        for &ticks in splits {
            let (mut figure, _) = let_go(strand())?;
            assert_near(angle(&figure), 30.0, 1e-3);
            assert_near(run(&mut figure, ticks, seconds / ticks as f64)?, expected, 1e-3);
            results.push(figure.bits());
        }
        assert!(results.iter().all(|bits| *bits == results[0]));
    }
    Ok(())
}

#[test]
fn teleport_keeps_the_swing() -> Fallible {
    let (mut figure, _) = let_go(strand())?;
    run(&mut figure, 2, STEP)?;
    let mut twin = figure.clone();
    figure.place(Transform::new([100.0, 0.0, 0.0], ry(90.0), Vec3::ONE))?;
    figure.anim.instance_mut(figure.id)?.teleport();
    for _ in 0..4 {
        assert_near(run(&mut figure, 1, STEP)?, run(&mut twin, 1, STEP)?, 0.05);
    }

    let (mut figure, _) = let_go(strand())?;
    let mut twin = figure.clone();
    run(&mut figure, 1, 3600.0)?;
    run(&mut twin, 8, STEP)?;
    assert_eq!(figure.bits(), twin.bits());
    run(&mut figure, 3, 0.0)?;
    assert_eq!(figure.bits(), twin.bits());
    Ok(())
}

#[test]
fn changing_gravity_does_not_reset() -> Fallible {
    let hanging = settings().gravity(Vec3::NEG_Y);
    let (mut figure, hair) = let_go(strand().settings(hanging))?;
    assert_near(run(&mut figure, 300, 0.0101)?, -45.0, 1e-3);
    let settled = figure.bits();
    figure.solvers().set_spring(hair, None, hanging.stiffness(2.0))?;
    figure.anim.pose(&Serial);
    assert_eq!(figure.bits(), settled);
    figure.tick(0.0)?;
    assert_eq!(figure.bits(), settled);
    assert_near(run(&mut figure, 300, STEP)?, -26.565, 1e-3);
    Ok(())
}

#[test]
fn leftover_time_shows_its_share_of_one_more_step() -> Fallible {
    let (mut figure, _) = let_go(strand())?;
    let between = (rz(30.0) * Vec3::X).lerp(rz(25.835) * Vec3::X, 0.25);
    assert_near(run(&mut figure, 1, STEP / 4.0)?, degrees_between(between, Vec3::X), 1e-3);
    Ok(())
}

#[test]
fn second_pose_gives_what_one_at_the_last_placement_would() -> Fallible {
    let (mut figure, _) = let_go(strand())?;
    let mut twin = figure.clone();
    for frame in 1..6 {
        let placement = Transform::from_position([0.0, 0.02 * frame as f32, 0.0]);
        figure.tick(0.021)?;
        figure.place(placement)?;
        figure.anim.pose(&Serial);
        twin.place(placement)?;
        twin.anim.advance(0.021)?;
        twin.joints().world(2)?;
        twin.anim.pose(&Serial);
        assert_eq!(figure.bits(), twin.bits());
    }
    Ok(())
}

#[test]
fn read_between_turns_changes_no_swing() -> Fallible {
    let (mut figure, _) = let_go(strand())?;
    figure.anim.set_update_rate(figure.id, UpdateRate::Every(3))?;
    let mut twin = figure.clone();
    for frame in 0..9 {
        for figure in [&mut figure, &mut twin] {
            figure.place(Transform::from_position([0.0, 0.01 * (frame * frame) as f32, 0.0]))?;
            figure.tick(STEP)?;
        }
        figure.joints().local(1)?;
        assert_eq!(figure.bits(), twin.bits());
    }
    Ok(())
}

#[test]
fn reset_and_a_return_from_weight_zero_start_at_rest() -> Fallible {
    let (mut figure, hair) = let_go(strand())?;
    let mut twin = figure.clone();
    figure.solvers().reset_springs();
    assert_near(run(&mut figure, 1, 0.0)?, 0.0, 1e-4);
    assert_near(run(&mut figure, 3, STEP)?, 0.0, 1e-4);

    for (weight, expected) in [(0.5, 15.0), (0.0, 0.0), (1.0, 0.0)] {
        twin.solvers().set_weight(hair, weight)?;
        assert_near(run(&mut twin, 1, 0.0)?, expected, 1e-3);
    }
    Ok(())
}

#[test]
fn paused_clock_holds_the_swing() -> Fallible {
    let (mut figure, _) = let_go(strand())?;
    figure.anim.set_clock_paused(figure.anim.main_clock(), true)?;
    assert_near(run(&mut figure, 5, STEP)?, 30.0, 1e-3);
    assert_eq!(figure.anim.changed_instances().count(), 0);
    Ok(())
}

#[test]
fn centre_joint_takes_out_its_own_movement_but_not_gravity() -> Fallible {
    let hanging = strand().settings(settings().gravity(Vec3::NEG_Y));
    let (mut centred, mut free) = (let_go(hanging.clone().center(0))?.0, let_go(hanging)?.0);
    let mut still = free.clone();
    for frame in 1..=5 {
        for figure in [&mut centred, &mut free] {
            figure.place(Transform::new([0.0, 0.05 * frame as f32, 0.0], ry(20.0 * frame as f32), Vec3::ONE))?;
            figure.tick(STEP)?;
        }
        assert_near(angle(&centred), run(&mut still, 1, STEP)?, 0.01);
        assert!((angle(&free) - angle(&still)).abs() > 5.0);
    }
    // Upside down, gravity pulls toward the anchor's +Y.
    centred.place(Transform::from_rotation(Quat::from_rotation_x(std::f32::consts::PI)))?;
    assert_near(run(&mut centred, 200, STEP)?, 45.0, 0.01);
    Ok(())
}

#[test]
fn tail_rests_on_each_kind_of_collider_at_any_scale() -> Fallible {
    let limp = settings().gravity([0.0, -0.2, 0.0]).stiffness(0.0).radius(0.01);
    // Each is 0.01 below the tail of a bone that points along `rest`, on the line along which that tail moves.
    let (rest, down) = (rz(-30.0) * Vec3::X * 0.1, rz(-30.0) * Vec3::NEG_Y);
    let center = rest + down * 0.04;
    let colliders = [
        Collider::sphere(0, center, 0.03),
        Collider::capsule(None, center - Vec3::Z, center + Vec3::Z * 2.0, 0.03),
        Collider::plane(0, rest + down * 0.01, -down),
    ];
    for (collider, scale) in colliders.into_iter().flat_map(|collider| [(collider, 1.0), (collider, 50.0)]) {
        let (mut figure, _) = Figure::with(&straight(&[0.0, 0.1]), strand().settings(limp).collider(collider))?;
        figure.place(Transform::from_scale([scale; 3]))?;
        assert_near(run(&mut figure, 200, STEP)?, -30.0, 0.01);
        // Nothing flickers at a frame rate that the steps do not divide.
        for _ in 0..10 {
            assert_near(run(&mut figure, 1, 1.0 / 144.0)?, -30.0, 0.01);
        }
    }
    Ok(())
}

#[test]
fn forces_scale_with_the_placement_and_a_tip_swings_a_leaf() -> Fallible {
    let (mut figure, _) = let_go(SpringBones::new([1]).tip([0.1, 0.0, 0.0]).joint_settings(1, settings()))?;
    figure.place(Transform::from_scale([30.0; 3]))?;
    figure.anim.instance_mut(figure.id)?.teleport();
    assert_near(run(&mut figure, 6, STEP)?, 2.662, 1e-3);
    Ok(())
}

#[test]
fn strand_on_another_strand_runs_after_it_and_after_ik() -> Fallible {
    let hanging = settings().gravity(Vec3::NEG_Y);
    let (upper, lower) = ([1, 2], [2, 3]);
    let mut results = Vec::new();
    for order in [[upper, lower], [lower, upper]] {
        let mut figure = Figure::new(&straight(&[0.1; 3]))?;
        for joints in order {
            figure.solvers().add(SpringBones::new(joints).settings(hanging))?;
        }
        let look = figure.solvers().add(Aim::new(0, Vec3::X))?;
        figure.reach(look, Goal::at(Vec3::Z))?;
        run(&mut figure, 200, STEP)?;
        // Each bone hangs half way between its animated direction and straight down.
        assert_near(degrees_between(figure.at(3) - figure.at(2), Vec3::NEG_Y), 22.5, 0.01);
        assert_near(figure.at(3).x, 0.0, 1e-5);
        results.push(figure.bits());
    }
    assert_eq!(results[0], results[1]);
    Ok(())
}

#[test]
fn strand_comes_back_at_rest_from_a_zero_scale() -> Fallible {
    let (mut figure, _) = let_go(strand())?;
    figure.place(Transform::from_scale([0.0; 3]))?;
    figure.tick(STEP)?;
    figure.place(Transform::IDENTITY)?;
    assert_near(run(&mut figure, 2, STEP)?, 0.0, 1e-4);
    Ok(())
}
