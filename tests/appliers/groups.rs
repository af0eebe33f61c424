//! One colour target that drives many slots.

use anim_core::{Channel, Channels, Error, Ownership, Playable, Segment, Tween, Value};

use crate::support::{Many, RED, Spy, dim, grey};

/// A group of the first three targets, tinted by half for a tick.
fn tinted() -> Many {
    let mut many = Many::greys([1.0, 0.5, 0.25, 0.125]);
    many.set_slots(0, &[1, 2]);
    many.set_delta(0, dim(0.5));
    assert_eq!(many.reds(), [0.5, 0.25, 0.125, 0.125]);
    many
}

#[test]
fn each_slot_adopts_on_its_own() {
    let mut many = tinted();
    many.hosts[1].live.color = grey(0.75);
    many.set_delta(0, dim(0.5));
    assert_eq!(many.reds(), [0.5, 0.375, 0.125, 0.125]);
    assert_eq!(Vec::from_iter(many.anim.changes()), [(many.ids[1], Channels::COLOR)]);
    assert_eq!(many.reds(), [1.0, 0.75, 0.25, 0.125]);
}

#[test]
fn swapping_a_slot_restores_the_old_and_tints_the_new_in_either_order_of_calls() {
    for tint_first in [true, false] {
        let mut many = tinted();
        if tint_first {
            many.set_delta(0, dim(0.5));
        }
        many.set_slots(0, &[1, 3]);
        if !tint_first {
            many.set_delta(0, dim(0.5));
        }
        assert_eq!(many.reds(), [0.5, 0.25, 0.25, 0.0625]);
    }
}

#[test]
fn slot_is_in_one_group_at_a_time() {
    let mut many = tinted();
    many.set_delta(0, dim(0.5));
    many.set_delta(3, dim(4.0));
    many.set_slots(3, &[2]);
    assert_eq!(many.anim.slots(many.ids[0]), Ok(&many.ids[1..2]));
    assert_eq!(many.reds(), [0.5, 0.25, 1.0, 0.5]);
}

#[test]
fn leaving_slot_keeps_a_tint_of_its_own() {
    let mut many = tinted();
    many.set_delta(0, dim(0.5));
    many.set_delta(1, dim(4.0));
    many.set_slots(0, &[]);
    assert_eq!(many.reds(), [0.5, 2.0, 0.25, 0.125]);
}

#[test]
fn slots_of_a_slot_are_not_reached() {
    let mut many = tinted();
    many.set_delta(0, dim(0.5));
    many.set_slots(1, &[3]);
    assert_eq!(many.reds(), [0.5, 0.25, 0.125, 0.125]);
}

#[test]
fn only_the_color_reaches_the_slots() {
    let mut many = tinted();
    many.anim.play(many.ids[0], Tween::by(Value::uniform_scale(2.0), 1.0)).unwrap();
    many.anim.advance(0.5).unwrap();
    many.set_delta(0, dim(0.25).angle(1.0).visible(false).floats(&[(0, 1.0)]));
    many.apply();
    assert_eq!(many.hosts[1].writes, [Channel::Color; 2]);
}

#[test]
fn color_layer_drives_late_slots_from_their_own_color_and_lets_leavers_go() {
    let mut many = Many::greys([1.0, 0.5, 0.25]);
    many.set_slots(0, &[1]);
    let layer = many.anim.play(many.ids[0], Tween::to(Value::Color(grey(0.0)), 1.0)).unwrap();
    many.anim.advance(0.5).unwrap();
    assert_eq!(many.reds(), [0.5, 0.25, 0.25]);
    many.hosts[2].live.color = grey(0.75);
    many.set_slots(0, &[2]);
    assert_eq!(many.reds(), [0.5, 0.5, 0.375]);
    many.anim.stop(layer).unwrap();
    assert_eq!(many.reds(), [1.0, 0.5, 0.75]);
}

#[test]
fn root_without_a_color_still_drives_its_slots() {
    let root = Spy { lacks: Channels::ALL, ..Spy::default() };
    let mut many = Many::of([root, Spy::colored(grey(0.5))], Ownership::HUD);
    let layer = many.anim.play(many.ids[0], Tween::by(Value::Color(RED), 1.0)).unwrap();
    assert_eq!(many.anim.masked_channels(layer), Ok(Channels::COLOR));
    many.set_delta(0, dim(0.5));
    many.set_slots(0, &[1]);
    assert_eq!(many.anim.masked_channels(layer), Ok(Channels::NONE));
    assert_eq!(many.reds(), [1.0, 0.25]);
    assert_eq!(many.reds(), [1.0, 0.5]);
}

#[test]
fn group_is_color_driven_only_while_a_tint_or_a_color_layer_awaits_the_apply() {
    let mut many = tinted();
    let root = many.ids[0];
    many.anim.play(root, Tween::by(Value::uniform_scale(2.0), 1.0)).unwrap();
    assert_eq!(many.anim.is_color_driven(root), Ok(false));
    many.set_delta(0, dim(0.5));
    assert_eq!(many.anim.is_color_driven(root), Ok(true));
    many.apply();
    many.anim.play(root, Tween::by(Value::Color(RED), 1.0).delay(1.0)).unwrap();
    for expected in [false, true, false] {
        assert_eq!(many.anim.is_color_driven(root), Ok(expected));
        many.anim.advance(1.25).unwrap();
    }
}

#[test]
fn reset_and_clear_restore_every_slot() {
    for clears in [false, true] {
        let Many { mut anim, ids, mut hosts } = tinted();
        let segments = [Segment::new(&ids, &mut hosts[..])];
        if clears { anim.clear(segments) } else { anim.reset(segments) }.unwrap();
        assert_eq!(Vec::from_iter(hosts.iter().map(|host| host.live.color[0])), [1.0, 0.5, 0.25, 0.125]);
    }
}

#[test]
fn slots_of_an_unregistered_root_are_restored_by_the_next_apply() {
    let mut many = tinted();
    many.set_delta(0, dim(0.5));
    many.anim.unregister(std::mem::take(&mut many.ids[0]), &mut many.hosts[0]).unwrap();
    assert_eq!(many.reds(), [1.0, 0.5, 0.25, 0.125]);
}

#[test]
fn despawned_slot_drops_out_and_its_successor_is_not_tinted() {
    let mut many = tinted();
    many.anim.forget(many.ids[1]).unwrap();
    many.hosts[1] = Spy::default();
    many.ids[1] = many.anim.register(&many.hosts[1], Ownership::HUD).unwrap();
    many.set_delta(0, dim(0.5));
    assert_eq!(many.reds(), [0.5, 1.0, 0.125, 0.125]);
}

#[test]
fn bad_slot_list_is_refused_and_the_old_one_stays() {
    let Many { mut anim, ids, .. } = tinted();
    for slots in [[ids[3], ids[3]], [ids[3], ids[0]]] {
        assert!(matches!(anim.set_slots(ids[0], &slots), Err(Error::Duplicate { .. })));
    }
    anim.forget(ids[3]).unwrap();
    assert!(matches!(anim.set_slots(ids[0], &[ids[1], ids[3]]), Err(Error::StaleHandle { .. })));
    assert_eq!(anim.slots(ids[0]), Ok(&ids[1..3]));
}
