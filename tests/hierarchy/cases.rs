//! The worked examples of the hierarchy, each in core and in hecs.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use anim_core::glam::Vec3;
use anim_core::{Error, Hierarchy, Keep, Serial, Transform};
use anim_hecs::{HierarchyError, Parent, SceneGraph};
use hecs::World;

use crate::support::{about_z, assert_near, assert_same_frame, at, global, world_x};

const DEEP: usize = 100_000;

#[test]
fn cycle_is_refused() {
    let mut tree = Hierarchy::new();
    let mut chain = vec![tree.insert(at(1.0), None).unwrap()];
    for _ in 1..DEEP {
        chain.push(tree.insert(at(1.0), chain.last().copied()).unwrap());
    }
    for parent in [chain[0], chain[2], chain[DEEP - 1]] {
        assert_eq!(tree.set_parent(chain[0], Some(parent), Keep::Local), Err(Error::Cycle));
    }
    tree.propagate(&Serial);
    assert_eq!(tree.parent(chain[0]), Ok(None));
    assert_eq!(tree.world(chain[DEEP - 1]).unwrap().translation().x, DEEP as f32);
    assert_eq!(tree.remove_recursive(chain[0]), Ok(DEEP));

    let (mut world, mut scene) = (World::new(), SceneGraph::new());
    let mut chain = vec![world.spawn((at(1.0),))];
    for above in 0..DEEP - 1 {
        chain.push(world.spawn((at(1.0), Parent(chain[above]))));
    }
    for parent in [chain[0], chain[2], chain[DEEP - 1]] {
        assert_eq!(scene.set_parent(&mut world, chain[0], Some(parent), Keep::Local), Err(Error::Cycle.into()));
    }
    scene.update(&mut world, &Serial);
    assert!(!world.satisfies::<&Parent>(chain[0]));
    assert_eq!(world_x(&world, chain[DEEP - 1]), DEEP as f32);
    assert_eq!(scene.despawn_recursive(&mut world, chain[0]), Ok(DEEP));
    assert!(world.is_empty() && scene.is_empty());
}

#[test]
fn reparenting_shows_in_the_same_tick() {
    let mut tree = Hierarchy::new();
    let [p, q] = [10.0, 100.0].map(|x| tree.insert(at(x), None).unwrap());
    let child = tree.insert(at(1.0), Some(p)).unwrap();
    let (mut world, mut scene) = (World::new(), SceneGraph::new());
    let [p_entity, q_entity] = [10.0, 100.0].map(|x| world.spawn((at(x),)));
    let child_entity = world.spawn((at(1.0), Parent(p_entity)));

    let (p, q) = (Some((p, p_entity)), Some((q, q_entity)));
    for (parent, keep, local_x, x) in [
        (p, Keep::Local, 1.0, 11.0),
        (None, Keep::Local, 1.0, 1.0),
        (q, Keep::Local, 1.0, 101.0),
        (p, Keep::Local, 1.0, 11.0),
        (q, Keep::World, -89.0, 11.0),
    ] {
        let (node, entity) = parent.unzip();
        tree.set_parent(child, node, keep).unwrap();
        tree.propagate(&Serial);
        assert_eq!((tree.local(child), tree.world(child)), (Ok(at(local_x)), Ok(at(x).into())));

        scene.set_parent(&mut world, child_entity, entity, keep).unwrap();
        scene.update(&mut world, &Serial);
        assert_eq!(*world.get::<&Transform>(child_entity).unwrap(), at(local_x));
        assert_eq!(world_x(&world, child_entity), x);
    }
}

#[test]
fn despawned_child_leaves_no_link() {
    let mut tree = Hierarchy::new();
    let parent = tree.insert(at(0.0), None).unwrap();
    let first = tree.insert(at(1.0), Some(parent)).unwrap();
    tree.remove(first).unwrap();
    let second = tree.insert(at(2.0), Some(parent)).unwrap();
    assert!(tree.children(parent).unwrap().eq([second]));

    let (mut world, mut scene) = (World::new(), SceneGraph::new());
    let parent = world.spawn((at(0.0),));
    let first = world.spawn((at(1.0), Parent(parent)));
    scene.update(&mut world, &Serial);
    world.despawn(first).unwrap();
    let second = world.spawn((at(2.0), Parent(parent)));
    scene.update(&mut world, &Serial);
    assert!(scene.children(parent).eq([second]));
    assert!(!scene.contains(first));
}

#[test]
fn world_transform_keeps_shear() {
    let (stretch, turn) = (Transform::from_scale([2.0, 1.0, 1.0]), about_z(45.0));
    let mut tree = Hierarchy::new();
    let parent = tree.insert(stretch, None).unwrap();
    let child = tree.insert(turn, Some(parent)).unwrap();
    tree.propagate(&Serial);

    let mut world = World::new();
    let parent = world.spawn((stretch,));
    let entity = world.spawn((turn, Parent(parent)));
    SceneGraph::new().update(&mut world, &Serial);

    for found in [tree.world(child).unwrap(), global(&world, entity)] {
        assert_near(found * Vec3::X, [SQRT_2, FRAC_1_SQRT_2, 0.0]);
        assert_near(found * Vec3::Y, [-SQRT_2, FRAC_1_SQRT_2, 0.0]);
    }
}

#[test]
fn zero_scale_stays_finite() {
    let mut tree = Hierarchy::new();
    let [node, other] = [0.0, 1.0].map(|x| tree.insert(at(x), None).unwrap());
    let (mut world, mut scene) = (World::new(), SceneGraph::new());
    let [entity, other_entity] = [0.0, 1.0].map(|x| world.spawn((at(x),)));
    world.spawn((at(1.0), Parent(entity)));

    for scale in [1.0, 0.5, 0.0, 0.5, 1.0] {
        let local = about_z(30.0).with_scale([scale; 3]);
        tree.set_local(node, local).unwrap();
        tree.propagate(&Serial);
        *world.get::<&mut Transform>(entity).unwrap() = local;
        scene.update(&mut world, &Serial);
        for found in [tree.world(node).unwrap(), global(&world, entity)] {
            assert!(found.is_finite() && found.compute_transform().is_finite() && found.rotation().is_normalized());
            assert_near(found.local_x(), if scale == 0.0 { Vec3::X } else { Vec3::new(0.75_f32.sqrt(), 0.5, 0.0) });
        }
        if scale == 0.0 {
            assert_eq!(tree.set_parent(other, Some(node), Keep::World), Err(Error::SingularParent));
            let refusal = scene.set_parent(&mut world, other_entity, Some(entity), Keep::World);
            assert_eq!(refusal, Err(HierarchyError::Core(Error::SingularParent)));
        }
    }
    assert_same_frame(Transform::from_rotation(tree.world(node).unwrap().rotation()), about_z(30.0));
    assert_eq!((tree.parent(other), tree.local(other)), (Ok(None), Ok(at(1.0))));
    assert!(!world.satisfies::<&Parent>(other_entity));
}
