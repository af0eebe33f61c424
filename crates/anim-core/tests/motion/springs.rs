//! Springs, against a numerical integration of their equation.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;
use anim_testkit::reference::motions::Oscillator;

use crate::stage::*;

const DAMPINGS: [f32; 7] = [0.1, 0.6, 0.9999, 1.0, 1.0001, 1.5, 6.0];

#[test]
fn spring_is_the_same_at_any_dt() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Spring::to(x(1.0)).angular_frequency(10.0).damping(1.0))?;
        let (mut fine, mut asleep) = (s.clone(), s.clone());
        assert_near(s.tick(0.5)?.x(), 0.959572);
        assert_eq!(fine.ticks(50, 0.01)?.x(), s.x());
        assert_eq!((asleep.tick(5.0)?.x(), asleep.events(), asleep.anim.layer_count()), (1.0, "Finished".into(), 0));
        assert_eq!(asleep.tick(0.1)?.changes(), 0);
        Ok(())
    })
}

#[test]
fn spring_follows_its_equation_until_it_sleeps() -> Outcome {
    for damping in DAMPINGS {
        everywhere(at(-0.5), |s| {
            let (model, mut state) = (Oscillator { omega: 8.0, damping: damping.into() }, [-0.5, 0.0]);
            s.play(Spring::to(x(0.5)).angular_frequency(8.0).damping(damping))?;
            for _ in 0..400 {
                state = model.run(state, 0.5, 0.07);
                assert_near(s.tick(0.07)?.x(), state[0]);
            }
            assert_eq!((s.x(), s.events()), (0.5, "Finished".into()), "at a damping of {damping}");
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn retargeted_spring_keeps_its_velocity() -> Outcome {
    for damping in DAMPINGS {
        everywhere(Body::PLAIN, |s| {
            let (mut state, mut angle) = ([0.0; 2], [0.0; 2]);
            for (goal, omega) in [(1.0, 8.0), (-0.5, 5.0), (0.25, 12.0)] {
                let model = Oscillator { omega: omega.into(), damping: damping.into() };
                for goal in [x(goal), Value::rotation_about(Vec3::Z, goal)] {
                    s.play(Spring::to(goal).angular_frequency(omega).damping(damping))?;
                }
                for _ in 0..3 {
                    [state, angle] = [state, angle].map(|state| model.run(state, goal.into(), 0.05));
                    assert_near(s.tick(0.05)?.x(), state[0]);
                    s.assert_rotation(rz(angle[0].to_degrees() as f32));
                }
            }
            assert_eq!(s.events(), ["Interrupted"; 4].join(" "));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn rotation_spring_takes_the_shorter_arc() -> Outcome {
    everywhere(Transform::from_rotation(rz(170.0)), |s| {
        s.play(Spring::to(Value::rotation(rz(-170.0))))?;
        s.tick(0.5)?.assert_rotation(rz(170.0 + 20.0 * 0.959572));
        s.tick(5.0)?.assert_rotation(rz(190.0));
        Ok(())
    })
}

#[test]
fn rotation_spring_keeps_its_velocity_toward_a_goal_on_another_axis() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Spring::to(Value::rotation(rz(120.0))).angular_frequency(2.0))?;
        let before = s.tick(0.499)?.local().rotation;
        let now = s.tick(0.001)?.local().rotation;
        s.play(Spring::to(Value::rotation(about(Vec3::X, 100.0))).angular_frequency(2.0))?;
        let after = s.tick(0.001)?.local().rotation;
        let [old, new] = [(before, now), (now, after)].map(|(a, b)| {
            let step = b * a.inverse();
            step.xyz() * 2000.0 * step.w.signum()
        });
        assert!(old.length() > 1.0 && old.distance(new) < 0.02, "from {old} to {new} radians a second");
        Ok(())
    })
}

#[test]
fn springs_and_tweens_take_over_from_each_other() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Tween::to(x(4.0), 1.0).tag(1))?;
        s.tick(0.5)?.play(Spring::to(x(3.0)).tag(2))?;
        assert_near(s.tick(0.5)?.x(), 2.959572);
        s.play(Tween::to(x(0.0), 1.0))?;
        assert_near(s.tick(0.5)?.x(), 2.959572 / 2.0);
        assert_eq!(s.events(), "Interrupted#1 Interrupted#2");
        Ok(())
    })
}
