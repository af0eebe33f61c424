//! The short way over the commonest boundary: an endless tween at its own speed starts its next leg.
//!
//! At speed 1 every number of [`Timing`](super::Timing) is a whole one, so integers give the same bits.

use super::entry_block::Headers;
use super::record::{Layer, state};
use crate::support::Flicks;
use crate::time::{Clocks, EPOCH};

/// Below this, the sums and the rounding of positions in f64 are exact.
const EXACT: Flicks = Flicks(1 << 50);

/// The start of a leg.
#[derive(Clone, Copy)]
pub(crate) struct Wrap {
    /// On the layer's clock.
    pub(crate) time: Flicks,
    duration: Flicks,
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
        let simple = layer.details.is_none()
            && (layer.speed, layer.legs) == (1.0, 0)
            && !layer.is(!(state::PING_PONG | state::UNPLAYED))
            && (Flicks(1)..EPOCH).contains(&duration)
            && (anchor <= clock.before && !position.is_negative() && reached < EXACT);
        if !simple {
            return None;
        }
        let leg = layer.timeline().leg((reached.0 as u64 / duration.0 as u64) as i64);
        let time = anchor + (leg.start - position);
        (time - duration..time).contains(&clock.before).then_some(Self { time, duration, mirrored: leg.mirrored })
    }

    /// Just before the leg ends.
    #[inline]
    pub(crate) fn due(self) -> Flicks {
        self.time + self.duration - Flicks(2)
    }

    /// Starts the leg in the entry of a tween.
    #[inline]
    pub(crate) fn write(self, entries: &mut Headers, lane: usize) {
        let span = self.duration.to_f32();
        entries.origin[lane] = self.time.0 as i32;
        (entries.progress[lane], entries.span[lane]) = if self.mirrored { (1.0, -span) } else { (0.0, span) };
    }
}
