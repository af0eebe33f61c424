//! Colour groups collected from `Parent`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anim_core::{Axes, Channels, Color, Delta, GlobalTransform, Ownership, Playable, Transform, Tween, Value};
use anim_hecs::{ColorGroup, KeepColor, NestedGroup, Parent};
use hecs::Entity;

use crate::support::{Game, at, grey};

fn button() -> (Game, Entity) {
    let mut game = Game::default();
    let root = game.world.spawn((at(0.0), ColorGroup));
    (game, root)
}

fn halve(game: &mut Game, root: Entity) {
    game.dim(root, 0.5);
    assert_eq!(game.tick(0.0).faults, 0);
}

#[test]
fn nested_groups_can_multiply() {
    let (mut game, panel) = button();
    let inner = game.world.spawn((ColorGroup, NestedGroup, Parent(panel)));
    let (label, frame) = (game.child(inner, 1.0), game.child(panel, 1.0));
    game.play(panel, Tween::to(Color::WHITE.with_alpha(0.0), 1.0).only(Axes::ALPHA));
    game.anim.set_delta(&mut game.world, inner, &Delta::new().tint(Color::RED, 1.0)).unwrap();
    game.tick(0.5);
    assert_eq!(
        [label, frame].map(|part| game.get::<Color>(part).to_array()),
        [[1.0, 0.0, 0.0, 0.5], [1.0, 1.0, 1.0, 0.5]]
    );

    game.anim.stop_and_restore(&mut game.world, panel).unwrap();
    assert_eq!([label, frame].map(|part| game.get::<Color>(part)), [Color::WHITE; 2]);
}

#[test]
fn nested_groups_can_change_places() {
    let mut game = Game::default();
    let outer = game.world.spawn((ColorGroup, NestedGroup));
    let inner = game.world.spawn((ColorGroup, NestedGroup, Parent(outer)));
    let labels = [game.child(outer, 1.0), game.child(inner, 1.0)];
    halve(&mut game, outer);
    assert_eq!(game.levels(labels), [0.5, 0.5]);

    game.world.remove_one::<Parent>(inner).unwrap();
    game.set(outer, Parent(inner));
    halve(&mut game, inner);
    assert_eq!(game.levels(labels), [0.5, 0.5]);
    game.dim(outer, 0.25);
    halve(&mut game, inner);
    assert_eq!(game.levels(labels), [0.125, 0.5]);
}

#[test]
fn stop_can_restore_at_once() {
    let mut game = Game::default();
    let coin = game.world.spawn((at(0.0),));
    game.play(coin, Tween::by(Value::uniform_scale(0.0), 1.0));
    game.tick(0.95);
    assert_eq!(Vec::from_iter(game.anim.unread_changes()), [(coin, Channels::SCALE)]);
    game.anim.mark_changes_read();

    game.anim.stop_and_restore(&mut game.world, coin).unwrap();
    game.set(coin, at(100.0));
    game.tick(0.5);
    assert_eq!((game.get::<Transform>(coin), game.anim.unread_changes().count()), (at(100.0), 0));
}

#[test]
fn late_slot_joins_a_driven_group() {
    struct Element;
    let (mut game, root) = button();
    game.anim.set_foreign_roots(&game.world, |entity| entity.has::<Element>());
    let (first, foreign) = (game.child(root, 1.0), game.world.spawn((grey(1.0), Parent(root), Element)));
    halve(&mut game, root);

    let (late, under_foreign) = (game.child(root, 0.5), game.child(foreign, 0.5));
    halve(&mut game, root);
    assert_eq!(game.levels([first, late, foreign, under_foreign]), [0.5, 0.25, 1.0, 0.5]);
    game.tick(0.0);
    assert_eq!(game.levels([first, late, foreign, under_foreign]), [1.0, 0.5, 1.0, 0.5]);
}

#[test]
fn a_layer_collects_the_group_when_its_delay_ends() {
    let (mut game, root) = button();
    game.play(root, Tween::by(Value::color(grey(0.5)), 1.0).delay(1.0));
    game.tick(0.5);
    let label = game.child(root, 1.0);
    game.tick(0.25);
    game.tick(0.75);
    assert_eq!(game.levels([label]), [0.75]);
    game.tick(1.0);
    assert_eq!(game.levels([label]), [1.0]);
}

#[test]
fn an_excluded_slot_is_left_out_but_its_children_are_not() {
    let (mut game, root) = button();
    let icon = game.child(root, 1.0);
    let badge = game.child(icon, 1.0);
    halve(&mut game, root);
    game.set(icon, KeepColor);
    halve(&mut game, root);
    assert_eq!(game.levels([icon, badge]), [1.0, 0.5]);
}

#[test]
fn swapping_one_child_for_another_is_a_change() {
    let (mut game, root) = button();
    let elsewhere = game.world.spawn(());
    let (old, new) = (game.child(root, 1.0), game.child(elsewhere, 0.5));
    halve(&mut game, root);
    game.set(old, Parent(elsewhere));
    game.set(new, Parent(root));
    halve(&mut game, root);
    assert_eq!(game.levels([old, new]), [1.0, 0.25]);

    game.world.despawn(new).unwrap();
    let newer = game.child(root, 0.25);
    halve(&mut game, root);
    assert_eq!(game.levels([newer]), [0.125]);
}

#[test]
fn a_colour_given_to_a_descendant_counts() {
    let (mut game, root) = button();
    let panel = game.world.spawn((Parent(root),));
    let [fresh, target] = [0; 2].map(|_| game.world.spawn((Parent(panel),)));
    game.anim.register(&mut game.world, target, Ownership::SHARED).unwrap();
    halve(&mut game, root);
    [fresh, target].into_iter().for_each(|entity| game.set::<Color>(entity, grey(0.5)));
    halve(&mut game, root);
    assert_eq!(game.levels([fresh, target]), [0.25; 2]);
}

#[test]
fn a_slot_that_moves_between_driven_groups_keeps_its_base() {
    let (mut game, a) = button();
    let b = game.world.spawn((ColorGroup,));
    let slot = game.child(a, 1.0);
    for (parent, expected) in [(a, 0.5), (b, 0.25), (a, 0.5)] {
        game.set(slot, Parent(parent));
        game.dim(b, 0.25);
        halve(&mut game, a);
        assert_eq!(game.levels([slot]), [expected]);
    }
}

#[test]
fn a_group_is_scanned_only_when_it_is_driven_and_has_changed() {
    let (mut game, root) = button();
    let asked = Arc::new(AtomicUsize::new(0));
    let counter = asked.clone();
    game.anim.set_foreign_roots(&game.world, move |_| counter.fetch_add(1, Ordering::Relaxed) == usize::MAX);
    game.child(root, 1.0);
    (0..3).for_each(|_| halve(&mut game, root));
    assert_eq!(asked.swap(0, Ordering::Relaxed), 1);

    game.child(root, 1.0);
    (0..3).for_each(|_| _ = game.tick(0.0));
    assert_eq!(asked.load(Ordering::Relaxed), 0);
    (0..3).for_each(|_| halve(&mut game, root));
    assert_eq!(asked.load(Ordering::Relaxed), 2);
}

#[test]
fn of_two_groups_that_reach_a_slot_the_outer_has_it_while_driven() {
    let (mut game, outer) = button();
    let inner = game.world.spawn((grey(1.0), Parent(outer), ColorGroup));
    let slot = game.child(inner, 1.0);
    for (outer_on, inner_on, expected) in
        [(true, false, 0.5), (false, true, 0.25), (true, true, 0.5), (false, true, 0.25), (false, false, 1.0)]
    {
        for (group, factor) in
            [outer_on.then_some((outer, 0.5)), inner_on.then_some((inner, 0.25))].into_iter().flatten()
        {
            game.dim(group, factor);
        }
        game.tick(0.0);
        assert_eq!(game.levels([slot]), [expected], "outer {outer_on}, inner {inner_on}");
    }
}

#[test]
fn slots_are_restored_when_their_group_ends() {
    let endings: [fn(&mut Game, Entity); 3] = [
        |game, root| _ = game.world.remove_one::<ColorGroup>(root).unwrap(),
        |game, root| game.anim.unregister(&mut game.world, root).unwrap(),
        |game, root| game.world.despawn(root).unwrap(),
    ];
    for end in endings {
        let (mut game, root) = button();
        let slot = game.child(root, 1.0);
        game.play(root, Tween::by(Value::color(grey(0.5)), 1.0));
        game.tick(0.5);
        assert_eq!(game.levels([slot]), [0.75]);
        end(&mut game, root);
        game.tick(0.0);
        assert_eq!(game.levels([slot]), [1.0]);
    }
}

#[test]
fn a_root_that_is_detached_and_driven_again_within_a_tick_has_its_slots() {
    let (mut game, root) = button();
    let slot = game.child(root, 1.0);
    halve(&mut game, root);
    game.anim.unregister(&mut game.world, root).unwrap();
    halve(&mut game, root);
    assert_eq!(game.levels([slot]), [0.5]);
}

#[test]
fn a_slot_that_leaves_as_its_root_is_despawned_is_restored_in_that_tick() {
    let (mut game, root) = button();
    let (holder, elsewhere) = (game.world.spawn((Parent(root),)), game.world.spawn((ColorGroup,)));
    let slot = game.child(holder, 1.0);
    game.shift(elsewhere, 0.0);
    game.play(root, Tween::by(Value::color(grey(0.5)), 1.0));
    game.tick(0.5);
    game.set(holder, Parent(elsewhere));
    game.world.despawn(root).unwrap();
    game.tick(0.25);
    assert_eq!(game.levels([slot]), [1.0]);
}

#[test]
fn unregistered_group_is_restored_at_once() {
    let (mut game, root) = button();
    let slots = [game.child(root, 1.0), game.child(root, 0.5)];
    game.set(slots[0], at(0.0));
    game.play(slots[0], Tween::by(Value::position([4.0, 0.0, 0.0]), 1.0));
    game.play(root, Tween::by(Value::color(grey(0.5)), 1.0));
    game.tick(0.5);
    assert_eq!(game.levels(slots), [0.75, 0.375]);

    game.shift(slots[0], 10.0);
    game.anim.unregister(&mut game.world, root).unwrap();
    assert_eq!((game.levels(slots), game.x(slots[0])), ([1.0, 0.5], 2.0));
    game.tick(0.25);
    assert_eq!((game.levels(slots), game.x(slots[0])), ([1.0, 0.5], 13.0));
}

#[test]
fn links_that_only_make_groups_get_no_world_transforms() {
    let (mut game, root) = button();
    game.set(root, at(2.0));
    game.child(root, 1.0);
    halve(&mut game, root);
    assert!(!game.world.satisfies::<&GlobalTransform>(root));

    let placed = game.world.spawn((at(1.0), Parent(root)));
    game.tick(0.0);
    game.assert_stands_at(root, [2.0, 0.0, 0.0]);
    game.assert_stands_at(placed, [3.0, 0.0, 0.0]);
}
