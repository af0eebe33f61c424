//! Where an IK solver is to reach or look.

use super::checks::axis;
use crate::channel::unit_rotation;
use crate::error::{Result, finite};

/// The goal of a [`TwoBones`](crate::TwoBones), an [`Aim`](crate::Aim) or a [`Chain`](crate::Chain), in world space.
///
/// ```
/// use anim_core::{Goal, glam::Quat};
///
/// let grip = Goal::at([0.3, 1.2, 0.4]).pole_direction([0.0, -1.0, 0.0]).rotation(Quat::IDENTITY);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Goal {
    pub(crate) target: [f32; 3],
    pub(crate) pole: Option<[f32; 3]>,
    pub(crate) pole_is_point: bool,
    pub(crate) rotation: Option<[f32; 4]>,
}

impl Goal {
    /// A point to reach or to look at.
    #[inline]
    pub fn at(target: impl Into<[f32; 3]>) -> Self {
        Self { target: target.into(), pole: None, pole_is_point: false, rotation: None }
    }

    /// The direction in which the knee or elbow of two bones is to point. For an aim it is the up hint: the
    /// joint rolls until its [up axis](crate::Aim::up) leans this way.
    ///
    /// Its pull fades to nothing as it comes from 10 to 1 degrees of the line to the target.
    pub fn pole_direction(self, direction: impl Into<[f32; 3]>) -> Self {
        Self { pole: Some(direction.into()), pole_is_point: false, ..self }
    }

    /// [`pole_direction`](Self::pole_direction) toward a point.
    pub fn pole_point(self, point: impl Into<[f32; 3]>) -> Self {
        Self { pole: Some(point.into()), pole_is_point: true, ..self }
    }

    /// The rotation that the end joint of two bones or of a chain is to have. Without one it keeps its local rotation.
    pub fn rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { rotation: Some(rotation.into()), ..self }
    }

    #[inline]
    pub(super) fn checked(mut self) -> Result<Self> {
        finite("the target of a goal", &self.target)?;
        match &mut self.pole {
            Some(point) if self.pole_is_point => finite("the pole of a goal", point)?,
            Some(direction) => *direction = axis("the pole of a goal", *direction)?,
            None => {}
        }
        if let Some(rotation) = &mut self.rotation {
            *rotation = unit_rotation("the rotation of a goal", *rotation)?;
        }
        Ok(self)
    }
}
