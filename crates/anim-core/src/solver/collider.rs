//! The shapes that spring bones keep out of.

use super::checks::{axis, distance, vector};
use crate::asset::Rig;
use crate::error::{Result, index_below};

/// A shape that pushes the tails of [`SpringBones`](crate::SpringBones) out.
///
/// It moves with a joint, and its points are in that joint's space. With `None` for the joint it is in model space.
/// A radius is in the units of model space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    pub(crate) joint: Option<usize>,
    pub(crate) point: [f32; 3],
    /// From one end of a capsule to the other, which is zero for a sphere, or the normal of a plane.
    pub(crate) axis: [f32; 3],
    /// `None` for a plane.
    pub(crate) radius: Option<f32>,
}

impl Collider {
    /// A ball.
    pub fn sphere(joint: impl Into<Option<usize>>, center: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { joint: joint.into(), point: center.into(), axis: [0.0; 3], radius: Some(radius) }
    }

    /// All points within `radius` of the line from `start` to `end`.
    pub fn capsule(
        joint: impl Into<Option<usize>>,
        start: impl Into<[f32; 3]>,
        end: impl Into<[f32; 3]>,
        radius: f32,
    ) -> Self {
        let (point, end) = (start.into(), end.into());
        Self { joint: joint.into(), point, axis: [0, 1, 2].map(|axis| end[axis] - point[axis]), radius: Some(radius) }
    }

    /// All points behind a plane. Tails stay on the side that the normal points to.
    pub fn plane(joint: impl Into<Option<usize>>, point: impl Into<[f32; 3]>, normal: impl Into<[f32; 3]>) -> Self {
        Self { joint: joint.into(), point: point.into(), axis: normal.into(), radius: None }
    }

    pub(super) fn check(&mut self, rig: &Rig) -> Result<()> {
        self.joint.map_or(Ok(()), |joint| index_below("joint", joint, rig.joint_count()))?;
        self.point = vector("a point of a collider", self.point)?;
        self.radius = self.radius.map(|radius| distance("the radius of a collider", radius)).transpose()?;
        self.axis = match self.radius {
            Some(_) => vector("a point of a collider", self.axis)?,
            None => axis("the normal of a collider", self.axis)?,
        };
        Ok(())
    }
}
