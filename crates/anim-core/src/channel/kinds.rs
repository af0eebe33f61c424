//! Naming channels, one at a time and in sets.

use core::fmt;
use core::ops::{BitAnd, BitOr, BitOrAssign, Not};

/// One animated property of a target or a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// The local position.
    Position,
    /// The local rotation.
    Rotation,
    /// The local scale.
    Scale,
    /// The linear colour.
    Color,
    /// Whether it is shown.
    Visibility,
    /// One of any number of floats: a material property, a morph weight, the power of a lamp.
    Float(u16),
}

impl Channel {
    pub(crate) const TRANSFORM: [Self; 3] = [Self::Position, Self::Rotation, Self::Scale];
    /// How many channels come before the floats.
    pub(crate) const FIXED: usize = 5;

    /// The place of the channel in the order of the variants.
    #[inline(always)]
    pub(crate) const fn code(self) -> usize {
        match self {
            Self::Position => 0,
            Self::Rotation => 1,
            Self::Scale => 2,
            Self::Color => 3,
            Self::Visibility => 4,
            Self::Float(index) => Self::FIXED + index as usize,
        }
    }

    #[inline(always)]
    pub(crate) const fn of_code(code: usize) -> Self {
        match code {
            0 => Self::Position,
            1 => Self::Rotation,
            2 => Self::Scale,
            3 => Self::Color,
            4 => Self::Visibility,
            _ => Self::Float((code - Self::FIXED) as u16),
        }
    }

    /// The position of the channel's bit in [`Channels`].
    #[inline(always)]
    pub(crate) fn kind(self) -> usize {
        self.code().min(Self::FIXED)
    }

    /// How many floats a value has.
    #[inline(always)]
    pub(crate) const fn width(self) -> usize {
        match self {
            Self::Position | Self::Scale => 3,
            Self::Rotation | Self::Color => 4,
            Self::Visibility | Self::Float(_) => 1,
        }
    }
}

/// A set of kinds of channel. All floats count as one kind.
///
/// ```
/// use anim_core::{Channel, Channels};
///
/// let moved = Channels::POSITION | Channels::ROTATION;
/// assert!(moved.contains(Channel::Position));
/// assert!(Channels::TRANSFORM.contains(moved));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Channels(pub(crate) u8);

impl Channels {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// The position.
    pub const POSITION: Self = Self(1);
    /// The rotation.
    pub const ROTATION: Self = Self(2);
    /// The scale.
    pub const SCALE: Self = Self(4);
    /// The colour.
    pub const COLOR: Self = Self(8);
    /// The visibility.
    pub const VISIBILITY: Self = Self(16);
    /// The floats.
    pub const FLOATS: Self = Self(32);
    /// Position, rotation and scale.
    pub const TRANSFORM: Self = Self(7);
    /// Every kind.
    pub const ALL: Self = Self(63);

    /// Whether all of `other` is in the set.
    #[inline]
    pub fn contains(self, other: impl Into<Self>) -> bool {
        other.into().0 & !self.0 == 0
    }

    /// Whether any of `other` is in the set.
    #[inline]
    pub fn intersects(self, other: impl Into<Self>) -> bool {
        other.into().0 & self.0 != 0
    }

    /// Whether the set is [`NONE`](Self::NONE).
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl From<Channel> for Channels {
    #[inline]
    fn from(channel: Channel) -> Self {
        Self(1 << channel.kind())
    }
}

impl BitOr for Channels {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Channels {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Channels {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Channels {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0 & Self::ALL.0)
    }
}

impl fmt::Debug for Channels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 6] = ["POSITION", "ROTATION", "SCALE", "COLOR", "VISIBILITY", "FLOATS"];
        let mut names = crate::support::ones(self.0).map(|kind| NAMES[kind]);
        f.write_str(names.next().unwrap_or("NONE"))?;
        names.try_for_each(|name| write!(f, " | {name}"))
    }
}
