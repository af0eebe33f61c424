//! Values that say which channel they belong to.

use super::kinds::Channel;
use crate::error::{Error, Result, finite};
use crate::math::{Color, Transform, quat};

/// The value of any channel, padded with zeros. Visibility is 0 or 1.
pub(crate) type Raw = [f32; 4];

#[inline(always)]
pub(crate) fn pad([x, y, z]: [f32; 3]) -> Raw {
    [x, y, z, 0.0]
}

/// Whether the first `width` floats of two values have the same bits.
#[inline(always)]
pub(crate) fn same_bits(a: &Raw, b: &Raw, width: usize) -> bool {
    (0..width).fold(0, |difference, axis| difference | a[axis].to_bits() ^ b[axis].to_bits()) == 0
}

/// A rotation from the caller, normalised.
#[inline]
pub(crate) fn unit_rotation(what: &'static str, rotation: Raw) -> Result<Raw> {
    finite(what, &rotation)?;
    quat::normalize(rotation).ok_or(Error::ZeroRotation { what })
}

/// A value together with the channel that it is for.
///
/// ```
/// use anim_core::{Value, glam::Vec3};
///
/// assert_eq!(Value::position(Vec3::X), Value::Position([1.0, 0.0, 0.0]));
/// assert_eq!(Value::uniform_scale(2.0), Value::scale([2.0, 2.0, 2.0]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Value {
    /// A position, or an offset.
    Position([f32; 3]),
    /// A quaternion in xyzw order. It is normalised where it is used.
    Rotation([f32; 4]),
    /// A scale, or a multiplier.
    Scale([f32; 3]),
    /// A linear colour, or a tint.
    Color([f32; 4]),
    /// Shown or hidden.
    Visibility(bool),
    /// The index of a float, and its value or offset.
    Float(u16, f32),
    /// Position, rotation and scale together.
    Transform(Transform),
}

impl Value {
    /// A position from any vector type.
    pub fn position(position: impl Into<[f32; 3]>) -> Self {
        Self::Position(position.into())
    }

    /// A rotation from any quaternion type.
    pub fn rotation(rotation: impl Into<[f32; 4]>) -> Self {
        Self::Rotation(rotation.into())
    }

    /// A rotation about an axis of any length. A zero axis is refused where the value is used.
    pub fn rotation_about(axis: impl Into<[f32; 3]>, radians: f32) -> Self {
        let axis = axis.into();
        let refused = if axis == [0.0; 3] { 0.0 } else { f32::NAN };
        Self::Rotation(quat::from_axis_angle(axis, radians).unwrap_or([refused; 4]))
    }

    /// A scale from any vector type.
    pub fn scale(scale: impl Into<[f32; 3]>) -> Self {
        Self::Scale(scale.into())
    }

    /// The same scale on all three axes.
    pub fn uniform_scale(scale: f32) -> Self {
        Self::Scale([scale; 3])
    }

    /// A linear colour from any type with four floats.
    pub fn color(color: impl Into<[f32; 4]>) -> Self {
        Self::Color(color.into())
    }

    pub(crate) fn of_raw(channel: Channel, raw: Raw) -> Self {
        let [x, y, z, _] = raw;
        match channel {
            Channel::Position => Self::Position([x, y, z]),
            Channel::Rotation => Self::Rotation(raw),
            Channel::Scale => Self::Scale([x, y, z]),
            Channel::Color => Self::Color(raw),
            Channel::Visibility => Self::Visibility(x >= 0.5),
            Channel::Float(index) => Self::Float(index, x),
        }
    }

    /// Its channel and its checked value, or those of the position of a whole transform.
    #[inline(always)]
    pub(crate) fn first_part(&self) -> Result<(Channel, Raw)> {
        let (channel, raw) = match *self {
            Self::Position(position) => (Channel::Position, pad(position)),
            Self::Rotation(rotation) => (Channel::Rotation, rotation),
            Self::Scale(scale) => (Channel::Scale, pad(scale)),
            Self::Color(color) => (Channel::Color, color),
            Self::Visibility(visible) => (Channel::Visibility, [f32::from(visible), 0.0, 0.0, 0.0]),
            Self::Float(index, value) => (Channel::Float(index), [value, 0.0, 0.0, 0.0]),
            Self::Transform(transform) => (Channel::Position, pad(transform.position.into())),
        };
        Ok((channel, channel.checked(raw)?))
    }

    /// The checked value of each channel that it carries, rotations normalised.
    #[inline]
    pub(crate) fn parts(self) -> Result<impl Iterator<Item = (Channel, Raw)> + Clone> {
        let (mut parts, mut count) = ([self.first_part()?; 3], 1);
        if let Self::Transform(Transform { rotation, scale, .. }) = self {
            parts[1] = Self::Rotation(rotation.into()).first_part()?;
            parts[2] = Self::Scale(scale.into()).first_part()?;
            count = 3;
        }
        Ok((0..count).map(move |index| parts[index]))
    }
}

impl Channel {
    /// A value from the caller: finite, and normalised if it is a rotation.
    #[inline(always)]
    pub(crate) fn checked(self, raw: Raw) -> Result<Raw> {
        match self {
            Self::Rotation => unit_rotation(self.noun(), raw),
            _ => finite(self.noun(), &raw).map(|()| raw),
        }
    }

    /// Whether a value of the host's can serve as a base.
    #[inline]
    pub(crate) fn check_live(self, raw: Raw) -> Result<()> {
        finite(self.noun(), &raw)?;
        if self == Self::Rotation && raw == [0.0; 4] { Err(Error::ZeroRotation { what: self.noun() }) } else { Ok(()) }
    }

    /// What errors call a value of this channel.
    pub(crate) const fn noun(self) -> &'static str {
        match self {
            Self::Position => "a position",
            Self::Rotation => "a rotation",
            Self::Scale => "a scale",
            Self::Color => "a colour",
            Self::Visibility => "a visibility",
            Self::Float(_) => "a float",
        }
    }
}

impl From<Transform> for Value {
    fn from(transform: Transform) -> Self {
        Self::Transform(transform)
    }
}

impl From<Color> for Value {
    fn from(color: Color) -> Self {
        Self::Color(color.into())
    }
}
