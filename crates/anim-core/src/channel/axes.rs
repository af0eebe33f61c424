//! Naming some of the numbers of a vector.

use core::ops::BitOr;

use super::kinds::Channel;

/// A set of the axes of a position or a scale, or of the components of a colour.
///
/// ```
/// use anim_core::{Axes, Color, Tween, Value};
///
/// let walk = Tween::to(Value::position([4.0, 0.0, 2.0]), 1.0).only(Axes::X | Axes::Z);
/// let vanish = Tween::to(Color::TRANSPARENT, 0.3).only(Axes::ALPHA);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Axes(pub(crate) u8);

impl Axes {
    /// The first axis, which for a colour is red.
    pub const X: Self = Self(1);
    /// The second axis, which for a colour is green.
    pub const Y: Self = Self(2);
    /// The third axis, which for a colour is blue.
    pub const Z: Self = Self(4);
    /// Red, green and blue.
    pub const RGB: Self = Self(7);
    /// The alpha of a colour.
    pub const ALPHA: Self = Self(8);

    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(15);

    /// All that a channel has.
    #[inline]
    pub(crate) const fn of(channel: Channel) -> Self {
        Self((1 << channel.width()) - 1)
    }

    #[inline]
    pub(crate) fn has(self, axis: usize) -> bool {
        self.0 >> axis & 1 == 1
    }

    #[inline]
    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl BitOr for Axes {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
