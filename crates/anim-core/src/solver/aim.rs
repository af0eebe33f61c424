//! A look-at.

use alloc::vec;
use alloc::vec::Vec;
use core::f32::consts::FRAC_PI_2;

use super::checks::{axis, cone, line_of_descent, share, vector};
use crate::asset::Rig;
use crate::error::{Result, in_range};

/// Turns a joint until one of its axes points at the [`Goal`](crate::Goal): a head, an eye or a turret.
///
/// The turn is held to a cone. It fades out as the target goes from 150 to 180 degrees behind, so nothing flips.
///
/// ```
/// use anim_core::Aim;
///
/// # let (chest, neck, head) = (3, 4, 5);
/// let look = Aim::new(head, [0.0, 0.0, 1.0]).eye([0.0, 0.08, 0.08]).shared_with([(chest, 0.2), (neck, 0.3)]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Aim {
    pub(crate) joint: usize,
    /// The joints above it that help, parent first, each with its share of the whole turn.
    pub(crate) helpers: Vec<(usize, f32)>,
    pub(crate) forward: [f32; 3],
    pub(crate) eye: [f32; 3],
    pub(crate) up: [f32; 3],
    pub(crate) cone: f32,
}

impl Aim {
    /// Aims `forward`, which is a direction in the joint's own space.
    pub fn new(joint: usize, forward: impl Into<[f32; 3]>) -> Self {
        Self { joint, helpers: vec![], forward: forward.into(), eye: [0.0; 3], up: [0.0, 1.0, 0.0], cone: FRAC_PI_2 }
    }

    /// Where the line of sight starts, in the joint's own space. A target that is nearer to the joint than the
    /// eye changes nothing.
    pub fn eye(self, offset: impl Into<[f32; 3]>) -> Self {
        Self { eye: offset.into(), ..self }
    }

    /// The axis of the joint that rolls toward the [pole](crate::Goal::pole_direction) of a goal. The default is +Y.
    pub fn up(self, axis: impl Into<[f32; 3]>) -> Self {
        Self { up: axis.into(), ..self }
    }

    /// The largest turn away from the animated pose, from 0 to π. The default is a right angle.
    pub fn cone(self, radians: f32) -> Self {
        Self { cone: radians, ..self }
    }

    /// Lets joints above it take part, parent first, each with its share of the turn. The shares may sum to at
    /// most 1, and the aiming joint takes what is left.
    pub fn shared_with(self, joints: impl IntoIterator<Item = (usize, f32)>) -> Self {
        Self { helpers: joints.into_iter().collect(), ..self }
    }

    pub(super) fn check(&mut self, rig: &Rig) -> Result<()> {
        line_of_descent(rig, &Vec::from_iter(self.helpers.iter().map(|helper| helper.0).chain([self.joint])))?;
        for helper in &mut self.helpers {
            helper.1 = share("a share of an aim", helper.1)?;
        }
        let sum: f64 = self.helpers.iter().map(|helper| f64::from(helper.1)).sum();
        in_range("the sum of the shares of an aim", sum, sum <= 1.0 + 1e-6, "at most 1")?;
        self.forward = axis("the forward axis of an aim", self.forward)?;
        self.up = axis("the up axis of an aim", self.up)?;
        self.eye = vector("the eye of an aim", self.eye)?;
        self.cone = cone("the cone of an aim", self.cone)?;
        Ok(())
    }
}
