//! Only the steps that have an effect are in a stack, and any motion can be a step.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

fn row(count: usize, step: impl Fn(f32) -> Motion) -> Sequence {
    (1..=count).map(|index| step(index as f32)).fold(Sequence::new(), Sequence::then)
}

fn zigzag() -> Sequence {
    Sequence::new().then(Tween::between(x(0.0), x(2.0), 0.5)).then(Tween::between(x(2.0), x(0.0), 0.5))
}

#[test]
fn clips_and_loops_are_steps() -> Outcome {
    let intro = Sequence::new().then(ramp(1.0, &[])?).then(zigzag().looping());
    assert_plays(intro, 0.75, [7.5, 2.0, 1.0, 0.0, 1.0], "")
}

#[test]
fn long_sequence_keeps_few_steps_in_the_stack() -> Outcome {
    let goes = |goal| Tween::to(x(goal), 1.0).into();
    let adds = |_| Tween::by(x(1.0), 1.0).at_end(End::Commit);
    for (sequence, most) in [(row(1024, goes), 1), (row(1024, adds), 8)] {
        everywhere(Body::PLAIN, |s| {
            s.play(sequence.clone().ping_pong().looping())?;
            s.tick(0.5)?;
            for (dt, expected) in
                [(7.0, 7.5), (1.0, 8.5), (1000.0, 1008.5), (20.0, 1019.5), (1000.0, 19.5), (30.0, 10.5)]
            {
                assert_eq!(s.tick(dt)?.x(), expected);
                assert!(s.anim.explain(s.subject, 0, Channel::Position)?.layers.len() <= most);
            }
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn long_row_of_turns_keeps_their_order() -> Outcome {
    let axis = |index: f32| [Vec3::X, Vec3::Y, Vec3::Z][index as usize % 3];
    let turns = row(20, |index| Spin::by(axis(index), 20f32.to_radians(), 1.0).at_end(End::Commit));
    let expected = (1..=20).fold(glam::DQuat::IDENTITY, |all, index| all * about(axis(index as f32), 20.0).as_dquat());
    everywhere(Body::PLAIN, |s| {
        s.play(turns.clone())?;
        s.tick(20.0)?.assert_rotation(expected.as_quat());
        Ok(())
    })
}

#[test]
fn loop_goes_back_to_where_the_host_has_put_the_target() -> Outcome {
    let steps =
        Sequence::new().then(Tween::from(x(8.0), 0.5)).then(Tween::from(x(8.0), 0.5)).then(Tween::to(x(0.0), 1.0));
    for first_tick in [0.25, 1.25] {
        on_targets(Body::PLAIN, |s| {
            s.play(steps.clone().looping())?;
            s.bodies[0].local.position.x = 4.0;
            s.tick(first_tick)?.tick(1.75 - first_tick)?;
            assert_eq!(s.trace(0.5)?, [6.0, 6.0, 3.0, 1.0]);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn slot_that_joins_late_goes_through_the_steps_from_its_own_colour() -> Outcome {
    let steps = Sequence::new().then(Tween::to(Color::RED, 1.0)).then(Tween::to(x(1.0), 1.0));
    on_targets(Body::PLAIN, |s| {
        s.play(steps.clone().then(Tween::to(Color::BLUE, 1.0)).looping())?;
        s.tick(2.25)?.add_slot(painted(Color::BLACK))?;
        assert_eq!(s.tick(0.25)?.bodies[1].color, Color::rgb(0.5, 0.0, 0.5));
        assert_eq!(s.tick(1.0)?.bodies[1].color, Color::rgb(0.5, 0.0, 0.0));
        Ok(())
    })
}

#[test]
fn step_keeps_the_place_of_its_sequence_in_the_stack() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Sequence::new().wait(1.0).then(Tween::to(x(8.0), 1.0)).then(Tween::by(x(2.0), 1.0)))?;
        s.play(still(x(100.0))?.blend(Blend::Override).weight(0.5))?;
        // The clip lies above both steps. The first starts from the 50 that it shows over the base.
        assert_eq!([s.tick(1.5)?.x(), s.tick(1.0)?.x()], [(29.0 + 100.0) / 2.0, (8.0 + 1.0 + 100.0) / 2.0]);
        Ok(())
    })
}

#[test]
fn nested_sequence_has_its_own_repeats_speed_and_end() -> Outcome {
    let stairs = || Sequence::new().then(Tween::to(x(4.0), 1.0)).then(Tween::to(x(8.0), 1.0));
    let then_home = |inner: Motion| Sequence::new().wait(0.5).then(inner).then(Tween::to(x(0.0), 1.0));
    assert_plays(then_home(stairs().repeat(2).speed(2.0)), 0.5, [0.0, 4.0, 0.0, 4.0, 8.0, 4.0, 0.0], "Finished")?;
    assert_plays(then_home(stairs().speed(-2.0)), 0.25, [0.0, 8.0, 6.0, 4.0, 2.0, 0.0], "")?;
    assert_plays(then_home(stairs().at_end(End::Release)), 1.0, [2.0, 6.0, 0.0], "")?;
    assert_plays(Sequence::new().then(Spring::to(at(3.0)).delay(1.0)), 0.75, [0.0], "")
}

#[test]
fn clip_gives_way_to_the_next_and_fires_its_markers() -> Outcome {
    let (intro, walk) = (ramp(1.0, &[("in", 0.0), ("out", 1.0)])?, ramp(0.5, &[("step", 0.25)])?);
    let steps = Sequence::new().then(&intro).then(walk.repeat(2));
    assert_plays(steps.clone(), 0.625, [6.25, 2.5, 3.75, 5.0], "in out step step Finished")?;
    assert_plays(steps.clone().blend(Blend::Mix), 0.625, [6.25, 2.5], "in out step")?;
    assert_plays(steps.clone().speed(-1.0), 0.625, [3.75, 7.5, 1.25, 0.0], "step step out in Finished")?;
    assert_plays(steps.clone().repeat(2), 1.125, [1.25, 2.5], "in out step step Looped in")?;
    assert_plays(steps.ping_pong(), 1.125, [1.25, 2.5, 6.25, 0.0], "in out step step step step out in Finished")
}

#[test]
fn clips_side_by_side_each_drive_their_own_joints() -> Outcome {
    let rig = (0..3).fold(Rig::builder(), |rig, _| rig.joint(Body::PLAIN.joint(""))).build()?;
    let line = |joint, to: f32| {
        let keys = Curve::linear([(0.0, Vec3::ZERO), (1.0, Vec3::X * to), (2.0, Vec3::X)])?;
        Clip::builder_for(&rig).position(joint, keys).build()
    };
    let steps = Sequence::new().then(line(1, 4.0)?).with(line(2, 8.0)?.delay(0.25)).then(line(0, 2.0)?);
    on_rigs(&rig, |s| {
        s.play(steps.clone().looping())?;
        for (dt, expected) in [(0.75, [0.0, 3.0, 4.0]), (2.0, [1.0, 0.0, 0.0]), (2.25, [0.0, 3.0, 4.0])] {
            s.tick(dt)?;
            assert_eq!([0, 1, 2].map(|joint| s.joint(joint).local.position.x), expected);
        }
        Ok(())
    })
}

#[test]
fn boundary_times_its_sequence_once_at_any_length() -> Outcome {
    for count in [16, 1024] {
        everywhere(Body::PLAIN, |s| {
            s.play(row(count, |goal| Tween::to(x(goal), 1.0).into()).looping())?;
            s.tick(count as f64 + 0.5)?.anim.take_work_counts();
            let [.., retimed] = s.ticks(40, 0.25)?.anim.take_work_counts();
            assert_eq!((retimed, s.x()), (10, 10.5));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn clone_of_a_sequence_that_has_been_played_can_grow() -> Outcome {
    let short = Sequence::new().then(Tween::to(x(2.0), 1.0));
    assert_plays(short.clone(), 1.0, [2.0, 2.0], "Finished")?;
    assert_plays(short.clone().then(Tween::to(x(4.0), 1.0)), 1.0, [2.0, 4.0], "Finished")?;
    assert_plays(short.then(Tween::to(x(6.0), 1.0)), 1.0, [2.0, 6.0], "Finished")
}
