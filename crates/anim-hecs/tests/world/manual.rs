//! Manual change detection: what needs a mark, what does not, and that the rest of the world is not read.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anim_core::{Error, GlobalTransform, Playable, Properties, Serial, Transform, Tween, Value};
use anim_hecs::{ChangeDetection, Parent, SceneGraph, WorldAnimator};
use hecs::{Entity, World};

use crate::support::{Game, at};

struct Tag;

/// A root at x = 100 with children at x = 0, 1, 2 and so on, after the updates that it takes to come to rest.
fn still_game(children: usize) -> (Game, Entity, Vec<Entity>) {
    let mut game = Game::default();
    game.anim.scene_mut().set_change_detection(ChangeDetection::Manual);
    let root = game.world.spawn((at(100.0),));
    let children = Vec::from_iter((0..children).map(|x| game.world.spawn((at(x as f32), Parent(root)))));
    game.tick(0.0);
    game.tick(0.0);
    (game, root, children)
}

fn changed(game: &Game) -> Vec<Entity> {
    game.anim.scene().changes().map(|(entity, _)| entity).collect()
}

fn move_to(game: &mut Game, entity: Entity, x: f32) {
    game.set(entity, at(x));
    game.anim.scene_mut().mark_moved(entity);
}

#[test]
fn an_update_reads_the_marked_locals_alone() {
    static READS: AtomicUsize = AtomicUsize::new(0);
    struct Counted;
    impl Properties for Counted {
        fn position(&self) -> Option<[f32; 3]> {
            READS.fetch_add(1, Relaxed);
            Some([1.0, 0.0, 0.0])
        }
    }
    let (mut world, mut scene) = (World::new(), SceneGraph::<Counted>::default());
    scene.set_change_detection(ChangeDetection::Manual);
    let entities = Vec::from_iter((0..1000).map(|_| world.spawn((Counted, GlobalTransform::IDENTITY))));
    let mut reads_after = |edit: &dyn Fn(&mut World, &mut SceneGraph<Counted>)| {
        edit(&mut world, &mut scene);
        scene.update(&mut world, &Serial);
        READS.swap(0, Relaxed)
    };
    assert!(reads_after(&|_, _| {}) >= 1000);
    assert_eq!(reads_after(&|_, _| {}), 0);
    assert_eq!(reads_after(&|_, scene| [7, 500, 7].into_iter().for_each(|index| scene.mark_moved(entities[index]))), 2);
    assert_eq!(reads_after(&|world, _| _ = world.spawn((Counted, GlobalTransform::IDENTITY))), 1);
    assert_eq!(reads_after(&|world, _| world.despawn(entities[3]).unwrap()), 0);
    assert_eq!(reads_after(&|_, scene| scene.mark_all_moved()), 1000);
    assert_eq!(reads_after(&|_, scene| scene.set_change_detection(ChangeDetection::Automatic)), 1000);
}

#[test]
fn spawns_and_despawns_do_not_have_other_archetypes_compared() {
    let (mut game, root, children) = still_game(100);
    // This edit is not marked, so only a comparison of its archetype could find it.
    game.set(children[1], Parent(children[2]));
    let bullet = game.world.spawn((at(1.0), Parent(root), Tag));
    game.tick(0.0);
    game.assert_stands_at(bullet, [101.0, 0.0, 0.0]);
    game.world.despawn(bullet).unwrap();
    game.tick(0.0);
    assert_eq!((game.anim.scene().len(), game.anim.scene().parent(children[1])), (101, Some(root)));

    game.anim.scene_mut().mark_moved(children[1]);
    game.tick(0.0);
    game.assert_stands_at(children[1], [103.0, 0.0, 0.0]);
}

#[test]
fn a_change_is_listed_for_one_update() {
    let (mut game, _, children) = still_game(100);
    move_to(&mut game, children[5], 50.0);
    game.tick(0.0);
    assert_eq!(changed(&game), [children[5]]);
    game.tick(0.0);
    assert_eq!(changed(&game), []);
}

#[test]
fn a_spawn_does_not_hide_a_despawn_from_the_same_archetype() {
    let (mut game, root, children) = still_game(100);
    game.world.despawn(children[99]).unwrap();
    let new = game.world.spawn((at(7.0), Parent(root)));
    game.tick(0.0);
    assert!(!game.anim.scene().contains(children[99]));
    game.assert_stands_at(new, [107.0, 0.0, 0.0]);
}

#[test]
fn a_child_is_written_in_the_row_that_it_has_moved_to() {
    let (mut game, _, children) = still_game(100);
    let (parent, child) = (children[0], children[1]);
    game.set(child, Parent(parent));
    game.anim.scene_mut().mark_moved(child);
    game.tick(0.0);

    // The child and the last row change places, and no archetype changes size.
    game.set(child, Tag);
    game.world.remove_one::<Tag>(child).unwrap();
    move_to(&mut game, parent, 10.0);
    game.tick(0.0);
    game.assert_stands_at(child, [111.0, 0.0, 0.0]);
    game.assert_stands_at(children[99], [199.0, 0.0, 0.0]);
}

#[test]
fn a_bad_local_is_a_fault_until_a_good_one_is_marked() {
    let (mut game, _, children) = still_game(100);
    move_to(&mut game, children[5], f32::NAN);
    for other in [6, 7] {
        game.tick(0.0);
        let faults = Vec::from_iter(game.anim.scene().faults());
        assert!(matches!(faults[..], [(entity, Error::NotFinite { .. })] if entity == children[5]), "{faults:?}");
        move_to(&mut game, children[other], 0.0);
    }
    game.assert_stands_at(children[5], [105.0, 0.0, 0.0]);
    move_to(&mut game, children[5], 1.0);
    assert_eq!(game.tick(0.0).faults, 0);
    game.assert_stands_at(children[5], [101.0, 0.0, 0.0]);
}

#[test]
fn what_the_animator_writes_restores_or_rolls_back_needs_no_mark() {
    let (mut game, _, children) = still_game(100);
    let door = children[10];
    game.play(door, Tween::by(Value::position([8.0, 0.0, 0.0]), 1.0).looping());
    game.tick(0.25);
    game.assert_stands_at(door, [112.0, 0.0, 0.0]);
    let saved = game.anim.clone();
    assert_eq!(saved.scene().change_detection(), ChangeDetection::Manual);

    game.anim.unregister(&mut game.world, door).unwrap();
    game.tick(0.25);
    game.assert_stands_at(door, [110.0, 0.0, 0.0]);

    // The host's own rollback is covered by the resync too.
    game.set(children[20], at(-1.0));
    game.anim.clone_from(&saved);
    game.anim.resync(&mut game.world).unwrap();
    game.tick(0.0);
    game.assert_stands_at(door, [112.0, 0.0, 0.0]);
    game.assert_stands_at(children[20], [99.0, 0.0, 0.0]);
}

#[test]
fn a_float_that_moves_a_local_of_the_hosts_needs_no_mark() {
    struct Slider(f32);
    impl Properties for Slider {
        fn position(&self) -> Option<[f32; 3]> {
            Some([self.0, 0.0, 0.0])
        }

        fn float(&self, index: u16) -> Option<f32> {
            (index == 0).then_some(self.0)
        }

        fn set_float(&mut self, _: u16, value: f32) {
            self.0 = value;
        }
    }
    let (mut world, mut anim) = (World::new(), WorldAnimator::<Slider, (), (), ()>::default());
    anim.scene_mut().set_change_detection(ChangeDetection::Manual);
    let slider = world.spawn((Slider(0.0), GlobalTransform::IDENTITY));
    anim.play(&mut world, slider, Tween::to(Value::Float(0, 4.0), 1.0)).unwrap();
    for expected in [1.0, 2.0, 3.0] {
        anim.update(&mut world, 0.25, &Serial).unwrap();
        assert_eq!(world.get::<&GlobalTransform>(slider).unwrap().translation().x, expected);
    }
}

#[test]
fn marking_all_finds_an_entity_that_was_respawned_in_its_own_row() {
    for detection in [ChangeDetection::Automatic, ChangeDetection::Manual] {
        let (mut game, root, children) = still_game(3);
        game.anim.scene_mut().set_change_detection(detection);
        let mut aside = World::new();
        let parked = aside.spawn(game.world.take(children[2]).unwrap());
        let respawned = game.world.spawn(aside.take(parked).unwrap());
        game.anim.scene_mut().mark_all_moved();
        game.tick(0.0);
        assert!(game.anim.scene().children(root).eq([children[0], children[1], respawned]), "{detection:?}");
    }
}

#[test]
fn marking_and_updating_allocate_nothing() {
    let (mut game, _, children) = still_game(1000);
    let mut frame = |index: usize| {
        game.world.get::<&mut Transform>(children[index]).unwrap().position.y += 1.0;
        game.anim.scene_mut().mark_moved(children[index]);
        game.tick(0.0);
    };
    (0..3).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| [999, 0, 500].into_iter().for_each(frame)).count_total, 0);
}
