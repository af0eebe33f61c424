//! At a fixed time step, keys, markers and ends come on their own tick.

use anim_core::glam::Vec3;
use anim_core::*;

use crate::stage::*;

/// The step of a rate as an f64 and as an f32.
fn steps(rate: f64) -> [f64; 2] {
    [1.0 / rate, f64::from((1.0 / rate) as f32)]
}

/// Two ways in which an exporter works out the time of a frame.
fn times(rate: f64) -> [impl Fn(u16) -> f32; 2] {
    [false, true].map(|by_steps| {
        move |frame| if by_steps { f32::from(frame) * (1.0 / rate) as f32 } else { (f64::from(frame) / rate) as f32 }
    })
}

const RATES: [f64; 9] = [24.0, 25.0, 30.0, 50.0, 60.0, 90.0, 144.0, 30_000.0 / 1001.0, 24_000.0 / 1001.0];

#[test]
fn step_keys_show_on_their_own_frame() -> Outcome {
    for (rate, dt) in RATES.into_iter().flat_map(|rate| steps(rate).map(|dt| (rate, dt))) {
        for time in times(rate) {
            let keys = Curve::step((0..=96).map(|frame| (time(frame), Vec3::X * f32::from(frame))))?;
            on_one_and_nine(at(-1.0), |s| {
                s.play(s.clip(|clip, joint| Ok(clip.position(joint, keys.clone())))?.looping())?;
                for tick in 1..200_u16 {
                    assert_eq!(s.tick(dt)?.x(), f32::from(tick % 96), "at {rate} Hz with a step of {dt}");
                }
                Ok(())
            })?;
            assert!((0..=96).all(|frame| keys.sample(time(frame)).x == f32::from(frame)));
        }
    }
    Ok(())
}

#[test]
fn markers_delays_and_ends_come_on_their_own_tick() -> Outcome {
    for (rate, dt) in RATES.into_iter().flat_map(|rate| steps(rate).map(|dt| (rate, dt))) {
        let ([time, _], mut anim) = (times(rate), Animator::new());
        let id = anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
        for frame in (1..1500).step_by(7) {
            anim.play(id, Clip::builder().marker("last", time(frame)).build()?.tag(frame.into()))?;
            anim.play(id, Tween::by(x(1.0), time(frame)).delay(time(3)).tag(u64::from(frame) + 3))?;
        }
        let mut count = 0;
        for tick in 1..1510 {
            anim.advance(dt)?;
            assert!(
                anim.events().iter().all(|event| event.tag() == tick),
                "tick {tick} at {rate} Hz: {:?}",
                anim.events()
            );
            count += anim.events().len();
        }
        assert_eq!(count, 3 * 215);
    }
    Ok(())
}

#[test]
fn times_that_are_no_frame_are_left_alone() -> Outcome {
    for seconds in [0.123_456_7_f64, 1.0 / 24.0 + 1e-8, 1000.0 + 1.0 / 256.0, f64::from(0.123_456_7_f32)] {
        let mut anim = Animator::new();
        anim.advance(seconds)?;
        assert!((anim.clock_time(anim.main_clock())? - seconds).abs() < 1e-9, "{seconds}");
    }
    Ok(())
}
