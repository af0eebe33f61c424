//! After going back, nothing of the abandoned future is left, and nothing that the game wrote is lost.

use anim_core::{Channels, Error, GlobalTransform, Keep, Playable, Transform, Tween, UpdateRate, Value};
use anim_hecs::{ChangeDetection, ColorGroup, EntityFault, Parent, WorldAnimator};

use crate::rigs::{HAND, hero, hung};
use crate::support::{Game, at, grey};

/// Goes back to a snapshot, in a game that has restored its transforms.
type GoBack = fn(&mut Game, &WorldAnimator);

/// Runs a test for both ways of going back and both kinds of change detection.
fn in_every_way(test: impl Fn(Game, GoBack)) {
    let ways: [GoBack; 2] = [
        |game, saved| {
            game.anim.clone_from(saved);
            game.anim.resync_except(&mut game.world, Channels::TRANSFORM).unwrap();
        },
        |game, saved| {
            game.anim = saved.clone();
            game.anim.resync_except(&mut game.world, Channels::TRANSFORM).unwrap();
        },
    ];
    for detection in [ChangeDetection::Automatic, ChangeDetection::Manual] {
        for go_back in ways {
            let mut game = Game::default();
            game.anim.scene_mut().set_change_detection(detection);
            test(game, go_back);
        }
    }
}

#[test]
fn replay_keeps_the_hosts_writes() {
    in_every_way(|mut game, go_back| {
        let walkers = [0; 4].map(|_| game.world.spawn((at(0.0),)));
        for walker in walkers {
            game.play(walker, Tween::by(Value::position([0.0, 1.0, 0.0]), 3.0).ping_pong().looping());
            game.anim.set_update_rate(&game.world, walker, UpdateRate::Every(4)).unwrap();
        }
        let run = |game: &mut Game| {
            for _ in 0..8 {
                game.world.query_mut::<&mut Transform>().into_iter().for_each(|local| local.position.x += 1.0);
                game.tick(1.0);
            }
            walkers.map(|walker| game.get::<Transform>(walker))
        };
        let (locals, saved) = (run(&mut game), game.anim.clone());
        let first = run(&mut game);
        walkers.into_iter().zip(locals).for_each(|(walker, local)| game.set(walker, local));
        go_back(&mut game, &saved);
        assert_eq!((run(&mut game), first.map(|local| local.position.x)), (first, [16.0; 4]));
    });
}

#[test]
fn replay_renews_world_transforms() {
    let plain: GoBack = |game, saved| {
        game.anim.clone_from(saved);
        game.anim.resync(&mut game.world).unwrap();
    };
    let test = |mut game: Game, go_back: GoBack| {
        let door = game.world.spawn((at(0.0), GlobalTransform::IDENTITY));
        game.play(door, Tween::to(Value::position([4.0, 0.0, 0.0]), 0.1));
        game.tick(1.0 / 60.0);
        let (saved, components) = (game.anim.clone(), (game.get::<Transform>(door), game.get::<GlobalTransform>(door)));
        for _ in 0..2 {
            game.tick(0.1);
            game.assert_stands_at(door, [4.0, 0.0, 0.0]);
            game.world.insert(door, components).unwrap();
            go_back(&mut game, &saved);
            game.assert_stands_at(door, [4.0 / 6.0, 0.0, 0.0]);
        }
    };
    test(Game::default(), plain);
    in_every_way(test);
}

#[test]
fn world_transforms_are_right_at_once_and_listed_by_the_next_update() {
    in_every_way(|mut game, go_back| {
        let cart = game.world.spawn((at(1.0),));
        let wheel = game.world.spawn((at(2.0), Parent(cart)));
        game.tick(0.0);
        let saved = game.anim.clone();
        game.set(cart, at(50.0));
        game.anim.scene_mut().mark_moved(cart);
        game.anim.scene_mut().set_offset(wheel, Some(at(100.0).into())).unwrap();
        game.tick(0.0);

        game.set(cart, at(1.0));
        go_back(&mut game, &saved);
        game.assert_stands_at(wheel, [3.0, 0.0, 0.0]);
        assert_eq!([0; 2].map(|_| (game.tick(0.0), game.anim.scene().changes().count()).1), [2, 0]);
    });
}

#[test]
fn joint_offsets_go_back_too() {
    in_every_way(|mut game, go_back| {
        let (entity, _) = hero(&mut game, 5.0);
        let sword = hung(&mut game, 1.0, entity);
        game.tick(0.25);
        let saved = game.anim.clone();
        game.tick(0.5);

        go_back(&mut game, &saved);
        game.anim.scene_mut().set_parent(&mut game.world, sword, None, Keep::World).unwrap();
        game.tick(0.25);
        game.assert_stands_at(sword, [6.0, 1.0, 1.0]);
    });
}

#[test]
fn a_carrier_that_is_spawned_again_from_its_local_gets_its_rig_and_its_place() {
    in_every_way(|mut game, go_back| {
        let (entity, id) = hero(&mut game, 5.0);
        game.tick(0.25);
        let saved = game.anim.clone();
        game.world.despawn(entity).unwrap();
        game.tick(0.5);

        game.world.spawn_at(entity, (at(5.0),));
        go_back(&mut game, &saved);
        game.shift(entity, 1.0);
        game.tick(0.25);
        assert_eq!(game.anim.core().world_matrices(id).unwrap()[HAND].translation().to_array(), [6.0, 2.0, 1.0]);
    });
}

#[test]
fn an_entity_that_joined_in_the_future_has_no_markers_and_can_join_again() {
    in_every_way(|mut game, go_back| {
        let table = game.world.spawn((at(3.0),));
        let saved = game.anim.clone();
        for _ in 0..2 {
            let cup = game.world.spawn((at(1.0), Parent(table)));
            game.shift(table, 0.0);
            game.tick(0.0);
            game.assert_stands_at(table, [3.0, 0.0, 0.0]);

            game.world.despawn(cup).unwrap();
            game.world.remove_one::<GlobalTransform>(table).unwrap();
            go_back(&mut game, &saved);
            assert_eq!((game.world.entity(table).unwrap().len(), game.anim.scene().len()), (1, 0));
        }
    });
}

#[test]
fn a_slot_goes_back_to_its_group() {
    in_every_way(|mut game, go_back| {
        let [old, new] = [0; 2].map(|_| game.world.spawn((ColorGroup,)));
        let slot = game.child(old, 1.0);
        let run = |game: &mut Game| {
            game.dim(old, 0.5);
            game.dim(new, 0.25);
            game.tick(0.0);
            game.levels([slot])
        };
        run(&mut game);
        let saved = game.anim.clone();
        game.anim.scene_mut().set_parent(&mut game.world, slot, Some(new), Keep::Local).unwrap();
        assert_eq!(run(&mut game), [0.25]);

        game.set(slot, Parent(old));
        go_back(&mut game, &saved);
        assert_eq!((game.get(slot), run(&mut game)), (grey(0.5), [0.5]));
    });
}

#[test]
fn faults_go_back_with_their_last_good_values() {
    in_every_way(|mut game, go_back| {
        let [a, bad] = [1.0, 7.0].map(|x| game.world.spawn((at(x), GlobalTransform::IDENTITY)));
        let b = game.world.spawn((at(2.0), Parent(a)));
        let edit = |game: &mut Game, parent_of_b, x| {
            game.set(b, Parent(parent_of_b));
            game.set(bad, at(x));
            game.anim.scene_mut().mark_all_moved();
            game.tick(0.0);
        };
        game.tick(0.0);
        game.set(a, Parent(b));
        edit(&mut game, a, f32::NAN);
        let saved = game.anim.clone();
        edit(&mut game, bad, 9.0);
        edit(&mut game, a, f32::NAN);

        go_back(&mut game, &saved);
        assert!(game.anim.faults().any(|fault| fault == (a, EntityFault::Scene(Error::Cycle))));
        game.assert_stands_at(b, [3.0, 0.0, 0.0]);
        game.assert_stands_at(bad, [7.0, 0.0, 0.0]);
    });
}
