//! The short way over the commonest boundaries: a tween or a spring at its own speed starts, or a tween starts its
//! next leg.
//!
//! At speed 1 every number of [`Timing`](super::Timing) is a whole one, so integers give the same bits.

use super::entry::Header;
use super::entry_block::Headers;
use super::flags::{ACTIVE, Kind, MOVING};
use super::record::{Layer, state};
use crate::support::{Flicks, SECOND};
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

#[inline(always)]
fn is_simple(layer: &Layer) -> bool {
    layer.details.is_none()
        && layer.speed == 1.0
        && !layer.is(!(state::PING_PONG | state::UNPLAYED))
        && (Flicks(1)..EPOCH).contains(&layer.duration)
}

impl Wrap {
    /// Starts the entry of a layer that has just been played, if that is of the simple kind and begins `now`.
    #[inline]
    pub(crate) fn begin(layer: &Layer, now: Flicks, header: &mut Header) -> Option<Self> {
        let &Layer { anchor, position, duration, weight, .. } = layer;
        let unit = if header.is(Kind::Spring) { SECOND } else { header.is(Kind::Tween).then_some(duration)? };
        (is_simple(layer) && anchor == now && position.is_zero() && weight > 0.0).then(|| {
            let flags = header.flags | ACTIVE | MOVING;
            *header = Header { flags, weight, origin: now.0 as i32, progress: 0.0, span: unit.to_f32(), ..*header };
            Self { time: now, duration, mirrored: false }
        })
    }

    /// The one boundary that a layer has passed in the latest tick, if it is of the simple kind.
    #[inline]
    pub(crate) fn of(layer: &Layer, clocks: &Clocks) -> Option<Self> {
        let &Layer { anchor, position, duration, .. } = layer;
        let clock = &clocks[layer.clock];
        let reached = position + (clock.now - anchor);
        let limit = layer.timeline().total().map_or(EXACT, |total| total.min(EXACT));
        if !(is_simple(layer) && anchor <= clock.before && !position.is_negative() && reached < limit) {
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
