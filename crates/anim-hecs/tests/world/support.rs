//! A world with its animator, and short ways to look at it.

use anim_core::{Color, Delta, GlobalTransform, Motion, Report, Serial, Transform};
use anim_hecs::{Parent, WorldAnimator};
use hecs::{Component, Entity, World};

#[derive(Default)]
pub struct Game {
    pub world: World,
    pub anim: WorldAnimator,
}

pub fn at(x: f32) -> Transform {
    Transform::from_position([x, 0.0, 0.0])
}

pub fn grey(level: f32) -> Color {
    [level, level, level, 1.0].into()
}

impl Game {
    pub fn tick(&mut self, dt: f64) -> Report {
        self.anim.update(&mut self.world, dt, &Serial).unwrap()
    }

    pub fn play(&mut self, entity: Entity, motion: impl Into<Motion>) {
        self.anim.play(&mut self.world, entity, motion).unwrap();
    }

    pub fn shift(&mut self, entity: Entity, x: f32) {
        self.anim.set_delta(&mut self.world, entity, &Delta::new().offset([x, 0.0, 0.0])).unwrap();
    }

    pub fn dim(&mut self, entity: Entity, factor: f32) {
        self.anim.set_delta(&mut self.world, entity, &Delta::new().tint(grey(factor), 1.0)).unwrap();
    }

    pub fn child(&mut self, parent: Entity, level: f32) -> Entity {
        self.world.spawn((grey(level), Parent(parent)))
    }

    pub fn get<T: Component + Clone>(&self, entity: Entity) -> T {
        T::clone(&self.world.get::<&T>(entity).unwrap())
    }

    pub fn set<T: Component>(&mut self, entity: Entity, component: T) {
        self.world.insert_one(entity, component).unwrap();
    }

    pub fn x(&self, entity: Entity) -> f32 {
        self.get::<Transform>(entity).position.x
    }

    pub fn levels<const N: usize>(&self, entities: [Entity; N]) -> [f32; N] {
        entities.map(|entity| self.get::<Color>(entity).r)
    }

    #[track_caller]
    pub fn assert_stands_at(&self, entity: Entity, expected: [f32; 3]) {
        let found = self.get::<GlobalTransform>(entity).translation();
        assert!(found.abs_diff_eq(expected.into(), 1e-5), "{found} is not {expected:?}");
    }
}
