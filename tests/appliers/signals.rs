//! Signal clips as values, on clocks, and through lamps.

use anim_core::{
    Animator, Error, Lamp, Ownership, Playable, Signal, SignalClip, SignalId, SignalMask, TargetId, Value,
};
use anim_testkit::Rng;

use crate::support::{Many, One, Values, WHITE, grey};

const GREEN: SignalMask = SignalMask::from_bits(1);
const AMBER: SignalMask = SignalMask::from_bits(2);
const RED: SignalMask = SignalMask::from_bits(1 << 63);

fn lights() -> Signal {
    Signal::new(&SignalClip::timed([(GREEN, 20.0), (AMBER, 3.0), (RED, 17.0)]).unwrap())
}

/// A target and a signal that starts green.
fn junction() -> (One, TargetId, SignalId) {
    let mut one = One::new(Ownership::SHARED);
    let (id, signal) = (one.id, one.anim.add_signal(lights()).unwrap());
    (one, id, signal)
}

fn masks_after<const N: usize>(signal: Signal, steps: [f64; N]) -> [SignalMask; N] {
    let mut anim = Animator::new();
    anim.advance(7.0).unwrap();
    let signal = anim.add_signal(signal).unwrap();
    steps.map(|dt| anim.advance(dt).and_then(|()| anim.signal_mask(signal)).unwrap())
}

#[test]
fn sample_needs_one_shared_group_and_survives_any_time() {
    let clip = SignalClip::new([GREEN | AMBER, SignalMask::NONE, RED]).unwrap();
    assert_eq!([AMBER | RED, RED, SignalMask::NONE].map(|mask| clip.sample(mask, 0.0)), [1.0, 0.0, 0.0]);
    assert_eq!([f32::NAN, f32::NEG_INFINITY, -0.1].map(|t| clip.sample(GREEN, t)), [1.0; 3]);
    assert_eq!([1.0, 1e30, f32::INFINITY].map(|t| clip.sample(RED, t)), [1.0; 3]);
}

#[test]
fn sample_and_batch_follow_the_formula_at_any_length() {
    let mut rng = Rng::new(3);
    for length in [1, 2, 22, 65, 1000] {
        let mut mask = || SignalMask::from_bits(1 << rng.below(64) | 1 << rng.below(3));
        let (frames, masks) = (Vec::from_iter((0..length).map(|_| mask())), [(); 203].map(|()| mask()));
        let mut times: [f32; 203] = rng.array(-0.2, 1.2);
        times[..4].copy_from_slice(&[f32::NAN, f32::INFINITY, -1e30, 1.0]);
        let expected: [f32; 203] = std::array::from_fn(|i| {
            let frame = (times[i] * length as f32).floor().max(0.0).min(length as f32 - 1.0);
            if frames[frame as usize].to_bits() & masks[i].to_bits() == 0 { 0.0 } else { 1.0 }
        });
        let (clip, mut batch) = (SignalClip::new(frames).unwrap(), [-1.0; 203]);
        clip.sample_batch(&masks, &times, &mut batch).unwrap();
        assert_eq!(batch, expected);
        assert_eq!(std::array::from_fn(|i| clip.sample(masks[i], times[i])), expected);
    }
}

#[test]
fn frames_of_unequal_length_change_on_the_instant_and_loop() {
    let masks = masks_after(lights(), [0.0, 19.75, 0.25, 2.75, 0.25, 16.75, 0.25]);
    assert_eq!(masks, [GREEN, GREEN, AMBER, AMBER, RED, RED, GREEN]);
}

#[test]
fn phase_shifts_a_signal_and_period_stretches_it() {
    assert_eq!(masks_after(lights().phase(0.5), [0.0, 3.0, 17.0]), [AMBER, RED, GREEN]);
    assert_eq!(masks_after(lights().phase(1.0), [0.0]), [GREEN]);
    assert_eq!(masks_after(lights().period(10.0), [4.875, 0.125, 0.625, 0.125]), [GREEN, AMBER, AMBER, RED]);
}

#[test]
fn signal_keeps_its_phase_for_a_year() {
    assert_eq!(masks_after(lights(), [365.0 * 86_400.0 + 19.999, 0.002]), [GREEN, AMBER]);
}

#[test]
fn lamp_is_lit_on_the_same_ticks_as_its_frame_at_sixty_hertz() {
    let mut one = One::new(Ownership::SHARED);
    let clip = SignalClip::new((0..7).map(|frame| if frame == 3 { RED } else { GREEN })).unwrap();
    let signal = one.anim.add_signal(Signal::new(&clip).period(7.0 / 60.0)).unwrap();
    one.anim.play(one.id, Lamp::visibility(signal, RED)).unwrap();
    for tick in 1..10_000 {
        one.tick(1.0 / 60.0);
        assert_eq!(one.host.live.visible, tick % 7 == 3, "tick {tick}");
    }
}

#[test]
fn signal_and_its_lamps_run_on_their_own_clock() {
    let mut one = One::new(Ownership::SHARED);
    let clock = one.anim.add_clock().unwrap();
    let signal = one.anim.add_signal(lights().clock(clock)).unwrap();
    one.anim.play(one.id, Lamp::float(signal, AMBER, 0, 0.0, 1.0).rate(0.25)).unwrap();
    one.anim.set_clock_paused(one.anim.main_clock(), true).unwrap();
    one.anim.set_clock_speed(clock, 2.0).unwrap();
    one.tick(9.5);
    one.tick(1.0);
    assert_eq!((one.anim.signal_mask(signal), one.host.live.floats[0]), (Ok(AMBER), 0.5));
}

#[test]
fn forced_mask_shows_while_the_time_runs_on() {
    let (mut one, id, signal) = junction();
    one.anim.play(id, Lamp::visibility(signal, AMBER)).unwrap();
    for (forced, dt, mask) in [(Some(AMBER), 0.0, AMBER), (Some(RED), 21.0, RED), (None, 0.0, AMBER), (None, 2.0, RED)]
    {
        one.anim.force_signal(signal, forced).unwrap();
        one.tick(dt);
        assert_eq!((one.anim.signal_mask(signal), one.host.live.visible), (Ok(mask), mask == AMBER));
    }
}

#[test]
fn lamps_switch_at_once_write_only_then_and_raise_no_events() {
    let (mut one, id, signal) = junction();
    for lamp in [
        Lamp::float(signal, AMBER, 1, 0.25, 8.0),
        Lamp::tint(signal, AMBER, grey(4.0)),
        Lamp::visibility(signal, AMBER),
    ] {
        one.anim.play(id, lamp).unwrap();
    }
    let off = Values { floats: [1.0, 0.25], visible: false, ..Values::default() };
    let on = Values { floats: [1.0, 8.0], color: grey(4.0), ..Values::default() };
    for (dt, live, written) in
        [(0.0, off, 2), (19.0, off, 0), (1.0, on, 3), (1.0, on, 0), (2.0, off, 3), (40.0, off, 0)]
    {
        assert_eq!((one.tick(dt).written, one.host.live), (written, live), "after {dt}");
        assert!(one.anim.events().is_empty());
    }
}

#[test]
fn rate_limits_a_lamp_both_ways_and_it_turns_back_from_where_it_is() {
    let (mut one, id, signal) = junction();
    for lamp in
        [Lamp::float(signal, RED, 0, 0.0, 8.0), Lamp::tint(signal, RED, grey(9.0)), Lamp::visibility(signal, RED)]
    {
        one.anim.play(id, lamp.rate(2.0)).unwrap();
    }
    let (on, off) = (RED, GREEN);
    for (mask, level) in [(on, 2.0), (on, 4.0), (off, 2.0), (on, 4.0), (on, 6.0), (on, 8.0), (on, 8.0), (off, 6.0)] {
        one.anim.force_signal(signal, Some(mask)).unwrap();
        one.tick(0.125);
        let Values { floats, color, visible, .. } = one.host.live;
        assert_eq!((floats[0], color, visible), (level, grey(1.0 + level), level >= 4.0));
    }
}

#[test]
fn lamp_moves_toward_the_mask_at_the_end_of_the_tick() {
    let (mut one, id, signal) = junction();
    one.anim.play(id, Lamp::float(signal, RED, 0, 0.0, 64.0).rate(1.0 / 64.0)).unwrap();
    one.tick(24.0);
    assert_eq!(one.host.live.floats[0], 24.0);
}

#[test]
fn lamp_starts_in_the_state_of_its_signal_and_tints_a_whole_group() {
    let mut many = Many::greys([1.0, 0.25]);
    let signal = many.anim.add_signal(lights()).unwrap();
    many.set_slots(0, &[1]);
    many.anim.play(many.ids[0], Lamp::tint(signal, GREEN, grey(4.0)).rate(1.0)).unwrap();
    assert_eq!(many.reds(), [4.0, 1.0]);
    many.anim.advance(21.0).unwrap();
    assert_eq!(many.reds(), [1.0, 0.25]);
}

#[test]
fn removing_a_signal_restores_its_lamps_and_makes_its_handle_stale() {
    let (mut one, id, signal) = junction();
    one.anim.play(id, Lamp::tint(signal, GREEN, grey(4.0))).unwrap();
    one.apply();
    one.anim.remove_signal(signal).unwrap();
    assert_eq!((one.apply().written, one.host.live.color, one.anim.layer_count()), (1, WHITE, 0));
    for error in [
        one.anim.signal_mask(signal).map(drop),
        one.anim.force_signal(signal, None),
        one.anim.remove_signal(signal),
        one.anim.play(id, Lamp::visibility(signal, RED)).map(drop),
    ] {
        assert!(matches!(error, Err(Error::StaleHandle { .. })));
    }
    assert!(matches!(one.anim.signal_mask(junction().2), Err(Error::ForeignHandle { .. })));
}

#[test]
fn stopped_lamp_no_longer_switches_the_layer_that_took_its_place() {
    let (mut one, id, signal) = junction();
    let lamp = one.anim.play(id, Lamp::visibility(signal, GREEN)).unwrap();
    one.anim.stop(lamp).unwrap();
    one.anim.play(id, anim_core::Tween::by(Value::Float(0, 64.0), 64.0)).unwrap();
    one.tick(21.0);
    assert_eq!((one.host.live.visible, one.host.live.floats[0]), (true, 22.0));
}

#[test]
fn bad_signals_and_lamps_are_refused() {
    let (mut one, id, signal) = junction();
    let is_bad_number = |error| matches!(error, Some(Error::NotFinite { .. } | Error::OutOfRange { .. }));
    for x in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(is_bad_number(SignalClip::timed([(RED, 1.0), (GREEN, x)]).err()), "{x}");
        assert!(is_bad_number(one.anim.add_signal(lights().period(x)).err()), "{x}");
        assert!(is_bad_number(one.anim.add_signal(lights().phase(x - 0.5)).err()), "{x}");
        assert!(is_bad_number(one.anim.play(id, Lamp::visibility(signal, RED).rate(x)).err()), "{x}");
    }
    assert!(is_bad_number(SignalClip::timed([(RED, 1e9); 20]).err()));
    assert!(is_bad_number(one.anim.play(id, Lamp::float(signal, RED, 0, 0.0, f32::NAN)).err()));
    assert!(matches!(one.anim.play(id, Lamp::visibility(signal, RED).looping()), Err(Error::Misfit { .. })));
    assert!(matches!(SignalClip::new([]), Err(Error::Empty { .. })));
    assert_eq!(one.anim.layer_count(), 0);

    let (clip, mut out) = (SignalClip::new([RED]).unwrap(), [7.0; 2]);
    assert!(matches!(clip.sample_batch(&[RED; 2], &[0.0], &mut out), Err(Error::LengthMismatch { .. })));
    assert!(matches!(clip.sample_batch(&[RED], &[0.0], &mut out), Err(Error::LengthMismatch { .. })));
    assert_eq!(out, [7.0; 2]);
}
