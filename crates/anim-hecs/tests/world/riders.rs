//! What hangs on joints is right at any update rate, and can be moved elsewhere.

use anim_core::{GlobalTransform, InstanceId, Keep, Transform, UpdateRate};
use anim_hecs::{OnJoint, Parent};

use crate::rigs::{HAND, arm, hero, hung};
use crate::support::{Game, at};

fn hand(game: &Game, id: InstanceId) -> [f32; 3] {
    game.anim.core().world_matrices(id).unwrap()[HAND].translation().to_array()
}

#[test]
fn placement_can_move_at_the_full_rate() {
    let rates =
        [(UpdateRate::PoseEvery(4), [1.0, 2.0, 3.0, 4.0, 5.0]), (UpdateRate::Every(4), [1.0, 1.0, 1.0, 1.0, 5.0])];
    for (rate, places) in rates {
        let mut game = Game::default();
        let (entity, id) = hero(&mut game, 0.0);
        let sword = hung(&mut game, 0.0, entity);
        game.anim.set_update_rate(&game.world, entity, rate).unwrap();
        for (x, height) in places.into_iter().zip([0.5, 0.5, 0.5, 0.5, 2.5]) {
            game.world.get::<&mut Transform>(entity).unwrap().position.x += 1.0;
            game.tick(0.125);
            assert_eq!(hand(&game, id), [x, height, 1.0]);
            game.assert_stands_at(sword, [x, height, 1.0]);
        }
    }
}

#[test]
fn new_and_attached_rigs_are_right_on_their_first_tick_at_any_rate() {
    for rate in [UpdateRate::Never, UpdateRate::Every(100), UpdateRate::PoseEvery(100)] {
        for is_new in [true, false] {
            let mut game = Game::default();
            let [(parrot, parrot_id), (rider, rider_id), (horse, _)] = [1.0, 2.0, 4.0].map(|x| hero(&mut game, x));
            for entity in [parrot, rider] {
                game.anim.set_update_rate(&game.world, entity, rate).unwrap();
            }
            game.anim.attach(&mut game.world, parrot, rider, HAND).unwrap();
            if !is_new {
                game.tick(0.0);
                game.tick(0.0);
            }
            game.anim.attach(&mut game.world, rider, horse, HAND).unwrap();
            game.tick(0.25);
            assert_eq!([hand(&game, rider_id), hand(&game, parrot_id)], [[6.0, 2.0, 2.0], [7.0, 3.0, 3.0]], "{rate:?}");

            // The hips do not rise, and the components may be edited directly.
            game.set(rider, OnJoint(1));
            game.tick(0.25);
            assert_eq!([hand(&game, rider_id), hand(&game, parrot_id)], [[6.0, 2.0, 2.0], [7.0, 4.0, 3.0]], "{rate:?}");
        }
    }
}

#[test]
fn attachment_reparents_in_place() {
    for kind in 0..3 {
        let mut game = Game::default();
        let (entity, _) = hero(&mut game, 5.0);
        let sword = hung(&mut game, 1.0, entity);
        let parent = [Some(hero(&mut game, -3.0).0), Some(game.world.spawn((at(20.0),))), None][kind];
        game.tick(0.25);
        game.anim.scene_mut().set_parent(&mut game.world, sword, parent, Keep::World).unwrap();
        assert_eq!(game.tick(0.25).faults, 0);
        game.assert_stands_at(sword, [6.0, 1.0, 1.0]);
    }
}

#[test]
fn an_attachment_that_keeps_its_local_goes_to_the_same_joint_of_its_new_carrier() {
    let mut game = Game::default();
    let [(giver, _), (taker, _)] = [5.0, 10.0].map(|x| hero(&mut game, x));
    let sword = hung(&mut game, 1.0, giver);
    game.tick(0.25);
    game.anim.scene_mut().set_parent(&mut game.world, sword, Some(taker), Keep::Local).unwrap();
    game.tick(0.25);
    game.assert_stands_at(sword, [11.0, 2.0, 1.0]);

    // There and back between two frames, which drops the offset in the scene graph while nothing moves.
    for parent in [giver, taker] {
        game.anim.scene_mut().set_parent(&mut game.world, sword, Some(parent), Keep::Local).unwrap();
    }
    game.tick(0.0);
    game.assert_stands_at(sword, [11.0, 2.0, 1.0]);
}

#[test]
fn world_transforms_survive_two_steps_a_frame() {
    let mut game = Game::default();
    let (entity, _) = hero(&mut game, 5.0);
    let sword = hung(&mut game, 1.0, entity);
    let [moved, still] = [0; 2].map(|_| game.world.spawn((at(0.0), GlobalTransform::IDENTITY)));
    let doomed = game.world.spawn((at(0.0), Parent(moved)));
    game.tick(0.0);
    assert!(game.anim.scene().unread_changes().any(|(entity, _)| entity == still));
    game.anim.scene_mut().mark_changes_read();

    game.set(moved, at(3.0));
    game.tick(0.25);
    game.world.despawn(doomed).unwrap();
    game.tick(0.0);
    let unread = game.anim.scene().unread_changes().map(|(entity, world)| (entity, world.translation().to_array()));
    let mut unread = Vec::from_iter(unread);
    unread.sort_by_key(|change| change.0);
    assert_eq!(
        (game.anim.scene().changes().count(), unread),
        (0, vec![(sword, [6.0, 1.0, 1.0]), (moved, [3.0, 0.0, 0.0])])
    );
}

#[test]
fn a_world_transform_that_is_removed_and_handed_out_again_is_right() {
    let mut game = Game::default();
    let (entity, _) = hero(&mut game, 5.0);
    let child = game.world.spawn((at(1.0), Parent(entity)));
    game.tick(0.0);
    [entity, child].into_iter().for_each(|entity| _ = game.world.remove_one::<GlobalTransform>(entity).unwrap());
    let id = game.anim.add_rig(&mut game.world, entity, &arm().0).unwrap();
    game.tick(0.0);
    game.assert_stands_at(child, [6.0, 0.0, 0.0]);
    assert_eq!(hand(&game, id), [5.0, 0.0, 1.0]);
}
