//! Counting through the frames of a sprite sheet.

use core::ops::RangeInclusive;

use super::description::{Content, Motion};
use super::options::{Blend, End};
use super::part::{Part, PartKind};
use crate::error::{Error, Result, at_most, in_range};
use crate::support::Flicks;

/// An `f32` holds every whole number below this.
const MAX_FRAMES: usize = 1 << 24;

/// Sets a float to each of some frame numbers in turn, and to nothing in between.
///
/// Every frame shows for the same time, the last one too. Like a tween, it takes its float over from
/// other flipbooks, tweens and springs, and its last frame becomes the base.
///
/// ```
/// use anim_core::{Flipbook, Playable};
///
/// let run = Flipbook::new(0, 8..=15, 12.0).looping();
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a motion does nothing until it is played"]
pub struct Flipbook {
    float: u16,
    first: u32,
    last: u32,
    rate: f64,
}

impl Flipbook {
    /// Shows `frames` in the float of this index. To count down, play it at a negative speed.
    pub fn new(float: u16, frames: RangeInclusive<u32>, frames_per_second: impl Into<f64>) -> Self {
        Self { float, first: *frames.start(), last: *frames.end(), rate: frames_per_second.into() }
    }

    fn part(self) -> Result<Part> {
        let Self { float, first, last, rate } = self;
        in_range("the frame rate of a flipbook", rate, (0.02..=1e4).contains(&rate), "from 0.02 to 1e4")?;
        at_most("frames of a flipbook", (last as usize).saturating_add(1), MAX_FRAMES)?;
        let count = last.checked_sub(first).ok_or(Error::Empty { what: "the frames of a flipbook" })? + 1;
        let duration = Flicks::from_seconds(1.0 / rate) * count.into();
        let part = Part::new(PartKind::Flipbook { float, first, count }, Blend::Override, duration, End::Commit);
        Ok(Part { takes_over: true, ..part })
    }
}

impl From<Flipbook> for Motion {
    fn from(flipbook: Flipbook) -> Self {
        Self::of(flipbook.part().map(Content::Part))
    }
}
