//! The rules of `SceneGraph`, one by one.

use anim_core::{Error, Executor, GlobalTransform, Keep, Properties, Serial, Transform};
use anim_hecs::{HierarchyError, Parent, SceneGraph};
use anim_testkit::executors::{Recording, Repeating, Skipping, Threads};
use hecs::{Entity, World};

use crate::support::{at, world_x};

/// A chain whose entities lie at x = 1, 2, 3 and so on.
fn chain<const N: usize>() -> (World, SceneGraph, [Entity; N]) {
    let (mut world, mut scene) = (World::new(), SceneGraph::new());
    let entities = spawn_chain(&mut world);
    scene.update(&mut world, &Serial);
    (world, scene, entities)
}

fn spawn_chain<const N: usize>(world: &mut World) -> [Entity; N] {
    let entities = [(); N].map(|()| world.spawn((at(1.0), GlobalTransform::IDENTITY)));
    entities.windows(2).for_each(|pair| world.insert_one(pair[1], Parent(pair[0])).unwrap());
    entities
}

fn sorted(entities: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
    let mut entities = Vec::from_iter(entities);
    entities.sort_unstable();
    entities
}

fn changed(scene: &SceneGraph) -> Vec<Entity> {
    sorted(scene.changes().map(|(entity, _)| entity))
}

#[test]
fn unchanged_component_is_never_written() {
    let (mut world, mut scene, [a, b, c]) = chain();
    *world.get::<&mut GlobalTransform>(a).unwrap() = at(-7.0).into();
    *world.get::<&mut Transform>(b).unwrap() = at(2.0);
    scene.update(&mut world, &Serial);
    assert_eq!([a, b, c].map(|entity| world_x(&world, entity)), [-7.0, 3.0, 4.0]);
    assert_eq!(changed(&scene), [b, c]);

    scene.refresh(a);
    scene.update(&mut world, &Serial);
    assert_eq!((world_x(&world, a), changed(&scene)), (1.0, vec![a]));
}

#[test]
fn orphan_is_a_root_until_its_parent_is_back() {
    let (mut world, mut scene, [a, b, c]) = chain();
    world.despawn(a).unwrap();
    scene.update(&mut world, &Serial);
    assert_eq!((world_x(&world, c), sorted(scene.orphans())), (2.0, vec![b]));
    assert_eq!(*world.get::<&Parent>(b).unwrap(), Parent(a));

    world.spawn_at(a, (at(10.0),));
    scene.update(&mut world, &Serial);
    assert_eq!((world_x(&world, c), scene.orphans().next()), (12.0, None));
    assert!(scene.ancestors(c).eq([b, a]) && scene.descendants(a).eq([b, c]));
}

#[test]
fn untold_cycle_is_reported_until_it_is_opened() {
    let (mut world, mut scene, [a, b, c]) = chain();
    world.insert_one(a, Parent(c)).unwrap();
    for _ in 0..2 {
        scene.update(&mut world, &Serial);
        assert!(scene.faults().eq([(a, Error::Cycle)]));
        assert_eq!(world_x(&world, c), 3.0);
    }
    assert_eq!(scene.set_parent(&mut world, b, None, Keep::World), Err(Error::Cycle.into()));

    world.remove_one::<Parent>(b).unwrap();
    scene.update(&mut world, &Serial);
    assert_eq!((world_x(&world, a), scene.faults().next()), (3.0, None));

    world.insert_one(b, Parent(b)).unwrap();
    scene.update(&mut world, &Serial);
    assert!(scene.faults().eq([(b, Error::Cycle)]));
    assert_eq!(scene.despawn_recursive(&mut world, b), Ok(3));
}

#[test]
fn recursive_despawn_stops_where_a_cycle_is_cut() {
    let (mut world, mut scene, [a, b, c]) = chain();
    world.insert_one(a, Parent(c)).unwrap();
    assert_eq!(scene.despawn_recursive(&mut world, b), Ok(2));
    assert!(scene.orphans().eq([a]));
}

#[test]
fn parent_and_child_can_swap_in_one_tick() {
    let (mut world, mut scene, [a, b]) = chain();
    world.insert_one(a, Parent(b)).unwrap();
    world.remove_one::<Parent>(b).unwrap();
    scene.update(&mut world, &Serial);
    assert_eq!((world_x(&world, a), world_x(&world, b), scene.faults().next()), (2.0, 1.0, None));
}

#[test]
fn same_scene_after_a_clear_is_written_again() {
    let (mut world, mut scene, before) = chain::<3>();
    world.clear();
    assert_eq!(spawn_chain(&mut world), before);
    scene.update(&mut world, &Serial);
    assert_eq!((before.map(|entity| world_x(&world, entity)), scene.len()), ([1.0, 2.0, 3.0], 3));
}

#[test]
fn entities_can_come_from_another_world_or_scene_graph() {
    let ((mut world, mut scene, [a, b]), (mut other, _, [_, visitor])) = (chain(), chain());
    world.despawn(b).unwrap();
    *other.get::<&mut Transform>(visitor).unwrap() = at(5.0);
    let visitor = world.spawn(other.take(visitor).unwrap());
    scene.update(&mut world, &Serial);
    assert!(scene.children(a).eq([visitor]));
    assert_eq!(world_x(&world, visitor), 6.0);

    let mut successor = SceneGraph::new();
    successor.update(&mut world, &Serial);
    assert!(successor.children(a).eq([visitor]));
}

#[test]
fn missing_local_counts_as_the_identity() {
    let (mut world, mut scene, [a, b, c]) = chain();
    world.remove_one::<Transform>(b).unwrap();
    let (label, bystander) = (world.spawn((Parent(a),)), world.spawn((at(1.0),)));
    scene.update(&mut world, &Serial);
    assert_eq!([b, c].map(|entity| world_x(&world, entity)), [1.0, 2.0]);
    assert!(scene.children(a).eq([b, label]) && !scene.contains(bystander));
    assert!([label, bystander].iter().all(|&entity| !world.satisfies::<&GlobalTransform>(entity)));
    assert_eq!(scene.set_parent(&mut world, label, None, Keep::World), Err(HierarchyError::NoLocal(label)));

    world.insert_one(label, at(4.0)).unwrap();
    scene.update(&mut world, &Serial);
    assert_eq!(world_x(&world, label), 5.0);
}

#[test]
fn local_may_be_a_type_of_the_hosts() {
    struct Slider(f32);

    impl Properties for Slider {
        fn position(&self) -> Option<[f32; 3]> {
            Some([self.0, 0.0, 0.0])
        }

        fn set_position(&mut self, position: [f32; 3]) {
            self.0 = position[0];
        }
    }

    let (mut world, mut scene) = (World::new(), SceneGraph::<Slider>::default());
    let [rail, knob] = [10.0, 3.0].map(|x| world.spawn((Slider(x),)));
    scene.set_parent(&mut world, knob, Some(rail), Keep::World).unwrap();
    world.get::<&mut Slider>(rail).unwrap().0 = 20.0;
    scene.update(&mut world, &Serial);
    assert_eq!((world.get::<&Slider>(knob).unwrap().0, world_x(&world, knob)), (-7.0, 13.0));
}

#[test]
fn non_finite_local_is_reported_and_never_reaches_a_component() {
    let (mut world, mut scene, [a, b, c]) = chain();
    *world.get::<&mut Transform>(a).unwrap() = at(10.0);
    *world.get::<&mut Transform>(b).unwrap() = at(f32::NAN);
    scene.update(&mut world, &Serial);
    assert_eq!([b, c].map(|entity| world_x(&world, entity)), [11.0, 12.0]);
    assert!(matches!(scene.faults().collect::<Vec<_>>()[..], [(entity, Error::NotFinite { .. })] if entity == b));
}

#[test]
fn offset_shows_within_the_tick_and_adds_to_the_changes() {
    let (mut world, mut scene, [a, b, c]) = chain();
    let moved = world.spawn((at(1.0), Parent(a)));
    scene.update(&mut world, &Serial);
    // The rows move, and the scene graph does not hear of it before it writes.
    world.insert_one(b, "held").unwrap();
    scene.set_offset(b, Some(at(100.0).into())).unwrap();
    scene.propagate_offsets(&mut world, &Serial);
    assert_eq!([b, c, moved].map(|entity| world_x(&world, entity)), [102.0, 103.0, 2.0]);
    assert_eq!(changed(&scene), [b, c, moved]);

    scene.update(&mut world, &Serial);
    assert_eq!(changed(&scene), []);
    scene.set_parent(&mut world, b, Some(moved), Keep::World).unwrap();
    scene.update(&mut world, &Serial);
    assert_eq!((*world.get::<&Transform>(b).unwrap(), world_x(&world, c)), (at(100.0), 103.0));
}

#[test]
fn restructured_names_both_ends_of_each_changed_link() {
    let (mut world, mut scene, [a, b, c, d, e]) = chain();
    let mut take = |world: &mut World| {
        let mut entities = Vec::new();
        scene.update(world, &Serial);
        scene.take_restructured(&mut entities);
        sorted(entities)
    };
    assert_eq!(take(&mut world), [a, b, c, d, e]);
    assert_eq!(take(&mut world), []);
    world.get::<&mut Parent>(e).unwrap().0 = a;
    assert_eq!(take(&mut world), [a, d, e]);
    world.despawn(c).unwrap();
    assert_eq!(take(&mut world), [b, d]);
    world.insert_one(b, "tinted").unwrap();
    assert_eq!(take(&mut world), [b]);
}

#[test]
fn recursive_despawn_sees_untold_links_and_refuses_a_dead_entity() {
    let (mut world, mut scene, [a, b, c]) = chain();
    let newcomer = world.spawn((Parent(b),));
    world.insert_one(c, Parent(a)).unwrap();
    assert_eq!(scene.despawn_all_recursive(&mut world, &[newcomer, b, b]), Ok(2));
    assert_eq!(scene.despawn_all_recursive(&mut world, &[a, b]), Err(HierarchyError::NoSuchEntity(b)));
    assert_eq!(sorted(world.iter().map(|row| row.entity())), [a, c]);
    assert_eq!(scene.set_offset(b, None), Err(HierarchyError::NotInScene(b)));
}

#[test]
fn shuffled_rows_are_read_and_written_like_any_others() {
    let (mut world, mut scene, entities) = chain::<500>();
    let mut order = entities;
    anim_testkit::Rng::new(1).shuffle(&mut order);
    order.into_iter().for_each(|entity| world.insert_one(entity, "moved").unwrap());
    for x in [2.0, 3.0] {
        world.query_mut::<&mut Transform>().into_iter().for_each(|local| *local = at(x));
        scene.update(&mut world, &Serial);
        assert!(entities.iter().zip(1..).all(|(&entity, depth)| world_x(&world, entity) == x * depth as f32));
    }
}

/// A root at x = 0, with children at x = 1.
fn fan(children: usize) -> (World, SceneGraph, Entity, Vec<Entity>) {
    let (mut world, mut scene) = (World::new(), SceneGraph::new());
    let root = world.spawn((at(0.0),));
    let children = (0..children).map(|_| world.spawn((at(1.0), Parent(root)))).collect();
    scene.update(&mut world, &Serial);
    (world, scene, root, children)
}

#[test]
fn every_step_of_a_large_update_is_split_into_jobs() {
    let (mut world, mut scene, root, _) = fan(40_000);
    let executor = Recording::default();
    *world.get::<&mut Transform>(root).unwrap() = at(5.0);
    scene.update(&mut world, &executor);
    assert!(
        matches!(executor.take()[..], [compare, read, compute, write] if compare.min(read).min(compute).min(write) >= 8)
    );
}

#[test]
fn shared_write_reaches_the_changed_rows_and_no_others() {
    let (mut world, mut scene, _, children) = fan(40_000);
    children[..9000].iter().step_by(3).for_each(|&child| world.insert_one(child, "moved").unwrap());
    scene.update(&mut world, &Serial);
    let executors: [&dyn Executor; 3] = [&Threads(3), &Repeating, &Skipping];
    for (executor, x) in executors.into_iter().zip([2.0, 3.0, 4.0]) {
        world.query_mut::<&mut GlobalTransform>().into_iter().for_each(|global| *global = at(-1.0).into());
        children.iter().step_by(2).for_each(|&child| *world.get::<&mut Transform>(child).unwrap() = at(x));
        scene.update(&mut world, executor);
        assert!(children.iter().zip([x, -1.0].iter().cycle()).all(|(&child, &x)| world_x(&world, child) == x));
    }
}

#[test]
fn row_that_leaves_the_end_of_a_column_and_comes_back_is_found() {
    let (mut world, mut scene, root, children) = fan(70);
    world.insert_one(children[69], "moved").unwrap();
    scene.update(&mut world, &Serial);
    world.remove_one::<&str>(children[69]).unwrap();
    *world.get::<&mut Transform>(children[69]).unwrap() = at(3.0);
    scene.update(&mut world, &Serial);
    assert_eq!((world_x(&world, children[69]), scene.parent(children[69])), (3.0, Some(root)));
}

#[test]
fn steady_update_does_not_allocate() {
    let (mut world, mut scene, entities) = chain::<300>();
    world.despawn(entities[100]).unwrap();
    let mut tick = |x: f32| {
        *world.get::<&mut Transform>(entities[0]).unwrap() = at(x);
        scene.update(&mut world, &Serial);
        scene.set_offset(entities[200], Some(at(x).into())).unwrap();
        scene.propagate_offsets(&mut world, &Serial);
        scene.changes().count()
    };
    tick(2.0);
    let counted = allocation_counter::measure(|| assert_eq!([3.0, 4.0, 5.0].map(&mut tick), [200; 3]));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn scene_graph_is_send_and_sync() {
    let (_, scene, [a, b]) = chain();
    let scene = std::thread::spawn(move || scene).join().unwrap();
    assert_eq!(std::thread::scope(|threads| threads.spawn(|| scene.parent(b)).join().unwrap()), Some(a));
}
