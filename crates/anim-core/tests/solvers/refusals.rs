//! Bad input names its cause, and changes nothing.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Fallible;

use crate::support::*;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn bad_descriptions_are_refused() -> Fallible {
    let (rig, _) = biped([0.1, 0.1]);
    let (mut figure, leg) = (Figure::new(&rig)?, TwoBones::new(1, 2, 3));
    let (aim, strand, settings) = (|| Aim::new(3, Vec3::Z), || SpringBones::new([1, 2]), SpringSettings::new());
    let cases: [(Solver, &str); 22] = [
        (TwoBones::new(1, 5, 6).into(), r#""knee" is not below "hip""#),
        (TwoBones::new(1, 1, 3).into(), "not in line of descent"),
        (TwoBones::new(1, 2, 7).into(), "there is no joint 7"),
        (leg.softness(1.5).into(), "softness"),
        (leg.hinge(Vec3::ZERO).into(), "a hinge has zero length"),
        (Aim::new(3, [f32::NAN; 3]).into(), "forward axis of an aim is not finite"),
        (aim().shared_with([(2, 0.1), (1, 0.1)]).into(), r#""hip" is not below "knee""#),
        (aim().shared_with([(1, 0.6), (2, 0.6)]).into(), "sum of the shares"),
        (aim().cone(4.0).into(), "cone"),
        (Chain::new(3, 0).into(), r#""pelvis" is not below "ankle""#),
        (Chain::new(1, 3).cone(0, 1.0).into(), r#""pelvis" is not below "hip""#),
        (Chain::new(1, 3).cone(1, 1.0).cone(1, 0.5).into(), "appears twice"),
        (Chain::new(1, 3).hinge(2, Vec3::X, 1.0, 0.5).into(), "largest angle"),
        (Feet::new(0, []).into(), "legs is empty"),
        (Feet::new(4, [leg]).into(), "not in line of descent"),
        (SpringBones::new([]).into(), "two joints"),
        (SpringBones::new([3]).into(), "a tip"),
        (strand().center(9).into(), "there is no joint 9"),
        (strand().settings(settings.drag(2.0)).into(), "drag"),
        (strand().joint_settings(0, settings).into(), r#"no spring bone named "pelvis""#),
        (strand().collider(Collider::sphere(0, Vec3::ZERO, -1.0)).into(), "radius"),
        (strand().collider(Collider::plane(None, Vec3::ZERO, Vec3::ZERO)).into(), "normal"),
    ];
    for (solver, words) in cases {
        assert_refused(figure.solvers().add(solver), words);
    }
    Ok(())
}

#[test]
fn limb_that_is_straight_at_rest_needs_a_hinge_across_it() -> Fallible {
    let (mut figure, limb) = (Figure::new(&straight(&[1.0, 1.0]))?, TwoBones::new(0, 1, 2));
    for limb in [limb, limb.hinge(Vec3::X)] {
        assert!(matches!(figure.solvers().add(limb), Err(Error::NoHinge { joint, .. }) if &*joint == "j1"));
    }
    Ok(())
}

#[test]
fn bad_settings_are_refused_and_the_old_ones_stay() -> Fallible {
    let (rig, feet) = biped([0.1, 0.1]);
    let (mut figure, feet) = Figure::with(&rig, feet)?;
    let leg = figure.solvers().add(TwoBones::new(1, 2, 3))?;
    let (look, chain) = (figure.solvers().add(Aim::new(0, Vec3::Y))?, figure.solvers().add(Chain::new(4, 6))?);
    let goal = Goal::at([0.1, 0.4, 0.2]);
    figure.reach(leg, goal)?;
    let before = figure.bits();

    let mut solvers = figure.solvers();
    assert_refused(solvers.set_goal(leg, Goal::at([0.0, f32::NAN, 0.0])), "the target of a goal is not finite");
    assert_refused(solvers.set_goal(leg, goal.pole_point(Vec3::INFINITY)), "the pole of a goal is not finite");
    assert_refused(solvers.set_goal(leg, goal.rotation([0.0; 4])), "zero length");
    assert_refused(solvers.set_goal(feet, goal), "take no goal");
    assert_refused(solvers.set_goal(chain, goal.pole_direction(Vec3::X)), "pole");
    assert_refused(solvers.set_goal(look, goal.pole_direction(Vec3::X)), "up axis");
    assert_refused(solvers.set_goal(look, goal.rotation(rz(1.0))), "rotation");
    assert_refused(solvers.set_weight(leg, -0.1), "from 0 to 1");
    assert_refused(solvers.set_weight(leg, f32::NAN), "not finite");
    assert_refused(solvers.set_ground(feet, 2, None), "there is no leg 2");
    assert_refused(solvers.set_ground(feet, 0, Ground::new(f32::NAN, Vec3::Y)), "height of the ground");
    assert_refused(solvers.set_ground(feet, 0, Ground::new(0.5, Vec3::ZERO)), "normal of the ground");
    assert_refused(solvers.ankle(leg, 0), "only feet");
    assert_refused(solvers.set_spring(leg, None, SpringSettings::new()), "only spring bones");

    let mut joints = figure.joints();
    assert_refused(joints.local(7), "there is no joint 7");
    assert_refused(joints.set(0, JointOverride::world(along_x(f32::NAN))), "position of an override");
    assert_refused(joints.set(0, JointOverride::local(along_x(1.0)).weight(2.0)), "weight of an override");
    assert_refused(joints.set_float(0, 0, 1.0), "there is no float 0");
    assert_refused(joints.set_color(0, [f32::NAN; 4]), "not finite");
    assert_refused(joints.set_base(0, along_x(1.0).with_rotation([0.0; 4])), "zero length");
    figure.tick(0.0)?;
    assert_eq!(figure.bits(), before);
    Ok(())
}

#[test]
fn handles_of_other_solvers_are_refused() -> Fallible {
    let rig = straight(&[1.0]);
    let (mut figure, look) = Figure::with(&rig, Aim::new(0, Vec3::X))?;
    let (_, foreign) = Figure::with(&rig, Aim::new(0, Vec3::X))?;
    assert!(matches!(figure.solvers().weight(foreign), Err(Error::ForeignHandle { .. })));
    let other = figure.anim.spawn(&rig)?;
    assert_refused(figure.anim.solvers(other)?.remove(look), "another instance");

    figure.reach(look, Goal::at(Vec3::Y))?;
    figure.solvers().remove(look)?;
    figure.tick(0.0)?;
    assert_eq!(figure.at(1), Vec3::X);
    figure.solvers().add(Aim::new(0, Vec3::X))?;
    for stale in [look, SolverId::default()] {
        assert!(matches!(figure.solvers().miss(stale), Err(Error::StaleHandle { .. })));
    }
    Ok(())
}

#[test]
fn refused_edit_does_not_have_the_instance_posed_again() -> Fallible {
    let (mut figure, look) = Figure::with(&straight(&[1.0]), Aim::new(0, Vec3::X))?;
    figure.reach(look, Goal::at(Vec3::Y))?;
    assert_refused(figure.solvers().set_goal(look, Goal::at(Vec3::NAN)), "not finite");
    assert_refused(figure.solvers().set_spring(look, None, SpringSettings::new()), "only spring bones");
    let report = figure.anim.pose(&Serial);
    assert_eq!((report.written, report.skipped), (0, 0));
    Ok(())
}
