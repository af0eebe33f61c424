//! Entities that each loop a tween of their own.

use anim_core::Transform;
use hecs::{Entity, World};

use super::{DT, random_transform};
use crate::Rng;

/// The easings that every engine in the comparison has.
#[derive(Clone, Copy, Debug)]
pub enum Easing {
    /// Constant speed.
    Linear,
    /// A parabola in and a parabola out.
    InOutQuad,
    /// A fast start and a slow end.
    OutCubic,
    /// Overshoots, then settles.
    OutBack,
}

/// A looping tween of position, rotation and scale.
#[derive(Clone, Copy, Debug)]
pub struct Prop {
    /// Where each cycle starts, and where the entity is spawned.
    pub from: Transform,
    /// Where each cycle ends.
    pub to: Transform,
    /// The length of a cycle, from 0.5 to 3 s.
    pub duration: f32,
    /// The pace within a cycle.
    pub easing: Easing,
}

impl Prop {
    fn new(rng: &mut Rng) -> Self {
        // Engines round differently, so the scene keeps clear of the two places where that flips a result:
        // rotations half a turn apart, and a tick that falls on the end of one of the first two cycles.
        let from = random_transform(rng, 10.0);
        let mut to = random_transform(rng, 10.0);
        while from.rotation.dot(to.rotation).abs() < 0.01 {
            to.rotation = rng.unit_quat();
        }
        let ticks = (30 + rng.below(150)) as f32 + rng.range(0.1, 0.4);
        let easing = [Easing::Linear, Easing::InOutQuad, Easing::OutCubic, Easing::OutBack][rng.below(4)];
        Self { from, to, duration: ticks * DT as f32, easing }
    }
}

/// Props in a hecs world.
#[derive(Clone, Debug)]
pub struct PropsScene {
    /// In the order of spawning.
    pub props: Vec<Prop>,
    /// Whether the tweens play at all.
    pub playing: bool,
    /// Whether the host may write to the transforms too, so that an engine has to read them.
    pub shared: bool,
    /// Whether the world is shuffled once, and 1% of the props are replaced in each tick.
    pub churn: bool,
}

impl PropsScene {
    /// Props that all play, that nobody else writes to and that stay.
    pub fn new(count: usize) -> Self {
        let mut rng = Rng::new(2);
        Self { props: (0..count).map(|_| Prop::new(&mut rng)).collect(), playing: true, shared: false, churn: false }
    }

    /// The host's part of the scene: an entity with a `Transform` for each prop.
    pub fn world(&self) -> (World, Vec<Entity>) {
        let mut world = World::new();
        let entities = self.props.iter().map(|prop| world.spawn((prop.from,))).collect();
        (world, entities)
    }

    /// With `churn`, leaves the world's rows in a random order, as a long game would.
    pub fn shuffle(&self, world: &mut World, entities: &[Entity]) -> Result<(), hecs::ComponentError> {
        struct Aside;
        if !self.churn {
            return Ok(());
        }
        let mut order = entities.to_vec();
        Rng::new(3).shuffle(&mut order);
        order.iter().try_for_each(|&entity| world.insert_one(entity, Aside))?;
        order.iter().try_for_each(|&entity| world.remove_one::<Aside>(entity).map(drop))
    }

    /// The props to despawn in tick number `tick`, by index, each with the one that takes its index.
    pub fn replacements(&self, tick: u64) -> Vec<(usize, Prop)> {
        let count = if self.churn { self.props.len().div_ceil(100) } else { 0 };
        let mut rng = Rng::new(!tick);
        (0..count).map(|_| (rng.below(self.props.len()), Prop::new(&mut rng))).collect()
    }
}
