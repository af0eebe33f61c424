//! The crowd as a hecs world: one entity with a rig for each copy of the model.

use std::time::{Duration, Instant};

use anim_batch::Batch;
use anim_core::glam::Vec3;
use anim_core::{Animator, Clip, InstanceId, Playable, Transform};
use anim_hecs::WorldAnimator;
use hecs::World;

use crate::Fallible;
use crate::model::Model;

const FADE_SECONDS: f32 = 0.3;
/// Every model is scaled until its longest side is 1.
const SPACING: f32 = 1.1;
/// Far above real use, and low enough that a slip of the finger is an error and not a machine out of memory.
const MOST_JOINTS: usize = 20_000_000;

/// How far through its clips a copy starts.
struct Phase(f32);

pub struct Crowd {
    world: World,
    anim: WorldAnimator,
    batch: Batch,
    clips: Vec<Clip>,
    clip: usize,
    columns: usize,
    paused: bool,
    tick_time: Duration,
}

impl Crowd {
    /// Stands `count` copies in a square around the origin.
    pub fn new(model: &Model, count: usize, clip: usize) -> Fallible<Self> {
        if count.saturating_mul(model.rig.joint_count()) > MOST_JOINTS {
            return Err(format!("{count} copies of this model have more than {MOST_JOINTS} joints").into());
        }
        let (low, high) = model.bounds(clip)?;
        let scale = (high - low).max_element().recip();
        if !scale.is_normal() {
            return Err("the model has no finite size".into());
        }
        let (mut world, mut anim) = (World::new(), WorldAnimator::new());
        let (feet, columns) = (low.midpoint(high).with_y(low.y), (count - 1).isqrt() + 1);
        for copy in 0..count {
            let [x, z] = [copy % columns, copy / columns].map(|cell| cell as f32 - 0.5 * (columns - 1) as f32);
            let place = Transform::from_position(Vec3::new(x, 0.0, z) * SPACING - feet * scale).with_scale([scale; 3]);
            // Steps of the golden ratio keep neighbours out of step.
            let entity = world.spawn((place, Phase((copy as f64 * 0.618_034).fract() as f32)));
            anim.add_rig(&mut world, entity, &model.rig)?;
        }
        let (batch, clips, tick_time) = (Batch::global(), model.clips.clone(), Duration::ZERO);
        let mut crowd = Self { world, anim, batch, clips, clip, columns, paused: false, tick_time };
        crowd.fade_to_clip(0.0)?;
        crowd.tick(0.0)?;
        Ok(crowd)
    }

    pub fn animator(&self) -> &Animator {
        self.anim.core()
    }

    /// Where the palette of each copy starts. That never changes, so the GPU is told once.
    pub fn palette_starts(&self) -> Fallible<Vec<u32>> {
        let mut ids = self.world.query::<&InstanceId>();
        ids.iter().map(|&id| Ok(self.animator().palette_range(id, 0)?.start.try_into()?)).collect()
    }

    pub fn tick(&mut self, dt: f64) -> Fallible {
        let start = Instant::now();
        self.anim.update(&mut self.world, dt, &self.batch)?;
        self.tick_time = start.elapsed();
        Ok(())
    }

    pub fn toggle_pause(&mut self) -> Fallible {
        self.paused = !self.paused;
        let core = self.anim.core_mut();
        Ok(core.set_clock_paused(core.main_clock(), self.paused)?)
    }

    /// Cross-fades to the clip that is `step` places further in the model's list.
    pub fn change_clip(&mut self, step: isize) -> Fallible {
        self.clip = (self.clip as isize + step).rem_euclid(self.clips.len().max(1) as isize) as usize;
        self.fade_to_clip(FADE_SECONDS)
    }

    /// A distance from which the crowd fills the picture, and the nearest copies are easy to make out.
    pub fn viewing_distance(&self) -> f32 {
        1.6 + 1.9 * (self.columns as f32 - 1.0).sqrt()
    }

    pub fn status(&self) -> String {
        let clip = self.clips.get(self.clip).map(|clip| format!("clip {} {:?}", self.clip, clip.name()));
        let (clip, paused) = (clip.unwrap_or("no clip".into()), if self.paused { " (paused)" } else { "" });
        format!("{} copies, {clip}{paused}, tick {:.2} ms", self.world.len(), self.tick_time.as_secs_f64() * 1e3)
    }

    fn fade_to_clip(&mut self, seconds: f32) -> Fallible {
        let Some(clip) = self.clips.get(self.clip) else { return Ok(()) };
        for (&id, &Phase(phase)) in self.world.query_mut::<(&InstanceId, &Phase)>() {
            self.anim.core_mut().cross_fade(id, clip.looping().phase(phase), seconds)?;
        }
        Ok(())
    }
}
