//! Whatever the host does to its world, each entity shows its own base plus its own motion, and the
//! change list names exactly those that moved. All numbers are small binary fractions, so they are exact.

use anim_batch::Batch;
use anim_batch::rayon::ThreadPoolBuilder;
use anim_core::{Channels, Color, Executor, Ownership, Playable, Policy, Serial, TargetId, Transform, Tween, Value};
use fastrand::Rng;
use hecs::{Component, Entity};

use crate::support::{Game, at, grey};

const PERIOD: u32 = 8;

#[derive(Default)]
struct Tag<const N: usize>;

struct Prop {
    entity: Entity,
    policy: Policy,
    base: f32,
    /// How far it goes in each tick, and the ticks since it started.
    motion: Option<(f32, u32)>,
    /// The base of its colour, if it has one.
    level: Option<f32>,
}

struct Run {
    game: Game,
    props: Vec<Prop>,
    rng: Rng,
}

impl Run {
    fn spawn(&mut self) {
        let base = self.rng.i16(-500..500).into();
        let policy = [Policy::Exclusive, Policy::Correct, Policy::Adopt, Policy::Follow][self.rng.usize(..4)];
        self.props.push(Prop { entity: self.game.world.spawn((at(base),)), policy, base, motion: None, level: None });
        self.start(self.props.len() - 1);
    }

    fn start(&mut self, index: usize) {
        let (Game { world, anim }, prop) = (&mut self.game, &mut self.props[index]);
        let step = f32::from(self.rng.u8(1..9));
        anim.register(world, prop.entity, Ownership::SHARED.with(Channels::POSITION, prop.policy)).unwrap();
        anim.stop_all(world, prop.entity).unwrap();
        let slide = Tween::by(Value::position([step * PERIOD as f32, 0.0, 0.0]), 1.0);
        anim.play(world, prop.entity, slide.looping()).unwrap();
        prop.motion = Some((step, 0));
    }

    fn toggle<T: Component + Default>(&mut self, entity: Entity) {
        if self.game.world.remove_one::<T>(entity).is_err() {
            self.game.set(entity, T::default());
        }
    }

    fn meddle(&mut self, index: usize) {
        let (game, prop) = (&mut self.game, &mut self.props[index]);
        let entity = prop.entity;
        match self.rng.u8(..9) {
            0 => game.world.despawn(self.props.swap_remove(index).entity).unwrap(),
            1 => self.toggle::<Tag<0>>(entity),
            2 => self.toggle::<Tag<1>>(entity),
            3 => self.start(index),
            4 if prop.motion.take().is_some() => game.anim.unregister(&mut game.world, entity).unwrap(),
            5 if prop.level.take().is_some() => _ = game.world.remove_one::<Color>(entity).unwrap(),
            5 => game.set(entity, grey(*prop.level.insert(f32::from(self.rng.u8(1..))))),
            6 if prop.motion.is_some() => {
                let copy = game.world.spawn((at(7.0), game.get::<TargetId>(entity)));
                self.props.push(Prop { entity: copy, policy: Policy::Follow, base: 7.0, motion: None, level: None });
            }
            _ => {
                let live = game.x(entity) + 1000.0;
                game.set(entity, at(live));
                match prop.policy {
                    _ if prop.motion.is_none() => prop.base = live,
                    Policy::Adopt => prop.base = live,
                    Policy::Follow => prop.base += 1000.0,
                    _ => {}
                }
            }
        }
    }

    fn tick(&mut self, executor: &dyn Executor) {
        let mut expected_changes = Vec::new();
        let expected = Vec::from_iter(self.props.iter_mut().map(|prop| {
            let offset = prop.motion.as_mut().map_or(0.0, |(step, ticks)| {
                *ticks += 1;
                *step * (*ticks % PERIOD) as f32
            });
            let dimmed = prop.motion.is_some() && self.rng.u8(..4) == 0;
            if dimmed {
                self.game.dim(prop.entity, 0.5);
            }
            let (x, level) = (prop.base + offset, prop.level.map(|level| if dimmed { level / 2.0 } else { level }));
            let mut changed = if self.game.x(prop.entity) == x { Channels::NONE } else { Channels::POSITION };
            if level.is_some_and(|level| self.game.levels([prop.entity]) != [level]) {
                changed |= Channels::COLOR;
            }
            expected_changes.extend((!changed.is_empty()).then_some((prop.entity, changed)));
            (x, level)
        }));
        self.game.anim.update(&mut self.game.world, 1.0 / f64::from(PERIOD), executor).unwrap();
        self.game.anim.validate_frame(&self.game.world);

        for (prop, expected) in self.props.iter().zip(expected) {
            let (transform, color) =
                self.game.world.query_one_mut::<(&Transform, Option<&Color>)>(prop.entity).unwrap();
            assert_eq!((transform.position.x, color.map(|color| color.r)), expected, "under {:?}", prop.policy);
        }
        let mut changes = Vec::from_iter(self.game.anim.changes());
        [&mut changes, &mut expected_changes].into_iter().for_each(|list| list.sort_by_key(|change| change.0));
        assert!(changes == expected_changes, "the change list differs");
        assert_eq!(
            self.game.anim.core().target_count(),
            self.props.iter().filter(|prop| prop.motion.is_some()).count()
        );
    }
}

fn run(seed: u64, count: usize, ticks: usize, executor: &dyn Executor) {
    let mut run = Run { game: Game::default(), props: Vec::new(), rng: Rng::with_seed(seed) };
    for _ in 0..ticks {
        if run.rng.u8(..100) == 0 {
            run.game.world.clear();
            run.props.clear();
        }
        // From the top down, so that each is meddled with once and a despawn moves none that is still to come.
        for index in (0..run.props.len()).rev() {
            if run.rng.u8(..8) == 0 {
                run.meddle(index);
                // It visits every target, so the large run has it once a tick.
                if count < 1000 {
                    run.game.anim.validate();
                }
            }
        }
        while run.props.len() < count || run.rng.u8(..8) == 0 {
            run.spawn();
        }
        run.tick(executor);
    }
}

#[test]
fn random_edits_match_the_model_on_one_thread() {
    for (seed, count) in [1, 7, 9, 65, 300].into_iter().enumerate() {
        run(seed as u64, count, 300, &Serial);
    }
}

#[test]
fn random_edits_match_the_model_in_parallel() {
    run(9, 9001, 20, &Batch::on(ThreadPoolBuilder::new().num_threads(3).build().unwrap()));
}
