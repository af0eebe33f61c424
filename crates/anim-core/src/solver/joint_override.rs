//! A transform that the host gives for one joint.

use super::checks::share;
use crate::channel::unit_rotation;
use crate::error::{Result, finite};
use crate::math::Transform;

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
    pub(crate) is_in_world: bool,
    pub(crate) moves: bool,
}

impl JointOverride {
    /// A transform relative to the joint's parent, at weight 1.
    pub fn local(transform: impl Into<Transform>) -> Self {
        let (position, rotation, _) = transform.into().to_arrays();
        Self { position, rotation, weight: 1.0, is_in_world: false, moves: false }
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

    pub(crate) fn checked(self) -> Result<Self> {
        finite("the position of an override", &self.position)?;
        let rotation = unit_rotation("the rotation of an override", self.rotation)?;
        Ok(Self { rotation, weight: share("the weight of an override", self.weight)?, ..self })
    }
}
