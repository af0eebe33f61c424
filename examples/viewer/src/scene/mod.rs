//! The hecs world, its animator, and what the keys do to them.

mod camera;
mod crowd;
mod inspect;
mod props;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anim_batch::Batch;
use anim_core::glam::Vec3;
use anim_core::{Animator, InstanceId};
use anim_hecs::WorldAnimator;
pub use camera::{Camera, DISTANCES};
use crowd::Crowd;
use hecs::World;
pub use inspect::InfoLine;
use props::{Firefly, Tiles};

use crate::Fallible;
use crate::hero::{Controls, Hero, Moves};
use crate::keys::{Key, Script};
use crate::model::Model;

/// After a longer frame the game falls behind the clock, since the hero's steering needs short steps.
const LONGEST_GAME_TICK: f64 = 0.1;
const ZOOM_STEP: f32 = 1.15;

/// A model and its copies.
pub struct Group {
    pub model: Model,
    pub copies: Vec<InstanceId>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Solid,
    /// It casts no shadow, and fades into the background at [`Scene::ground_radius`].
    Terrain,
    /// The same, but it hides nothing, since a clip may take a model below it.
    Floor,
}

/// What there is only when there is a hero.
struct Game {
    hero: Hero,
    firefly: Firefly,
    tiles: Tiles,
}

pub struct Scene {
    pub groups: Vec<Group>,
    pub camera: Camera,
    /// How far the ground reaches from what the camera looks at.
    pub ground_radius: f32,
    pub shows_skeleton: bool,
    pub shows_info: bool,
    world: World,
    anim: WorldAnimator,
    batch: Batch,
    crowd: Crowd,
    middle_copy: InstanceId,
    game: Option<Game>,
    held: HashSet<Key>,
    /// The keys that have gone down since the latest tick.
    pressed: HashSet<Key>,
    is_paused: bool,
    script: Script,
    /// Since the script started.
    seconds: f64,
    tick_time: Duration,
}

impl Scene {
    /// A crowd of `count` copies of `model`, at least one, that play its clip number `clip`. With a hero, whose model
    /// must have the same joints, the ground is uneven.
    pub fn new(model: Model, count: usize, clip: usize, hero: Option<(Model, Moves)>) -> Fallible<Self> {
        let (mut world, mut anim) = (World::new(), WorldAnimator::new());
        let crowd = Crowd::spawn(&mut world, &mut anim, &model, count, clip, hero.as_ref().map(|(_, moves)| moves))?;
        let mut groups = vec![Group { model, copies: crowd.copies.clone(), role: Role::Solid }];
        let columns = Crowd::columns(count);
        let (game, distance, ground_radius) = match hero {
            Some((model, moves)) => {
                let hero = Hero::spawn(&mut world, &mut anim, &model, moves)?;
                let (firefly, firefly_group) = Firefly::spawn(&mut world, &mut anim)?;
                let (tiles, ground) = Tiles::spawn(&mut world, &mut anim)?;
                groups.extend([Group { model, copies: vec![hero.instance], role: Role::Solid }, firefly_group, ground]);
                (Some(Game { hero, firefly, tiles }), 4.0, props::TERRAIN_RADIUS)
            }
            None => {
                let radius = 20.0 + 2.0 * columns as f32;
                groups.push(props::floor(&mut world, &mut anim, radius)?);
                // From here the crowd fills the picture, and the nearest copies are easy to make out.
                (None, 1.6 + 1.9 * (columns as f32 - 1.0).sqrt(), radius)
            }
        };
        let mut scene = Self {
            groups,
            camera: Camera::new(distance),
            ground_radius,
            shows_skeleton: false,
            shows_info: false,
            script: Script::default(),
            world,
            anim,
            batch: Batch::global(),
            middle_copy: crowd.copies[(columns / 2 * (columns + 1)).min(count - 1)],
            crowd,
            game,
            held: HashSet::new(),
            pressed: HashSet::new(),
            is_paused: false,
            seconds: 0.0,
            tick_time: Duration::ZERO,
        };
        scene.tick(0.0)?;
        Ok(scene)
    }

    pub fn animator(&self) -> &Animator {
        self.anim.core()
    }

    /// Call it once the palettes are on the GPU.
    pub fn mark_uploaded(&mut self) {
        self.anim.core_mut().mark_instances_read();
    }

    pub fn hero(&self) -> Option<&Hero> {
        self.game.as_ref().map(|game| &game.hero)
    }

    /// The firefly that the hero looks at.
    pub fn sight(&self) -> Option<Vec3> {
        self.game.as_ref().map(|game| game.firefly.position)
    }

    pub fn status(&self) -> String {
        let paused = if self.is_paused { " (paused)" } else { "" };
        format!("{}{paused}, tick {:.2} ms", self.crowd.status(), self.tick_time.as_secs_f64() * 1e3)
    }

    pub fn set_key(&mut self, key: Key, is_down: bool) -> Fallible {
        if !is_down {
            self.held.remove(&key);
            return Ok(());
        }
        self.held.insert(key);
        self.pressed.insert(key);
        let core = self.anim.core_mut();
        match key {
            Key::Pause => {
                self.is_paused = !self.is_paused;
                core.set_clock_paused(core.main_clock(), self.is_paused)?;
            }
            Key::NextClip => self.crowd.change_clip(core, 1)?,
            Key::PreviousClip => self.crowd.change_clip(core, -1)?,
            Key::Closer => self.camera.zoom(ZOOM_STEP.recip()),
            Key::Away => self.camera.zoom(ZOOM_STEP),
            Key::Skeleton => self.shows_skeleton = !self.shows_skeleton,
            Key::Info => self.shows_info = !self.shows_info,
            Key::Camera => self.camera.follows_hero = !self.camera.follows_hero,
            Key::Forward | Key::Left | Key::Back | Key::Right | Key::Run | Key::Jump | Key::Attack => {}
        }
        Ok(())
    }

    /// Starts a script, and lets go of the keys of the one before.
    pub fn run_script(&mut self, script: Script) {
        self.release_keys();
        (self.script, self.seconds) = (script, 0.0);
    }

    pub fn release_keys(&mut self) {
        self.held.clear();
    }

    pub fn tick(&mut self, dt: f64) -> Fallible {
        let dt = if self.game.is_some() { dt.min(LONGEST_GAME_TICK) } else { dt };
        // A key of the script changes at the start of the tick that is nearest to its time.
        while let Some((key, is_down)) = self.script.next_due(self.seconds + 0.5 * dt) {
            self.set_key(key, is_down)?;
        }
        self.seconds += dt;
        let (start, controls) = (Instant::now(), self.take_controls());
        let Self { world, anim, batch, camera, .. } = self;
        match self.game.as_mut().filter(|_| !self.is_paused) {
            Some(Game { hero, firefly, tiles }) => {
                let seconds = dt as f32;
                hero.steer(anim.core_mut(), controls, seconds)?;
                anim.advance(dt)?;
                hero.travel(world, anim, seconds)?;
                firefly.fly(world, hero, seconds)?;
                camera.follow(hero.position(), seconds);
                tiles.surround(world, camera.focus)?;
                anim.apply(world, batch);
                anim.propagate(world, batch);
                hero.solve(world, anim, firefly.position, seconds)?;
                anim.pose(world, batch);
            }
            None => _ = anim.update(world, dt, batch)?,
        }
        self.tick_time = start.elapsed();
        Ok(())
    }

    fn take_controls(&mut self) -> Controls {
        let held = |key| f32::from(self.held.contains(&key));
        let controls = Controls {
            direction: Camera::direction(held(Key::Right) - held(Key::Left), held(Key::Forward) - held(Key::Back)),
            runs: self.held.contains(&Key::Run),
            jumps: self.pressed.contains(&Key::Jump),
            attacks: self.pressed.contains(&Key::Attack),
        };
        self.pressed.clear();
        controls
    }
}
