//! A camera that always looks the same way.

use anim_core::glam::Vec3;

use crate::{approach, terrain};

/// From what the camera looks at to the camera, at a distance of 1.
const BACK: Vec3 = Vec3::new(0.42, 0.5, 0.76);
const EYE_LEVEL: f32 = 0.4;
pub const DISTANCES: std::ops::RangeInclusive<f32> = 1.5..=2000.0;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub focus: Vec3,
    pub distance: f32,
    pub follows_hero: bool,
}

impl Camera {
    pub fn new(distance: f32) -> Self {
        Self { focus: Vec3::Y * EYE_LEVEL, distance, follows_hero: true }
    }

    pub fn eye(&self) -> Vec3 {
        self.focus + BACK * self.distance
    }

    /// The level direction that goes so far to the right in the picture, and so far into it.
    pub fn direction(right: f32, forward: f32) -> Vec3 {
        let ahead = -BACK.with_y(0.0);
        (ahead * forward + ahead.cross(Vec3::Y) * right).normalize_or_zero()
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance * factor).clamp(*DISTANCES.start(), *DISTANCES.end());
    }

    /// It keeps to the ground, so that a jump shows as one.
    pub fn follow(&mut self, hero: Vec3, dt: f32) {
        if self.follows_hero {
            self.focus = self.focus.lerp(hero.with_y(terrain::height(hero) + EYE_LEVEL), approach(dt, 0.2));
        }
    }
}
