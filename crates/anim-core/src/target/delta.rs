//! Changes that the host works out itself.

use core::f32::consts::TAU;

use super::column::Change;
use crate::channel::{Channel, Raw, pad, unit_rotation};
use crate::error::{Error, Result, finite};
use crate::math::quat;

/// One tick's changes to a target, each relative to its base. Every part is optional.
///
/// Nothing accumulates: a part that is not handed in again returns to the base. Deltas need no
/// clips and no clocks, and where layers play as well they act as the topmost additive one.
///
/// ```
/// use anim_core::{Animator, Delta, Ownership, Segment, Serial, Transform};
///
/// let mut anim = Animator::new();
/// let mut icon = Transform::from_scale([2.0; 3]);
/// let id = anim.register(&icon, Ownership::HUD)?;
///
/// anim.set_delta(id, &Delta::new().scale([1.5; 3]).angle(0.1))?;
/// anim.apply([Segment::one(&id, &mut icon)], &Serial)?;
/// assert_eq!(icon.scale.x, 3.0);
///
/// anim.apply([Segment::one(&id, &mut icon)], &Serial)?;
/// assert_eq!(icon.scale.x, 2.0);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Delta<'a> {
    offset: Option<[f32; 3]>,
    turn: Option<RotationDelta>,
    scale: Option<[f32; 3]>,
    tint: Option<(Raw, f32)>,
    visible: Option<bool>,
    floats: &'a [(u16, f32)],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum RotationDelta {
    About([f32; 3], f32),
    By(Raw),
}

const Z: [f32; 3] = [0.0, 0.0, 1.0];

impl<'a> Delta<'a> {
    /// No change to anything.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds to the position.
    #[inline]
    pub fn offset(self, offset: impl Into<[f32; 3]>) -> Self {
        Self { offset: Some(offset.into()), ..self }
    }

    /// Turns about the local Z axis.
    #[inline]
    pub fn angle(self, radians: f32) -> Self {
        self.angle_about(Z, radians)
    }

    /// Turns about a local axis of any length.
    #[inline]
    pub fn angle_about(self, axis: impl Into<[f32; 3]>, radians: f32) -> Self {
        Self { turn: Some(RotationDelta::About(axis.into(), radians)), ..self }
    }

    /// Turns by a quaternion, about the local axes.
    #[inline]
    pub fn rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { turn: Some(RotationDelta::By(rotation.into())), ..self }
    }

    /// Multiplies the scale, axis by axis.
    #[inline]
    pub fn scale(self, multiplier: impl Into<[f32; 3]>) -> Self {
        Self { scale: Some(multiplier.into()), ..self }
    }

    /// Multiplies the colour, alpha included, by `tint` to the extent of `weight`, which is clamped
    /// to run from 0 to 1. It reaches the target's colour slots too.
    #[inline]
    pub fn tint(self, tint: impl Into<[f32; 4]>, weight: f32) -> Self {
        Self { tint: Some((tint.into(), weight)), ..self }
    }

    /// Shows or hides.
    #[inline]
    pub fn visible(self, visible: bool) -> Self {
        Self { visible: Some(visible), ..self }
    }

    /// Adds to floats, given as `(index, offset)`.
    #[inline]
    pub fn floats(self, offsets: &'a [(u16, f32)]) -> Self {
        Self { floats: offsets, ..self }
    }

    /// The error that handing it in would give, for a host that checks a batch before it hands in any.
    #[inline(always)]
    pub fn check(&self) -> Result<()> {
        if self.is_plainly_good() { Ok(()) } else { self.check_each_part() }
    }

    /// Passes nearly all good deltas with one comparison: a sum is finite only if all its terms are.
    #[inline(always)]
    fn is_plainly_good(&self) -> bool {
        let sum = |[x, y, z, w]: Raw| (x + y) + (z + w);
        let (turn, has_length) = match self.turn {
            Some(RotationDelta::About([x, y, z], radians)) => (sum([x, y, z, radians]), [x, y, z] != [0.0; 3]),
            Some(RotationDelta::By(rotation)) => (sum(rotation), rotation != [0.0; 4]),
            None => (0.0, true),
        };
        let vectors =
            self.offset.map_or(0.0, |offset| sum(pad(offset))) + self.scale.map_or(0.0, |scale| sum(pad(scale)));
        let tint = self.tint.map_or(0.0, |(tint, weight)| sum(tint) + weight);
        has_length && self.floats.iter().fold(turn + vectors + tint, |sum, (_, offset)| sum + offset).is_finite()
    }

    #[cold]
    fn check_each_part(self) -> Result<()> {
        match self.turn {
            Some(RotationDelta::About(axis, radians)) => {
                finite("the axis or angle of a delta", &[axis[0], axis[1], axis[2], radians])?;
                if axis == [0.0; 3] {
                    return Err(Error::ZeroRotation { what: "the axis of a delta" });
                }
            }
            Some(RotationDelta::By(rotation)) => drop(unit_rotation("the rotation of a delta", rotation)?),
            None => {}
        }
        self.offset.map_or(Ok(()), |offset| finite("the offset of a delta", &offset))?;
        self.scale.map_or(Ok(()), |scale| finite("the scale of a delta", &scale))?;
        if let Some((tint, weight)) = self.tint {
            finite("the tint of a delta", &tint)?;
            finite("the weight of a tint", &[weight])?;
        }
        self.floats.iter().try_for_each(|&(_, offset)| finite("a float of a delta", &[offset]))
    }

    /// The multiplier that a checked delta puts on the colour.
    #[inline(always)]
    pub(super) fn color_change(&self) -> Option<Change> {
        let (tint, weight) = self.tint?;
        Some(Change::of(if weight >= 1.0 { tint } else { tint.map(|x| 1.0 + (x - 1.0) * weight.max(0.0)) }))
    }

    /// The parts of a checked delta other than the colour.
    #[inline(always)]
    pub(super) fn each_change(&self, mut set: impl FnMut(Channel, Change)) {
        if let Some(offset) = self.offset {
            set(Channel::Position, Change::of(pad(offset)));
        }
        match self.turn {
            Some(RotationDelta::About(axis, radians)) => {
                let [x, y, z, _] = if axis == Z { pad(Z) } else { quat::normalize(pad(axis)).unwrap_or(pad(Z)) };
                set(Channel::Rotation, Change { value: [x, y, z, radians / TAU], is_angle: true });
            }
            Some(RotationDelta::By(rotation)) => {
                set(Channel::Rotation, Change::of(quat::normalize(rotation).unwrap_or(quat::IDENTITY)))
            }
            None => {}
        }
        if let Some(scale) = self.scale {
            set(Channel::Scale, Change::of(pad(scale)));
        }
        if let Some(visible) = self.visible {
            set(Channel::Visibility, Change::of([f32::from(visible), 0.0, 0.0, 0.0]));
        }
        for &(index, offset) in self.floats {
            set(Channel::Float(index), Change::of([offset, 0.0, 0.0, 0.0]));
        }
    }
}
