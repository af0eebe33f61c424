//! A component and a query for each kind of effect.
//!
//! hecs sorts the entities by their components, so no loop branches on the kind, and still props are never visited.

use std::f32::consts::TAU;

use anim_core::glam::{Quat, Vec3, Vec4};
use anim_core::{Color, Transform};
use hecs::{Component, Entity, EntityBuilder, World};

use super::DT;
use crate::engine::read_locals_and_colors;
use crate::scenes::{Effect, MixedProp, MixedPropsScene};
use crate::{Engine, Fallible};

/// The state of one kind of effect.
trait Motion: Component {
    /// The component that it writes.
    type Host: Component;
    /// The channel of that component.
    type Value: Component + Copy;

    fn get(host: &Self::Host) -> Self::Value;
    fn set(host: &mut Self::Host, value: Self::Value);
    /// Moves on by one tick, and returns `base` with the effect on top.
    fn step(&mut self, base: Self::Value) -> Self::Value;
}

/// The first effect on a channel. It starts from the entity's own value.
struct First<M: Motion> {
    motion: M,
    base: M::Value,
}

/// A second effect on a channel. It adds to what the first has written.
struct Second<M>(M);

/// A position within a loop, from 0 to 1.
struct Cycle {
    phase: f32,
    per_tick: f32,
}

impl Cycle {
    fn new(hertz: f32) -> Self {
        Self { phase: 0.0, per_tick: hertz * DT }
    }

    #[inline]
    fn step(&mut self) -> f32 {
        self.phase += self.per_tick;
        self.phase -= if self.phase >= 1.0 { 1.0 } else { 0.0 };
        self.phase
    }
}

struct Spin(Cycle);
struct Pulse(Cycle);
struct Bob(Cycle);
struct Glow(Cycle);

/// Value noise. It keeps the two random points that it is between, and hashes only when it passes one.
struct Shake {
    seeds: [u32; 3],
    cell: u32,
    t: f32,
    from: Vec3,
    to: Vec3,
}

/// The part of a [`Motion`] that names its channel.
macro_rules! channel {
    ($field:ident: $value:ty) => {
        type Host = Transform;
        type Value = $value;

        #[inline]
        fn get(host: &Transform) -> $value {
            host.$field
        }

        #[inline]
        fn set(host: &mut Transform, value: $value) {
            host.$field = value;
        }
    };
}

impl Motion for Spin {
    channel!(rotation: Quat);

    #[inline]
    fn step(&mut self, base: Quat) -> Quat {
        let (sine, cosine) = (self.0.step() * TAU / 2.0).sin_cos();
        base * Quat::from_xyzw(0.0, sine, 0.0, cosine)
    }
}

impl Motion for Pulse {
    channel!(scale: Vec3);

    #[inline]
    fn step(&mut self, base: Vec3) -> Vec3 {
        // A sine easing there and back is one period of a cosine.
        base * (1.0 + (Effect::GROWTH - 1.0) * 0.5 * (1.0 - (self.0.step() * TAU).cos()))
    }
}

impl Motion for Bob {
    channel!(position: Vec3);

    #[inline]
    fn step(&mut self, base: Vec3) -> Vec3 {
        base.with_y(base.y + Effect::LIFT * (self.0.step() * TAU).sin())
    }
}

impl Motion for Shake {
    channel!(position: Vec3);

    #[inline]
    fn step(&mut self, base: Vec3) -> Vec3 {
        self.t += Effect::SHAKE_HERTZ * DT;
        if self.t >= 1.0 {
            (self.t, self.cell) = (self.t - 1.0, self.cell.wrapping_add(1));
            (self.from, self.to) = (self.to, random_point(self.seeds, self.cell.wrapping_add(1)));
        }
        base + self.from.lerp(self.to, self.t * self.t * (3.0 - 2.0 * self.t))
    }
}

impl Motion for Glow {
    type Host = Color;
    type Value = Vec4;

    #[inline]
    fn get(host: &Color) -> Vec4 {
        host.to_array().into()
    }

    #[inline]
    fn set(host: &mut Color, value: Vec4) {
        *host = value.to_array().into();
    }

    #[inline]
    fn step(&mut self, base: Vec4) -> Vec4 {
        base * Vec4::ONE.lerp(Effect::TINT.into(), 1.0 - (2.0 * self.0.step() - 1.0).abs())
    }
}

impl Shake {
    /// The hashes and the first cell are those of anim, since the two engines must pass the same points.
    fn new(seed: u32) -> Self {
        let seeds = [0_u32, 1, 2].map(|axis| hash((seed ^ 0x3D4D_51CB).wrapping_add(axis.wrapping_mul(0x9E37_79B9))));
        let cell = 1 << 30;
        Self { seeds, cell, t: 0.0, from: random_point(seeds, cell), to: random_point(seeds, cell + 1) }
    }
}

#[inline]
fn random_point(seeds: [u32; 3], cell: u32) -> Vec3 {
    let signed_unit = |bits: u32| (bits >> 9) as f32 / (1 << 22) as f32 - 1.0;
    Vec3::from(seeds.map(|seed| signed_unit(hash(cell.wrapping_mul(0x9E37_79B1).wrapping_add(seed))))) * Effect::JITTER
}

/// The finaliser of MurmurHash3.
#[inline]
fn hash(x: u32) -> u32 {
    let x = (x ^ (x >> 16)).wrapping_mul(0x85EB_CA6B);
    let x = (x ^ (x >> 13)).wrapping_mul(0xC2B2_AE35);
    x ^ (x >> 16)
}

pub(super) struct MixedProps {
    world: World,
    entities: Vec<Entity>,
}

impl MixedProps {
    pub(super) fn new(scene: &MixedPropsScene) -> Self {
        let (mut world, mut builder) = (World::new(), EntityBuilder::new());
        let entities = scene.props.iter().map(|prop| world.spawn(components(prop, &mut builder).build())).collect();
        Self { world, entities }
    }
}

impl Engine for MixedProps {
    fn tick(&mut self) -> Fallible {
        let world = &mut self.world;
        run_first::<Spin>(world);
        run_first::<Pulse>(world);
        run_first::<Bob>(world);
        run_first::<Shake>(world);
        run_first::<Glow>(world);
        run_second::<Spin>(world);
        run_second::<Pulse>(world);
        run_second::<Bob>(world);
        run_second::<Shake>(world);
        run_second::<Glow>(world);
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        read_locals_and_colors(&self.world, &self.entities)
    }
}

fn run_first<M: Motion>(world: &mut World) {
    for (First { motion, base }, host) in world.query_mut::<(&mut First<M>, &mut M::Host)>() {
        M::set(host, motion.step(*base));
    }
}

fn run_second<M: Motion>(world: &mut World) {
    for (Second(motion), host) in world.query_mut::<(&mut Second<M>, &mut M::Host)>() {
        M::set(host, motion.step(M::get(host)));
    }
}

fn components<'a>(prop: &MixedProp, builder: &'a mut EntityBuilder) -> &'a mut EntityBuilder {
    /// Adds an effect, and notes that its channel is taken.
    fn add<M: Motion>(builder: &mut EntityBuilder, motion: M, host: &M::Host, is_taken: &mut bool) {
        if std::mem::replace(is_taken, true) {
            builder.add(Second(motion));
        } else {
            builder.add(First { motion, base: M::get(host) });
        }
    }
    let [mut position, mut rotation, mut scale, mut color] = [false; 4];
    for &effect in &prop.effects {
        match effect {
            Effect::Spin(rate) => add(builder, Spin(Cycle::new(rate / TAU)), &prop.local, &mut rotation),
            Effect::Pulse(seconds) => add(builder, Pulse(Cycle::new(0.5 / seconds)), &prop.local, &mut scale),
            Effect::Bob(hertz) => add(builder, Bob(Cycle::new(hertz)), &prop.local, &mut position),
            Effect::Shake(seed) => add(builder, Shake::new(seed), &prop.local, &mut position),
            Effect::Glow(seconds) => add(builder, Glow(Cycle::new(0.5 / seconds)), &prop.color, &mut color),
        }
    }
    builder.add(prop.local).add(prop.color)
}
