//! Props and rigs that each follow a random script of their own.

use std::ops::Range;
use std::sync::Arc;

use anim_core::{
    Animator, ClockId, End, Error, Executor, InstanceId, LayerGroupId, LayerGroupMut, Motion, Ownership, Playable,
    Report, Rig, Segment, Subject, TargetId,
};

use super::motions::{seconds, speed};
use super::{Repertoire, pick};
use crate::{Body, Rng};

/// How something that is animated is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// As one target.
    Prop,
    /// As an instance that the animator keeps.
    Spawned,
    /// As an instance whose joints are targets.
    Bound,
}

/// One member of a [`Troupe`].
#[derive(Clone, Debug)]
pub struct Actor {
    /// What its layers play on.
    pub subject: Subject,
    /// Its bodies among those of the troupe. A spawned instance has none.
    pub rows: Range<usize>,
    /// The instance, if it is a spawned one.
    pub spawned: Option<InstanceId>,
}

/// An animator with its host.
#[derive(Clone, Debug)]
pub struct Troupe {
    /// The animator.
    pub anim: Animator,
    /// Its clocks: the main one, and two at odd speeds.
    pub clocks: [ClockId; 3],
    /// The targets, in the order of the bodies.
    pub ids: Vec<TargetId>,
    /// The host's values.
    pub bodies: Vec<Body>,
    /// Whether the motions of scripts may change bases.
    pub commits: bool,
    scripts: Vec<(Actor, Arc<Repertoire>, Rng, Vec<LayerGroupId>)>,
}

impl Troupe {
    /// A troupe with nobody in it.
    pub fn new() -> Result<Self, Error> {
        let mut anim = Animator::new();
        let clocks = [anim.main_clock(), anim.add_clock()?, anim.add_clock()?];
        anim.set_clock_speed(clocks[1], 0.3)?;
        anim.set_clock_speed(clocks[2], 2.7)?;
        Ok(Self { anim, clocks, ids: Vec::new(), bodies: Vec::new(), commits: true, scripts: Vec::new() })
    }

    /// Adds a copy of a rig at rest, which has one joint if it is to be a prop.
    pub fn add(&mut self, role: Role, rig: &Rig, ownership: Ownership) -> Result<Actor, Error> {
        let first = self.ids.len();
        for body in rig.joints().iter().filter(|_| role != Role::Spawned).map(Body::of_joint) {
            self.ids.push(self.anim.register(&body, ownership)?);
            self.bodies.push(body);
        }
        let spawned = (role == Role::Spawned).then(|| self.anim.spawn(rig)).transpose()?;
        let subject = match spawned {
            Some(id) => id.into(),
            None if role == Role::Prop => self.ids[first].into(),
            None => self.anim.bind(rig, &self.ids[first..])?.into(),
        };
        Ok(Actor { subject, rows: first..self.ids.len(), spawned })
    }

    /// Gives an actor a script, which depends on the seed alone.
    pub fn cast(&mut self, actor: &Actor, repertoire: &Arc<Repertoire>, seed: u64) {
        self.scripts.push((actor.clone(), repertoire.clone(), Rng::new(seed), Vec::new()));
    }

    /// With some chance, each actor starts a layer or steers one, in a group or in none.
    pub fn act(&mut self, chance: f32) -> Result<(), Error> {
        let (anim, clocks) = (&mut self.anim, &self.clocks);
        let ending = |motion: Motion| if self.commits { motion } else { motion.at_end(End::Hold) };
        for (Actor { subject, .. }, repertoire, rng, groups) in &mut self.scripts {
            if !rng.chance(chance) {
                continue;
            }
            let layers = anim.layers(*subject)?;
            match ((!layers.is_empty()).then(|| pick(rng, &layers)), rng.below(26)) {
                (Some(layer), 0) => anim.stop(layer),
                (Some(layer), 1) => anim.fade_out(layer, seconds(rng)),
                (Some(layer), 2) => anim.set_speed(layer, speed(rng) * f32::from(rng.chance(0.9))),
                (Some(layer), 3) => anim.set_paused(layer, rng.chance(0.5)),
                (Some(layer), 4) => anim.seek(layer, seconds(rng)),
                (Some(layer), 5) => anim.set_weight(layer, rng.range(-0.2, 1.0).max(0.0)),
                (Some(layer), 15) => {
                    // Any motion will do, but for the current value, which only the layer's own could take.
                    let mut state = anim.layer_state(layer)?;
                    state.taken = None;
                    anim.play(*subject, ending(repertoire.motion(rng, clocks)).resume(&state)).map(drop)
                }
                (_, 6..=8) => anim.cross_fade(*subject, ending(repertoire.mixing(rng, clocks)), seconds(rng)).map(drop),
                (_, 9) => anim.play(*subject, repertoire.one_shot(rng, clocks)).map(drop),
                (_, 10..=14) if groups.len() <= rng.below(8) / 7 => {
                    anim.add_layer_group(*subject, repertoire.group(rng)).map(|id| groups.push(id))
                }
                (_, 10..=14) => act_in_group(anim.layer_group(pick(rng, groups))?, repertoire, rng, clocks),
                _ => anim.play(*subject, ending(repertoire.motion(rng, clocks))).map(drop),
            }?;
        }
        Ok(())
    }

    /// Advances, poses and applies.
    pub fn frame(&mut self, dt: f64, executor: &dyn Executor) -> Result<Report, Error> {
        let mut report = self.anim.tick(dt, executor)?;
        report += self.anim.apply([Segment::new(&self.ids, &mut self.bodies[..])], executor)?;
        Ok(report)
    }

    /// The bits of everything that an actor shows.
    pub fn bits(&self, actor: &Actor) -> Result<Vec<u32>, Error> {
        let Some(id) = actor.spawned else {
            return Ok(self.bodies[actor.rows.clone()].iter().flat_map(Body::bits).collect());
        };
        let mut numbers = Vec::new();
        for (joint, world) in self.anim.world_matrices(id)?.iter().enumerate() {
            numbers.extend(world.to_rows().as_flattened());
            numbers.extend(self.anim.joint_color(id, joint)?.to_array());
            numbers.push(self.anim.joint_visible(id, joint)?.into());
            numbers.extend(self.anim.joint_floats(id, joint)?);
        }
        for skin in 0..self.anim.rig(id)?.skins().len() {
            numbers.extend(self.anim.palette(id, skin)?.iter().flat_map(|entry| entry.to_rows()).flatten());
        }
        Ok(numbers.into_iter().map(f32::to_bits).collect())
    }
}

fn act_in_group(
    mut group: LayerGroupMut<'_>,
    repertoire: &Repertoire,
    rng: &mut Rng,
    clocks: &[ClockId],
) -> Result<(), Error> {
    let clip = repertoire.mixing(rng, clocks).at_end(pick(rng, &[End::Hold, End::Release]));
    match rng.below(10) {
        0 => group.set_weight(rng.range(-0.3, 1.2).max(0.0)),
        1 => group.fade_out_all(seconds(rng)),
        2 | 3 => group.play(repertoire.one_shot(rng, clocks)).map(drop),
        4 => group.play(clip).map(drop),
        5 | 6 => group.cross_fade(clip.unless_playing(), seconds(rng)).map(drop),
        _ => group.cross_fade(clip, seconds(rng)).map(drop),
    }
}
