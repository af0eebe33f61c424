//! What the host does to its entities without telling us.

use anim_core::{Channels, Color, Ownership, Playable, Policy, TargetId, Transform, Tween, Value};
use anim_hecs::EntityFault;
use hecs::Entity;

use crate::support::{Game, at, grey};

/// An entity that goes from `x` at 4 a second, and loops after a second.
fn mover(game: &mut Game, x: f32) -> Entity {
    let entity = game.world.spawn((at(x),));
    game.anim.register(&mut game.world, entity, Ownership::EXCLUSIVE).unwrap();
    game.play(entity, Tween::by(Value::position([4.0, 0.0, 0.0]), 1.0).looping());
    entity
}

#[test]
fn a_despawn_frees_the_target_and_its_layers() {
    let mut game = Game::default();
    let [doomed, survivor] = [0.0, 10.0].map(|x| mover(&mut game, x));
    game.world.despawn(doomed).unwrap();
    assert_eq!(game.tick(1.25).absent, 1);
    assert_eq!((game.anim.core().target_count(), game.anim.core().layer_count(), game.x(survivor)), (1, 1, 11.0));
    assert!(game.anim.events().map(|(entity, _)| entity).eq([survivor]));
}

#[test]
fn an_entity_that_reuses_a_handle_after_a_clear_starts_afresh() {
    let mut game = Game::default();
    let old = [0.0, 10.0].map(|x| mover(&mut game, x));
    game.tick(0.5);
    game.world.clear();
    let new = [mover(&mut game, 20.0), game.world.spawn((at(30.0),))];
    assert_eq!((new, game.tick(0.25).absent), (old, 2));
    assert_eq!((new.map(|entity| game.x(entity)), game.anim.core().target_count()), ([21.0, 30.0], 1));
}

#[test]
fn a_late_component_joins_under_the_chosen_policy_and_disturbs_no_other() {
    let mut game = Game::default();
    let [plain, held] = [0; 2].map(|_| game.world.spawn((at(1.0),)));
    game.shift(plain, 0.0);
    game.anim.register(&mut game.world, held, Ownership::SHARED.with(Channels::COLOR, Policy::Hold)).unwrap();
    for entity in [plain, held] {
        game.shift(entity, 2.0);
        game.set(entity, grey(0.5));
    }
    game.tick(0.0);
    assert_eq!([game.x(plain), game.x(held)], [3.0; 2]);
    [plain, held].into_iter().for_each(|entity| game.set(entity, grey(0.75)));
    game.tick(0.0);
    assert_eq!(game.levels([plain, held]), [0.75, 0.5]);
}

#[test]
fn a_component_that_comes_back_brings_its_own_base() {
    let mut game = Game::default();
    let prop = mover(&mut game, 0.0);
    game.tick(0.25);
    game.world.remove_one::<Transform>(prop).unwrap();
    assert_eq!(game.tick(0.25).written, 0);
    game.set(prop, at(100.0));
    game.tick(0.25);
    assert_eq!(game.x(prop), 103.0);
}

#[test]
fn a_late_component_that_is_not_finite_is_reported_until_it_is_mended() {
    let mut game = Game::default();
    let prop = mover(&mut game, 0.0);
    game.set::<Color>(prop, grey(f32::NAN));
    assert_eq!((game.tick(0.25).faults, game.x(prop)), (1, 1.0));
    assert!(matches!(game.anim.faults().next(), Some((entity, EntityFault::Refused(_))) if entity == prop));
    game.set(prop, grey(0.5));
    game.dim(prop, 0.5);
    assert_eq!((game.tick(0.25).faults, game.levels([prop])), (0, [0.25]));
}

#[test]
fn a_copied_id_is_removed_before_it_can_do_harm() {
    let mut game = Game::default();
    let original = mover(&mut game, 0.0);
    let copy = game.world.spawn((at(50.0), game.get::<TargetId>(original)));
    assert_eq!(game.tick(0.25).faults, 1);
    assert_eq!(Vec::from_iter(game.anim.faults()), [(copy, EntityFault::CopiedId)]);
    assert_eq!([game.x(original), game.x(copy)], [1.0, 50.0]);
    assert!(!game.world.satisfies::<&TargetId>(copy));
}

#[test]
fn playing_on_a_copy_gives_it_a_target_of_its_own() {
    let mut game = Game::default();
    let original = mover(&mut game, 0.0);
    let copy = game.world.spawn((at(50.0), game.get::<TargetId>(original)));
    game.shift(copy, 5.0);
    assert_eq!((game.tick(0.25).faults, game.x(original), game.x(copy)), (0, 1.0, 55.0));
}

#[test]
fn an_id_written_over_another_detaches_that_entity_and_spares_the_original() {
    for (victim, original) in [(0, 1), (1, 0)] {
        let mut game = Game::default();
        let props = [0.0, 10.0].map(|x| mover(&mut game, x));
        game.tick(0.25);
        game.set(props[victim], game.get::<TargetId>(props[original]));
        game.tick(0.25);
        assert_eq!(Vec::from_iter(game.anim.faults()), [(props[victim], EntityFault::CopiedId)]);
        assert_eq!(game.x(props[victim]), 10.0 * victim as f32);
        assert_eq!(game.x(props[original]), 10.0 * original as f32 + 2.0);
        assert_eq!((game.tick(0.25).faults, game.anim.core().target_count()), (0, 1));
    }
}

#[test]
fn a_taken_entity_keeps_its_animation_at_home_and_loses_it_abroad() {
    let (mut home, mut abroad) = (Game::default(), Game::default());
    let [stayer, leaver] = [0.0, 10.0].map(|x| mover(&mut home, x));
    let leaver = abroad.world.spawn(home.world.take(leaver).unwrap());
    let parked = abroad.world.spawn(home.world.take(stayer).unwrap());
    let stayer = home.world.spawn(abroad.world.take(parked).unwrap());
    home.anim.sync(&mut home.world);
    assert_eq!((home.tick(0.25).absent, home.x(stayer)), (1, 1.0));
    assert_eq!(Vec::from_iter(home.anim.changes()), [(stayer, Channels::POSITION)]);
    assert_eq!((abroad.tick(0.25).faults, abroad.x(leaver)), (1, 10.0));
    assert_eq!(abroad.world.entity(leaver).unwrap().len(), 1);
}
