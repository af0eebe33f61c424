//! A tween component, stepped by one query.

use anim_core::Transform;
use hecs::{Entity, World};

use super::{DT, wrap};
use crate::engine::read_locals;
use crate::scenes::{Easing, Prop, PropsScene};
use crate::{Engine, Fallible};

struct Tween {
    prop: Prop,
    time: f32,
}

pub(super) struct Props<'a> {
    scene: &'a PropsScene,
    world: World,
    entities: Vec<Entity>,
    replacements: Vec<(usize, Prop)>,
}

impl<'a> Props<'a> {
    pub(super) fn new(scene: &'a PropsScene) -> Fallible<Self> {
        let mut world = World::new();
        let spawn = |&prop: &Prop| if scene.playing { spawn(&mut world, prop) } else { world.spawn((prop.from,)) };
        let entities: Vec<_> = scene.props.iter().map(spawn).collect();
        scene.shuffle(&mut world, &entities)?;
        Ok(Self { scene, world, entities, replacements: Vec::new() })
    }
}

impl Engine for Props<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        self.replacements = self.scene.replacements(tick);
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        for &(index, prop) in &self.replacements {
            self.world.despawn(self.entities[index])?;
            self.entities[index] = spawn(&mut self.world, prop);
        }
        for (Tween { prop, time }, local) in self.world.query_mut::<(&mut Tween, &mut Transform)>() {
            *time = wrap(*time + DT, prop.duration);
            let t = ease(prop.easing, *time / prop.duration);
            *local = Transform {
                position: prop.from.position.lerp(prop.to.position, t),
                rotation: prop.from.rotation.slerp(prop.to.rotation, t),
                scale: prop.from.scale.lerp(prop.to.scale, t),
            };
        }
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        read_locals(&self.world, &self.entities)
    }
}

fn spawn(world: &mut World, prop: Prop) -> Entity {
    world.spawn((prop.from, Tween { prop, time: 0.0 }))
}

#[inline]
fn ease(easing: Easing, t: f32) -> f32 {
    const OVERSHOOT: f32 = 1.70158;
    let left = 1.0 - t;
    match easing {
        Easing::Linear => t,
        Easing::InOutQuad if t < 0.5 => 2.0 * t * t,
        Easing::InOutQuad => 1.0 - 2.0 * left * left,
        Easing::OutCubic => 1.0 - left * left * left,
        Easing::OutBack => 1.0 + left * left * (OVERSHOOT - (OVERSHOOT + 1.0) * left),
    }
}
