//! Quaternions in f64, for builders that multiply many of them.

use core::ops::Mul;

use glam::{DMat3, DVec3};

use super::decompose::{across, direction};

/// A quaternion. Products are linear in each factor, so they apply to the tangents of a curve too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rotation {
    vector: DVec3,
    w: f64,
}

impl Rotation {
    pub(crate) const IDENTITY: Self = Self { vector: DVec3::ZERO, w: 1.0 };

    pub(crate) fn from_array(parts: [f32; 4]) -> Self {
        let [x, y, z, w] = parts.map(f64::from);
        Self { vector: DVec3::new(x, y, z), w }
    }

    pub(crate) fn to_array(self) -> [f32; 4] {
        [self.vector.x, self.vector.y, self.vector.z, self.w].map(|part| part as f32)
    }

    /// Half a turn about a unit axis.
    pub(crate) fn half_turn(axis: DVec3) -> Self {
        Self { vector: axis, w: 0.0 }
    }

    /// The shortest arc from one direction to another. If either is zero, it is no turn.
    pub(crate) fn arc(from: DVec3, to: DVec3) -> Self {
        let Some((from, to)) = direction(from).zip(direction(to)) else { return Self::IDENTITY };
        Self::arc_or_about(from, to, across(from, DVec3::Z).unwrap_or(DVec3::X))
    }

    /// The shortest arc between two unit vectors. Between opposite ones it turns about `axis`.
    pub(crate) fn arc_or_about(from: DVec3, to: DVec3, axis: DVec3) -> Self {
        let w = 1.0 + from.dot(to);
        if w < 1e-12 { Self::half_turn(axis) } else { Self { vector: from.cross(to), w }.normalized() }
    }

    /// With unit length, or no turn if it has no length.
    pub(crate) fn normalized(self) -> Self {
        let length = libm::sqrt(self.vector.length_squared() + self.w * self.w);
        if length == 0.0 { Self::IDENTITY } else { Self { vector: self.vector / length, w: self.w / length } }
    }

    pub(crate) fn inverse(self) -> Self {
        Self { vector: -self.vector, w: self.w }
    }

    pub(crate) fn matrix(self) -> DMat3 {
        DMat3::from_cols(self * DVec3::X, self * DVec3::Y, self * DVec3::Z)
    }
}

impl Mul for Rotation {
    type Output = Self;

    /// `other` first, then `self`.
    fn mul(self, other: Self) -> Self {
        Self {
            vector: other.vector * self.w + self.vector * other.w + self.vector.cross(other.vector),
            w: self.w * other.w - self.vector.dot(other.vector),
        }
    }
}

impl Mul<DVec3> for Rotation {
    type Output = DVec3;

    fn mul(self, point: DVec3) -> DVec3 {
        let twice = self.vector.cross(point) * 2.0;
        point + twice * self.w + self.vector.cross(twice)
    }
}
