//! The easings by name.

use super::Part;
use crate::error::{Result, finite, in_range};
use crate::stack::{EASE, EASE_IN, EASE_OUT, family};

/// How progress runs from 0 to 1. Every easing is exact at both ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Ease {
    /// At a constant rate.
    #[default]
    Linear,
    /// Starts with the square.
    InQuad,
    /// Ends with the square.
    OutQuad,
    /// Starts and ends with the square.
    InOutQuad,
    /// Starts with the cube.
    InCubic,
    /// Ends with the cube.
    OutCubic,
    /// Starts and ends with the cube.
    InOutCubic,
    /// Starts with the fourth power.
    InQuart,
    /// Ends with the fourth power.
    OutQuart,
    /// Starts and ends with the fourth power.
    InOutQuart,
    /// Starts with the fifth power.
    InQuint,
    /// Ends with the fifth power.
    OutQuint,
    /// Starts and ends with the fifth power.
    InOutQuint,
    /// Starts with a quarter of a sine wave.
    InSine,
    /// Ends with a quarter of a sine wave.
    OutSine,
    /// Starts and ends with a quarter of a sine wave.
    InOutSine,
    /// Starts with an exponential.
    InExpo,
    /// Ends with an exponential.
    OutExpo,
    /// Starts and ends with an exponential.
    InOutExpo,
    /// Starts with a quarter circle.
    InCirc,
    /// Ends with a quarter circle.
    OutCirc,
    /// Starts and ends with a quarter circle.
    InOutCirc,
    /// Starts with an overshoot of a tenth.
    InBack,
    /// Ends with an overshoot of a tenth.
    OutBack,
    /// Starts and ends with an overshoot of a tenth.
    InOutBack,
    /// Starts with a swinging overshoot.
    InElastic,
    /// Ends with a swinging overshoot.
    OutElastic,
    /// Starts and ends with a swinging overshoot.
    InOutElastic,
    /// Starts with bounces.
    InBounce,
    /// Ends with bounces.
    OutBounce,
    /// Starts and ends with bounces.
    InOutBounce,
    /// A cubic Bezier with the control points `x1, y1, x2, y2`, as in CSS. Both x lie from 0 to 1.
    Bezier(f32, f32, f32, f32),
}

impl Ease {
    /// The bits for a lane's flags, and the control points.
    #[inline]
    pub(crate) fn encode(self) -> Result<(u32, [f32; 4])> {
        const BOTH: u32 = EASE_IN | EASE_OUT;
        let bits = match self {
            Self::Linear => EASE_IN,
            Self::InQuad => EASE_IN | family::QUAD,
            Self::OutQuad => EASE_OUT | family::QUAD,
            Self::InOutQuad => BOTH | family::QUAD,
            Self::InCubic => EASE_IN | family::CUBIC,
            Self::OutCubic => EASE_OUT | family::CUBIC,
            Self::InOutCubic => BOTH | family::CUBIC,
            Self::InQuart => EASE_IN | family::QUART,
            Self::OutQuart => EASE_OUT | family::QUART,
            Self::InOutQuart => BOTH | family::QUART,
            Self::InQuint => EASE_IN | family::QUINT,
            Self::OutQuint => EASE_OUT | family::QUINT,
            Self::InOutQuint => BOTH | family::QUINT,
            Self::InSine => EASE_IN | family::SINE,
            Self::OutSine => EASE_OUT | family::SINE,
            Self::InOutSine => BOTH | family::SINE,
            Self::InExpo => EASE_IN | family::EXPO,
            Self::OutExpo => EASE_OUT | family::EXPO,
            Self::InOutExpo => BOTH | family::EXPO,
            Self::InCirc => EASE_IN | family::CIRC,
            Self::OutCirc => EASE_OUT | family::CIRC,
            Self::InOutCirc => BOTH | family::CIRC,
            Self::InBack => EASE_IN | family::BACK,
            Self::OutBack => EASE_OUT | family::BACK,
            Self::InOutBack => BOTH | family::BACK,
            Self::InElastic => EASE_IN | family::ELASTIC,
            Self::OutElastic => EASE_OUT | family::ELASTIC,
            Self::InOutElastic => BOTH | family::ELASTIC,
            Self::InBounce => EASE_IN | family::BOUNCE,
            Self::OutBounce => EASE_OUT | family::BOUNCE,
            Self::InOutBounce => BOTH | family::BOUNCE,
            Self::Bezier(x1, y1, x2, y2) => {
                finite("a Bezier control point", &[y1, y2])?;
                for x in [x1, x2] {
                    in_range("the x of a Bezier control point", x.into(), (0.0..=1.0).contains(&x), "from 0 to 1")?;
                }
                return Ok((EASE_IN | family::BEZIER, [x1, y1, x2, y2]));
            }
        };
        Ok((bits, [0.0; 4]))
    }

    #[inline]
    pub(super) fn impose(self, mut part: Part) -> Result<Part> {
        let bits;
        (bits, part.bezier) = self.encode()?;
        part.lane.header.flags = part.lane.header.flags & !EASE | bits;
        Ok(part)
    }
}
