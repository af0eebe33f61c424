//! Small scenarios with a known answer, most of them faults that animation libraries tend to have.

use anim_core::glam::Quat;
use anim_core::{
    Animator, Channel, Channels, Delta, End, Ownership, Playable, Policy, Segment, Signal, SignalClip, SignalMask,
    Spin, Tween, Value,
};

use crate::support::{Many, One, RED, Spy, Values, WHITE, WRITING, all, assert_rotation, dim, grey, offset};

fn movable_hud() -> Ownership {
    Ownership::HUD.with(Channels::POSITION, Policy::Correct)
}

#[test]
fn slow_spin_is_written_every_tick() {
    for policy in WRITING {
        let (mut by_delta, mut by_layer) = (One::new(all(policy)), One::new(all(policy)));
        by_layer.anim.play(by_layer.id, Spin::new([0.0, 0.0, 1.0], 1_f32.to_radians())).unwrap();
        for tick in 1..=600 {
            by_delta.drive(Delta::new().angle((tick as f32 / 60.0).to_radians()));
            by_layer.tick(1.0 / 60.0);
        }
        for one in [by_delta, by_layer] {
            assert_eq!(one.host.writes, [Channel::Rotation; 600], "{policy:?}");
            assert_rotation(one.host.live.rotation, Quat::from_rotation_z(10_f32.to_radians()));
        }
    }
}

#[test]
fn unchanged_delta_is_written_once() {
    for ownership in WRITING.map(all).into_iter().chain([movable_hud()]) {
        let mut one = One::new(ownership);
        let written = [(); 10].map(|()| one.drive(offset(5.0).scale([1.5; 3]).angle(0.3)).written);
        assert_eq!(written, [3, 0, 0, 0, 0, 0, 0, 0, 0, 0], "{ownership:?}");
        assert_eq!(one.host.take_writes(), [Channel::Position, Channel::Rotation, Channel::Scale]);
    }
}

#[test]
fn position_is_restored_once_then_left_alone() {
    let live = Values { position: [10.0, 0.0, 0.0], ..Values::default() };
    let mut one = One::of(Spy { live, ..Spy::default() }, movable_hud());
    assert_eq!([one.x_with(5.0), one.x_at_rest()], [15.0, 10.0]);
    one.set_x(30.0);
    assert_eq!([one.x_at_rest(), one.x_at_rest()], [30.0; 2]);
    assert_eq!(one.host.writes, [Channel::Position; 2]);
}

#[test]
fn position_that_is_off_is_never_touched() {
    let mut one = One::new(Ownership::HUD);
    one.anim.play(one.id, Tween::to(Value::position([1.0; 3]), 0.5)).unwrap();
    for _ in 0..4 {
        one.anim.advance(0.25).unwrap();
        one.drive(offset(5.0).scale([2.0; 3]));
    }
    one.rebase();
    one.recache(Channels::ALL);
    one.reset();
    one.anim.resync([Segment::one(&one.id, &mut one.host)]).unwrap();
    one.anim.register_again(one.id, &mut one.host, Ownership::HUD).unwrap();
    one.anim.unregister(one.id, &mut one.host).unwrap();
    assert_eq!(one.host.reads.take(), !Channels::POSITION);
    assert_eq!(one.host.writes, [Channel::Scale]);
}

#[test]
fn held_scale_is_corrected_while_idle() {
    let mut one = One::new(Ownership::HUD);
    for _ in 0..2 {
        assert_eq!(one.apply().written, 0);
        one.host.live.scale = [5.0; 3];
        assert_eq!(one.apply().written, 1);
        assert_eq!(one.host.live.scale, [2.0; 3]);
    }
}

#[test]
fn rebase_does_not_apply_the_offset_twice() {
    for policy in WRITING {
        let mut one = One::new(all(policy));
        assert_eq!(one.x_with(5.0), 105.0);
        one.set_x(125.0);
        one.rebase();
        assert_eq!([one.x_with(5.0), one.x_at_rest()], [125.0, 120.0], "{policy:?}");
        assert_eq!(one.host.writes.len(), 2, "{policy:?}");
    }
}

#[test]
fn adopt_takes_a_set_and_follow_takes_an_add() {
    for (policy, host, expected) in [(Policy::Adopt, 200.0, [205.0, 200.0]), (Policy::Follow, 125.0, [125.0, 120.0])] {
        let mut one = One::new(all(policy));
        assert_eq!(one.x_with(5.0), 105.0);
        one.set_x(host);
        assert_eq!([one.x_with(5.0), one.x_at_rest()], expected, "{policy:?}");
    }
}

#[test]
fn moving_host_does_not_run_away() {
    let mut one = One::new(Ownership::default());
    for expected in [105.0, 106.0, 107.0] {
        assert_eq!(one.x_with(5.0), expected);
        one.host.live.position[0] += 1.0;
    }
}

#[test]
fn outside_color_becomes_the_base() {
    let mut one = One::new(Ownership::HUD);
    one.drive(dim(0.5));
    assert_eq!(one.host.live.color, grey(0.5));
    one.host.live.color = RED;
    one.drive(dim(0.5));
    assert_eq!(one.host.live.color, [0.5, 0.0, 0.0, 1.0]);
    one.apply();
    assert_eq!(one.host.live.color, RED);
}

#[test]
fn eight_bit_host_color_does_not_fade() {
    for policy in WRITING {
        let mut one = One::of(Spy { lossy: true, ..Spy::colored(grey(0.8)) }, all(policy));
        for _ in 0..1000 {
            one.drive(dim(0.7));
            assert_eq!(one.host.live.color, grey(143.0 / 255.0), "{policy:?}");
        }
        one.apply();
        one.apply();
        assert_eq!(one.host.live.color, grey(204.0 / 255.0), "{policy:?}");
        assert_eq!(one.host.writes, [Channel::Color; 2], "{policy:?}");
    }
}

#[test]
fn slot_set_mid_tint_is_tinted_that_tick_from_its_own_color() {
    let mut many = Many::greys([1.0, 0.5, 0.25, 0.75]);
    many.set_slots(0, &[1]);
    many.set_delta(0, dim(0.5));
    assert_eq!(many.reds(), [0.5, 0.25, 0.25, 0.75]);
    many.hosts[2].live.color = grey(0.125);
    many.set_delta(0, dim(0.5));
    many.set_slots(0, &[1, 2]);
    assert_eq!(many.reds(), [0.5, 0.25, 0.0625, 0.75]);
    assert_eq!(many.reds(), [1.0, 0.5, 0.125, 0.75]);
    assert_eq!(many.hosts[3].writes, []);
}

#[test]
fn every_exit_restores_the_base() {
    for ownership in WRITING.map(all).into_iter().chain([Ownership::HUD]) {
        for exit in ["stop", "stop all", "unregister", "clear", "reset", "register again"] {
            let mut one = One::new(ownership);
            let layers = [Value::uniform_scale(3.0), Value::Color(RED)]
                .map(|goal| one.anim.play(one.id, Tween::to(goal, 0.5).at_end(End::Hold)).unwrap());
            one.tick(1.0);
            assert_eq!((one.host.live.scale, one.host.live.color), ([3.0; 3], RED));
            let One { anim, id, host } = &mut one;
            match exit {
                "stop" => layers.into_iter().try_for_each(|layer| anim.stop(layer)),
                "stop all" => anim.stop_all(*id),
                "unregister" => anim.unregister(*id, host),
                "clear" => anim.clear([Segment::one(id, host)]),
                "reset" => anim.reset([Segment::one(id, host)]),
                _ => anim.register_again(*id, host, ownership),
            }
            .unwrap();
            if exit.starts_with("stop") {
                one.apply();
            }
            assert_eq!((one.host.live.scale, one.host.live.color), ([2.0; 3], WHITE), "{exit}, {ownership:?}");
        }
    }
}

#[test]
fn skipped_apply_keeps_the_restore() {
    for policy in WRITING {
        let mut one = One::new(all(policy));
        let layer = one.anim.play(one.id, Tween::by(Value::position([8.0, 0.0, 0.0]), 1.0)).unwrap();
        one.tick(0.5);
        assert_eq!(one.host.live.position[0], 104.0);
        one.anim.stop(layer).unwrap();
        one.anim.advance(0.25).unwrap();
        one.anim.advance(0.25).unwrap();
        assert_eq!(one.x_at_rest(), 100.0, "{policy:?}");
    }
}

#[test]
fn signal_clamps_outside_its_range() {
    let clip = SignalClip::new([0b01, 0b10, 0b11, 0b00].map(SignalMask::from_bits)).unwrap();
    let samples = [-1.0, 0.0, 0.25, 0.5, 0.99, 7.0].map(|t| clip.sample(SignalMask::from_bits(0b01), t));
    assert_eq!(samples, [1.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn clocked_signal_shows_every_frame() {
    let clip = SignalClip::new((0..22).map(|frame| SignalMask::from_bits(1 << frame))).unwrap();
    let mut anim = Animator::new();
    let signal = anim.add_signal(Signal::new(&clip).period(22.0 / 64.0)).unwrap();
    for tick in 0..3600 * 64 {
        assert_eq!(anim.signal_mask(signal).unwrap().to_bits(), 1 << (tick % 22), "tick {tick}");
        anim.advance(1.0 / 64.0).unwrap();
    }
}
