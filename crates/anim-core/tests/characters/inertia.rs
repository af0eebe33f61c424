//! After an inertial transition the old pose dies out, with its value and its velocity continuous.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;

use crate::support::*;

/// Plays one clip for some seconds, and then cuts to another: by a call, and in a machine.
fn after_cut(old: &Clip, seconds: Option<f64>, new: &Clip, test: impl Fn(&mut Stage) -> Outcome) -> Outcome {
    let machine = pair(State::once(old), State::once(new), |go| go.inertial(0.2))?;
    [false, true].into_iter().try_for_each(|in_machine| {
        anywhere(|s| {
            if in_machine {
                s.start(&machine)?
            } else {
                s.play(old)?
            };
            seconds.map(|seconds| s.tick(seconds).map(drop)).transpose()?;
            if in_machine {
                s.character().trigger("go")?
            } else {
                s.character().inertial_cut(new, 0.2).map(drop)?
            }
            s.clone().any_split(0.15)?;
            test(s)
        })
    })
}

#[test]
fn inertial_offset_ends_exactly() -> Outcome {
    [Some(0.3), None].into_iter().try_for_each(|seconds| {
        after_cut(&still_at(1.0)?, seconds, &still_at(0.0)?, |s| {
            for (dt, expected) in [(0.0, 1.0), (0.05, 0.84375), (0.05, 0.5)] {
                assert_near(s.tick(dt)?.x(), expected);
            }
            assert_eq!((s.anim.layer_count(), s.tick(0.1)?.x(), s.tick(0.1)?.changes()), (1, 0.0, 0));
            Ok(())
        })
    })
}

#[test]
fn inertial_cut_keeps_velocity() -> Outcome {
    let passing = Clip::builder().position(0, Curve::linear([(0.0, -Vec3::X), (1.0, Vec3::X)])?).build()?;
    after_cut(&passing, Some(0.5), &still_at(0.0)?, |s| {
        assert_close(s.clone().tick(0.05)?.x(), 0.05625);
        assert_close(s.trace::<120>(1.0 / 600.0)?.into_iter().fold(0.0, f32::max), 0.05926);
        Ok(())
    })?;
    after_cut(&still(Value::rotation(rz(170.0)))?, None, &still(Value::rotation(rz(-170.0)))?, |s| {
        s.tick(0.1)?.assert_rotation(rz(180.0));
        Ok(())
    })
}

#[test]
fn inertial_interruption_is_smooth() -> Outcome {
    after_cut(&still_at(1.0)?, None, &still_at(0.0)?, |s| {
        s.tick(0.1)?.character().inertial_cut(still_at(0.0)?, 0.2)?;
        assert_near(s.tick(0.0)?.x(), 0.5);
        let slope = (s.clone().tick(1e-3)?.x() - 0.5) / 1e-3;
        assert!((slope + 7.5).abs() < 0.1, "{slope}");
        assert!((s.tick(0.1)?.x() - 0.0625).abs() < 0.002, "{}", s.x());
        Ok(())
    })
}

#[test]
fn motion_that_starts_from_the_same_value_eases_in() -> Outcome {
    after_cut(&still_at(0.0)?, Some(0.5), &ramp(1.0, &[])?, |s| {
        assert_close(s.tick(0.1)?.x(), 1.0 - 0.25 * 10.0 * 0.1);
        Ok(())
    })
}

#[test]
fn channel_that_plays_on_gets_no_offset() -> Outcome {
    anywhere(|s| {
        s.play(Wave::new(Value::position(Vec3::Y), 0.4))?;
        s.play(still(Value::rotation(rz(30.0)))?)?;
        let mut plain = s.tick(0.13)?.clone();
        s.character().inertial_cut(still(Value::rotation(rz(0.0)))?, 0.2)?;
        assert_eq!(s.tick(0.1)?.local().position, plain.tick(0.1)?.local().position);
        s.assert_rotation(rz(15.0));
        Ok(())
    })
}

#[test]
fn turning_joint_keeps_its_angular_velocity() -> Outcome {
    let turning = |from, to| Clip::builder().rotation(0, Curve::linear([(0.0, from), (1.0, to)])?).build();
    let (old, new) = (turning(rz(0.0), rz(120.0))?, turning(ry(50.0), ry(50.0) * about(Vec3::X, 90.0))?);
    after_cut(&old, Some(0.5), &new, |s| {
        let found = s.tick(1e-3)?.local().rotation;
        assert!(found.abs_diff_eq(rz(60.12), 1e-4), "{found}");
        Ok(())
    })
}

#[test]
fn velocity_is_not_measured_across_a_wrap() -> Outcome {
    let machine =
        StateMachine::builder().state("A", State::looping(&ramp(1.0, &[])?)).state("B", State::once(&still_at(10.0)?));
    let machine = machine.transition(Transition::to("B").exit_time(1.0).inertial(0.2)).build()?;
    anywhere(|s| {
        s.start(&machine)?;
        s.any_split(1.1)?;
        assert!((s.x() - 10.25).abs() < 1e-3, "{}", s.x());
        Ok(())
    })?;
    anywhere(|s| {
        s.play(ramp(1.0, &[])?.looping())?;
        s.tick(1.0)?.character().inertial_cut(still_at(0.0)?, 0.2)?;
        assert_close(s.tick(0.1)?.x(), 0.25);
        Ok(())
    })
}

#[test]
fn what_has_ended_just_before_a_transition_is_read_alike_in_any_split() -> Outcome {
    let machine = StateMachine::builder().state("A", State::once(&ramp(1.0, &[])?)).state("B", State::empty());
    let machine = machine.transition(Transition::to("B").exit_time(0.505).inertial(0.2)).build()?;
    for other in [ramp(0.5, &[])?.weight(1.0), still_at(7.0)?.fade_in(0.5)] {
        anywhere(|s| {
            s.start(&machine)?;
            s.play(other.clone())?;
            s.any_split(0.6).map(drop)
        })?;
    }
    Ok(())
}

#[test]
fn scales_colours_and_floats_subtract_and_visibility_cuts() -> Outcome {
    let old = Clip::builder().scale(0, Curve::constant([3.0; 3])?).color(0, Curve::constant(Color::RED)?);
    let old = old.float(0, 1, Curve::constant(4.0)?).visibility(0, Curve::constant(false)?).build()?;
    after_cut(&old, Some(0.1), &still_at(0.0)?, |s| {
        let Body { local, color, visible, floats } = s.tick(0.1)?.body();
        assert_eq!((local.scale.y, color.to_array(), visible, floats), (2.0, [1.0, 0.5, 0.5, 1.0], true, [0.0, 2.0]));
        assert_eq!(s.tick(0.1)?.body(), Body::PLAIN);
        Ok(())
    })
}

#[test]
fn inertial_transition_eases_the_root_velocity() -> Outcome {
    for (new, speed) in [(stride(1.0, 1.0)?, 1.0), (still_at(0.0)?, 0.0)] {
        after_cut(&stride(3.0, 1.0)?, Some(0.5), &new, |s| {
            assert!((s.clone().tick(1e-3)?.step().travel()[2] - 3e-3).abs() < 1e-6);
            // The old velocity dies out as an offset does, and so adds half of itself for 0.2 s.
            assert_motion(s.tick(0.5)?.step(), [0.0, speed * 0.5 + (3.0 - speed) * 0.1], 0.0);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn inertial_offset_pauses_with_its_clock_and_goes_with_stop_all() -> Outcome {
    anywhere(|s| {
        let clock = s.anim.add_clock()?;
        s.play(still_at(1.0)?)?;
        s.character().inertial_cut(still_at(0.0)?.clock(clock), 0.2)?;
        s.tick(0.1)?.anim.set_clock_paused(clock, true)?;
        assert_near(s.tick(1.0)?.x(), 0.5);
        assert_eq!(s.anim.explain(s.subject, 0, Channel::Position)?.inertial_offset, Some(x(0.5)));
        s.anim.stop_all(s.subject)?;
        assert_eq!(s.tick(0.0)?.x(), 0.0);
        s.anim.remove_clock(clock)
    })
}
