//! The crowd: one entity with a rig for each copy of the model.

use std::f32::consts::{PI, TAU};

use anim_core::glam::{Quat, Vec3};
use anim_core::{Animator, Clip, InstanceId, Playable, Transform};
use anim_hecs::WorldAnimator;
use hecs::{Entity, World};

use crate::hero::Moves;
use crate::model::Model;
use crate::{Fallible, terrain};

const FADE_SECONDS: f32 = 0.3;
/// Every model is scaled until its longest side is 1.
const SPACING: f32 = 1.1;
/// The radius of the clearing in which the hero starts.
const CLEARING: f32 = 3.2;
/// Far above real use, and low enough that a slip of the finger is an error and not a machine out of memory.
const MOST_JOINTS: usize = 20_000_000;

pub struct Crowd {
    pub copies: Vec<InstanceId>,
    clips: Vec<Clip>,
    clip: usize,
}

/// A share from 0 to 1. Steps of the golden ratio keep the shares of neighbours far apart.
fn golden(copy: usize) -> f32 {
    (copy as f64 * 0.618_034).fract() as f32
}

impl Crowd {
    /// Stands the copies in a square on level ground. With the `moves` of a hero, they stand around a clearing on
    /// uneven ground, and plant their feet.
    pub fn spawn(
        world: &mut World,
        anim: &mut WorldAnimator,
        model: &Model,
        count: usize,
        clip: usize,
        moves: Option<&Moves>,
    ) -> Fallible<Self> {
        if count.saturating_mul(model.rig.joint_count()) > MOST_JOINTS {
            return Err(format!("{count} copies of this model have more than {MOST_JOINTS} joints").into());
        }
        let fit = model.fit(model.clips.get(clip).filter(|_| moves.is_none()))?;
        let (columns, mut entities, mut copies) = (Self::columns(count), Vec::new(), Vec::new());
        for copy in 0..count {
            let place = if moves.is_some() {
                let radius = (CLEARING * CLEARING + copy as f32 * 2.0 * SPACING * SPACING / PI).sqrt();
                let turn = Quat::from_rotation_y(TAU * golden(copy));
                let spot = turn * Vec3::NEG_Z * radius;
                Transform::new(spot.with_y(terrain::height(spot)), turn, Vec3::ONE)
            } else {
                let [x, z] = [copy % columns, copy / columns].map(|cell| cell as f32 - 0.5 * (columns - 1) as f32);
                Transform::from_position(Vec3::new(x, 0.0, z) * SPACING - fit.base * fit.scale)
            };
            let entity = world.spawn((place.with_scale([fit.scale; 3]),));
            copies.push(anim.add_rig(world, entity, &model.rig)?);
            entities.push(entity);
        }
        if let Some(moves) = moves {
            plant_feet(world, anim, &entities, moves)?;
        }
        let crowd = Self { copies, clips: model.clips.clone(), clip };
        crowd.fade_to_clip(anim.core_mut(), 0.0)?;
        Ok(crowd)
    }

    /// The copies along each side of a square of `count`.
    pub fn columns(count: usize) -> usize {
        count.saturating_sub(1).isqrt() + 1
    }

    /// Cross-fades to the clip that is `step` places further in the model's list.
    pub fn change_clip(&mut self, anim: &mut Animator, step: isize) -> Fallible {
        self.clip = (self.clip as isize + step).rem_euclid(self.clips.len().max(1) as isize) as usize;
        self.fade_to_clip(anim, FADE_SECONDS)
    }

    pub fn status(&self) -> String {
        let clip = self.clips.get(self.clip).map(|clip| format!("clip {} {:?}", self.clip, clip.name()));
        format!("{} copies, {}", self.copies.len(), clip.unwrap_or("no clip".into()))
    }

    fn fade_to_clip(&self, anim: &mut Animator, seconds: f32) -> Fallible {
        let Some(clip) = self.clips.get(self.clip) else { return Ok(()) };
        for (copy, &id) in self.copies.iter().enumerate() {
            anim.cross_fade(id, clip.looping().phase(golden(copy)), seconds)?;
        }
        Ok(())
    }
}

/// A copy never leaves its spot, so its ground is set once.
fn plant_feet(world: &World, anim: &mut WorldAnimator, entities: &[Entity], moves: &Moves) -> Fallible {
    for &entity in entities {
        let mut solvers = anim.solvers(world, entity)?;
        let feet = solvers.add(moves.feet())?;
        for leg in 0..moves.legs.len() {
            let ankle = solvers.ankle(feet, leg)?;
            solvers.set_ground(feet, leg, terrain::ground(ankle))?;
        }
    }
    Ok(())
}
