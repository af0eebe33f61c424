//! Where the hero is. On the ground root motion moves it, and in the air its own velocity does.

use std::f32::consts::{PI, TAU};

use anim_core::Transform;
use anim_core::glam::{Quat, Vec3};

use super::moves::LANDING_SECONDS;
use crate::{approach, terrain};

/// One unit is the height of the character.
const GRAVITY: f32 = 7.0;
const JUMP_SPEED: f32 = 2.3;
/// In radians a second.
const FASTEST_TURN: f32 = 5.0;
/// A critically damped spring takes the impact of a landing. Its angular frequency is this over the length of a leg.
const KNEE_SPRING: f32 = 8.6;
/// As a share of a leg.
const DEEPEST_CROUCH: f32 = 0.14;

#[derive(Debug, Default)]
pub struct Body {
    /// It is on the ground, unless the body is in the air.
    pub position: Vec3,
    pub heading: f32,
    pub is_airborne: bool,
    /// How far the body is lowered so that the legs reach their feet.
    crouch: f32,
    leg_length: f32,
    velocity: Vec3,
    turn_rate: f32,
    /// The speed of the latest landing, and the seconds since then.
    impact: (f32, f32),
}

impl Body {
    pub fn new(leg_length: f32) -> Self {
        Self { position: Vec3::Y * terrain::height(Vec3::ZERO), leg_length, ..Self::default() }
    }

    pub fn facing(&self) -> Vec3 {
        Quat::from_rotation_y(self.heading) * Vec3::Z
    }

    pub fn altitude(&self) -> f32 {
        self.position.y - terrain::height(self.position)
    }

    /// Sinks quickly if a leg is too short by `shortfall`, and rises slowly if that is negative.
    pub fn make_room(&mut self, shortfall: f32, dt: f32) {
        let wanted = (self.crouch + shortfall).clamp(0.0, DEEPEST_CROUCH * self.leg_length);
        self.crouch += (wanted - self.crouch) * approach(dt, if wanted > self.crouch { 0.05 } else { 0.4 });
    }

    /// How far the body is pressed down, after a landing too. The planted feet turn that into bent knees.
    fn dip(&self) -> f32 {
        let (speed, seconds) = self.impact;
        self.crouch + speed * seconds * (-KNEE_SPRING / self.leg_length * seconds).exp()
    }

    pub fn is_about_to_land(&self) -> bool {
        let time = LANDING_SECONDS;
        let soon = self.position + self.velocity * time - Vec3::Y * 0.5 * GRAVITY * time * time;
        !self.is_airborne || soon.y <= terrain::height(soon)
    }

    pub fn launch(&mut self) {
        // It keeps the climb of a run uphill, so that the slope does not cut the jump short.
        self.velocity.y = JUMP_SPEED + 0.5 * self.velocity.y.max(0.0);
        self.is_airborne = true;
    }

    /// Turns toward `direction`, if that is not zero, and gives the angle turned.
    pub fn turn(&mut self, direction: Vec3, dt: f32) -> f32 {
        let off = (direction.x.atan2(direction.z) - self.heading + PI).rem_euclid(TAU) - PI;
        let wanted = if direction == Vec3::ZERO { 0.0 } else { (7.0 * off).clamp(-FASTEST_TURN, FASTEST_TURN) };
        self.turn_rate += (wanted - self.turn_rate) * approach(dt, 0.05);
        self.heading += self.turn_rate * dt;
        self.turn_rate * dt
    }

    /// Moves by a step of root motion, or in the air steers toward `speed` straight ahead.
    pub fn travel(&mut self, step: Vec3, speed: f32, dt: f32) {
        self.impact.1 += dt;
        if !self.is_airborne {
            let next = self.position + step;
            let next = next.with_y(terrain::height(next));
            if dt > 0.0 {
                self.velocity = (next - self.position) / dt;
            }
            self.position = next;
            return;
        }
        let steered = self.velocity.lerp(self.facing() * speed, approach(dt, 0.2));
        self.velocity = steered.with_y(self.velocity.y - GRAVITY * dt);
        self.position += self.velocity * dt + Vec3::Y * 0.5 * GRAVITY * dt * dt;
        if self.altitude() <= 0.0 {
            let speed = (-self.velocity.y).max(0.0);
            self.impact = (speed, (-self.altitude() / speed).min(dt));
            self.position.y = terrain::height(self.position);
            self.is_airborne = false;
        }
    }

    pub fn placement(&self, scale: f32) -> Transform {
        Transform::new(self.position - Vec3::Y * self.dip(), Quat::from_rotation_y(self.heading), Vec3::splat(scale))
    }
}
