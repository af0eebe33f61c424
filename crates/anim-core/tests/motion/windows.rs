//! Windows, and the time and weight of events.

use anim_core::*;
use anim_testkit::Rng;
use anim_testkit::random::pick;

use crate::stage::*;

fn swing() -> Outcome<Clip> {
    Clip::builder().duration(1.0).window("hit", 0.4..0.6).build()
}

#[test]
fn window_always_closes() -> Outcome {
    everywhere(at(0.0), |s| {
        for speed in [1.0, -1.0] {
            s.play(swing()?.speed(speed).at_end(End::Release))?;
            assert_eq!(s.ticks(10, 0.125)?.events(), "Opened:hit Closed:hit Finished");
        }
        let layer = s.play(swing()?)?;
        s.tick(0.5)?.anim.stop(layer)?;
        assert_eq!(s.tick(1.0)?.events(), "Opened:hit Closed:hit Interrupted");

        let layer = s.play(swing()?)?;
        s.tick(0.3)?.anim.fade_out(layer, 0.5)?;
        assert_eq!(s.ticks(10, 0.1)?.events(), "Interrupted");
        Ok(())
    })
}

#[test]
fn window_follows_seeks_turns_and_fades() -> Outcome {
    everywhere(at(0.0), |s| {
        let layer = s.play(swing()?.phase(0.5).delay(0.25))?;
        assert_eq!([s.tick(0.125)?.events(), s.tick(0.125)?.events()], ["", "Opened:hit"]);
        for (time, expected) in [(0.45, ""), (0.9, "Closed:hit"), (0.5, "Opened:hit")] {
            s.anim.seek(layer, time)?;
            assert_eq!(s.tick(0.0)?.events(), expected);
        }
        s.anim.set_speed(layer, -1.0)?;
        assert_eq!([s.tick(0.0625)?.events(), s.tick(0.0625)?.events()], ["", "Closed:hit"]);
        s.anim.set_speed(layer, 1.0)?;
        s.tick(0.0625)?.cross_fade(still(x(0.0))?.looping(), 0.0625)?;
        assert_eq!(s.tick(0.5)?.events(), "Opened:hit Closed:hit Interrupted");

        s.anim.stop_all(s.subject)?;
        s.play(swing()?.fade_out_at_end(0.75))?;
        assert_eq!(s.tick(2.0)?.events(), "Interrupted Finished");
        Ok(())
    })
}

#[test]
fn windows_that_touch_close_before_they_open() -> Outcome {
    everywhere(at(0.0), |s| {
        let clip = Clip::builder().window("b", 0.5..1.0).window("a", 0.0..0.5).marker("mid", 0.5).build()?;
        s.play(clip.ping_pong())?;
        let there = "Opened:a Closed:a mid Opened:b Closed:b";
        assert_eq!(s.tick(2.0)?.events(), format!("{there} Opened:b Closed:b mid Opened:a Closed:a Finished"));
        Ok(())
    })
}

#[test]
fn removing_the_subject_closes_its_windows() -> Outcome {
    let mut anim = Animator::new();
    let id = anim.spawn(&Rig::builder().joint(Joint::new("")).build()?)?;
    anim.play(id, swing()?)?;
    anim.advance(0.5)?;
    anim.despawn(id)?;
    anim.advance(0.0)?;
    let events: Vec<_> = anim.events().iter().map(|event| (event.kind(), event.window(), event.marker())).collect();
    assert_eq!(events, [(EventKind::Closed, Some("hit"), None)]);
    Ok(())
}

#[test]
fn openings_and_closings_alternate_under_any_calls() -> Outcome {
    let ranges = [("start", 0.0..0.25), ("inner", 0.25..0.6), ("whole", 0.0..1.0), ("end", 0.5..1.0)];
    let clip = ranges.iter().fold(Clip::builder(), |clip, (name, range)| clip.window(name, range.clone())).build()?;
    let mut opened = 0;
    for seed in 0..300 {
        let (mut rng, mut anim, mut open) = (Rng::new(seed), Animator::new(), [0; 4]);
        let id = anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
        let motion = pick(
            &mut rng,
            &[clip.looping(), clip.repeat(3), clip.ping_pong().looping(), clip.repeat(2).fade_out_at_end(0.6)],
        );
        let layer =
            anim.play(id, motion.phase(pick(&mut rng, &[0.0, 0.25, 0.3, 1.0])).delay(pick(&mut rng, &[0.0, 0.3])))?;
        for call in 0..=40 {
            // The layer may be gone, which the calls on it report.
            _ = match rng.below(40) {
                _ if call == 40 => anim.stop(layer),
                0..6 => anim.seek(layer, pick(&mut rng, &[0.0, 0.25, 0.4, 1.0, 1.5, 9.0])),
                6..12 => anim.set_speed(layer, pick(&mut rng, &[1.0, -1.0, 0.0, 2.7, -0.5])),
                12..15 => anim.set_paused(layer, rng.chance(0.3)),
                15 => anim.fade_out(layer, 2.0),
                _ => Ok(()),
            };
            anim.advance(pick(&mut rng, &[0.0, 0.125, 0.25, 0.11, 1.0, 70.0]))?;
            anim.validate();
            for event in anim.events() {
                let Some(index) = ranges.iter().position(|(name, _)| event.window() == Some(name)) else { continue };
                let is_opening = event.kind() == EventKind::Opened;
                assert_eq!(
                    open[index],
                    if is_opening { 0 } else { event.count() },
                    "seed {seed}, call {call}: {event:?}"
                );
                (open[index], opened) = (if is_opening { event.count() } else { 0 }, opened + 1);
            }
        }
        assert_eq!(open, [0; 4], "seed {seed}");
    }
    assert!(opened > 10_000, "only {opened} events");
    Ok(())
}

#[test]
fn events_tell_their_time_and_weight() -> Outcome {
    everywhere(at(0.0), |s| {
        let slow = s.anim.add_clock()?;
        s.anim.set_clock_speed(slow, 0.5)?;
        s.play(ramp(1.0, &[("old", 0.5)])?.weight(0.5))?;
        let stopped = s.play(Tween::by(x(1.0), 9.0).weight(0.75))?;
        s.tick(0.25)?.anim.stop(stopped)?;
        s.cross_fade(ramp(0.5, &[("new", 0.125)])?.clock(slow), 0.25)?;
        let events: Vec<_> = s.tick(2.0)?.anim.events().iter().map(|event| (event.time(), event.weight())).collect();
        assert_eq!(s.events(), "Interrupted old new Interrupted Finished");
        assert_eq!(events, [(0.0, 0.75), (0.25, 0.25), (0.25, 0.5), (0.5, 0.0), (1.0, 1.0)]);
        Ok(())
    })
}

#[test]
fn bad_windows_are_refused() {
    for (range, duration) in [(0.5..0.5, 1.0), (-0.1..0.5, 1.0), (0.5..1.5, 1.0)] {
        assert!(matches!(Clip::builder().duration(duration).window("", range).build(), Err(Error::OutOfRange { .. })));
    }
    assert!(matches!(Clip::builder().window("", 0.0..f32::NAN).build(), Err(Error::NotFinite { .. })));
}
