//! Holds a foot in its place for as long as it is on the ground.
//!
//! The gaits do not slide by themselves. But a turn swings the feet around the root, and a blend draws them from one
//! stance to another. The lock cancels that with an offset, and gives the offset up while the foot is in the air.

use std::f32::consts::PI;

use anim_core::glam::{Quat, Vec3};
use anim_core::{GlobalTransform, Goal};

use crate::{approach, smoothstep, terrain};

// Lengths are shares of a leg.
/// A point of the sole is held below the first height, and is free above the second.
const CONTACT: [f32; 2] = [0.012, 0.03];
/// A foot that is held this far from where the clips have it takes a small step to get there.
const STRAIN: f32 = 0.16;
const STRAIN_RADIANS: f32 = 0.6;
const STEP_HEIGHT: f32 = 0.09;
const STEP_SECONDS: f32 = 0.3;
/// Beyond this many times the strain, the foot is dragged along.
const MOST_STRAIN: f32 = 3.0;
/// A knee that is straighter than this snaps at the least change of the foot.
const EASY_REACH: f32 = 0.955;

/// A foot in one frame, before the lock.
pub struct Foot {
    /// In the world, planted on the ground.
    pub ankle: GlobalTransform,
    pub hip: Vec3,
    /// The height of the heel and of the ball over the ground.
    pub heights: [f32; 2],
}

#[derive(Debug)]
pub struct FootLock {
    sole: [Vec3; 2],
    /// In the units of the world.
    leg_length: f32,
    /// From where the clips have the foot to where it is. It is level.
    pub offset: Vec3,
    /// How much lower the hip would have to be for the leg to reach the foot with ease. It is negative if there is room.
    pub shortfall: f32,
    twist: f32,
    /// Where the heel and the ball were in the frame before, and how firmly each was held, from 0 to 1.
    held: [(Vec3, f32); 2],
    /// How far through a small step the foot is, from 0 to 1.
    step: Option<f32>,
}

impl FootLock {
    pub fn new(sole: [Vec3; 2], leg_length: f32) -> Self {
        Self { sole, leg_length, offset: Vec3::ZERO, shortfall: 0.0, twist: 0.0, held: Default::default(), step: None }
    }

    pub fn grip(&self) -> f32 {
        self.held[0].1.max(self.held[1].1)
    }

    /// 1 or more if the foot needs a step.
    pub fn strain(&self) -> f32 {
        (self.offset.length() / (STRAIN * self.leg_length)).max(self.twist.abs() / STRAIN_RADIANS)
    }

    pub fn is_stepping(&self) -> bool {
        self.step.is_some()
    }

    pub fn start_step(&mut self) {
        self.step.get_or_insert(0.0);
    }

    /// Gives the goal of the leg, for a frame in which the body has turned by `turn`.
    pub fn update(&mut self, foot: &Foot, turn: f32, dt: f32) -> Goal {
        self.step = self.step.map(|share| share + dt / STEP_SECONDS).filter(|&share| share < 1.0);
        let lowest = foot.heights[0].min(foot.heights[1]);
        let step_height = self.step.map_or(0.0, |share| STEP_HEIGHT * (PI * share).sin().powi(2));
        // A blend of two clips can put a sole under the ground.
        let lift = step_height * self.leg_length + (-lowest).max(0.0);
        let heights = foot.heights.map(|height| (height + lift) / self.leg_length);
        let grips = heights.map(|height| smoothstep(CONTACT[1], CONTACT[0], height));
        let [heel_grip, ball_grip] = [0, 1].map(|point| grips[point].min(self.held[point].1));
        let grip = heel_grip.max(ball_grip);
        let freedom = smoothstep(CONTACT[0], STEP_HEIGHT, heights[0].min(heights[1]));
        let kept = 1.0 - approach(dt * freedom, 0.07);

        let (ankle, most_twist) = (foot.ankle.translation(), MOST_STRAIN * STRAIN_RADIANS);
        self.twist = (self.twist * kept - turn * grip).clamp(-most_twist, most_twist);
        let twist = Quat::from_axis_angle(terrain::normal(ankle + self.offset), self.twist);
        let points = self.sole.map(|point| ankle + twist * (foot.ankle.mul_vec3(point) - ankle));

        let before = self.offset;
        self.offset *= kept;
        if grip > 0.0 {
            let [heel, ball] = [0, 1].map(|point| self.held[point].0 - points[point]);
            let still = heel.lerp(ball, ball_grip / (heel_grip + ball_grip)).with_y(0.0);
            self.offset = self.offset.lerp(still, grip).clamp_length_max(MOST_STRAIN * STRAIN * self.leg_length);
        }
        self.held = [0, 1].map(|point| (points[point] + self.offset, grips[point]));

        // The foot was planted for the offset of the frame before.
        let climb = terrain::height(ankle + self.offset) - terrain::height(ankle + before);
        let target = ankle + self.offset + Vec3::Y * (lift + climb);
        self.shortfall = target.distance(foot.hip) - EASY_REACH * self.leg_length;
        Goal::at(target).rotation(twist * foot.ankle.rotation())
    }
}
