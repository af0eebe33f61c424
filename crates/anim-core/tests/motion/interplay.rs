//! Where features meet: commits, clocks, update rates, colour groups and bound rigs.

use anim_core::*;
use anim_testkit::Body;

use crate::stage::{Host, Outcome, Stage, everywhere, x};

fn grey(level: f32) -> Color {
    Color::rgb(level, level, level)
}

/// A bound rig of a white root and a grey child, whose targets also serve on their own.
fn pair() -> Outcome<(Stage, TargetId, TargetId)> {
    let child = Body { color: grey(0.5), ..Body::PLAIN }.joint("child").parent(0);
    let stage = Stage::new(Host::Bound, &Rig::builder().joint(Body::PLAIN.joint("root")).joint(child).build()?)?;
    let (root, child) = (stage.ids[0], stage.ids[1]);
    Ok((stage, root, child))
}

fn tint(level: f32) -> Motion {
    Tween::by(grey(level), 0.0).at_end(End::Hold)
}

/// The red of the child after a tick.
fn child_red(stage: &mut Stage) -> Outcome<f32> {
    Ok(stage.tick(0.0)?.bodies[1].color.r)
}

#[test]
fn delayed_jump_commits_on_a_clock_of_any_speed() -> Outcome {
    everywhere(Body::PLAIN, |stage| {
        stage.anim.set_clock_speed(stage.anim.main_clock(), 2.7)?;
        for eighths in 1..8u8 {
            stage.play(Tween::to(x(eighths.into()), 0.0).delay(f64::from(eighths) / 8.0))?;
            assert_eq!(stage.tick(1.0)?.x(), f32::from(eighths));
        }
        Ok(())
    })
}

#[test]
fn commit_that_waits_for_an_apply_does_not_hold_its_clock() -> Outcome {
    let (mut stage, ..) = pair()?;
    let clock = stage.anim.add_clock()?;
    stage.anim.set_update_rate(stage.subject, UpdateRate::Never)?;
    stage.play(Tween::to(x(3.0), 1.0).clock(clock))?;
    stage.tick(2.0)?.anim.remove_clock(clock)?;
    stage.anim.set_update_rate(stage.subject, UpdateRate::Every(1))?;
    assert_eq!(stage.trace(0.25)?, [3.0; 2]);
    Ok(())
}

#[test]
fn base_that_is_set_after_a_tween_has_finished_wins_over_its_commit() -> Outcome {
    let (mut stage, root, _) = pair()?;
    stage.anim.play(root, Tween::to(Transform::from_position([3.0; 3]).with_scale([2.0; 3]), 1.0))?;
    stage.anim.advance(1.0)?;
    stage.anim.set_base(root, &stage.bodies[0], x(7.0))?;
    assert_eq!((stage.trace(0.25)?, stage.local().scale.x), ([7.0; 2], 2.0));
    Ok(())
}

#[test]
fn slot_that_joins_as_a_round_trip_ends_keeps_its_own_colour() -> Outcome {
    let (mut stage, root, child) = pair()?;
    stage.anim.play(root, Tween::to(grey(0.25), 1.0).ping_pong())?;
    stage.anim.advance(2.0)?;
    stage.anim.set_slots(root, &[child])?;
    assert_eq!(child_red(&mut stage)?, 0.5);
    Ok(())
}

#[test]
fn slot_has_the_update_rate_of_its_group_while_it_is_in_it() -> Outcome {
    let (mut stage, root, child) = pair()?;
    let layer = stage.anim.play(root, tint(0.5))?;
    stage.anim.set_slots(root, &[child])?;
    stage.anim.apply([Segment::new(&stage.ids, &mut stage.bodies[..])], &Serial)?;
    assert_eq!(stage.bodies[1].color.r, 0.25);
    stage.anim.set_update_rate(root, UpdateRate::Never)?;
    for slots in [&[][..], &[child]] {
        stage.anim.set_slots(root, slots)?;
        stage.anim.apply([Segment::new(&stage.ids, &mut stage.bodies[..])], &Serial)?;
        assert_eq!(stage.bodies[1].color.r, 0.5);
    }
    assert!(stage.anim.is_playing(layer));
    Ok(())
}

#[test]
fn despawning_a_rig_that_is_never_updated_restores_its_targets() -> Outcome {
    let (mut stage, ..) = pair()?;
    let Subject::Instance(instance) = stage.subject else { panic!("a bound rig is an instance") };
    stage.play(Tween::by(x(4.0), 1.0))?;
    assert_eq!(stage.tick(0.5)?.x(), 2.0);
    stage.anim.set_update_rate(instance, UpdateRate::Never)?;
    stage.anim.despawn(instance)?;
    assert_eq!(stage.tick(0.0)?.x(), 0.0);
    Ok(())
}

#[test]
fn joint_that_is_a_slot_of_another_follows_it_only_while_it_is_one() -> Outcome {
    let clip = Clip::builder().duration(1.0).color(0, Curve::constant(grey(0.25))?).build()?;
    for motion in [tint(0.5), clip.into()] {
        let (mut stage, root, child) = pair()?;
        stage.anim.set_slots(root, &[child])?;
        stage.play(motion)?;
        assert_eq!(child_red(&mut stage)?, 0.25);
        stage.anim.set_slots(root, &[])?;
        assert_eq!(child_red(&mut stage)?, 0.5);
        stage.anim.set_slots(root, &[child])?;
        assert_eq!(child_red(&mut stage)?, 0.25);
    }
    Ok(())
}

#[test]
fn joint_that_a_tint_reaches_also_as_a_slot_is_tinted_once() -> Outcome {
    let (mut stage, root, child) = pair()?;
    stage.anim.set_slots(root, &[child])?;
    stage.play(tint(0.5).mask(&JointMask::from_weights([1.0; 2])?))?;
    assert_eq!(child_red(&mut stage)?, 0.25);
    Ok(())
}
