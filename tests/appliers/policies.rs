//! What each part of a delta does, and who wins when the host writes too.

use anim_core::glam::{Quat, Vec3};
use anim_core::{Channel, Channels, Delta, End, Ownership, Playable, Policy, Tween, Value};

use crate::support::{Many, One, RED, Spy, Values, WRITING, all, assert_rotation, dim, grey, offset};

fn turned(rotation: Quat, policy: Policy) -> One {
    One::of(Spy { live: Values { rotation: rotation.into(), ..Values::default() }, ..Spy::default() }, all(policy))
}

#[test]
fn presets_have_the_documented_policies() {
    use {Channel::*, Policy::*};
    let policies =
        |preset: Ownership| [Position, Rotation, Scale, Color, Visibility, Float(9)].map(|c| preset.policy(c));
    assert_eq!(policies(Ownership::HUD), [Off, Exclusive, Hold, Adopt, Hold, Adopt]);
    assert_eq!(policies(Ownership::default()), [Follow, Follow, Follow, Adopt, Adopt, Adopt]);
    assert_eq!(policies(Ownership::EXCLUSIVE), [Exclusive; 6]);
}

#[test]
fn each_part_of_a_delta_drives_its_own_channel_and_ends_on_the_base() {
    let base = Values::default();
    let parts = [
        (Channel::Position, Delta::new().offset([1.0, 2.0, 3.0]), Values { position: [101.0, 2.0, 3.0], ..base }),
        (Channel::Rotation, Delta::new().rotation([2.0; 4]), Values { rotation: [0.5; 4], ..base }),
        (Channel::Scale, Delta::new().scale([0.5, 0.0, -3.0]), Values { scale: [1.0, 0.0, -6.0], ..base }),
        (Channel::Color, dim(4.0), Values { color: grey(4.0), ..base }),
        (Channel::Visibility, Delta::new().visible(false), Values { visible: false, ..base }),
        (Channel::Float(1), Delta::new().floats(&[(1, 0.5)]), Values { floats: [1.0, 2.5], ..base }),
    ];
    for (policy, (channel, delta, driven)) in WRITING.into_iter().flat_map(|policy| parts.map(|part| (policy, part))) {
        let mut one = One::new(all(policy));
        let steps = [(delta, driven, 1), (delta, driven, 0), (Delta::new(), base, 1), (Delta::new(), base, 0)];
        for (delta, expected, writes) in steps {
            assert_eq!(one.drive(delta).written, writes, "{policy:?}, {channel:?}");
            assert_eq!(one.host.live, expected, "{policy:?}");
            assert_eq!(one.host.take_writes(), vec![channel; writes]);
            assert_eq!(Vec::from_iter(one.anim.changes()), vec![(one.id, channel.into()); writes]);
        }
    }
}

#[test]
fn rotation_delta_turns_about_local_axes() {
    let (base, axis) = (Quat::from_rotation_x(1.0), Vec3::new(1.0, 2.0, 2.0));
    for (delta, turn) in [
        (Delta::new().angle(0.7), Quat::from_rotation_z(0.7)),
        (Delta::new().angle_about(axis, -4.0), Quat::from_axis_angle(axis / 3.0, -4.0)),
        (Delta::new().rotation(Quat::from_rotation_y(2.0)), Quat::from_rotation_y(2.0)),
    ] {
        let mut one = turned(base, Policy::Exclusive);
        one.drive(delta);
        assert_rotation(one.host.live.rotation, base * turn);
    }
}

#[test]
fn tint_weight_is_clamped_and_covers_alpha() {
    for (weight, expected) in [(-1.0, [0.5; 4]), (0.5, [0.25, 0.5, 1.0, 0.375]), (7.0, [0.0, 0.5, 1.5, 0.25])] {
        let mut one = One::of(Spy::colored([0.5; 4]), Ownership::HUD);
        one.drive(Delta::new().tint([0.0, 1.0, 3.0, 0.5], weight));
        assert_eq!(one.host.live.color, expected);
    }
}

#[test]
fn second_entry_wins_part_by_part() {
    let mut one = One::new(Ownership::SHARED);
    let (first, second) = (offset(1.0).scale([2.0; 3]), offset(7.0).floats(&[(0, 1.0), (0, 3.0)]));
    one.anim.set_deltas(&[(one.id, first), (one.id, second)]).unwrap();
    one.apply();
    let Values { position, scale, floats, .. } = one.host.live;
    assert_eq!((position[0], scale[0], floats), (107.0, 4.0, [4.0, 2.0]));
}

#[test]
fn delta_lies_on_top_of_the_layers() {
    let mut one = One::new(Ownership::SHARED);
    one.anim.play(one.id, Tween::to(Value::position([0.0; 3]), 1.0)).unwrap();
    one.anim.advance(0.5).unwrap();
    assert_eq!(one.x_with(5.0), 55.0);
}

#[test]
fn host_writes_meet_each_policy_while_driven_at_the_end_and_while_idle() {
    for (policy, expected) in [
        (Policy::Hold, [105.0, 106.0, 100.0, 100.0, 105.0]),
        (Policy::Correct, [105.0, 106.0, 100.0, 30.0, 105.0]),
        (Policy::Exclusive, [200.0, 106.0, 100.0, 30.0, 105.0]),
        (Policy::Adopt, [205.0, 206.0, 300.0, 30.0, 35.0]),
        (Policy::Follow, [200.0, 201.0, 294.0, 30.0, 35.0]),
        (Policy::Off, [200.0, 200.0, 300.0, 30.0, 30.0]),
    ] {
        let mut one = One::new(all(policy));
        one.x_with(5.0);
        one.set_x(200.0);
        let (same, moved) = (one.x_with(5.0), one.x_with(6.0));
        one.set_x(300.0);
        let ended = one.x_at_rest();
        one.set_x(30.0);
        assert_eq!([same, moved, ended, one.x_at_rest(), one.x_with(5.0)], expected, "{policy:?}");
    }
}

#[test]
fn tick_never_reads_an_exclusive_channel() {
    let mut one = One::new(Ownership::EXCLUSIVE);
    one.host.reads.take();
    one.anim.play(one.id, Tween::to(Value::uniform_scale(3.0), 0.5)).unwrap();
    one.drive(dim(0.5).offset([1.0; 3]).angle(1.0).visible(false).floats(&[(0, 1.0)]));
    assert_eq!([one.tick(1.0).written, one.tick(1.0).written], [6, 0]);
    assert_eq!(one.host.reads.take(), Channels::NONE);
}

#[test]
fn held_visibility_is_corrected_while_idle_and_adopted_visibility_is_not() {
    for (ownership, expected) in [(Ownership::HUD, true), (Ownership::SHARED, false)] {
        let mut one = One::new(ownership);
        one.host.live.visible = false;
        one.apply();
        assert_eq!(one.host.live.visible, expected);
    }
}

#[test]
fn hold_and_correct_let_a_tiny_difference_stand_until_the_drive_ends() {
    for policy in [Policy::Hold, Policy::Correct] {
        let mut one = One::new(all(policy));
        let nudge = |y: f32| Delta::new().offset([0.0, y, 0.0]).scale([1.0 + y / 2.0, 1.0, 1.0]);
        assert_eq!([4e-6, 8e-6, 12e-6, 16e-6].map(|y| one.drive(nudge(y)).written), [0, 0, 2, 0], "{policy:?}");
        one.host.live.position[1] = 1e-7;
        one.host.live.scale[0] = 2.0_f32.next_up();
        assert_eq!(one.apply().written, 2);
        assert_eq!(one.host.live, Values::default());
    }
}

#[test]
fn other_policies_write_any_difference() {
    for policy in [Policy::Exclusive, Policy::Adopt, Policy::Follow] {
        let mut one = One::new(all(policy));
        assert_eq!([1e-9, 2e-9].map(|y| one.drive(Delta::new().offset([0.0, y, 0.0])).written), [1, 1], "{policy:?}");
    }
}

#[test]
fn end_value_bypasses_the_epsilon() {
    for end in [End::Hold, End::Commit] {
        let (mut one, goal) = (One::new(all(Policy::Correct)), [100.0, 4e-6, 0.0]);
        one.anim.play(one.id, Tween::to(Value::position(goal), 1.0).at_end(end)).unwrap();
        assert_eq!([0.5; 3].map(|dt| one.tick(dt).written), [0, 1, 0], "{end:?}");
        assert_eq!(one.host.live.position, goal);
    }
}

#[test]
fn adopt_takes_vectors_axis_by_axis_and_colors_whole() {
    let mut one = One::new(all(Policy::Adopt));
    let delta = dim(0.5).offset([5.0; 3]).scale([3.0; 3]);
    one.drive(delta);
    let live = &mut one.host.live;
    (live.position[1], live.scale[2], live.color[0]) = (50.0, 10.0, 0.75);
    one.drive(delta);
    one.apply();
    let Values { position, scale, color, .. } = one.host.live;
    assert_eq!((position, scale, color), ([100.0, 50.0, 0.0], [2.0, 2.0, 10.0], [0.75, 0.5, 0.5, 1.0]));
}

#[test]
fn follow_multiplies_scale_and_color_and_adopts_where_the_record_is_zero() {
    let mut one = One::new(all(Policy::Follow));
    let delta = Delta::new().scale([3.0, 0.0, 3.0]).tint([0.5, 0.0, 0.5, 1.0], 1.0).floats(&[(0, 4.0)]);
    one.drive(delta);
    let live = &mut one.host.live;
    (live.scale, live.color, live.floats[0]) = ([12.0, 7.0, 6.0], [0.25, 0.75, 0.5, 1.0], 15.0);
    one.drive(delta);
    one.apply();
    let Values { scale, color, floats, .. } = one.host.live;
    assert_eq!((scale, color, floats), ([4.0, 7.0, 2.0], [0.5, 0.75, 1.0, 1.0], [11.0, 2.0]));
}

#[test]
fn follow_left_multiplies_a_rotation_and_adopt_takes_it_whole() {
    let (base, ours, theirs) = (Quat::from_rotation_x(1.0), Quat::from_rotation_z(0.5), Quat::from_rotation_y(0.8));
    for (policy, new_base) in [(Policy::Follow, theirs * base), (Policy::Adopt, theirs * base * ours)] {
        let mut one = turned(base, policy);
        one.drive(Delta::new().rotation(ours));
        one.host.live.rotation = (theirs * base * ours).into();
        one.drive(Delta::new().rotation(ours));
        assert_rotation(one.host.live.rotation, new_base * ours);
        one.apply();
        assert_rotation(one.host.live.rotation, new_base);
    }
}

#[test]
fn idle_color_is_never_touched_and_gains_a_drive_from_the_live_one() {
    let mut one = One::new(Ownership::HUD);
    one.host.live.color = RED;
    one.host.reads.take();
    assert_eq!(one.apply().written, 0);
    assert!(!one.host.reads.take().contains(Channel::Color));
    one.drive(dim(0.5));
    assert_eq!(one.host.live.color, [0.5, 0.0, 0.0, 1.0]);
}

#[test]
fn skipped_write_keeps_the_record_current() {
    let mut one = One::new(all(Policy::Follow));
    one.x_with(5.0);
    one.set_x(125.0);
    assert_eq!([5.0; 3].map(|x| one.x_with(x)), [125.0; 3]);
    assert_eq!(one.host.writes.len(), 1);
    assert_eq!(one.x_at_rest(), 120.0);
}

#[test]
fn layer_of_weight_zero_drives_nothing() {
    let mut one = One::new(all(Policy::Correct));
    let layer = one.anim.play(one.id, Tween::by(Value::position([8.0, 0.0, 0.0]), 1.0)).unwrap();
    one.tick(0.5);
    one.anim.set_weight(layer, 0.0).unwrap();
    assert_eq!(one.x_at_rest(), 100.0);
    one.set_x(30.0);
    one.tick(0.25);
    assert_eq!(one.host.live.position[0], 30.0);
}

#[test]
fn channels_that_are_off_or_lacking_are_reported_as_masked() {
    let mut one = One::of(Spy { lacks: Channels::COLOR, ..Spy::default() }, Ownership::HUD);
    for (goal, masked) in [
        (anim_core::Transform::IDENTITY.into(), Channels::POSITION),
        (Value::Color(RED), Channels::COLOR),
        (Value::Float(1, 5.0), Channels::NONE),
        (Value::Float(2, 5.0), Channels::FLOATS),
    ] {
        let layer = one.anim.play(one.id, Tween::to(goal, 1.0)).unwrap();
        assert_eq!(one.anim.masked_channels(layer), Ok(masked), "{goal:?}");
    }
    one.tick(2.0);
    assert_eq!(one.host.take_writes(), [Channel::Scale, Channel::Float(1)]);
}

#[test]
fn changes_come_in_the_order_in_which_the_rows_were_lent() {
    let mut many = Many::of(vec![Spy::default(); 200], Ownership::SHARED);
    many.ids.reverse();
    [150, 3, 70].into_iter().for_each(|row| many.set_delta(row, offset(1.0).visible(false)));
    many.apply();
    let expected = [3, 70, 150].map(|row| (many.ids[row], Channels::POSITION | Channels::VISIBILITY));
    assert_eq!(Vec::from_iter(many.anim.changes()), expected);
}
