//! How the values of a channel combine.

use super::kinds::Channel;
use super::value::Raw;
use crate::math::quat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algebra {
    /// Changes add: position and floats.
    Offset,
    /// Changes multiply: scale and colour.
    Factor,
    /// Changes compose about the local axes.
    Rotation,
    /// A change replaces the value: visibility, held as 0 or 1.
    Switch,
}

impl Algebra {
    /// The change that changes nothing.
    #[inline(always)]
    pub(crate) const fn identity(self) -> Raw {
        match self {
            Self::Offset | Self::Switch => [0.0; 4],
            Self::Factor => [1.0; 4],
            Self::Rotation => quat::IDENTITY,
        }
    }
}

impl Channel {
    #[inline(always)]
    pub(crate) const fn algebra(self) -> Algebra {
        match self {
            Self::Position | Self::Float(_) => Algebra::Offset,
            Self::Scale | Self::Color => Algebra::Factor,
            Self::Rotation => Algebra::Rotation,
            Self::Visibility => Algebra::Switch,
        }
    }
}

/// `by_width!(channel, N => body)` runs the body with the channel's width as the constant `N`.
macro_rules! by_width {
    ($channel:expr, $n:ident => $body:expr) => {
        match $channel.width() {
            3 => {
                const $n: usize = 3;
                $body
            }
            4 => {
                const $n: usize = 4;
                $body
            }
            _ => {
                const $n: usize = 1;
                $body
            }
        }
    };
}
pub(crate) use by_width;
