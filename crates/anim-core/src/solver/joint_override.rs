//! A transform that the host gives for one joint, and the velocity of a joint.

use glam::Vec3;

use super::checks::share;
use crate::channel::unit_rotation;
use crate::error::{Result, finite};
use crate::math::{Transform, quat};

/// How a joint moves, from [`JointsMut::animated_velocity`](crate::JointsMut::animated_velocity).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointVelocity {
    /// That of the joint's origin, in units per second.
    pub linear: Vec3,
    /// The axis that it turns about, as long as the radians per second.
    pub angular: Vec3,
}

impl JointVelocity {
    pub(crate) const ZERO: Self = Self { linear: Vec3::ZERO, angular: Vec3::ZERO };
}

/// The host's own transform for one joint, which is blended over the layers as an Override layer would be.
///
/// The joint takes the rotation. It keeps its scale, and also its position unless it is a root or you ask
/// [`with_position`](Self::with_position). So bones keep their lengths.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct JointOverride {
    pub(crate) position: [f32; 3],
    pub(crate) rotation: [f32; 4],
    pub(crate) weight: f32,
    pub(crate) velocity: JointVelocity,
    pub(crate) is_in_world: bool,
    pub(crate) moves: bool,
}

impl JointOverride {
    /// A transform relative to the joint's parent, at weight 1.
    pub fn local(transform: impl Into<Transform>) -> Self {
        let (position, rotation, _) = transform.into().to_arrays();
        Self { position, rotation, weight: 1.0, velocity: JointVelocity::ZERO, is_in_world: false, moves: false }
    }

    /// A transform in the world, at weight 1, such as that of a ragdoll's body.
    ///
    /// It is made local against the pose that all overrides would give at full weight. So a partly blended ragdoll
    /// keeps its shape.
    pub fn world(transform: impl Into<Transform>) -> Self {
        Self { is_in_world: true, ..Self::local(transform) }
    }

    /// How much it counts, from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Lets the joint take the position too. Ask for it on the hips of a ragdoll.
    pub fn with_position(self) -> Self {
        Self { moves: true, ..self }
    }

    /// How it moves, in the same space as its transform. The default is not at all.
    ///
    /// Only [`release_all`](crate::JointsMut::release_all) uses it, so that the joint goes on moving as its body did.
    pub fn velocity(self, linear: impl Into<[f32; 3]>, angular: impl Into<[f32; 3]>) -> Self {
        Self { velocity: JointVelocity { linear: linear.into().into(), angular: angular.into().into() }, ..self }
    }

    /// Where its velocity takes it in some time.
    pub(crate) fn after(self, seconds: f32) -> Self {
        let JointVelocity { linear, angular } = self.velocity;
        let turn = quat::from_axis_angle(angular.into(), angular.length() * seconds);
        Self {
            position: (Vec3::from(self.position) + linear * seconds).into(),
            rotation: turn.map_or(self.rotation, |turn| quat::mul(turn, self.rotation)),
            ..self
        }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        let velocities = [self.velocity.linear, self.velocity.angular].map(<[f32; 3]>::from);
        finite("the velocity of an override", velocities.as_flattened())?;
        finite("the position of an override", &self.position)?;
        let rotation = unit_rotation("the rotation of an override", self.rotation)?;
        Ok(Self { rotation, weight: share("the weight of an override", self.weight)?, ..self })
    }
}
