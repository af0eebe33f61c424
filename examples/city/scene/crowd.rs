//! Walkers that go round their block. Each runs the machine "walker", and its root motion is what moves it.
//! The game only sets a speed, steers, and says where to look.

use anim_core::glam::{Quat, Vec3};
use anim_core::{Animator, Color, Goal, InstanceId, LayerId, SolverId, Transform, Transition};
use anim_testkit::{Fallible, Rng};
use hecs::Entity;

use super::figure::skeleton::{self, ROOT, SIDES};
use super::figure::{Cover, Figure};
use super::palette::{ACCENTS, CREAM, HAIRS, SKINS, TROUSERS, color};
use super::pavement::{LANES, Lane};
use super::site::Site;

const WALKERS_PER_LANE: usize = 10;
/// People are drawn larger than life, so that their limbs show. The scale also lengthens their root motion.
const STATURE: f32 = 1.2;
/// A stride that changes faster drags the foot that is on the ground. In metres a second, each second.
const ACCELERATION: f32 = 1.4;
/// A smaller turn is not made, so that a walker on a straight is left alone.
const LEAST_TURN: f32 = 1e-4;
/// Toes that are this many metres above the ground carry no weight.
const LIFTED: f32 = 0.1;
const HEAD_TURN_SECONDS: f32 = 0.55;

#[derive(Clone, Copy)]
enum Activity {
    Walking,
    Running,
    Stopping,
    Cheering,
    Standing,
}

pub struct Walker {
    pub machine: LayerId,
    pub look: SolverId,
    /// A colour for each [`Cover`] of the body.
    outfit: [Color; 5],
    lane: Lane,
    activity: Activity,
    activity_left: f32,
    speed: f32,
    wanted_speed: f32,
    /// The point in the world that it looks at.
    sight: Option<Vec3>,
    look_left: f32,
    /// From 0, for a head that faces ahead, to 1 for one that is on its goal.
    attention: f32,
}

pub fn populate(site: &mut Site<'_>, figure: &Figure, block: Entity) -> Fallible {
    for (lane, slot) in LANES.into_iter().flat_map(|lane| (0..WALKERS_PER_LANE).map(move |slot| (lane, slot))) {
        let share = (slot as f32 + site.rng.range(0.0, 0.6)) / WALKERS_PER_LANE as f32;
        let body = site.pivot(block, lane.place(share).with_scale([STATURE; 3]));
        site.anim.add_rig(site.world, body, &figure.rig)?;
        site.anim.follow_root_motion(site.world, body, true)?;
        let look = site.anim.solvers(site.world, body)?.add(skeleton::look())?;

        let speed = walking_speed(site.rng);
        let mut character = site.anim.character(site.world, body)?;
        let machine = character.start(site.library.machine("walker")?)?;
        character.set("speed", speed)?;
        // Each starts at its own point of a stride, so that the crowd does not march in step.
        character.force(machine, Transition::to("move").cut().phase(site.rng.range(0.0, 1.0)))?;

        let walker = Walker {
            machine,
            look,
            outfit: [&SKINS[..], &HAIRS, &ACCENTS, &TROUSERS, &[CREAM]].map(|choices| color(site.pick(choices))),
            lane,
            activity: Activity::Walking,
            activity_left: site.rng.range(0.0, 10.0),
            speed,
            wanted_speed: speed,
            sight: None,
            look_left: site.rng.range(0.5, 4.0),
            attention: 0.0,
        };
        site.world.insert_one(body, walker)?;
    }
    Ok(())
}

pub fn think(site: &mut Site<'_>, dt: f32) -> Fallible {
    for (entity, walker, place, &id) in site.world.query_mut::<(Entity, &mut Walker, &mut Transform, &InstanceId)>() {
        let core = site.anim.core_mut();
        if core.is_playing(walker.machine) {
            walker.choose_activity(core, id, site.rng, dt)?;
            walker.accelerate(core, id, dt)?;
        }
        walker.look_around(core, id, site.rng, dt)?;
        if walker.steer(core, id, place)? {
            site.anim.scene_mut().mark_moved(entity);
        }
    }
    Ok(())
}

fn walking_speed(rng: &mut Rng) -> f32 {
    rng.range(1.25, 1.5)
}

impl Walker {
    pub fn color(&self, cover: Cover) -> Color {
        self.outfit[cover as usize]
    }

    /// Now and then a walker runs for a while, or stops and cheers.
    fn choose_activity(&mut self, core: &mut Animator, id: InstanceId, rng: &mut Rng, dt: f32) -> Fallible {
        self.activity_left -= dt;
        if self.activity_left >= 0.0 {
            return Ok(());
        }
        let mut character = core.character(id)?;
        let (activity, speed, seconds) = match self.activity {
            Activity::Walking if rng.chance(0.55) => (Activity::Running, rng.range(2.8, 4.0), rng.range(3.0, 4.5)),
            Activity::Walking => (Activity::Stopping, 0.0, rng.range(1.3, 1.8)),
            Activity::Stopping => {
                character.trigger("cheer")?;
                (Activity::Cheering, 0.0, rng.range(1.5, 2.5))
            }
            Activity::Cheering => {
                character.trigger("calm down")?;
                (Activity::Standing, 0.0, 0.3)
            }
            Activity::Running | Activity::Standing => (Activity::Walking, walking_speed(rng), rng.range(5.0, 12.0)),
        };
        (self.activity, self.wanted_speed, self.activity_left) = (activity, speed, seconds);
        Ok(())
    }

    /// Sets the parameter only while it changes, because a machine whose parameters are still costs less.
    fn accelerate(&mut self, core: &mut Animator, id: InstanceId, dt: f32) -> Fallible {
        if self.speed != self.wanted_speed {
            self.speed = self.wanted_speed.clamp(self.speed - ACCELERATION * dt, self.speed + ACCELERATION * dt);
            core.character(id)?.set("speed", self.speed)?;
        }
        Ok(())
    }

    /// Picks a point beside the way, and keeps the head on it for a while.
    fn look_around(&mut self, core: &mut Animator, id: InstanceId, rng: &mut Rng, dt: f32) -> Fallible {
        self.look_left -= dt;
        if let Some(sight) = self.sight {
            // Once the point is behind the walker, the head would have to whip round to follow it.
            let root = core.world_matrices(id)?[ROOT];
            let is_behind = (sight - root.translation()).dot(root.mul_vec3(Vec3::Z) - root.translation()) < 0.0;
            if is_behind || self.look_left < 0.0 {
                (self.sight, self.look_left) = (None, rng.range(1.0, 2.5));
            }
        } else if self.look_left < 0.0 {
            let beside = Vec3::new(if rng.chance(0.5) { 12.0 } else { -12.0 }, rng.range(1.0, 5.0), 9.0);
            let sight = core.world_matrices(id)?[ROOT].mul_vec3(beside);
            let mut solvers = core.solvers(id)?;
            solvers.set_goal(self.look, Goal::at(sight).pole_direction(Vec3::Y))?;
            solvers.set_weight(self.look, 0.0)?;
            (self.sight, self.look_left) = (Some(sight), rng.range(1.2, 2.8));
        }
        let change = if self.sight.is_some() { dt } else { -dt } / HEAD_TURN_SECONDS;
        let attention = (self.attention + change).clamp(0.0, 1.0);
        if std::mem::replace(&mut self.attention, attention) != attention {
            core.solvers(id)?.set_weight(self.look, attention * attention * (3.0 - 2.0 * attention))?;
        }
        Ok(())
    }

    /// Turns the walker along its lane, and says whether it has turned. Root motion goes on from the new place.
    fn steer(&self, core: &Animator, id: InstanceId, place: &mut Transform) -> Fallible<bool> {
        let [_, _, ahead] = core.root_step(id)?.travel();
        let angle = self.lane.turn(place, STATURE * ahead as f32);
        if angle.abs() < LEAST_TURN {
            return Ok(false);
        }
        // It turns about the foot that carries it, which therefore stays in its footprint. Blocks are neither turned
        // nor scaled, so an offset in the world is the same in the block.
        let joints = core.world_matrices(id)?;
        let [left, right] = SIDES.map(|side| joints[side.toes].translation() - joints[ROOT].translation());
        let [on_left, on_right] = [left, right].map(|toes| (1.0 - toes.y / LIFTED).clamp(0.0, 1.0));
        let to_foot = (on_left * left + on_right * right) / (on_left + on_right).max(1.0);
        let turn = Quat::from_rotation_y(angle);
        place.position += to_foot - turn * to_foot;
        place.rotation = (turn * place.rotation).normalize();
        Ok(true)
    }
}
