//! The short way over the commonest boundary: an endless tween at its own speed starts its next leg.
//!
//! At speed 1 every number of [`Timing`](super::Timing) is a whole one, so integers give the same bits.

use super::ramp::EPOCH;
use super::{Clocks, Layer, state};
use crate::stack::Plane;

/// Below this, the sums and the rounding of positions in f64 are exact.
const EXACT: i64 = 1 << 50;

/// The start of a leg.
#[derive(Clone, Copy)]
pub(crate) struct Wrap {
    /// On the layer's clock.
    pub(crate) time: i64,
    duration: i64,
    /// It is the way home of a ping-pong, and so ends no cycle.
    pub(crate) mirrored: bool,
}

impl Wrap {
    /// The one boundary that a layer has passed in the latest tick, if it is of the simple kind.
    #[inline]
    pub(crate) fn of(layer: &Layer, clocks: &Clocks) -> Option<Self> {
        let &Layer { anchor, position, duration, .. } = layer;
        let clock = &clocks[layer.clock];
        let reached = position + (clock.now - anchor);
        let simple = layer.extra.is_none()
            && (layer.speed, layer.legs) == (1.0, 0)
            && !layer.is(!(state::PING_PONG | state::UNPLAYED))
            && (1..EPOCH).contains(&duration)
            && (anchor <= clock.before && 0 <= position && reached < EXACT);
        if !simple {
            return None;
        }
        let leg = layer.timeline().leg((reached as u64 / duration as u64) as i64);
        let time = anchor + (leg.start - position);
        (time - duration..time).contains(&clock.before).then_some(Self { time, duration, mirrored: leg.mirrored })
    }

    /// Just before the leg ends.
    #[inline]
    pub(crate) fn due(self) -> i64 {
        self.time + self.duration - 2
    }

    /// Starts the leg in the lane of a tween.
    #[inline]
    pub(crate) fn write(self, plane: &mut Plane, lane: usize) {
        let span = self.duration as f32;
        plane.origin[lane] = self.time as i32;
        (plane.progress[lane], plane.span[lane]) = if self.mirrored { (1.0, -span) } else { (0.0, span) };
    }
}
