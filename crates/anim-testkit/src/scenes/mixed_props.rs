//! Entities with a random mix of everyday motions, as the pickups and decorations of a level have.

use anim_core::{Color, Transform};
use hecs::{Entity, World};

use super::random_transform;
use crate::Rng;

/// An endless motion that acts on top of an entity's own values.
#[derive(Clone, Copy, Debug)]
pub enum Effect {
    /// Turns about the local y axis, by this many radians a second.
    Spin(f32),
    /// Grows by [`Self::GROWTH`] over this many seconds with a sine easing, and shrinks back.
    Pulse(f32),
    /// Rises and sinks by [`Self::LIFT`], this many times a second.
    Bob(f32),
    /// Follows the noise with this seed, by up to [`Self::JITTER`] on each axis.
    Shake(u32),
    /// Takes on [`Self::TINT`] over this many seconds, and loses it again.
    Glow(f32),
}

impl Effect {
    /// The largest factor on the scale.
    pub const GROWTH: f32 = 1.2;
    /// The largest offset of a bob.
    pub const LIFT: f32 = 0.3;
    /// The largest offset of a shake.
    pub const JITTER: f32 = 0.1;
    /// The random points that a shake passes each second.
    pub const SHAKE_HERTZ: f32 = 20.0;
    /// The strongest factor on the colour.
    pub const TINT: [f32; 4] = [1.0, 0.5, 0.2, 1.0];

    fn new(rng: &mut Rng) -> Self {
        let pace = rng.range(0.5, 1.5);
        match rng.below(5) {
            0 => Self::Spin(pace),
            1 => Self::Pulse(pace),
            2 => Self::Bob(pace),
            3 => Self::Shake(rng.below(1000) as u32),
            _ => Self::Glow(pace),
        }
    }
}

/// One entity.
#[derive(Clone, Debug)]
pub struct MixedProp {
    /// Its own transform.
    pub local: Transform,
    /// Its own colour.
    pub color: Color,
    /// At most two, which may be of the same kind.
    pub effects: Vec<Effect>,
}

/// Props in a hecs world. Three in ten are still, six have one effect, and one has two.
#[derive(Clone, Debug)]
pub struct MixedPropsScene {
    /// In the order of spawning.
    pub props: Vec<MixedProp>,
}

impl MixedPropsScene {
    /// A scene of `count` props.
    pub fn new(count: usize) -> Self {
        let mut rng = Rng::new(8);
        let prop = |_| {
            let effects = match rng.below(10) {
                0..3 => 0,
                3..9 => 1,
                _ => 2,
            };
            let (local, [r, g, b]) = (random_transform(&mut rng, 10.0), rng.array(0.2, 1.0));
            MixedProp {
                local,
                color: Color::rgb(r, g, b),
                effects: (0..effects).map(|_| Effect::new(&mut rng)).collect(),
            }
        };
        Self { props: (0..count).map(prop).collect() }
    }

    /// The host's part of the scene: an entity with a `Transform` and a `Color` for each prop.
    pub fn world(&self) -> (World, Vec<Entity>) {
        let mut world = World::new();
        let entities = self.props.iter().map(|prop| world.spawn((prop.local, prop.color))).collect();
        (world, entities)
    }
}
