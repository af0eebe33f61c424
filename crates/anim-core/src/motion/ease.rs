//! The easings by name.

use crate::error::{Result, finite, in_range};

/// How progress runs from 0 to 1. Every easing is exact at both ends.
///
/// It prints as it is written in Rust, and parses from that in any letter case, with or without `_`, `-` or spaces
/// between the words. With the feature `serde` it is stored as that string.
///
/// ```
/// use anim_core::Ease;
///
/// assert_eq!("out_back".parse(), Ok(Ease::OutBack));
/// assert_eq!(Ease::Bezier(0.25, 0.1, 0.25, 1.0).to_string(), "Bezier(0.25, 0.1, 0.25, 1)");
/// ```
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
    /// Refuses a bad Bezier.
    #[inline]
    pub(crate) fn checked(self) -> Result<Self> {
        if let Self::Bezier(x1, y1, x2, y2) = self {
            finite("a Bezier control point", &[y1, y2])?;
            for x in [x1, x2] {
                in_range("the x of a Bezier control point", x.into(), (0.0..=1.0).contains(&x), "from 0 to 1")?;
            }
        }
        Ok(self)
    }

    /// The control points of a Bezier, and zeros for any other.
    #[inline]
    pub(crate) fn control_points(self) -> [f32; 4] {
        if let Self::Bezier(x1, y1, x2, y2) = self { [x1, y1, x2, y2] } else { [0.0; 4] }
    }
}
