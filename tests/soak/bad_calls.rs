//! Calls that must be refused, and must leave nothing behind.

use anim_core::glam::Vec3;
use anim_core::{Delta, Goal, JointOverride, Keep, Playable, Serial, Spin, Transform, Transition, Tween, Value, Wave};
use anim_testkit::Fallible;
use hecs::Entity;

use crate::host::Soak;
use crate::scene::{City, Walker};

const CALLS: usize = 17;

fn make(city: &mut City, call: usize, bad: f32, entity: Entity, walker: Entity) -> Fallible {
    let City { world, anim, figure, .. } = city;
    let handles = world.get::<&Walker>(walker).map(|walker| (walker.machine, walker.look));
    match call {
        0 => _ = anim.update(world, bad, &Serial)?,
        1 => anim.advance(-1.0)?,
        2 => _ = anim.play(world, entity, Tween::to(Value::uniform_scale(bad), 1.0))?,
        3 => _ = anim.play(world, entity, Wave::new(Value::uniform_scale(1.1), 1.0).speed(bad))?,
        4 => _ = anim.play(world, entity, Spin::new(Vec3::ZERO, 1.0))?,
        5 => _ = anim.play(world, Entity::DANGLING, Spin::new(Vec3::Y, 1.0))?,
        6 => anim.set_delta(world, entity, &Delta::new().angle(bad))?,
        7 => anim.scene_mut().set_parent(world, Entity::DANGLING, Some(entity), Keep::World)?,
        8 => anim.attach(world, entity, entity, usize::MAX)?,
        9 => anim.core_mut().stop(Default::default())?,
        10 => anim.character(world, walker)?.set("speed", bad)?,
        11 => anim.character(world, walker)?.trigger("sneeze")?,
        12 => anim.character(world, walker)?.force(handles?.0, Transition::to("fly"))?,
        13 => _ = anim.character(world, walker)?.inertial_cut(&figure.jump_land, bad)?,
        14 => anim.solvers(world, walker)?.set_goal(handles?.1, Goal::at([0.0, bad, 0.0]))?,
        15 => anim.solvers(world, walker)?.set_weight(handles?.1, bad)?,
        _ => anim.joints(world, walker)?.set(0, JointOverride::local(Transform::from_position([bad; 3])))?,
    }
    Ok(())
}

impl Soak {
    pub fn make_a_bad_call(&mut self) {
        let (entity, walker, call) = (self.anyone(), self.any_walker(), self.rng.below(CALLS));
        let bad = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][self.rng.below(3)];
        let counts = |city: &City| (city.anim.core().layer_count(), city.anim.core().target_count());
        let (before, tick) = (counts(&self.city), self.ticks);
        assert!(make(&mut self.city, call, bad, entity, walker).is_err(), "tick {tick}: bad call {call} was accepted");
        assert_eq!(before, counts(&self.city), "tick {tick}: bad call {call} left something behind");
    }
}
