//! Rigs on entities, entities on joints, and joints as entities.

use std::f32::consts::FRAC_PI_2;

use anim_core::glam::Quat;
use anim_core::{
    Channel, Clip, Curve, Delta, GlobalTransform, InstanceId, Joint, Ownership, Playable, Policy, Rig, Transform,
    Tween, Value,
};
use anim_hecs::{ColorGroup, EntityFault, Floats, OnJoint, Parent, WorldError};
use hecs::Entity;

use crate::support::{Game, at};

pub const HAND: usize = 0;

/// A hand, listed before its parent, that rises by 4 in a second, and hips that stand 1 along Z.
pub fn arm() -> (Rig, Clip) {
    let hips = Joint::new("hips").rest(Transform::from_position([0.0, 0.0, 1.0]));
    let rig = Rig::builder().joint(Joint::new("hand").parent(1).floats([0.5, 0.25])).joint(hips).build().unwrap();
    let rise = Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 4.0, 0.0])]).unwrap();
    let clip = Clip::builder_for(&rig).position(HAND, rise).marker("top", 0.5).build().unwrap();
    (rig, clip)
}

pub fn hero(game: &mut Game, x: f32) -> (Entity, InstanceId) {
    let ((rig, clip), entity) = (arm(), game.world.spawn((at(x),)));
    let id = game.anim.add_rig(&mut game.world, entity, &rig).unwrap();
    game.play(entity, clip.looping());
    (entity, id)
}

pub fn hung(game: &mut Game, x: f32, carrier: Entity) -> Entity {
    let entity = game.world.spawn((at(x),));
    game.anim.attach(&mut game.world, entity, carrier, HAND).unwrap();
    entity
}

#[test]
fn a_rig_follows_its_entity_in_the_same_tick_and_goes_with_it() {
    let mut game = Game::default();
    let (entity, id) = hero(&mut game, 5.0);
    game.play(entity, Tween::by(Value::position([2.0, 0.0, 0.0]), 1.0));
    game.tick(0.5);
    assert_eq!(game.x(entity), 6.0);
    assert_eq!(game.anim.core().world_matrices(id).unwrap()[HAND].translation().to_array(), [6.0, 2.0, 1.0]);
    assert!(game.anim.events().map(|(entity, event)| (entity, event.marker())).eq([(entity, Some("top"))]));

    game.world.despawn(entity).unwrap();
    assert_eq!(game.tick(0.0).absent, 2);
    assert_eq!((game.anim.core().instance_count(), game.anim.core().layer_count()), (0, 0));
}

#[test]
fn a_cross_fade_on_an_entity_reaches_its_rig() {
    let mut game = Game::default();
    let (entity, id) = hero(&mut game, 0.0);
    let still = Clip::builder_for(&arm().0).position(HAND, Curve::constant([8.0, 0.0, 0.0]).unwrap()).build().unwrap();
    game.anim.cross_fade(&mut game.world, entity, &still, 1.0).unwrap();
    game.tick(0.5);
    assert_eq!(game.anim.core().world_matrices(id).unwrap()[HAND].translation().to_array(), [4.0, 1.0, 1.0]);
}

#[test]
fn a_sword_is_in_the_hand_in_the_same_tick_until_it_is_let_go() {
    let mut game = Game::default();
    let (entity, _) = hero(&mut game, 5.0);
    game.world.get::<&mut Transform>(entity).unwrap().rotation = Quat::from_rotation_z(FRAC_PI_2);
    let sword = hung(&mut game, 1.0, entity);
    let tip = game.world.spawn((at(2.0), Parent(sword)));
    for height in [1.0, 2.0] {
        game.tick(0.25);
        game.assert_stands_at(tip, [5.0 - height, 3.0, 1.0]);
    }
    game.tick(0.0);
    assert_eq!(game.anim.scene().changes().count(), 0);

    game.world.remove_one::<OnJoint>(sword).unwrap();
    game.tick(0.25);
    game.assert_stands_at(tip, [5.0, 3.0, 0.0]);
}

#[test]
fn a_rig_rides_a_rig_that_rides_a_rig_in_the_same_tick() {
    let mut game = Game::default();
    let [(top, id), (middle, _), (bottom, _)] = [1.0; 3].map(|x| hero(&mut game, x));
    game.anim.attach(&mut game.world, top, middle, HAND).unwrap();
    game.anim.attach(&mut game.world, middle, bottom, HAND).unwrap();
    let sword = hung(&mut game, 1.0, top);
    for height in [3.0, 6.0] {
        game.tick(0.25);
        assert_eq!(game.anim.core().world_matrices(id).unwrap()[HAND].translation().to_array(), [3.0, height, 3.0]);
        game.assert_stands_at(sword, [4.0, height, 3.0]);
    }
    assert_eq!(game.anim.attach(&mut game.world, bottom, top, HAND), Err(anim_core::Error::Cycle.into()));
}

#[test]
fn a_joint_that_is_not_there_is_refused_or_reported() {
    let mut game = Game::default();
    let (entity, _) = hero(&mut game, 5.0);
    let sword = hung(&mut game, 1.0, entity);
    assert_eq!(game.anim.attach(&mut game.world, sword, entity, 2), Err(WorldError::NoSuchJoint(entity, 2)));
    game.tick(0.25);
    game.anim.remove_rig(&mut game.world, entity).unwrap();
    assert_eq!(game.tick(0.25).faults, 1);
    assert_eq!(Vec::from_iter(game.anim.faults()), [(sword, EntityFault::Refused(WorldError::NoRig(entity)))]);
    game.assert_stands_at(sword, [6.0, 0.0, 0.0]);
}

#[test]
fn a_carrier_scaled_to_nothing_takes_its_sword_along() {
    let mut game = Game::default();
    let (entity, _) = hero(&mut game, 5.0);
    let sword = hung(&mut game, 1.0, entity);
    game.anim.set_delta(&mut game.world, entity, &Delta::new().scale([0.0; 3])).unwrap();
    assert_eq!(game.tick(0.25).faults, 0);
    game.assert_stands_at(sword, [5.0, 0.0, 0.0]);
}

#[test]
fn copied_replaced_and_cleared_rigs_leave_nothing_behind() {
    let mut game = Game::default();
    let (entity, first) = hero(&mut game, 5.0);
    let second = game.anim.add_rig(&mut game.world, entity, &arm().0).unwrap();
    let copy = game.world.spawn((at(9.0), GlobalTransform::IDENTITY, second));
    game.tick(0.0);
    assert_eq!(Vec::from_iter(game.anim.faults()), [(copy, EntityFault::CopiedId)]);
    assert_eq!((game.anim.entity(first), game.anim.entity(second)), (None, Some(entity)));
    assert_eq!(game.anim.core().world_matrices(second).unwrap()[HAND].translation().x, 5.0);

    game.world.clear();
    let (reborn, third) = hero(&mut game, 1.0);
    assert_eq!((reborn, game.tick(0.0).absent, game.anim.core().instance_count()), (entity, 1, 1));
    assert_eq!(game.anim.instance(&game.world, reborn), Some(third));
}

#[test]
fn rollback_brings_back_a_rig_that_was_removed() {
    let mut game = Game::default();
    let (entity, _) = hero(&mut game, 5.0);
    let sword = hung(&mut game, 1.0, entity);
    game.tick(0.25);
    let saved = game.anim.clone();
    game.anim.remove_rig(&mut game.world, entity).unwrap();
    game.tick(0.5);
    game.anim.clone_from(&saved);
    game.anim.resync(&mut game.world).unwrap();
    game.tick(0.25);
    game.assert_stands_at(sword, [6.0, 2.0, 1.0]);
}

#[test]
fn nodes_get_their_locals_and_world_transforms_in_the_same_tick() {
    let (mut game, (rig, clip)) = (Game::default(), arm());
    let root = game.world.spawn((at(5.0),));
    let nodes = game.anim.spawn_nodes(&mut game.world, root, &rig).unwrap();
    game.play(root, &clip);
    game.tick(0.5);
    assert_eq!(game.get::<Transform>(nodes[HAND]).position.y, 2.0);
    game.assert_stands_at(nodes[HAND], [5.0, 2.0, 1.0]);
    assert_eq!(game.get::<Floats>(nodes[HAND]).0, [0.5, 0.25]);
    assert_eq!(game.anim.explain(&game.world, nodes[HAND], Channel::Position).unwrap().policy, Policy::Exclusive);

    assert_eq!(game.anim.scene_mut().despawn_recursive(&mut game.world, root), Ok(3));
    game.tick(0.0);
    assert_eq!((game.anim.core().instance_count(), game.anim.core().target_count()), (0, 0));
}

#[test]
fn a_refused_binding_registers_nothing() {
    let (mut game, (rig, _)) = (Game::default(), arm());
    let [root, node] = [0; 2].map(|_| game.world.spawn((at(0.0),)));
    for nodes in [&[node][..], &[node, node], &[node, Entity::DANGLING]] {
        assert!(game.anim.bind_rig(&mut game.world, root, &rig, nodes, Ownership::SHARED).is_err());
        assert_eq!((game.anim.core().target_count(), game.anim.core().instance_count()), (0, 0));
    }
}

#[test]
fn a_steady_tick_with_everything_in_it_allocates_nothing() {
    let (mut game, (rig, clip)) = (Game::default(), arm());
    let [(rider, _), (horse, _)] = [1.0; 2].map(|x| hero(&mut game, x));
    game.anim.attach(&mut game.world, rider, horse, HAND).unwrap();
    let [puppet, button] = [0; 2].map(|_| game.world.spawn((at(0.0), ColorGroup)));
    game.anim.spawn_nodes(&mut game.world, puppet, &rig).unwrap();
    game.play(puppet, clip.looping());
    game.child(button, 1.0);
    let mut run = || {
        for tick in 0..40 {
            if tick % 4 < 2 {
                game.dim(button, 0.5);
            }
            assert!(game.tick(0.0625).written > 0);
        }
    };
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}
