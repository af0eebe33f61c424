//! The lanes round a block, and the steering that keeps a walker on one. All is in the space of the block.

use std::f32::consts::{FRAC_PI_2, TAU};

use anim_core::Transform;
use anim_core::glam::{Quat, Vec3};

const CORNER_RADIUS: f32 = 1.2;
/// A walker heads for the point of its lane that is about this many metres ahead.
const LOOK_AHEAD: f32 = 1.0;

/// A square with round corners.
#[derive(Clone, Copy)]
pub struct Lane {
    half_width: f32,
    /// 1 for anticlockwise as seen from above, and -1 for clockwise.
    direction: f32,
}

pub const LANES: [Lane; 2] = [Lane { half_width: 7.4, direction: 1.0 }, Lane { half_width: 8.55, direction: -1.0 }];

impl Lane {
    /// A place on one of the straight parts, facing along the lane. `share` goes once round from 0 to 1.
    pub fn place(self, share: f32) -> Transform {
        let (side, along) = ((4.0 * share).floor(), 2.0 * (4.0 * share).fract() - 1.0);
        let turn = Quat::from_rotation_y(side * TAU / 4.0);
        let position = turn * Vec3::new(along * (self.half_width - CORNER_RADIUS), 0.0, self.half_width);
        Transform::from_position(position).with_rotation(turn * Quat::from_rotation_y(self.direction * FRAC_PI_2))
    }

    /// The radians by which a walker at `place` turns to its left while it covers `metres`.
    pub fn turn(self, place: &Transform, metres: f32) -> f32 {
        let forward = place.rotation * Vec3::Z;
        let wanted = self.nearest(place.position + LOOK_AHEAD * forward) - place.position;
        let angle = forward.cross(wanted).y.atan2(forward.dot(wanted));
        // An arc through that point turns by twice the angle. A long tick must not turn past the point.
        angle * (2.0 * metres / LOOK_AHEAD).min(1.0)
    }

    fn nearest(self, point: Vec3) -> Vec3 {
        let corner = Vec3::new(1.0, 0.0, 1.0) * (self.half_width - CORNER_RADIUS);
        let inner = point.clamp(-corner, corner);
        inner + CORNER_RADIUS * (point - inner).with_y(0.0).normalize_or_zero()
    }
}
