//! The playable character.
//!
//! A frame calls [`Hero::steer`] before the animator advances, [`Hero::travel`] after that, and [`Hero::solve`] just
//! before the pose.

mod body;
mod foot_lock;
mod humanoid;
mod moves;

use anim_core::glam::{DVec3, Quat, Vec3};
use anim_core::{Animator, EventKind, Goal, Ground, InstanceId, JointMask, LayerId, MachineLayer, SolverId, Transform};
use anim_hecs::WorldAnimator;
use body::Body;
use foot_lock::{Foot, FootLock};
use hecs::{Entity, World};
pub use moves::{Leg, Moves};

use crate::model::Model;
use crate::{Fallible, approach, smoothstep, terrain};

/// A jump or an attack that is asked for this much too early still counts.
const BUFFER_SECONDS: f32 = 0.2;

/// What the player asks for in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// Level, and zero to stand still.
    pub direction: Vec3,
    pub runs: bool,
    pub jumps: bool,
    pub attacks: bool,
}

pub struct Hero {
    pub instance: InstanceId,
    pub moves: Moves,
    /// From the units of the model to those of the world.
    pub scale: f32,
    pub legs: LayerId,
    pub arms: LayerId,
    entity: Entity,
    body: Body,
    /// The speed that the player asks for, in the units of the model.
    speed: f32,
    /// The angle that the body has turned in this frame.
    turn: f32,
    feet: SolverId,
    locks: [(SolverId, FootLock); 2],
    look: SolverId,
}

impl Hero {
    pub fn spawn(world: &mut World, anim: &mut WorldAnimator, model: &Model, moves: Moves) -> Fallible<Self> {
        let scale = model.fit(None)?.scale;
        let body = Body::new(moves.leg_length * scale);
        let entity = world.spawn((body.placement(scale),));
        let instance = anim.add_rig(world, entity, &model.rig)?;

        let upper_body = JointMask::subtree(&model.rig, moves.spine)?;
        let mut character = anim.character(world, entity)?;
        let legs = character.start(&moves.legs_machine()?)?;
        let arms = character.start(MachineLayer::new(&moves.arms_machine()?).mask(&upper_body))?;

        let mut solvers = anim.solvers(world, entity)?;
        let (feet, look) = (solvers.add(moves.feet())?, solvers.add(moves.look.clone())?);
        solvers.set_weight(look, 0.0)?;
        let mut lock = |leg: Leg| -> Fallible<_> {
            Ok((solvers.add(leg.solver().softness(0.05))?, FootLock::new(leg.sole, moves.leg_length * scale)))
        };
        let locks = [lock(moves.legs[0])?, lock(moves.legs[1])?];
        Ok(Self { instance, moves, scale, legs, arms, entity, body, speed: 0.0, turn: 0.0, feet, locks, look })
    }

    pub fn position(&self) -> Vec3 {
        self.body.position
    }

    pub fn facing(&self) -> Vec3 {
        self.body.facing()
    }

    /// How firmly each foot is held on the ground, and how much the head follows its target, from 0 to 1.
    pub fn solver_weights(&self, anim: &mut Animator) -> Fallible<[(&'static str, f32); 3]> {
        let [left, right] = self.locks.each_ref().map(|(_, lock)| lock.grip());
        Ok([("left foot", left), ("right foot", right), ("look-at", anim.solvers(self.instance)?.weight(self.look)?)])
    }

    /// Sets the parameters of the state machines.
    pub fn steer(&mut self, anim: &mut Animator, controls: Controls, dt: f32) -> Fallible {
        self.turn = self.body.turn(controls.direction, dt);
        self.speed = match controls {
            Controls { direction: Vec3::ZERO, .. } => 0.0,
            Controls { runs: true, .. } => self.moves.run_speed,
            _ => self.moves.walk_speed,
        };
        let mut character = anim.character(self.instance)?;
        character.set("speed", self.speed)?;
        if controls.jumps && !self.body.is_airborne {
            character.hold_trigger("jump", BUFFER_SECONDS)?;
        }
        if controls.attacks {
            character.hold_trigger("attack", BUFFER_SECONDS)?;
        }
        if anim.machine_state(self.legs)? == "fall" && self.body.is_about_to_land() {
            anim.character(self.instance)?.trigger("land")?;
        }
        Ok(())
    }

    /// Moves the entity by the root motion of this frame, or through the air.
    pub fn travel(&mut self, world: &World, anim: &WorldAnimator, dt: f32) -> Fallible {
        let mut entered = anim.core().events().iter().filter(|event| event.kind() == EventKind::Entered);
        if entered.any(|event| event.layer() == self.legs && event.state() == Some("fall")) {
            self.body.launch();
        }
        let step = DVec3::from(anim.root_step(world, self.entity)?.travel()).as_vec3();
        let step = Quat::from_rotation_y(self.body.heading) * step * self.scale;
        self.body.travel(step, self.speed * self.scale, dt);
        *world.get::<&mut Transform>(self.entity)? = self.body.placement(self.scale);
        Ok(())
    }

    /// Gives the solvers their goals.
    pub fn solve(&mut self, world: &World, anim: &mut WorldAnimator, sight: Vec3, dt: f32) -> Fallible {
        self.look_at(world, anim, sight, dt)?;
        self.plant_feet(world, anim)?;
        self.lock_feet(world, anim, dt)
    }

    /// The head lets go of a target that is behind it.
    fn look_at(&self, world: &World, anim: &mut WorldAnimator, sight: Vec3, dt: f32) -> Fallible {
        let ahead = (sight - self.position()).with_y(0.0).normalize_or_zero().dot(self.facing());
        let mut solvers = anim.solvers(world, self.entity)?;
        let weight = solvers.weight(self.look)?;
        solvers.set_weight(self.look, weight + (smoothstep(-0.2, 0.3, ahead) - weight) * approach(dt, 0.12))?;
        Ok(solvers.set_goal(self.look, Goal::at(sight).pole_direction(Vec3::Y))?)
    }

    /// In the air, the ground under the feet rises with the body, and counts for less and less.
    fn plant_feet(&self, world: &World, anim: &mut WorldAnimator) -> Fallible {
        let (mut solvers, altitude) = (anim.solvers(world, self.entity)?, self.body.altitude());
        solvers.set_weight(self.feet, smoothstep(0.3, 0.0, altitude))?;
        for (leg, (lock_solver, lock)) in self.locks.iter().enumerate() {
            let foot = solvers.ankle(self.feet, leg)? + lock.offset;
            let ground = Ground::at(foot.with_y(terrain::height(foot) + altitude), terrain::normal(foot));
            solvers.set_ground(self.feet, leg, ground)?;
            // The locks are about to read the pose as it is without them.
            solvers.set_goal(*lock_solver, None)?;
        }
        Ok(())
    }

    fn lock_feet(&mut self, world: &World, anim: &mut WorldAnimator, dt: f32) -> Fallible {
        let [(_, left), (_, right)] = &mut self.locks;
        let (worse, other) = if left.strain() > right.strain() { (left, right) } else { (right, left) };
        if worse.strain() >= 1.0 && worse.grip() > 0.0 && !other.is_stepping() {
            worse.start_step();
        }
        let mut joints = anim.joints(world, self.entity)?;
        let mut read = |leg: Leg| -> Fallible<Foot> {
            let animated = joints.animated_model(leg.ankle)?;
            let heights = leg.sole.map(|point| animated.mul_vec3(point).y * self.scale + self.body.altitude());
            Ok(Foot { ankle: joints.world(leg.ankle)?, hip: joints.world(leg.hip)?.translation(), heights })
        };
        let feet = [read(self.moves.legs[0])?, read(self.moves.legs[1])?];
        let mut solvers = anim.solvers(world, self.entity)?;
        for ((solver, lock), foot) in self.locks.iter_mut().zip(&feet) {
            solvers.set_goal(*solver, lock.update(foot, self.turn, dt))?;
        }
        self.body.make_room(self.locks[0].1.shortfall.max(self.locks[1].1.shortfall), dt);
        Ok(())
    }
}
