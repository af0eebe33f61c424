//! Boxes along the axes.

use glam::Vec3;

/// A box whose edges lie along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Bounds {
    /// The corner with the least x, y and z.
    pub min: Vec3,
    /// The corner with the greatest x, y and z.
    pub max: Vec3,
}

impl Bounds {
    /// The least and the greatest corner.
    pub fn to_arrays(&self) -> ([f32; 3], [f32; 3]) {
        (self.min.into(), self.max.into())
    }

    /// The smallest box that holds some points, if there are any.
    pub(crate) fn around(points: impl Iterator<Item = Vec3>) -> Option<Self> {
        points.map(Self::at).reduce(|all, one| Self { min: all.min.min(one.min), max: all.max.max(one.max) })
    }

    pub(crate) fn at(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    pub(crate) fn padded(self, padding: f32) -> Self {
        Self { min: self.min - padding, max: self.max + padding }
    }
}
