//! Clocks, modes, ends and events.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

#[test]
fn long_tick_counts_every_wrap() -> Outcome {
    let forward = "M Looped M Looped M Looped M";
    for (speed, events) in [(1.0, forward), (-1.0, "Looped M Looped M Looped M Looped")] {
        everywhere(Body::PLAIN, |s| {
            let layer = s.play(ramp(1.0, &[("M", 0.5)])?.looping().phase(0.25).speed(speed))?;
            assert_eq!(s.tick(3.5)?.events(), events);
            assert_eq!((s.anim.layer_time(layer)?, s.x()), (0.75, 7.5));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn loop_end_belongs_to_the_next_cycle() -> Outcome {
    everywhere(at(-1.0), |s| {
        s.play(ramp(1.0, &[])?.looping())?;
        assert_eq!((s.trace(0.25)?, s.events()), ([2.5, 5.0, 7.5, 0.0], "Looped".into()));
        assert_eq!(s.ticks(36, 0.25)?.events(), ["Looped"; 9].join(" "));
        Ok(())
    })
}

#[test]
fn finished_one_shot_holds_its_last_frame() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let layer = s.play(ramp(1.0, &[])?)?;
        assert_eq!((s.tick(1.25)?.x(), s.changes(), s.events()), (10.0, 1, "Finished".into()));
        for _ in 0..4 {
            assert_eq!((s.tick(0.25)?.x(), s.changes(), s.events()), (10.0, 0, String::new()));
        }
        assert!(!s.anim.is_playing(layer));
        s.anim.stop(layer)?;
        assert_eq!((s.tick(0.0)?.x(), s.events()), (0.0, String::new()));
        Ok(())
    })
}

#[test]
fn clock_keeps_its_phase_for_weeks() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let layer = s.play(ramp(1.0, &[])?.looping())?;
        // A radian a second is exact in f32, so the angle after a month is known.
        s.play(Spin::new(Vec3::Z, 1.0))?;
        s.play(Wave::new(Value::Float(0, 1.0), 0.5))?;
        s.play(Shake::endless(Value::Float(1, 1.0)).frequency(2.0))?;
        s.ticks(30, 86_400.0)?.tick(0.25)?;
        assert_eq!(s.anim.layer_time(layer)?, 0.25);
        let mut noise = s.body().floats[1];
        for frame in 1..=30 {
            let phase = 0.25 + f64::from(frame) / 60.0;
            assert_near(s.tick(1.0 / 60.0)?.x(), phase * 10.0);
            s.assert_rotation(glam::DQuat::from_rotation_z(2_592_000.0 + phase).as_quat());
            assert_near(s.body().floats[0], (phase * std::f64::consts::PI).sin());
            let step = s.body().floats[1] - std::mem::replace(&mut noise, s.body().floats[1]);
            assert!(step != 0.0 && step.abs() < 0.15, "the noise moved by {step}");
        }
        Ok(())
    })
}

#[test]
fn zero_length_clip_stays_finite() -> Outcome {
    let clip = Clip::builder().position(0, Curve::linear([(0.0, [7.0, 0.0, 0.0])])?).marker("M", 0.0).build()?;
    for (motion, events) in [(clip.looping(), "M"), (clip.ping_pong().looping(), "M"), (clip.into(), "M Finished")] {
        everywhere(Body::PLAIN, |s| {
            s.play(motion.clone())?;
            for dt in [0.0, 0.016, 100.0] {
                assert_eq!(s.tick(dt)?.x(), 7.0);
            }
            assert_eq!(s.events(), events);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn loop_of_no_length_stays_at_time_zero() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let layer = s.play(Wave::new(x(1.0), 1.0).lasting(0.0).looping().delay(0.125))?;
        assert_eq!((s.trace(0.25)?, s.anim.layer_time(layer)?), ([0.0; 3], 0.0));
        Ok(())
    })
}

#[test]
fn tiny_loop_does_not_iterate_per_wrap() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let clip = ramp(1e-6, &[("M", 5e-7)])?;
        s.play(clip.looping())?;
        s.tick(3600.0)?;
        let wraps = s.anim.events().iter().filter(|event| event.kind() == EventKind::Looped).map(Event::count);
        assert_eq!(wraps.sum::<u64>(), (3600.0 / clip.duration()) as u64);
        assert!(s.anim.events().len() < 10 && (clip.duration() - 1e-6).abs() < 1e-9);
        Ok(())
    })
}

#[test]
fn hud_clock_runs_while_the_game_is_paused() -> Outcome {
    for (paused, expected) in [(true, [0.0, 0.25]), (false, [0.75, 0.25])] {
        everywhere(Body::PLAIN, |s| {
            let (game, hud) = (s.anim.main_clock(), s.anim.add_clock()?);
            s.play(Tween::to(Value::Float(0, 1.0), 1.0))?;
            s.play(Tween::to(Value::Float(1, 1.0), 1.0).clock(hud))?;
            s.anim.set_clock_speed(game, 3.0)?;
            s.anim.set_clock_paused(game, paused)?;
            assert_eq!(s.tick(0.25)?.body().floats, expected);
            assert_eq!([s.anim.clock_time(game)?, s.anim.clock_time(hud)?], expected.map(f64::from));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn reverse_play_fires_each_marker_once() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(ramp(1.0, &[("early", 0.25), ("late", 0.75)])?.speed(-1.0))?;
        for expected in ["", "late", "", "", "", "early", "", "Finished"] {
            assert_eq!(s.tick(0.125)?.events(), expected);
        }
        Ok(())
    })
}

#[test]
fn markers_on_the_ends_fire() -> Outcome {
    let clip = ramp(1.0, &[("S", 0.0), ("E", 1.0)])?;
    for (motion, expected) in [
        (clip.speed(1.0), "S E Finished"),
        (clip.speed(-1.0), "E S Finished"),
        (clip.looping(), "S E Looped S E Looped S"),
        (clip.looping().speed(-1.0), "E S Looped E S Looped E"),
        (clip.repeat(2), "S E Looped S E Finished"),
        (clip.ping_pong().looping(), "S E S Looped"),
        (clip.ping_pong(), "S E S Finished"),
        (clip.delay(0.5), "S E Finished"),
    ] {
        for ticks in [1, 5, 7, 10] {
            everywhere(Body::PLAIN, |s| {
                s.play(motion.clone())?;
                assert_eq!(s.tick(0.0)?.ticks(ticks, 2.5 / ticks as f64)?.events(), expected, "in {ticks} ticks");
                Ok(())
            })?;
        }
    }
    Ok(())
}

#[test]
fn seek_fires_no_marker() -> Outcome {
    for (seek, dt, expected) in [(Some(4.0), 0.0, ""), (Some(1.0), 3.0, ""), (None, 4.0, "M")] {
        everywhere(Body::PLAIN, |s| {
            let layer = s.play(ramp(5.0, &[("M", 1.0)])?)?;
            seek.map_or(Ok(()), |time| s.anim.seek(layer, time))?;
            assert_eq!((s.tick(dt)?.x(), s.events()), (40.0, expected.into()));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn seek_counts_across_repeats_and_revives_a_held_layer() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let layer = s.play(ramp(1.0, &[])?.ping_pong().repeat(2))?;
        for (time, expected) in [(1.25, 7.5), (2.25, 2.5), (-3.0, 0.0)] {
            s.anim.seek(layer, time)?;
            assert_eq!((s.tick(0.0)?.x(), s.events()), (expected, String::new()));
        }
        assert_eq!(s.tick(9.0)?.events(), "Looped Finished");
        s.anim.seek(layer, 3.25)?;
        assert_eq!((s.trace(0.5)?, s.events()), ([2.5, 0.0], "Finished".into()));
        Ok(())
    })
}

#[test]
fn counts_are_cycles_or_round_trips() -> Outcome {
    let (clip, tween) = (ramp(1.0, &[])?, Tween::between(x(0.0), x(10.0), 1.0));
    for source in [Motion::from(clip), tween.into()] {
        for (motion, expected, events) in [
            (source.clone().repeat(2), [5.0, 0.0, 5.0, 10.0, 10.0, 10.0, 10.0, 10.0], "Looped Finished"),
            (source.clone().ping_pong(), [5.0, 10.0, 5.0, 0.0, 0.0, 0.0, 0.0, 0.0], "Finished"),
            (source.clone().ping_pong().repeat(2), [5.0, 10.0, 5.0, 0.0, 5.0, 10.0, 5.0, 0.0], "Looped Finished"),
            (source.repeat(2).speed(-0.5), [7.5, 5.0, 2.5, 10.0, 7.5, 5.0, 2.5, 0.0], "Looped Finished"),
        ] {
            everywhere(at(-1.0), |s| {
                s.play(motion.clone())?;
                assert_eq!((s.trace(0.5)?, s.events()), (expected, events.into()));
                Ok(())
            })?;
        }
    }
    Ok(())
}

#[test]
fn layer_holds_releases_or_commits_at_its_end() -> Outcome {
    let (clip, to, by) = (ramp(1.0, &[])?, Tween::to(x(10.0), 1.0), Tween::by(x(9.0), 1.0));
    let (holds, releases, commits) = ((10.0, 1, 1.0), (1.0, 0, 1.0), (10.0, 0, 10.0));
    let mut cases = vec![
        (Motion::from(&clip), holds),
        (to.into(), commits),
        (Spring::to(x(10.0)).into(), commits),
        (by.into(), releases),
        (Tween::from(x(10.0), 1.0).into(), releases),
        (Wave::new(x(1.0), 0.3).lasting(1.0).into(), releases),
        (Shake::new(x(1.0), 1.0).into(), releases),
    ];
    for source in [Motion::from(&clip), to.into(), by.into()] {
        let ends = [(End::Hold, holds), (End::Release, releases), (End::Commit, commits)];
        cases.extend(ends.map(|(end, expected)| (source.clone().at_end(end), expected)));
    }
    for (index, (motion, expected)) in cases.into_iter().enumerate() {
        everywhere(at(1.0), |s| {
            s.play(motion.clone())?;
            let (ended, layers) = (s.tick(0.5)?.tick(5.0)?.x(), s.anim.layer_count());
            s.anim.stop_all(s.subject)?;
            assert_eq!((ended, layers, s.tick(0.1)?.x()), expected, "case {index}");
            assert_eq!(s.events(), "Finished");
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn commit_takes_the_layers_own_end_value() -> Outcome {
    everywhere(at(1.0), |s| {
        s.play(Tween::by(x(100.0), 0.0).at_end(End::Hold))?;
        s.play(Tween::to(x(10.0), 1.0))?;
        assert_eq!(s.tick(1.0)?.x(), 110.0);
        s.anim.stop_all(s.subject)?;
        assert_eq!(s.tick(0.0)?.x(), 10.0);
        Ok(())
    })
}

#[test]
fn delay_drives_nothing_and_its_leftover_carries() -> Outcome {
    everywhere(at(-1.0), |s| {
        s.play(ramp(1.0, &[])?.delay(0.625).speed(2.0))?;
        assert_eq!(s.trace(0.25)?, [-1.0, -1.0, 2.5, 7.5, 10.0]);
        Ok(())
    })
}

#[test]
fn pause_and_speed_go_on_from_where_the_layer_is() -> Outcome {
    for motion in [Motion::from(ramp(1.0, &[])?), Tween::to(x(10.0), 1.0).at_end(End::Hold)] {
        everywhere(Body::PLAIN, |s| {
            let layer = s.play(motion.clone().delay(0.25))?;
            s.anim.set_paused(layer, true)?;
            assert_eq!(s.trace(1.0)?, [0.0]);
            s.anim.set_paused(layer, false)?;
            assert_eq!(s.trace(0.25)?, [0.0, 2.5]);
            s.anim.set_paused(layer, true)?;
            assert_eq!((s.trace(9.0)?, s.anim.is_playing(layer)), ([2.5], true));
            s.anim.set_paused(layer, false)?;
            for (speed, expected) in [(2.0, 7.5), (0.0, 7.5), (-1.0, 5.0), (8.0, 10.0), (-1.0, 7.5)] {
                s.anim.set_speed(layer, speed)?;
                assert_eq!(s.trace(0.25)?, [expected], "at speed {speed}");
            }
            assert_eq!(s.events(), "Finished");
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn events_come_in_order_of_time_and_then_of_play() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let fast = s.anim.add_clock()?;
        s.anim.set_clock_speed(fast, 4.0)?;
        // The slot that this frees goes to a later layer, which must not come first for that.
        let stopped = s.play(Spin::new(Vec3::Z, 1.0).tag(9))?;
        s.play(ramp(1.0, &[("A", 0.5), ("B", 0.5)])?.tag(1))?;
        s.anim.stop(stopped)?;
        s.play(Tween::by(x(1.0), 0.5).tag(2))?;
        let last = s.play(Tween::by(x(1.0), 1.0).clock(fast).tag(3))?;
        assert_eq!(s.tick(2.0)?.events(), "Interrupted#9 Finished#3 A#1 B#1 Finished#2 Finished#1");
        assert_eq!(s.anim.events()[1].layer(), last);
        assert_eq!(s.tick(1.0)?.events(), "");
        Ok(())
    })
}

#[test]
fn dt_is_rounded_to_units_that_divide_common_frame_rates() -> Outcome {
    for rate in [24, 30, 50, 60, 90, 120, 144, 240] {
        let mut anim = Animator::new();
        (0..rate * 10).try_for_each(|_| anim.advance(1.0 / f64::from(rate)))?;
        anim.advance(0.5f32)?;
        assert_eq!(anim.clock_time(anim.main_clock())?, 10.5);
    }
    Ok(())
}

#[test]
fn subject_that_is_never_evaluated_keeps_its_time_and_events() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(ramp(1.0, &[("M", 0.5)])?.looping())?;
        s.play(Tween::to(Value::Float(0, 3.0), 1.0))?;
        s.anim.set_update_rate(s.subject, UpdateRate::Never)?;
        assert_eq!((s.trace(0.75)?, s.events()), ([0.0; 2], "M Looped Finished M".into()));
        s.anim.set_update_rate(s.subject, UpdateRate::Every(1))?;
        assert_eq!((s.tick(0.0)?.x(), s.body().floats[0]), (5.0, 3.0));
        Ok(())
    })
}
