//! The city runs on while a careless host spawns, despawns, reparents, overwrites and makes bad calls.
//! Nothing may panic, no value may stop being finite, and memory may not grow.
//!
//! `SOAK_TICKS`, `SOAK_SIZE` (blocks along a side) and `SOAK_SEED` change the run.

#[path = "../examples/city/scene/mod.rs"]
#[expect(dead_code, unused_imports, reason = "the soak draws nothing")]
mod scene;

use std::str::FromStr;

use anim_core::glam::Vec3;
use anim_core::{Channels, Color, Delta, GlobalTransform, InstanceId, Keep, Ownership, Playable, Serial};
use anim_core::{Shake, Spin, Spring, TargetId, Transform, Tween, Value, Wave};
use anim_hecs::{ColorGroup, OnJoint, Parent, Visible};
use anim_testkit::{Fallible, Rng};
use hecs::Entity;
use scene::City;

/// Ticks in which every block is torn down and built again once, so that the city is always about as large.
const ROUND: usize = 200;

struct Soak {
    city: City,
    rng: Rng,
    /// The entities that go when each block is torn down, wherever they hang by then. Some are dead already.
    tenants: Vec<Vec<Entity>>,
    ticks: usize,
    rebuilt: usize,
    accepted: usize,
    refused: usize,
}

impl Soak {
    fn new(size: u16, seed: u64) -> Fallible<Self> {
        let (city, rng) = (City::new(size)?, Rng::new(seed));
        let mut soak = Self { city, rng, tenants: Vec::new(), ticks: 0, rebuilt: 0, accepted: 0, refused: 0 };
        for (_, root) in soak.city.blocks.clone() {
            let family = soak.family(root);
            soak.tenants.push(family);
        }
        Ok(soak)
    }

    fn family(&mut self, root: Entity) -> Vec<Entity> {
        self.city.anim.scene_mut().sync(&mut self.city.world);
        self.city.anim.scene().descendants(root).chain([root]).collect()
    }

    fn anyone(&mut self) -> Entity {
        let block = &self.tenants[self.rng.below(self.tenants.len())];
        block[self.rng.below(block.len())]
    }

    fn tick(&mut self) -> Fallible {
        self.ticks += 1;
        while self.rebuilt * ROUND < self.ticks * self.tenants.len() {
            self.rebuild(self.rebuilt % self.tenants.len())?;
            self.rebuilt += 1;
        }
        for _ in 0..4 + self.tenants.len() / 4 {
            // The entities may be dead, or unfit for the call, and then an error is the right answer.
            *if self.meddle().is_ok() { &mut self.accepted } else { &mut self.refused } += 1;
        }
        self.make_a_bad_call();
        if self.rng.chance(0.02) {
            self.city.set_paused(self.rng.chance(0.2))?;
        }

        let dt = [0.0, 0.3, 1.0 / 240.0].get(self.rng.below(40)).copied().unwrap_or(1.0 / 60.0);
        self.city.think(dt)?;
        // The host's own NaN stands for one tick, and must not spread.
        let victim = self.anyone();
        let sound = self.overwrite(victim, |transform| transform.position.x = f32::NAN);
        self.city.anim.update(&mut self.city.world, dt, &Serial)?;
        if let Some(sound) = sound {
            self.overwrite(victim, |transform| *transform = sound);
        }
        self.check();
        Ok(())
    }

    /// Gives the transform that the entity had.
    fn overwrite(&mut self, entity: Entity, edit: impl FnOnce(&mut Transform)) -> Option<Transform> {
        let transform = self.city.world.query_one_mut::<&mut Transform>(entity).ok()?;
        let before = *transform;
        edit(transform);
        Some(before)
    }

    fn rebuild(&mut self, block: usize) -> Fallible {
        self.rng.shuffle(&mut self.tenants[block]);
        self.tenants[block].iter().for_each(|&entity| _ = self.city.world.despawn(entity));
        let root = self.city.build_block(self.city.blocks[block].0)?;
        self.tenants[block] = self.family(root);
        Ok(())
    }

    fn meddle(&mut self) -> Fallible {
        let (entity, other, block) = (self.anyone(), self.anyone(), self.rng.below(self.tenants.len()));
        let Self { city: City { world, anim, crowd, .. }, rng, tenants, .. } = self;
        let (offset, seconds) = (Vec3::from(rng.array(-2.0, 2.0)), rng.range(0.0, 2.0));
        let (tint, turn) = (Color::from(rng.array(0.0, 1.0)), rng.unit_quat());
        match rng.below(22) {
            0 | 1 => {
                let prop = world.spawn((Transform::from_position(offset), tint, Parent(entity)));
                tenants[block].push(prop);
                anim.play(world, prop, Spin::new(Vec3::Y, seconds))?;
            }
            2 => world.despawn(entity)?,
            3 => _ = anim.scene_mut().despawn_recursive(world, entity)?,
            4 => anim.scene_mut().set_parent(world, entity, Some(other), Keep::World)?,
            5 => anim.scene_mut().set_parent(world, entity, None, Keep::Local)?,
            // These links are not checked: the first may name the dead, and the second closes a loop.
            6 => world.insert_one(entity, Parent(other))?,
            7 => world.insert_one(anim.scene().parent(entity).unwrap_or(entity), Parent(entity))?,
            8 => world.insert_one(entity, OnJoint(rng.below(16)))?,
            9 => world.get::<&mut Transform>(entity)?.position += offset,
            10 => *world.get::<&mut Transform>(entity)? = Transform::new(offset, turn, [seconds.floor(); 3]),
            11 => world.insert(entity, (tint, Visible(true), ColorGroup))?,
            12 => _ = world.remove_one::<Color>(entity)?,
            13 => _ = anim.play(world, entity, Tween::to(Value::rotation(turn), seconds))?,
            14 => _ = anim.play(world, entity, Spring::to(Value::position(offset)).damping(0.4))?,
            15 => _ = anim.play(world, entity, Shake::new(Value::position(offset), seconds))?,
            16 => _ = anim.cross_fade(world, entity, crowd.figure.clips()[rng.below(3)].looping(), seconds)?,
            17 => anim.set_delta(world, entity, &Delta::new().offset(offset).tint(tint, seconds))?,
            18 => anim.stop_all(world, entity)?,
            19 => anim.unregister(world, entity)?,
            20 => _ = anim.register(world, entity, [Ownership::HUD, Ownership::EXCLUSIVE][rng.below(2)])?,
            _ => anim.recache(world, entity, Channels::TRANSFORM)?,
        }
        Ok(())
    }

    fn make_a_bad_call(&mut self) {
        let (entity, call) = (self.anyone(), self.rng.below(10));
        let bad = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][self.rng.below(3)];
        let City { world, anim, .. } = &mut self.city;
        let before = (anim.core().layer_count(), anim.core().target_count());
        let was_refused = match call {
            0 => anim.update(world, bad, &Serial).is_err(),
            1 => anim.advance(-1.0).is_err(),
            2 => anim.play(world, entity, Tween::to(Value::uniform_scale(bad), 1.0)).is_err(),
            3 => anim.play(world, entity, Wave::new(Value::uniform_scale(1.1), 1.0).speed(bad)).is_err(),
            4 => anim.play(world, entity, Spin::new(Vec3::ZERO, 1.0)).is_err(),
            5 => anim.play(world, Entity::DANGLING, Spin::new(Vec3::Y, 1.0)).is_err(),
            6 => anim.set_delta(world, entity, &Delta::new().angle(bad)).is_err(),
            7 => anim.scene_mut().set_parent(world, Entity::DANGLING, Some(entity), Keep::World).is_err(),
            8 => anim.attach(world, entity, entity, usize::MAX).is_err(),
            _ => anim.core_mut().stop(Default::default()).is_err(),
        };
        assert!(was_refused, "tick {}: bad call {call} was accepted", self.ticks);
        let after = (anim.core().layer_count(), anim.core().target_count());
        assert_eq!(before, after, "tick {}: bad call {call} left something behind", self.ticks);
    }

    fn check(&mut self) {
        let (world, core, tick) = (&mut self.city.world, self.city.anim.core(), self.ticks);
        assert!(world.query_mut::<&Transform>().into_iter().all(Transform::is_finite), "tick {tick}: a local");
        let mut globals = world.query_mut::<&GlobalTransform>().into_iter();
        assert!(globals.all(GlobalTransform::is_finite), "tick {tick}: a world transform");
        assert!(world.query_mut::<&Color>().into_iter().all(|color| color.is_finite()), "tick {tick}: a colour");
        for &id in world.query_mut::<&InstanceId>() {
            assert!(core.world_matrices(id).unwrap().iter().all(GlobalTransform::is_finite), "tick {tick}: a joint");
        }
        assert_eq!(world.query_mut::<&TargetId>().into_iter().len(), core.target_count(), "tick {tick}: targets");
        assert_eq!(world.query_mut::<&InstanceId>().into_iter().len(), core.instance_count(), "tick {tick}: rigs");
    }
}

fn setting<T: FromStr>(name: &str, default: T) -> T {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} needs a number")))
}

/// Soaks a city, and gives the bytes that the animator and its scene graph hold at the end.
///
/// The world is left out, because hecs keeps the room of every archetype that it has ever had, and the meddling
/// goes on finding new ones. The counter sees one thread alone, which is why the ticks are serial.
fn bytes_held_after(ticks: usize) -> i64 {
    let mut soak = Soak::new(setting("SOAK_SIZE", 2), setting("SOAK_SEED", 1)).unwrap();
    (0..ticks).for_each(|_| soak.tick().unwrap());
    let Soak { city, accepted, refused, rebuilt, .. } = soak;
    assert!(accepted > refused && refused > 0, "the meddling must both land and miss");

    let (targets, archetypes) = (city.target_count(), city.world.archetypes().len());
    let City { anim, world, .. } = city;
    let ours = -allocation_counter::measure(|| drop(anim)).bytes_current;
    let hecs = -allocation_counter::measure(|| drop(world)).bytes_current;
    println!("{ticks} ticks: {accepted} calls accepted, {refused} refused, {rebuilt} blocks rebuilt");
    println!("  animator: {ours} bytes for {targets} targets; world: {hecs} bytes in {archetypes} archetypes");
    ours
}

#[test]
fn a_city_under_abuse_stays_finite_and_its_memory_stays_flat() {
    let ticks = setting("SOAK_TICKS", 6000);
    // Memory is measured by freeing it, so the half-way figure takes a run of its own, from the same seed.
    let half_way = std::thread::spawn(move || bytes_held_after(ticks / 2));
    let (end, half_way) = (bytes_held_after(ticks), half_way.join().unwrap());
    // Lists keep the room of their busiest moment, and a busier one comes ever more seldom.
    assert!(end <= half_way + half_way / 20, "the animator grew from {half_way} to {end} bytes in the second half");
}
