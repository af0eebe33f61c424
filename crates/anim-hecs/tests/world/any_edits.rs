//! A host that does everything at once, in a random order, breaks no invariant of the adapter.
//! If it marks what it moves, manual change detection gives it the same world as automatic.

use std::iter::successors;

use anim_core::{Channels, Clip, Color, Curve, Delta, GlobalTransform, InstanceId, Joint, Keep, Ownership, Playable};
use anim_core::{Rig, TargetId, Transform, Tween, Value};
use anim_hecs::{ChangeDetection, ColorGroup, KeepColor, NestedGroup, OnJoint, Parent, WorldAnimator};
use fastrand::Rng;
use hecs::{Component, Entity};

use crate::support::{Game, at, grey};

type Outcome = Result<(), Box<dyn std::error::Error>>;

struct Tag<const N: usize>;

struct Host {
    game: Game,
    rng: Rng,
    /// The living, in the order of spawning.
    entities: Vec<Entity>,
    rig: Rig,
    raise: Clip,
    saved: Option<WorldAnimator>,
    /// Where a cycle is cut depends on the order in which its links are found, which the two modes need not share.
    makes_cycles: bool,
}

impl Host {
    fn new(seed: u64, detection: ChangeDetection) -> Self {
        let rig = Rig::builder().joint(Joint::new("hips")).joint(Joint::new("hand").parent(0)).build().unwrap();
        let rise = Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 2.0, 0.0])]).unwrap();
        let raise = Clip::builder_for(&rig).position(1, rise).build().unwrap();
        let mut game = Game::default();
        game.anim.scene_mut().set_change_detection(detection);
        Self { game, rng: Rng::with_seed(seed), entities: Vec::new(), rig, raise, saved: None, makes_cycles: true }
    }

    fn pick(&mut self) -> Entity {
        self.entities[self.rng.usize(..self.entities.len())]
    }

    fn spawn(&mut self) {
        let (local, color) = (at(self.rng.i8(..).into()), grey(self.rng.f32()));
        let parent = (!self.entities.is_empty()).then(|| Parent(self.pick()));
        self.entities.push(match (parent, self.rng.u8(..5)) {
            (Some(parent), 0) => self.game.world.spawn((local, parent)),
            (Some(parent), 1) => self.game.world.spawn((color, parent)),
            (Some(parent), 2) => self.game.world.spawn((local, color, parent)),
            (Some(parent), 3) => self.game.world.spawn((local, color, parent, ColorGroup)),
            _ => self.game.world.spawn((local, color, GlobalTransform::IDENTITY, ColorGroup)),
        });
    }

    fn toggle(&mut self, entity: Entity, component: impl Component) {
        fn of<T: Component>(game: &mut Game, entity: Entity, component: T) {
            if game.world.remove_one::<T>(entity).is_err() {
                game.set(entity, component);
            }
        }
        of(&mut self.game, entity, component);
    }

    /// What the host does to its world behind the animator's back.
    fn edit_world(&mut self) -> Outcome {
        let (entity, other, x) = (self.pick(), self.pick(), f32::from(self.rng.i8(..)));
        let Game { world, anim } = &mut self.game;
        let edit = self.rng.u8(..24);
        if (2..11).contains(&edit) {
            anim.scene_mut().mark_moved(entity);
        }
        match edit {
            0 => world.despawn(entity)?,
            1 => self.spawn(),
            2 => *world.get::<&mut Transform>(entity)? = at(x),
            3 => world.get::<&mut Transform>(entity)?.scale.y = if x < -64.0 { f32::NAN } else { 1.0 },
            4 => self.toggle(entity, at(x)),
            5 => self.toggle(entity, grey(0.5)),
            6 => self.toggle(entity, ColorGroup),
            7 if self.rng.bool() => self.toggle(entity, NestedGroup),
            7 => self.toggle(entity, KeepColor),
            8 => {
                // A new one may land in the row of the old, which only a refresh can tell the scene graph.
                anim.scene_mut().refresh(entity);
                self.toggle(entity, GlobalTransform::IDENTITY);
            }
            9 => _ = world.remove_one::<Parent>(entity)?,
            10 => {
                let mut lineage = successors(Some(other), |&above| Some(world.get::<&Parent>(above).ok()?.0));
                if self.makes_cycles || lineage.all(|above| above != entity) {
                    world.insert_one(entity, Parent(other))?;
                }
            }
            11 => _ = world.remove_one::<TargetId>(entity)?,
            12 => self.toggle(entity, OnJoint(x as usize % 3)),
            13 => world.insert_one(entity, anim.instance(world, other).ok_or("no rig")?)?,
            14 => _ = world.remove_one::<InstanceId>(entity)?,
            15 | 16 => self.toggle(entity, Tag::<0>),
            17 => self.toggle(entity, Tag::<1>),
            // These two move rows, and may leave every archetype at the size that it had.
            18..21 => [entity, entity].into_iter().for_each(|entity| self.toggle(entity, Tag::<0>)),
            _ => [entity, other].into_iter().for_each(|entity| self.toggle(entity, Tag::<0>)),
        }
        Ok(())
    }

    fn call_animator(&mut self) -> Outcome {
        let (entity, other, x) = (self.pick(), self.pick(), f32::from(self.rng.i8(..)));
        let Game { world, anim } = &mut self.game;
        let slide = Value::position([x, 0.0, 0.0]);
        match self.rng.u8(..22) {
            0 => _ = anim.play(world, entity, Tween::to(slide, 0.5))?,
            1 => _ = anim.play(world, entity, Tween::by(slide, 1.0).looping())?,
            2 => _ = anim.play(world, entity, Tween::by(Color::rgb(0.5, 0.5, 0.5), 1.0))?,
            3 => _ = anim.play(world, entity, self.raise.looping())?,
            4 => anim.set_delta(world, entity, &Delta::new().offset([x, 0.0, 0.0]).tint(grey(0.5), 1.0))?,
            5 => anim.set_base(world, entity, slide)?,
            6 => anim.stop_all(world, entity)?,
            7 => _ = anim.register(world, entity, [Ownership::HUD, Ownership::EXCLUSIVE][usize::from(x < 0.0)])?,
            8 => anim.unregister(world, entity)?,
            9 => anim.recache(world, entity, Channels::TRANSFORM)?,
            10 => _ = anim.add_rig(world, entity, &self.rig)?,
            11 => anim.remove_rig(world, entity)?,
            12 | 13 => anim.attach(world, entity, other, 1)?,
            14 => self.entities.extend(anim.spawn_nodes(world, entity, &self.rig)?),
            15 => anim.scene_mut().set_parent(world, entity, Some(other), Keep::World)?,
            16 => anim.scene_mut().set_parent(world, entity, None, Keep::Local)?,
            17 => _ = anim.scene_mut().despawn_recursive(world, entity)?,
            18 => anim.scene_mut().sync(world),
            19 => _ = anim.apply(world, &anim_core::Serial),
            _ => match self.rng.u8(..12) {
                0 => anim.reset(world)?,
                1 => anim.clear(world)?,
                2 => anim.set_foreign_roots(world, move |entity| x < 0.0 && entity.has::<ColorGroup>()),
                3..6 => self.saved = Some(anim.clone()),
                6..9 => {
                    anim.clone_from(self.saved.as_ref().ok_or("no snapshot")?);
                    anim.resync(world)?;
                }
                _ => anim.sync(world),
            },
        }
        Ok(())
    }

    /// Returns how many of its steps were accepted.
    fn frame(&mut self, population: usize) -> usize {
        let mut accepted = 0;
        for _ in 0..self.rng.u8(..6) {
            self.entities.retain(|&entity| self.game.world.contains(entity));
            while self.entities.len() < population {
                self.spawn();
            }
            // The entity may be unfit for the step, and then an error is the right answer.
            accepted += usize::from(if self.rng.bool() { self.edit_world() } else { self.call_animator() }.is_ok());
            self.game.anim.validate();
        }
        // Groups are collected only while they are tinted, so that has to happen often.
        for _ in 0..self.entities.len().min(3) {
            let entity = self.pick();
            if self.game.world.satisfies::<&ColorGroup>(entity) {
                _ = self.game.anim.set_delta(&mut self.game.world, entity, &Delta::new().tint(grey(0.5), 1.0));
            }
        }
        // Last, because a copied id whose original is then despawned looks like `World::take`, which needs a call.
        if !self.entities.is_empty() && self.rng.u8(..10) == 0 {
            let (original, copy) = (self.pick(), self.pick());
            if let Some(id) = self.game.anim.target(&self.game.world, original) {
                _ = self.game.world.insert_one(copy, id);
            }
        }
        self.game.tick(0.125);
        self.game.anim.validate_frame(&self.game.world);
        accepted
    }

    /// What the game can see of each entity. It is text, so that NaN equals NaN.
    fn view(&self) -> Vec<String> {
        let Game { world, anim } = &self.game;
        let index = |entity| self.entities.iter().position(|&other| other == entity);
        let describe = |&entity: &Entity| {
            let mut row = world.query_one::<(Option<&Transform>, Option<&GlobalTransform>, Option<&Color>)>(entity);
            let parent = anim.scene().parent(entity).map(index);
            let is_faulty = anim.scene().faults().any(|fault| fault.0 == entity);
            format!("{:?} under {parent:?}, faulty: {is_faulty}", row.get().ok())
        };
        self.entities.iter().map(describe).collect()
    }
}

fn population(seed: u64) -> usize {
    [3, 12, 90][seed as usize % 3]
}

#[test]
fn no_order_of_edits_and_calls_breaks_an_invariant() {
    for seed in 0..60 {
        let mut host = Host::new(seed, [ChangeDetection::Automatic, ChangeDetection::Manual][seed as usize % 2]);
        let accepted: usize = (0..200).map(|_| host.frame(population(seed))).sum();
        assert!(accepted > 200, "seed {seed}: only {accepted} steps were accepted");
    }
}

#[test]
fn manual_change_detection_gives_the_same_world_as_automatic() {
    for seed in 100..130 {
        let host = |detection| Host { makes_cycles: false, ..Host::new(seed, detection) };
        let mut hosts = [ChangeDetection::Automatic, ChangeDetection::Manual].map(host);
        for frame in 0..150 {
            let [automatic, manual] = hosts.each_mut().map(|host| (host.frame(population(seed)), host.view()));
            assert_eq!((manual.0, manual.1.len()), (automatic.0, automatic.1.len()), "seed {seed}, frame {frame}");
            for (manual, automatic) in manual.1.iter().zip(&automatic.1) {
                assert_eq!(manual, automatic, "seed {seed}, frame {frame}");
            }
        }
    }
}
