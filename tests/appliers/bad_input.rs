//! Bad ids and bad numbers: an error that changes nothing, or a fault that spoils one row.

use anim_core::glam::Vec3;
use anim_core::{
    Animator, Channel, Channels, Clip, Color, Curve, Delta, Error, FaultKind, Ownership, Policy, Segment, Serial,
    Subject, TargetId, Transform, Tween, Value,
};

use crate::support::{Many, One, RED, Spy, Values, all, dim, grey, offset};

const BAD: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

fn faults(anim: &Animator) -> Vec<(FaultKind, Subject, Option<Channel>)> {
    anim.faults().map(|fault| (fault.kind, fault.subject, fault.channel)).collect()
}

/// The id of another animator, with the index of this one's first target.
fn foreign() -> TargetId {
    One::new(Ownership::HUD).id
}

#[test]
fn absent_target_keeps_its_delta_and_its_restore() {
    let mut one = One::new(all(Policy::Correct));
    one.anim.set_delta(one.id, &offset(5.0)).unwrap();
    for expected in [105.0, 100.0] {
        assert_eq!(one.anim.apply(Segment::none(), &Serial).unwrap().absent, 1);
        assert_eq!(Vec::from_iter(one.anim.absent()), [one.id]);
        assert_eq!(one.x_at_rest(), expected);
        assert_eq!(one.anim.absent().count(), 0);
    }
}

#[test]
fn stale_foreign_duplicate_and_blank_ids_spoil_only_their_rows() {
    let mut many = Many::greys([1.0; 6]);
    (0..6).for_each(|row| many.set_delta(row, dim(0.5)));
    many.anim.forget(many.ids[1]).unwrap();
    many.anim.register(&Spy::default(), Ownership::HUD).unwrap();
    (many.ids[0], many.ids[2], many.ids[3]) = (foreign(), many.ids[5], TargetId::default());
    let expected = [(FaultKind::UnknownId, 0), (FaultKind::UnknownId, 1), (FaultKind::DuplicateId, 5)];
    for reds in [[1.0, 1.0, 0.5, 1.0, 0.5, 1.0], [1.0; 6]] {
        assert_eq!(many.reds(), reds);
        assert_eq!(faults(&many.anim), expected.map(|(kind, row)| (kind, many.ids[row].into(), None)));
    }
}

#[test]
fn operations_use_the_first_row_of_a_duplicate_id() {
    let mut many = Many::of([grey(0.5), RED].map(Spy::colored), all(Policy::Hold));
    many.ids[1] = many.ids[0];
    many.anim.recache([Segment::new(&many.ids, &mut many.hosts[..])], Channels::ALL).unwrap();
    many.anim.reset([Segment::new(&many.ids, &mut many.hosts[..])]).unwrap();
    assert_eq!(many.reds(), [0.5, 1.0]);
}

#[test]
fn every_call_refuses_a_stale_or_foreign_id() {
    let Many { mut anim, ids, mut hosts } = Many::greys([1.0; 2]);
    anim.set_delta(ids[1], &dim(0.5)).unwrap();
    anim.apply([Segment::new(&ids, &mut hosts[..])], &Serial).unwrap();
    anim.forget(ids[0]).unwrap();
    for (bad, is_stale) in [(ids[0], true), (foreign(), false)] {
        let (lent, rows) = ([ids[1], bad], &mut [hosts[1].clone(), Spy::default()]);
        for error in [
            anim.set_delta(bad, &dim(0.5)),
            anim.set_deltas(&[(ids[1], dim(0.25)), (bad, dim(0.25))]),
            anim.set_base(bad, &rows[1], Color::WHITE),
            anim.register_again(bad, &mut rows[1], Ownership::HUD),
            anim.unregister(bad, &mut rows[1]),
            anim.forget(bad),
            anim.set_slots(bad, &[]),
            anim.slots(bad).map(drop),
            anim.is_color_driven(bad).map(drop),
            anim.play(bad, Tween::to(Color::WHITE, 1.0)).map(drop),
            anim.reset([Segment::new(&lent, &mut rows[..])]),
            anim.clear([Segment::new(&lent, &mut rows[..])]),
            anim.resync([Segment::new(&lent, &mut rows[..])]),
            anim.recache([Segment::new(&lent, &mut rows[..])], Channels::ALL),
            anim.rebase_positions([Segment::new(&lent, &mut rows[..])]),
        ] {
            let (stale, foreign) =
                (matches!(error, Err(Error::StaleHandle { .. })), matches!(error, Err(Error::ForeignHandle { .. })));
            assert_eq!((stale, foreign), (is_stale, !is_stale), "{error:?}");
        }
        assert_eq!(rows[0].live.color, grey(0.5));
    }
    anim.apply([Segment::one(&ids[1], &mut hosts[1])], &Serial).unwrap();
    assert_eq!(hosts[1].live.color, grey(1.0));
}

#[test]
fn mismatched_lengths_are_refused_before_anything_is_written() {
    let Many { mut anim, ids, mut hosts } = Many::greys([1.0; 4]);
    anim.set_delta(ids[0], &dim(0.5)).unwrap();
    let (first, rest) = hosts.split_at_mut(1);
    let refused = anim.apply([Segment::new(&ids[..1], &mut *first), Segment::new(&ids[2..], &mut *rest)], &Serial);
    assert!(matches!(refused, Err(Error::LengthMismatch { expected: 2, found: 3, .. })));
    let refused = anim.apply_serial([Segment::new(&ids[..1], (&mut *first, &mut *rest))]);
    assert!(matches!(refused, Err(Error::LengthMismatch { expected: 1, found: 3, .. })));
    assert!(matches!(anim.reset([Segment::new(&ids, &mut *first)]), Err(Error::LengthMismatch { .. })));
    assert_eq!(hosts[0].writes, []);
    assert_eq!(Many { anim, ids, hosts }.reds(), [0.5, 1.0, 1.0, 1.0]);
}

#[test]
fn delta_with_one_bad_part_is_refused_whole() {
    let mut one = One::new(Ownership::SHARED);
    let good = Delta::new().visible(false);
    for x in BAD {
        let floats = [(0, 1.0), (1, x)];
        for delta in [
            good.offset([0.0, 0.0, x]),
            good.scale([1.0, x, 1.0]),
            good.angle(x),
            good.angle_about([x, 0.0, 1.0], 1.0),
            good.rotation([0.0, 0.0, x, 1.0]),
            good.tint([1.0, 1.0, 1.0, x], 1.0),
            good.tint(RED, x),
            good.floats(&floats),
        ] {
            assert!(matches!(one.anim.set_delta(one.id, &delta), Err(Error::NotFinite { .. })), "{delta:?}");
            assert!(one.anim.set_deltas(&[(one.id, good), (one.id, delta)]).is_err());
        }
    }
    for delta in [good.rotation([0.0; 4]), good.angle_about([0.0; 3], 1.0)] {
        assert!(matches!(one.anim.set_delta(one.id, &delta), Err(Error::ZeroRotation { .. })));
    }
    assert_eq!(one.apply().written, 0);
}

#[test]
fn bad_value_never_becomes_a_base() {
    let good = Values::default();
    let nan = Values { position: [f32::NAN; 3], ..good };
    for live in [nan, Values { rotation: [0.0; 4], ..good }, Values { floats: [1.0, f32::INFINITY], ..good }] {
        let (mut one, mut bad) = (One::new(all(Policy::Hold)), Spy { live, ..Spy::default() });
        for error in [
            one.anim.register(&bad, Ownership::SHARED).map(drop),
            one.anim.register_again(one.id, &mut bad, Ownership::SHARED),
            one.anim.recache([Segment::one(&one.id, &mut bad)], Channels::ALL),
            one.anim.rebase_positions([Segment::one(&one.id, &mut Spy { live: nan, ..Spy::default() })]),
            one.anim.set_base(one.id, &one.host, Value::Float(0, f32::NAN)),
            one.anim.set_base(one.id, &one.host, Transform::new([1.0; 3], [0.0; 4], [1.0; 3])),
        ] {
            assert!(matches!(error, Err(Error::NotFinite { .. } | Error::ZeroRotation { .. })), "{error:?}");
        }
        assert_eq!((one.apply().written, one.anim.target_count()), (0, 1));
    }
}

#[test]
fn base_for_a_channel_that_is_off_is_refused() {
    let mut one = One::new(Ownership::HUD);
    assert!(matches!(one.anim.set_base(one.id, &one.host, Value::position([1.0; 3])), Err(Error::Misfit { .. })));
}

#[test]
fn bad_host_value_is_reported_and_spoils_neither_its_base_nor_a_neighbour() {
    for (policy, x) in [Policy::Hold, Policy::Correct, Policy::Adopt, Policy::Follow].into_iter().zip(BAD.repeat(2)) {
        let mut many = Many::of(vec![Spy::default(); 2], all(policy));
        for step in [1.0, 2.0] {
            (0..2).for_each(|row| many.set_delta(row, offset(step).scale([step; 3])));
            assert_eq!(many.apply().faults, usize::from(step == 2.0));
            many.hosts[0].live.position[1] = x;
        }
        assert_eq!(faults(&many.anim), [(FaultKind::BadHostValue, many.ids[0].into(), Some(Channel::Position))]);
        let seen = |row: usize| (many.hosts[row].live.position[0], many.hosts[row].live.scale[0]);
        assert_eq!([seen(0), seen(1)], [(101.0, 4.0), (102.0, 4.0)], "{policy:?}");

        // The drive ends while the value is bad, so the restore has to wait.
        assert_eq!(many.apply().faults, 1);
        many.hosts[0].live.position[1] = 0.0;
        assert_eq!(many.apply().faults, 0);
        assert_eq!(many.hosts[0].live, Values::default(), "{policy:?}");
    }
}

#[test]
fn overflow_is_reported_and_not_written() {
    let mut one = One::new(Ownership::EXCLUSIVE);
    one.drive(offset(1.0).scale([f32::MAX; 3]));
    assert_eq!(faults(&one.anim), [(FaultKind::NotFinite, one.id.into(), Some(Channel::Scale))]);
    assert_eq!(one.host.writes, [Channel::Position]);
    one.drive(Delta::new().scale([2.0; 3]));
    assert_eq!(one.host.live.scale, [4.0; 3]);
}

#[test]
fn closure_that_gives_nan_is_reported_and_not_written() {
    let curve = Curve::<Vec3>::from_fn(0.0..=4.0, |t| [if t == 2.0 { f32::NAN } else { t }, 0.0, 0.0]).unwrap();
    let mut one = One::new(Ownership::SHARED);
    let layer = one.anim.play(one.id, Clip::builder().position(0, curve).build().unwrap()).unwrap();
    let seen = [1.0; 3].map(|dt| (one.tick(dt).faults, one.host.live.position[0]));
    assert_eq!(seen, [(0, 1.0), (1, 1.0), (0, 3.0)]);
    one.anim.stop(layer).unwrap();
    assert_eq!(one.x_at_rest(), 100.0);
}

#[test]
fn channel_that_the_host_has_lost_is_passed_over() {
    let mut one = One::new(Ownership::HUD);
    one.host.lacks = Channels::COLOR | Channels::SCALE;
    let report = one.drive(dim(0.5).scale([2.0; 3]));
    assert_eq!((report.written, report.faults), (0, 0));
}
