//! Tweens and springs of only some axes.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

fn all(value: f32) -> Value {
    Value::position([value; 3])
}

#[test]
fn axes_tween_side_by_side() -> Outcome {
    on_one_and_nine(Transform::from_position([0.0, 0.0, 7.0]), |s| {
        s.play(Tween::to(all(4.0), 1.0).only(Axes::X).tag(1))?;
        s.play(Tween::to(all(6.0), 2.0).only(Axes::Y).tag(2))?;
        assert_eq!(s.tick(0.5)?.local().position, Vec3::new(2.0, 1.5, 7.0));
        assert_eq!(s.tick(0.5)?.local().position, Vec3::new(4.0, 3.0, 7.0));
        assert_eq!(s.tick(0.5)?.local().position, Vec3::new(4.0, 4.5, 7.0));
        assert_eq!(s.tick(1.0)?.local().position, Vec3::new(4.0, 6.0, 7.0));
        assert_eq!(s.events(), "Finished#1 Finished#2");
        Ok(())
    })
}

#[test]
fn alpha_fades_alone() -> Outcome {
    let (red, yellow) = (Color::RED, Color::rgb(1.0, 1.0, 0.0));
    on_targets(Body::PLAIN, |s| {
        s.add_slot(painted(red)).and(s.add_slot(painted(yellow)))?;
        s.play(Tween::to(Color::TRANSPARENT, 1.0).only(Axes::ALPHA))?;
        for alpha in [0.5, 0.0, 0.0] {
            s.tick(0.5)?;
            assert_eq!([s.bodies[1].color, s.bodies[2].color], [red.with_alpha(alpha), yellow.with_alpha(alpha)]);
        }
        Ok(())
    })
}

#[test]
fn axis_is_taken_from_a_tween_of_all_axes() -> Outcome {
    let goal = Transform::from_position([8.0; 3]).with_scale([3.0; 3]);
    on_one_and_nine(Body::PLAIN, |s| {
        s.play(Tween::to(goal, 2.0).tag(1))?;
        s.tick(0.5)?.play(Tween::to(all(0.0), 0.5).only(Axes::Y).tag(2))?;
        assert_eq!(s.tick(0.25)?.local().position, Vec3::new(3.0, 1.0, 3.0));
        assert_eq!(s.tick(0.75)?.local().position, Vec3::new(6.0, 0.0, 6.0));
        assert_eq!(s.tick(1.0)?.local(), Transform::from_position([8.0, 0.0, 8.0]).with_scale([3.0; 3]));
        assert_eq!(s.events(), "Finished#2 Finished#1");
        Ok(())
    })
}

#[test]
fn layer_ends_when_its_last_axis_is_taken() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Tween::to(all(8.0), 2.0).only(Axes::X | Axes::Z).tag(1))?;
        for (axes, events) in [(Axes::X, ""), (Axes::Y, ""), (Axes::Z, "Interrupted#1")] {
            s.play(Tween::to(all(1.0), 1.0).only(axes))?;
            assert_eq!(s.tick(0.125)?.events(), events);
        }
        Ok(())
    })
}

#[test]
fn spring_of_one_axis_keeps_the_velocity_of_that_axis() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Spring::to(all(1.0)))?;
        s.tick(0.125)?.play(Spring::to(all(1.0)).only(Axes::X))?;
        s.tick(0.125)?.play(Spring::to(all(1.0)))?;
        // Critically damped from rest, at 10 radians a second.
        assert_all_near(s.tick(0.25)?.local().position, [1.0 - 6.0 * (-5.0f64).exp(); 3]);
        Ok(())
    })
}

#[test]
fn commits_that_pile_up_leave_the_other_axes_to_the_host() -> Outcome {
    on_targets(Body::PLAIN, |s| {
        for goal in 1..=20 {
            s.play(Tween::to(all(goal as f32), 0.5).only(Axes::X))?;
            s.anim.advance(1.0)?;
        }
        s.bodies[0].local.position.y = 9.0;
        assert_eq!(s.tick(0.0)?.local().position, Vec3::new(20.0, 9.0, 0.0));
        Ok(())
    })
}

#[test]
fn host_keeps_the_other_axes() -> Outcome {
    on_targets(Body::PLAIN, |s| {
        s.play(Tween::to(all(4.0), 1.0).only(Axes::X))?;
        s.play(Tween::to(all(4.0), 1.0).only(Axes::Z))?;
        s.bodies[0].local.position = Vec3::new(2.0, 1.0, -4.0);
        assert_eq!(s.tick(0.5)?.local().position, Vec3::new(3.0, 1.0, 0.0));
        s.bodies[0].local.position.y = 9.0;
        assert_eq!(s.tick(0.25)?.local().position, Vec3::new(3.5, 9.0, 2.0));
        let why = s.anim.explain(s.subject, 0, Channel::Position)?;
        assert_eq!(why.layers[0].value, Value::position([3.5, 9.0, -4.0]));
        assert_eq!(s.tick(1.0)?.local().position, Vec3::new(4.0, 9.0, 4.0));
        Ok(())
    })
}
