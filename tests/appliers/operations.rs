//! What the host can do to the bases between ticks.

use anim_core::{Channel, Channels, Delta, Ownership, Policy, Segment, Tween, Value};

use crate::support::{Many, One, RED, Spy, Values, WHITE, WRITING, all, dim, grey, offset};

const ELSEWHERE: Values = Values {
    position: [1.0, 2.0, 3.0],
    rotation: [0.5; 4],
    scale: [7.0; 3],
    color: RED,
    visible: false,
    floats: [8.0, 9.0],
};

fn everything() -> Delta<'static> {
    dim(0.5).offset([5.0; 3]).angle(1.0).scale([3.0; 3]).visible(false).floats(&[(0, 1.0), (1, 1.0)])
}

#[test]
fn count_follows_register_unregister_forget_and_clear() {
    let mut many = Many::greys([1.0; 4]);
    many.anim.register_again(many.ids[0], &mut many.hosts[0], Ownership::SHARED).unwrap();
    assert_eq!(many.anim.target_count(), 4);
    many.anim.unregister(many.ids[0], &mut many.hosts[0]).unwrap();
    many.anim.forget(many.ids[1]).unwrap();
    assert_eq!(many.anim.target_count(), 2);
    many.anim.play(many.ids[2], Tween::to(Value::Color(RED), 1.0)).unwrap();
    many.anim.clear(Segment::none()).unwrap();
    assert_eq!((many.anim.target_count(), many.anim.layer_count()), (0, 0));
}

#[test]
fn registering_again_mid_tint_keeps_the_true_base() {
    let mut one = One::new(Ownership::HUD);
    for _ in 0..3 {
        one.drive(dim(0.5));
        assert_eq!(one.host.live.color, grey(0.5));
        one.anim.register_again(one.id, &mut one.host, Ownership::HUD).unwrap();
        assert_eq!(one.host.live.color, WHITE);
    }
}

#[test]
fn registering_again_keeps_the_delta_of_this_tick() {
    let mut one = One::new(Ownership::SHARED);
    one.anim.set_delta(one.id, &dim(0.5).offset([5.0, 0.0, 0.0])).unwrap();
    one.anim.register_again(one.id, &mut one.host, Ownership::SHARED).unwrap();
    assert_eq!((one.x_at_rest(), one.host.live.color), (105.0, grey(0.5)));
}

#[test]
fn registering_again_changes_policies_and_finds_new_channels() {
    let mut one = One::of(Spy { lacks: Channels::COLOR, ..Spy::default() }, Ownership::HUD);
    one.drive(dim(0.5).offset([5.0; 3]).scale([3.0; 3]));
    one.host.lacks = Channels::NONE;
    one.anim.register_again(one.id, &mut one.host, Ownership::SHARED.with(Channels::SCALE, Policy::Off)).unwrap();
    one.drive(dim(0.5).offset([5.0; 3]).scale([3.0; 3]));
    assert_eq!(one.host.live, Values { position: [105.0, 5.0, 5.0], color: grey(0.5), ..Values::default() });
}

#[test]
fn unregister_restores_only_what_is_driven() {
    for policy in WRITING {
        let mut one = One::new(all(policy));
        one.drive(offset(5.0));
        one.host.live.scale = [9.0; 3];
        one.anim.unregister(one.id, &mut one.host).unwrap();
        assert_eq!(one.host.live, Values { scale: [9.0; 3], ..Values::default() }, "{policy:?}");
    }
}

#[test]
fn restore_takes_in_a_last_write_of_the_host() {
    for (policy, expected) in [(Policy::Correct, 100.0), (Policy::Adopt, 125.0), (Policy::Follow, 120.0)] {
        let mut one = One::new(all(policy));
        one.x_with(5.0);
        one.set_x(125.0);
        one.reset();
        assert_eq!(one.host.live.position[0], expected, "{policy:?}");
    }
}

#[test]
fn reset_restores_idle_channels_only_under_hold_and_exclusive() {
    for policy in WRITING {
        let mut one = One::new(all(policy));
        one.reset();
        assert_eq!(one.host.writes, [], "{policy:?}");
        one.host.live = ELSEWHERE;
        one.reset();
        let restores = matches!(policy, Policy::Hold | Policy::Exclusive);
        assert_eq!(one.host.live, if restores { Values::default() } else { ELSEWHERE }, "{policy:?}");
    }
}

#[test]
fn reset_clears_the_latches_and_the_deltas() {
    for policy in [Policy::Correct, Policy::Exclusive, Policy::Adopt, Policy::Follow] {
        let mut one = One::new(all(policy));
        one.drive(everything());
        one.anim.set_delta(one.id, &everything()).unwrap();
        one.reset();
        assert_eq!(one.host.live, Values::default());
        one.host.live = ELSEWHERE;
        assert_eq!(one.apply().written, 0, "{policy:?}");
    }
}

#[test]
fn same_delta_is_written_again_after_a_reset() {
    for policy in WRITING {
        let mut one = One::new(all(policy));
        one.drive(everything());
        one.reset();
        assert_eq!(one.drive(everything()).written, 7, "{policy:?}");
    }
}

#[test]
fn recache_takes_the_named_channels_and_no_others() {
    let mut one = One::new(all(Policy::Hold));
    one.host.live = ELSEWHERE;
    one.recache(Channels::TRANSFORM);
    one.apply();
    let Values { position, rotation, scale, .. } = ELSEWHERE;
    assert_eq!(one.host.live, Values { position, rotation, scale, ..Values::default() });
    one.host.live = ELSEWHERE;
    one.recache(Channels::ALL);
    assert_eq!(one.apply().written, 0);
}

#[test]
fn recache_of_a_driven_channel_includes_the_offset_and_counts_the_write_once() {
    for policy in WRITING {
        let mut one = One::new(all(policy));
        one.x_with(5.0);
        one.set_x(125.0);
        one.recache(Channels::TRANSFORM);
        assert_eq!([one.x_with(5.0), one.x_at_rest()], [130.0, 125.0], "{policy:?}");
    }
}

#[test]
fn rebase_keeps_the_latch_and_may_be_repeated() {
    for policy in WRITING {
        let mut one = One::new(all(policy));
        one.x_with(5.0);
        for x in [125.0, 145.0] {
            one.set_x(x);
            one.rebase();
        }
        assert_eq!(one.x_at_rest(), 140.0, "{policy:?}");
    }
}

#[test]
fn rebase_of_an_idle_target_reads_its_position_and_nothing_else() {
    let mut one = One::new(all(Policy::Hold));
    one.host.live = ELSEWHERE;
    one.rebase();
    one.apply();
    assert_eq!(one.host.live, Values { position: ELSEWHERE.position, ..Values::default() });
}

#[test]
fn set_base_shows_at_the_next_apply_even_when_idle() {
    for policy in WRITING {
        let mut one = One::new(all(policy));
        one.anim.set_base(one.id, &one.host, Value::Color(RED)).unwrap();
        assert_eq!(one.host.live.color, WHITE);
        assert_eq!([one.apply().written, one.apply().written], [1, 0], "{policy:?}");
        assert_eq!((one.host.live.color, &one.host.writes[..]), (RED, &[Channel::Color][..]));
    }
}

#[test]
fn set_base_overrules_an_earlier_write_of_the_host() {
    for policy in WRITING {
        let mut one = One::new(all(policy));
        one.x_with(5.0);
        one.set_x(125.0);
        one.anim.set_base(one.id, &one.host, Value::position([100.0, 0.0, 0.0])).unwrap();
        assert_eq!([one.x_with(5.0), one.x_at_rest()], [105.0, 100.0], "{policy:?}");
    }
}

#[test]
fn resync_writes_what_the_snapshot_showed_without_adopting_the_future() {
    for policy in WRITING {
        let mut one = One::new(all(policy));
        one.x_with(5.0);
        let snapshot = one.anim.clone();
        one.x_with(50.0);
        one.anim = snapshot;
        one.anim.resync([Segment::one(&one.id, &mut one.host)]).unwrap();
        assert_eq!([one.host.live.position[0], one.x_with(5.0), one.x_at_rest()], [105.0, 105.0, 100.0], "{policy:?}");
    }
}
