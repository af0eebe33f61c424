//! The local transform.

use core::ops::{Mul, MulAssign};

use glam::{DVec3, Quat, Vec3};

use super::decompose::{across, carry, direction, rotation_of, widen};
use super::quat;

/// A position, rotation and scale relative to a parent. It scales, then rotates, then moves.
///
/// ```
/// use anim_core::{Transform, glam::Vec3};
///
/// let doubled = Transform::from_position([1.0, 0.0, 0.0]).with_scale([2.0; 3]);
/// assert_eq!(doubled * Vec3::Y, Vec3::new(1.0, 2.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Transform {
    /// Where the origin lies in the parent's space.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// The factor along each of its own axes. It may be zero or negative.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing, which is the default.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// A transform from its parts, which are kept as given. The rotation is in xyzw order.
    #[inline]
    pub fn new(position: impl Into<[f32; 3]>, rotation: impl Into<[f32; 4]>, scale: impl Into<[f32; 3]>) -> Self {
        Self {
            position: position.into().into(),
            rotation: Quat::from_array(rotation.into()),
            scale: scale.into().into(),
        }
    }

    /// A transform that only moves.
    #[inline]
    pub fn from_position(position: impl Into<[f32; 3]>) -> Self {
        Self::IDENTITY.with_position(position)
    }

    /// A transform that only rotates.
    #[inline]
    pub fn from_rotation(rotation: impl Into<[f32; 4]>) -> Self {
        Self::IDENTITY.with_rotation(rotation)
    }

    /// A transform that only scales.
    #[inline]
    pub fn from_scale(scale: impl Into<[f32; 3]>) -> Self {
        Self::IDENTITY.with_scale(scale)
    }

    /// The same transform with another position.
    #[inline]
    #[must_use]
    pub fn with_position(self, position: impl Into<[f32; 3]>) -> Self {
        Self::new(position, self.rotation, self.scale)
    }

    /// The same transform with another rotation.
    #[inline]
    #[must_use]
    pub fn with_rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self::new(self.position, rotation, self.scale)
    }

    /// The same transform with another scale.
    #[inline]
    #[must_use]
    pub fn with_scale(self, scale: impl Into<[f32; 3]>) -> Self {
        Self::new(self.position, self.rotation, scale)
    }

    /// The position, the rotation in xyzw order, and the scale.
    #[inline]
    pub fn to_arrays(&self) -> ([f32; 3], [f32; 4], [f32; 3]) {
        (self.position.into(), self.rotation.into(), self.scale.into())
    }

    /// Whether no part is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }

    /// Turned so that its -z axis points at `target`, and its y axis as near to `up` as that allows.
    /// Degenerate input is treated as in [`aligned_by`](Self::aligned_by).
    #[must_use]
    pub fn looking_at(self, target: impl Into<[f32; 3]>, up: impl Into<[f32; 3]>) -> Self {
        self.aligned_by(Vec3::NEG_Z, Vec3::from(target.into()) - self.position, Vec3::Y, up)
    }

    /// Turned so that its own `main_axis` points along `main_direction`, and its `secondary_axis` as
    /// near to `secondary_direction` as that allows. None of them needs unit length.
    ///
    /// If a main vector is zero or not finite, the rotation stays as it is. If a secondary one is, or
    /// is parallel to its main one, the result is the shortest turn from the identity.
    ///
    /// ```
    /// use anim_core::{Transform, glam::Vec3};
    ///
    /// let arrow = Transform::IDENTITY.aligned_by(Vec3::X, [0.0, 5.0, 0.0], Vec3::Z, Vec3::Z);
    /// assert!((arrow * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
    /// ```
    #[must_use]
    pub fn aligned_by(
        self,
        main_axis: impl Into<[f32; 3]>,
        main_direction: impl Into<[f32; 3]>,
        secondary_axis: impl Into<[f32; 3]>,
        secondary_direction: impl Into<[f32; 3]>,
    ) -> Self {
        let main = (direction(widen(main_axis.into())), direction(widen(main_direction.into())));
        let (Some(from), Some(to)) = main else { return self };
        let sides = across(from, widen(secondary_axis.into())).zip(across(to, widen(secondary_direction.into())));
        let (from_side, to_side) = sides.unwrap_or_else(|| {
            let side = across(from, DVec3::Y).unwrap_or(DVec3::X);
            (side, carry(from, to, side))
        });
        let (from_third, to_third) = (from.cross(from_side), to.cross(to_side));
        let turned = |axis: usize| to * from[axis] + to_side * from_side[axis] + to_third * from_third[axis];
        self.with_rotation(rotation_of([0, 1, 2].map(turned)))
    }

    /// `child` first and then `self`, part by part. That drops the shear of a rotated child under an
    /// uneven scale, which the product of two [`GlobalTransform`](crate::GlobalTransform)s keeps.
    #[inline]
    #[must_use]
    pub fn mul_transform(&self, child: Self) -> Self {
        let rotation = quat::mul(self.rotation.into(), child.rotation.into());
        Self::new(self.mul_vec3(child.position), rotation, self.scale * child.scale)
    }

    /// A point of its own space, in the parent's.
    #[inline]
    pub fn mul_vec3(&self, point: impl Into<[f32; 3]>) -> Vec3 {
        let scaled = self.scale * Vec3::from(point.into());
        Vec3::from(quat::rotate(self.rotation.into(), scaled.into())) + self.position
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        self.mul_transform(child)
    }
}

impl MulAssign for Transform {
    #[inline]
    fn mul_assign(&mut self, child: Self) {
        *self = *self * child;
    }
}

impl Mul<Vec3> for Transform {
    type Output = Vec3;

    #[inline]
    fn mul(self, point: Vec3) -> Vec3 {
        self.mul_vec3(point)
    }
}
