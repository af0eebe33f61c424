//! What the careless host does to any entity.

use anim_core::glam::Vec3;
use anim_core::{Channels, Color, Delta, Keep, Ownership, Playable, Shake, Spin, Spring, Transform, Tween, Value};
use anim_hecs::{ColorGroup, OnJoint, Parent, Visible};
use anim_testkit::Fallible;

use crate::host::Soak;
use crate::scene::City;
use crate::scene::figure::skeleton::JOINT_COUNT;

impl Soak {
    pub fn meddle_with_an_entity(&mut self) -> Fallible {
        let (entity, other, block) = (self.anyone(), self.anyone(), self.rng.below(self.blocks.len()));
        let Self { city: City { world, anim, figure, .. }, rng, blocks, .. } = self;
        let (offset, seconds) = (Vec3::from(rng.array(-2.0, 2.0)), rng.range(0.0, 2.0));
        let (tint, turn) = (Color::from(rng.array(0.0, 1.0)), rng.unit_quat());
        match rng.below(22) {
            0 | 1 => {
                let prop = world.spawn((Transform::from_position(offset), tint, Parent(entity)));
                blocks[block].tenants.push(prop);
                anim.play(world, prop, Spin::new(Vec3::Y, seconds))?;
            }
            2 => world.despawn(entity)?,
            3 => _ = anim.scene_mut().despawn_recursive(world, entity)?,
            4 => anim.scene_mut().set_parent(world, entity, Some(other), Keep::World)?,
            5 => anim.scene_mut().set_parent(world, entity, None, Keep::Local)?,
            // These links are not checked: the first may name the dead, and the second closes a loop.
            6 => world.insert_one(entity, Parent(other))?,
            7 => world.insert_one(anim.scene().parent(entity).unwrap_or(entity), Parent(entity))?,
            8 => world.insert_one(entity, OnJoint(rng.below(JOINT_COUNT + 3)))?,
            9 => world.get::<&mut Transform>(entity)?.position += offset,
            10 => *world.get::<&mut Transform>(entity)? = Transform::new(offset, turn, [seconds.floor(); 3]),
            11 => world.insert(entity, (tint, Visible(true), ColorGroup))?,
            12 => _ = world.remove_one::<Color>(entity)?,
            13 => _ = anim.play(world, entity, Tween::to(Value::rotation(turn), seconds))?,
            14 => _ = anim.play(world, entity, Spring::to(Value::position(offset)).damping(0.4))?,
            15 => _ = anim.play(world, entity, Shake::new(Value::position(offset), seconds))?,
            16 => _ = anim.cross_fade(world, entity, figure.clips()[rng.below(10)].looping(), seconds)?,
            17 => anim.set_delta(world, entity, &Delta::new().offset(offset).tint(tint, seconds))?,
            18 => anim.stop_all(world, entity)?,
            19 => anim.unregister(world, entity)?,
            20 => _ = anim.register(world, entity, [Ownership::HUD, Ownership::EXCLUSIVE][rng.below(2)])?,
            _ => anim.recache(world, entity, Channels::TRANSFORM)?,
        }
        // The city asks for a mark on what the host moves, and this host often forgets it.
        if rng.chance(0.5) {
            anim.scene_mut().mark_moved(entity);
        }
        Ok(())
    }
}
