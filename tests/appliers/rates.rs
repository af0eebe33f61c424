//! A rate changes when a target's value is shown, and never what it ends as.

use anim_core::{Channel, Color, End, Motion, Ownership, Playable, Policy, Tween, UpdateRate, Value};
use anim_testkit::Rng;

use crate::support::{Many, One, Spy, WRITING, all, grey};

fn x(x: f32) -> Value {
    Value::position([x, 0.0, 0.0])
}

#[test]
fn target_that_is_never_due_commits_without_being_written() {
    let mut one = One::new(Ownership::SHARED);
    one.anim.set_update_rate(one.id, UpdateRate::Never).unwrap();
    one.anim.play(one.id, Tween::to(x(4.0), 1.0)).unwrap();
    one.tick(1.0);
    assert_eq!(one.anim.explain(one.id, 0, Channel::Position).unwrap().layers.len(), 0);
    assert_eq!(one.host.take_writes(), []);

    // The host moves it on from where it sees it, by 1.
    one.set_x(101.0);
    one.anim.set_update_rate(one.id, UpdateRate::Every(1)).unwrap();
    assert_eq!(one.x_at_rest(), 5.0);
}

#[test]
fn every_rate_ends_on_the_same_value() {
    for (seed, policy) in (0..200).zip(WRITING.into_iter().cycle()) {
        let ends = [UpdateRate::Every(1), UpdateRate::Every(3), UpdateRate::Every(7), UpdateRate::Never].map(|rate| {
            let (mut one, mut rng) = (One::new(all(policy)), Rng::new(seed));
            one.anim.set_update_rate(one.id, rate).unwrap();
            for _ in 0..60 {
                // Whole numbers and halves of a second keep all sums exact.
                let (value, seconds) = (x(rng.below(9) as f32), [0.5, 1.0, 2.0][rng.below(3)]);
                let motion: Option<Motion> = match rng.below(8) {
                    0 => Some(Tween::to(value, seconds).into()),
                    1 => Some(Tween::by(value, seconds).at_end(End::Commit)),
                    2 => Some(Tween::by(value, seconds).into()),
                    _ => None,
                };
                motion.into_iter().for_each(|motion| _ = one.anim.play(one.id, motion).unwrap());
                if rng.chance(0.3) && matches!(policy, Policy::Follow | Policy::Hold) {
                    one.host.live.position[0] += 1.0;
                }
                one.tick(0.25);
                one.anim.validate();
            }
            one.anim.set_update_rate(one.id, UpdateRate::Every(1)).unwrap();
            one.tick(4.0);
            one.host.live.position[0]
        });
        assert!(ends.iter().all(|end| (end - ends[0]).abs() < 1e-3), "seed {seed}, {policy:?}: {ends:?}");
    }
}

#[test]
fn rate_of_a_group_touches_only_the_colour_of_its_slots() {
    let mut many = Many::of(vec![Spy::default(); 2], Ownership::SHARED);
    many.set_slots(0, &[1]);
    many.anim.set_update_rate(many.ids[0], UpdateRate::Never).unwrap();
    many.anim.play(many.ids[0], Tween::by(Color::from(grey(0.0)), 1.0)).unwrap();
    many.anim.play(many.ids[1], Tween::by(x(8.0), 1.0)).unwrap();
    for expected in [102.0, 104.0] {
        many.anim.advance(0.25).unwrap();
        assert_eq!((many.reds(), many.hosts[1].live.position[0]), (vec![1.0; 2], expected));
    }
    // The slot's own rate outlives the group's.
    many.anim.set_update_rate(many.ids[1], UpdateRate::Never).unwrap();
    many.anim.set_update_rate(many.ids[0], UpdateRate::Every(1)).unwrap();
    many.anim.advance(0.25).unwrap();
    assert_eq!((many.reds(), many.hosts[1].live.position[0]), (vec![0.25, 1.0], 104.0));
    many.anim.set_update_rate(many.ids[1], UpdateRate::Every(1)).unwrap();
    assert_eq!((many.reds(), many.hosts[1].live.position[0]), (vec![0.25; 2], 106.0));
}
