//! Tweens and their easings, spins, waves and shakes.

use std::f32::consts::{FRAC_PI_2, TAU};

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;
use anim_testkit::reference::motions::{EASINGS, ease};

use crate::stage::*;

const BEZIERS: [Ease; 4] = [
    Ease::Bezier(0.25, 0.1, 0.25, 1.0),
    Ease::Bezier(0.68, -0.6, 0.32, 1.6),
    Ease::Bezier(0.0, 0.0, 1.0, 1.0),
    Ease::Bezier(0.0, 1.0, 0.0, 1.0),
];

#[test]
fn easing_is_exact_at_both_ends() -> Outcome {
    for easing in EASINGS.into_iter().chain(BEZIERS) {
        for (from, to, end) in [(0.0, 1024.0, End::Commit), (100.0, 0.1, End::Commit), (100.0, 0.1, End::Hold)] {
            everywhere(at(from), |s| {
                s.tick(0.123)?.play(Tween::to(x(to), 0.7).ease(easing).at_end(end))?;
                assert_eq!([s.tick(0.0)?.x(), s.ticks(7, 0.1)?.x()], [from, to], "{easing:?}");
                Ok(())
            })?;
        }
    }
    Ok(())
}

#[test]
fn every_easing_follows_its_formula() -> Outcome {
    for easing in EASINGS.into_iter().chain(BEZIERS) {
        println!("{easing:?}");
        everywhere(Body::PLAIN, |s| {
            s.play(Tween::to(x(1.0), 1.0).ease(easing))?;
            for step in 1..=128 {
                let t = f64::from(step) / 128.0;
                assert_near(s.tick(1.0 / 128.0)?.x(), ease(easing, t));
                assert_near(easing.sample(t as f32)?, ease(easing, t));
            }
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn tween_goes_to_from_between_or_by() -> Outcome {
    for (tween, expected) in [
        (Tween::to(x(10.0), 1.0), [4.0, 6.0, 8.0, 10.0]),
        (Tween::from(x(10.0), 1.0), [8.0, 6.0, 4.0, 2.0]),
        (Tween::between(x(-4.0), x(4.0), 1.0), [-2.0, 0.0, 2.0, 4.0]),
        (Tween::by(x(4.0), 1.0), [3.0, 4.0, 5.0, 2.0]),
        (Tween::to(x(10.0), 0.0), [10.0; 4]),
    ] {
        everywhere(at(2.0), |s| {
            s.play(tween)?;
            assert_eq!((s.trace(0.25)?, s.events()), (expected, "Finished".into()));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn every_channel_tweens() -> Outcome {
    everywhere(Transform::from_rotation(rz(170.0)), |s| {
        let goals = [Color::BLACK.into(), Value::Float(1, 8.0), Value::Visibility(false)];
        for goal in goals.into_iter().chain([Transform::new(Vec3::X, rz(-110.0), [5.0; 3]).into()]) {
            s.play(Tween::to(goal, 1.0))?;
        }
        let body = s.tick(0.25)?.body();
        assert_eq!((body.color, body.floats, body.visible), (Color::rgb(0.75, 0.75, 0.75), [0.0, 2.0], true));
        assert_all_near([s.x(), body.local.scale.y], [0.25, 2.0]);
        s.assert_rotation(rz(190.0));
        assert!(!s.tick(0.5)?.body().visible && !s.tick(0.5)?.body().visible);
        Ok(())
    })
}

#[test]
fn finished_tween_reports_no_change() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Tween::to(x(1.0), 0.5))?;
        for expected in [1, 1, 1, 1, 0, 0, 0, 0] {
            assert_eq!(s.tick(0.125)?.changes(), expected);
        }
        let layer = s.play(Tween::to(x(7.0), 0.7).ease(Ease::InSine).delay(0.25))?;
        for expected in [0, 0, 1, 1] {
            assert_eq!(s.tick(0.125)?.changes(), expected);
        }
        s.anim.set_paused(layer, true)?;
        assert_eq!([s.tick(0.125)?.changes(), s.tick(5.0)?.changes()], [0, 0]);
        Ok(())
    })
}

#[test]
fn newer_tween_takes_over() -> Outcome {
    for delayed in [false, true] {
        everywhere(at(1.0), |s| {
            s.play(Tween::to(x(2.0), 1.0).tag(1))?;
            let (before, delay) = if delayed { (0.0, 0.25) } else { (0.25, 0.0) };
            s.tick(before)?.play(Tween::to(x(1.0), 0.25).delay(delay).tag(2))?;
            assert_eq!((s.tick(0.375 - before)?.x(), s.events()), (1.125, "Interrupted#1".into()));
            assert_eq!((s.trace(0.125)?, s.events()), ([1.0; 8], "Finished#2".into()));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn takeover_leaves_the_other_channels_to_the_older_tween() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Tween::to(at(8.0).with_scale([5.0; 3]), 1.0).tag(1))?;
        s.play(Tween::to(Value::Float(0, 4.0), 1.0).tag(2))?;
        s.tick(0.5)?.play(Tween::to(x(0.0), 0.25).tag(3))?;
        s.play(Tween::to(Value::Float(1, 2.0), 0.25).tag(4))?;
        assert_eq!((s.tick(0.5)?.local(), s.body().floats), (Transform::from_scale([5.0; 3]), [4.0, 2.0]));
        assert_eq!(s.events(), "Finished#3 Finished#4 Finished#1 Finished#2");
        Ok(())
    })
}

#[test]
fn current_value_leaves_out_additive_layers_and_deltas() -> Outcome {
    everywhere(at(100.0), |s| {
        s.play(still(x(4.0))?)?;
        s.play(still(x(20.0))?.blend(Blend::Additive))?;
        s.ids.first().map_or(Ok(()), |&id| s.anim.set_delta(id, &Delta::new().offset(Vec3::X)))?;
        s.tick(0.1)?.play(Tween::to(x(8.0), 1.0))?;
        assert_eq!(s.trace(0.25)?, [25.0, 26.0]);
        Ok(())
    })
}

#[test]
fn current_value_includes_a_host_write_that_the_first_apply_discovers() -> Outcome {
    let (to, from) = (Tween::to(x(10.0), 1.0), Tween::from(x(10.0), 1.0));
    for (motion, expected) in [
        (Motion::from(to), [4.0, 6.0]),
        (from.into(), [8.0, 6.0]),
        (to.delay(0.375), [2.0, 3.0]),
        (Sequence::new().then(Tween::to(x(10.0), 0.125)).then(Tween::to(x(0.0), 1.25)).into(), [9.0, 7.0]),
        (Sequence::new().then(Tween::by(x(1.0), 0.125)).then(to).into(), [3.0, 5.0]),
    ] {
        on_targets(Body::PLAIN, |s| {
            s.tick(0.1)?.play(motion.clone())?;
            s.bodies[0].local.position.x = 2.0;
            assert_all_near(s.trace(0.25)?, expected);
            Ok(())
        })?;
    }
    on_targets(Body::PLAIN, |s| {
        s.play(still(x(20.0))?.blend(Blend::Additive))?;
        s.tick(0.1)?.play(to)?;
        s.bodies[0].local.position.x += 2.0;
        assert_eq!(s.trace(0.25)?, [24.0, 26.0]);
        Ok(())
    })
}

#[test]
fn channels_animate_independently() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Spin::new(Vec3::Z, FRAC_PI_2))?;
        s.tick(1.0)?.play(Tween::to(Value::uniform_scale(2.0), 0.5))?;
        assert_all_near(s.tick(0.25)?.local().scale, [1.5; 3]);
        s.assert_rotation(rz(112.5));
        Ok(())
    })
}

#[test]
fn spin_keeps_its_winding() -> Outcome {
    for spin in [Spin::by(Vec3::Z, 2.0 * TAU, 1.0), Spin::new(Vec3::Z * 3.0, 2.0 * TAU)] {
        everywhere(Body::PLAIN, |s| {
            let layer = s.play(spin)?;
            s.tick(0.125)?.assert_rotation(rz(90.0));
            s.anim.set_weight(layer, 0.25)?;
            s.tick(0.75)?.assert_rotation(rz(630.0 / 4.0));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn wave_swings_about_the_base_on_every_channel() -> Outcome {
    everywhere(Transform::new(Vec3::X, rz(10.0), [2.0; 3]), |s| {
        s.play(Wave::new(Transform::new(Vec3::X * 4.0, rz(40.0), [1.5; 3]), 0.25))?;
        s.play(Wave::new(Color::rgb(0.5, 1.0, 1.0), 0.25))?;
        for (dt, sine) in [(1.0 / 3.0, 0.5), (2.0 / 3.0, 1.0), (2.0, -1.0)] {
            let body = s.tick(dt)?.body();
            assert_all_near(
                [s.x(), body.local.scale.z, body.color.r],
                [1.0 + 4.0 * sine, 2.0 + sine, 1.0 - sine / 2.0],
            );
            s.assert_rotation(rz(10.0 + 40.0 * sine as f32));
        }
        Ok(())
    })
}

#[test]
fn overlapping_shakes_leave_no_drift() -> Outcome {
    everywhere(at(100.0), |s| {
        let run = |mut s: Stage, seed| {
            s.play(Shake::new(x(5.0), 0.5).seed(seed))?;
            let first = s.trace::<16>(1.0 / 64.0)?;
            s.play(Shake::new(x(5.0), 0.5).seed(seed + 1))?;
            let second = s.trace::<31>(1.0 / 64.0)?;
            assert_eq!(s.trace(1.0 / 64.0)?, [100.0; 8]);
            assert!(first.iter().all(|x| (x - 100.0).abs() <= 5.0) && first.iter().any(|x| (x - 100.0).abs() > 1.0));
            assert!((second[30] - 100.0).abs() <= 5.0 / 32.0, "a shake dies down");
            Outcome::Ok((first, second))
        };
        let samples = run(s.clone(), 7)?;
        assert_eq!(samples, run(s.tick(0.37)?.clone(), 7)?);
        assert_ne!(samples, run(s.clone(), 8)?);
        Ok(())
    })
}
