//! What a game may do between two ticks. The same seed in the same world does the same.

use anim_core::{
    Blend, Channels, Delta, GlobalTransform, Keep, Ownership, Playable, Policy, Spring, TargetId, Transform, Tween,
    UpdateRate, Value,
};
use anim_hecs::{ColorGroup, KeepColor, NestedGroup, OnJoint, Parent};
use fastrand::Rng;
use hecs::{Component, Entity, World};

use crate::game::{Assets, CAST, Game, random_color, random_local};

/// A component that only moves its entity to another archetype.
#[derive(Clone)]
pub struct Badge;

fn toggle<T: Component>(world: &mut World, entity: Entity, component: T) -> bool {
    world.remove_one::<T>(entity).is_ok() || world.insert_one(entity, component).is_ok()
}

/// Does one thing, and says whether that was accepted.
pub fn act(game: &mut Game, assets: &Assets, rng: &mut Rng) -> bool {
    let id = rng.u32(1..CAST);
    let (entity, above) = (game.cast[id as usize], game.cast[rng.usize(..id as usize)]);
    if !game.world.contains(entity) || rng.u8(..100) == 0 {
        game.respawn(id, rng);
        return true;
    }
    if rng.u8(..100) == 0 {
        let nodes = [0; 3].map(|_| game.cast[rng.usize(..game.cast.len())]);
        return game.anim.bind_rig(&mut game.world, entity, &assets.rigs[0], &nodes, Ownership::SHARED).is_ok();
    }
    match rng.u8(..3) {
        0 => {
            game.anim.scene_mut().mark_moved(entity);
            edit_components(&mut game.world, entity, above, rng)
        }
        1 => animate(game, entity, rng),
        _ => arrange(game, assets, entity, above, rng),
    }
}

fn edit_components(world: &mut World, entity: Entity, above: Entity, rng: &mut Rng) -> bool {
    match rng.u8(..34) {
        0..12 => world.get::<&mut Transform>(entity).map(|mut local| local.position.x += rng.f32()).is_ok(),
        12..16 => world.insert_one(entity, random_local(rng)).is_ok(),
        16..19 => world.insert_one(entity, random_color(rng)).is_ok(),
        19 => toggle(world, entity, random_color(rng)),
        20 => toggle(world, entity, random_local(rng)),
        21 | 22 => toggle(world, entity, ColorGroup),
        23 if rng.bool() => toggle(world, entity, NestedGroup),
        23 => toggle(world, entity, KeepColor),
        24 | 25 => toggle(world, entity, Badge),
        26 => toggle(world, entity, OnJoint(rng.usize(..4))),
        27 => toggle(world, entity, Parent(above)),
        28 | 29 => world.insert_one(entity, Parent(above)).is_ok(),
        30 => world.insert_one(entity, Transform::from_position([f32::NAN, 0.0, 0.0])).is_ok(),
        31 => world.remove_one::<GlobalTransform>(entity).is_ok(),
        32 => world.remove_one::<TargetId>(entity).is_ok(),
        _ => world.despawn(entity).is_ok(),
    }
}

fn animate(Game { world, anim, .. }: &mut Game, entity: Entity, rng: &mut Rng) -> bool {
    let (seconds, place) = (0.05 + rng.f32(), Value::position(random_local(rng).position));
    match rng.u8(..20) {
        0 | 1 => anim.play(world, entity, Tween::to(place, seconds)).is_ok(),
        2 => anim.play(world, entity, Tween::by(place, seconds).ping_pong().repeat(3)).is_ok(),
        3 => anim.play(world, entity, Spring::to(place)).is_ok(),
        4 | 5 => anim.play(world, entity, Tween::to(random_color(rng), seconds)).is_ok(),
        6 | 7 => anim.play(world, entity, Tween::by(random_color(rng), seconds)).is_ok(),
        8..11 => anim.set_delta(world, entity, &Delta::new().tint(random_color(rng), 1.0)).is_ok(),
        11 => anim.set_delta(world, entity, &Delta::new().offset([seconds, 0.0, 0.0])).is_ok(),
        12 => anim.set_base(world, entity, place).is_ok(),
        13 => anim.stop_all(world, entity).is_ok(),
        14 => anim.unregister(world, entity).is_ok(),
        15 => {
            let held = Ownership::SHARED.with(Channels::ALL, Policy::Hold);
            anim.register(
                world,
                entity,
                [Ownership::SHARED, Ownership::EXCLUSIVE, Ownership::HUD, held][rng.usize(..4)],
            )
            .is_ok()
        }
        _ => {
            let rates = [UpdateRate::Every(rng.u16(1..5)), UpdateRate::PoseEvery(rng.u16(1..5)), UpdateRate::Never];
            anim.set_update_rate(world, entity, rates[rng.usize(..5) / 2]).is_ok()
        }
    }
}

fn arrange(Game { world, anim, .. }: &mut Game, assets: &Assets, entity: Entity, above: Entity, rng: &mut Rng) -> bool {
    let clip = assets.clips[rng.usize(..2)].looping();
    match rng.u8(..32) {
        0..4 => {
            anim.add_rig(world, entity, &assets.rigs[rng.usize(..3)]).is_ok()
                && anim.play(world, entity, clip.blend(Blend::Mix)).is_ok()
        }
        4 => anim.remove_rig(world, entity).is_ok(),
        5..9 => anim.on_rig(world, entity).and_then(|mut rig| rig.cross_fade(clip, 0.2)).is_ok(),
        9..22 => anim.attach(world, entity, above, rng.usize(..4)).is_ok(),
        22..28 => {
            let (parent, keep) = ((rng.u8(..4) != 0).then_some(above), [Keep::Local, Keep::World][rng.usize(..2)]);
            anim.scene_mut().set_parent(world, entity, parent, keep).is_ok()
        }
        28 | 29 => anim.scene_mut().set_offset(entity, rng.bool().then(|| random_local(rng).into())).is_ok(),
        30 => anim.instance(world, entity).is_some_and(|id| anim.core_mut().force_update(id).is_ok()),
        _ => anim.despawn_each(world, &[entity]).is_empty(),
    }
}
