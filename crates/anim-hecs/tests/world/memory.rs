//! Churn does not grow memory, and what a large world took can be given back.

use allocation_counter::measure;
use anim_core::{GlobalTransform, Serial};
use anim_hecs::{ChangeDetection, ColorGroup, Parent, SceneGraph};
use hecs::World;

use crate::rigs::{hero, hung};
use crate::support::{Game, at};

#[test]
fn colour_groups_do_not_leak() {
    for detection in [ChangeDetection::Automatic, ChangeDetection::Manual] {
        let mut game = Game::default();
        game.anim.scene_mut().set_change_detection(detection);
        let root = game.world.spawn((ColorGroup,));
        let mut run = |frames| {
            for _ in 0..frames {
                let slots = [0; 4].map(|_| game.child(root, 1.0));
                game.dim(root, 0.5);
                game.tick(0.01);
                assert_eq!(game.levels(slots), [0.5; 4]);
                slots.into_iter().for_each(|slot| game.world.despawn(slot).unwrap());
            }
        };
        run(100);
        assert_eq!(measure(|| run(5000)).bytes_current, 0);
    }
}

#[test]
fn a_scene_graph_gives_its_memory_back() {
    let (mut world, mut scene) = (World::new(), SceneGraph::new());
    let pairs = Vec::from_iter((0..10_000_u16).map(|x| {
        let parent = world.spawn((at(x.into()), GlobalTransform::IDENTITY));
        [parent, world.spawn((at(0.5), Parent(parent)))]
    }));
    scene.update(&mut world, &Serial);
    scene.set_offset(pairs[1999][1], Some(at(0.25).into())).unwrap();
    for (_, pair) in pairs.iter().enumerate().filter(|(index, _)| index % 1000 != 999) {
        pair.iter().for_each(|&entity| world.despawn(entity).unwrap());
    }
    let freed = -measure(|| scene.shrink_to_fit(&mut world)).bytes_current;

    world.insert_one(pairs[1999][0], at(-1.0)).unwrap();
    scene.update(&mut world, &Serial);
    scene.validate_frame(&world);
    let x = |pair: usize| world.get::<&GlobalTransform>(pairs[pair][1]).unwrap().translation().x;
    assert_eq!((scene.len(), x(999), x(1999)), (20, 999.5, -0.25));
    let left = -measure(|| drop(scene)).bytes_current;
    assert!(left * 15 < freed, "{left} bytes left and {freed} freed");
}

#[test]
fn a_world_plays_on_after_shrinking() {
    let mut game = Game::default();
    let mut heroes = Vec::from_iter((0..2000_u16).map(|x| hero(&mut game, x.into()).0));
    let root = game.world.spawn((ColorGroup,));
    let (sword, slot) = (hung(&mut game, 0.5, heroes[1000]), game.child(root, 1.0));
    heroes.iter().for_each(|&entity| game.shift(entity, 0.0));
    game.dim(root, 0.25);
    game.tick(0.25);
    heroes.swap_remove(1000);
    assert_eq!(game.anim.despawn_each(&mut game.world, &heroes), []);

    assert!(measure(|| game.anim.shrink_to_fit(&mut game.world)).bytes_current < -500_000);
    game.assert_stands_at(sword, [1000.5, 1.0, 1.0]);
    game.dim(root, 0.5);
    game.tick(0.25);
    game.anim.validate_frame(&game.world);
    game.assert_stands_at(sword, [1000.5, 2.0, 1.0]);
    assert_eq!(game.levels([slot]), [0.5]);
}
