//! No way of leaving loses the end of a layer that has finished.

use anim_core::{Animator, Color, End, Joint, Ownership, Playable, Rig, Segment, Tween, UpdateRate, Value};

use crate::support::{Many, One, Spy, WRITING, all, grey};

fn x(x: f32) -> Value {
    Value::position([x, 0.0, 0.0])
}

#[test]
fn finished_tween_keeps_its_end_when_unregistered() {
    let mut doors = Many::of(vec![Spy::default(); 100], Ownership::SHARED);
    for &id in &doors.ids {
        doors.anim.set_update_rate(id, UpdateRate::Every(4)).unwrap();
        doors.anim.play(id, Tween::to(x(4.0), 1.0)).unwrap();
    }
    let mut unregistered = 0;
    for _ in 0..8 {
        doors.anim.advance(0.125).unwrap();
        doors.apply();
        unregistered += doors.anim.events().len();
    }
    assert_eq!(unregistered, 100);
    for (&id, door) in doors.ids.iter().zip(&mut doors.hosts) {
        doors.anim.unregister(id, door).unwrap();
        assert_eq!(door.live.position[0], 4.0);
    }
}

#[test]
fn every_exit_keeps_an_end_that_no_apply_has_seen() {
    let exits: [fn(&mut One); 5] = [
        |one| one.anim.unregister(one.id, &mut one.host).unwrap(),
        |one| one.anim.clear([Segment::one(&one.id, &mut one.host)]).unwrap(),
        |one| one.anim.register_again(one.id, &mut one.host, Ownership::SHARED).unwrap(),
        |one| one.anim.stop_and_restore(one.id, &mut one.host).unwrap(),
        One::reset,
    ];
    let ends = [(Tween::to(x(4.0), 1.0).into(), 4.0), (Tween::by(x(4.0), 1.0).at_end(End::Commit), 104.0)];
    for (policy, exit) in WRITING.into_iter().flat_map(|policy| exits.map(|exit| (policy, exit))) {
        for ((motion, end), was_shown) in ends.iter().flat_map(|end| [(end, false), (end, true)]) {
            let mut one = One::new(all(policy));
            one.anim.play(one.id, motion.clone()).unwrap();
            if was_shown {
                one.tick(0.5);
            }
            one.anim.advance(1.0).unwrap();
            exit(&mut one);
            one.anim.validate();
            assert_eq!(one.host.live.position[0], *end, "{policy:?}");
            if one.anim.contains(one.id) {
                assert_eq!((one.x_at_rest(), one.anim.layer_count()), (*end, 0), "{policy:?}");
            }
        }
    }
}

#[test]
fn end_that_is_kept_starts_from_what_the_host_has_written() {
    for motion in [Tween::by(x(4.0), 1.0).at_end(End::Commit), Tween::to(x(4.0), 1.0).ping_pong()] {
        let mut one = One::new(Ownership::SHARED);
        one.set_x(30.0);
        one.anim.play(one.id, motion).unwrap();
        one.anim.advance(2.0).unwrap();
        let mut applied = one.clone();
        one.anim.unregister(one.id, &mut one.host).unwrap();
        assert!([34.0, 30.0].contains(&one.host.live.position[0]));
        assert_eq!(one.host.live.position[0], applied.x_at_rest());
    }
}

#[test]
fn slots_keep_the_end_of_a_group_that_they_lose() {
    let exits: [fn(&mut Many); 2] =
        [|many| many.set_slots(0, &[]), |many| many.anim.forget(std::mem::take(&mut many.ids[0])).unwrap()];
    for exit in exits {
        let mut many = Many::greys([1.0, 0.5]);
        many.set_slots(0, &[1]);
        // The tween replaces this, though it ends before any apply has read it.
        many.hosts[1].live.color = grey(0.75);
        many.anim.play(many.ids[0], Tween::to(Color::from(grey(0.25)), 1.0)).unwrap();
        many.anim.advance(1.0).unwrap();
        exit(&mut many);
        many.anim.validate();
        assert_eq!([many.reds()[1], many.reds()[1]], [0.25; 2]);
        many.hosts[1].live.color = grey(0.5);
        assert_eq!(many.reds()[1], 0.5);
    }
}

#[test]
fn joints_keep_the_end_of_a_rig_that_is_despawned() {
    let mut one = One::new(Ownership::SHARED);
    let rig = one.anim.bind(&Rig::builder().joint(Joint::new("root")).build().unwrap(), &[one.id]).unwrap();
    one.anim.play(rig, Tween::to(x(4.0), 1.0)).unwrap();
    one.tick(0.5);
    one.anim.advance(0.5).unwrap();
    one.anim.despawn(rig).unwrap();
    assert_eq!(one.x_at_rest(), 4.0);
}

#[test]
fn target_that_is_never_lent_ends_where_its_layers_leave_it() {
    let (mut anim, mut host) = (Animator::new(), Spy::default());
    let id = anim.register(&host, Ownership::SHARED).unwrap();
    host.live.position[0] = 500.0;
    anim.play(id, Tween::to(x(4.0), 1.0)).unwrap();
    for _ in 0..100 {
        anim.advance(1.0).unwrap();
        anim.play(id, Tween::by(x(1.0), 1.0).at_end(End::Commit)).unwrap();
        anim.validate();
    }
    let mut one = One { anim, id, host };
    one.tick(1.0);
    assert_eq!(one.host.live.position[0], 104.0);
}

#[test]
fn stop_can_restore_at_once() {
    let mut one = One::new(Ownership::SHARED);
    one.anim.play(one.id, Tween::by(Value::uniform_scale(0.0), 1.0)).unwrap();
    one.anim.play(one.id, Tween::by(x(8.0), 1.0)).unwrap();
    one.tick(0.95);
    one.anim.stop_and_restore(one.id, &mut one.host).unwrap();
    assert_eq!((one.host.live.scale, one.host.live.position[0]), ([2.0; 3], 100.0));

    (one.host.live.scale, one.host.live.position[0]) = ([1.0; 3], 7.0);
    assert_eq!((one.tick(0.5).written, one.anim.layer_count()), (0, 0));
    assert_eq!((one.host.live.scale, one.host.live.position[0]), ([1.0; 3], 7.0));
}

#[test]
fn motion_plays_on_top_of_what_a_layout_sets_on_every_frame() {
    let mut one = One::new(Ownership::LAYOUT);
    one.anim.play(one.id, Tween::by(x(8.0), 1.0)).unwrap();
    let shown = [10.0, 10.0, 20.0, 20.0, 20.0].map(|place| {
        one.set_x(place);
        one.tick(0.25);
        one.host.live.position[0]
    });
    assert_eq!(shown, [12.0, 14.0, 26.0, 20.0, 20.0]);
}
