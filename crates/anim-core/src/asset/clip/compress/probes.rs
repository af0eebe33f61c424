//! The times at which clips are compared, and their values there.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::local::between;
use crate::asset::clip::layout::{CurveSource, LaidPacket, Layout};
use crate::channel::{Channel, Raw};
use crate::curve::{Interpolation, Piece};
use crate::support::Flicks;

/// How many pieces a cubic span is cut into, and the whole domain of a closure.
const CUBIC_PIECES: i64 = 4;
const CLOSURE_PIECES: i64 = 509;

/// The time `piece / pieces` of the way from one time to another.
pub(super) fn along(from: Flicks, to: Flicks, piece: i64, pieces: i64) -> Flicks {
    from + Flicks((i128::from((to - from).0) * i128::from(piece) / i128::from(pieces)) as i64)
}

/// How far a time lies from one time to another, from 0 to 1.
pub(super) fn fraction(from: Flicks, to: Flicks, time: Flicks) -> f64 {
    if from == to { 0.0 } else { ((time - from).to_f64() / (to - from).to_f64()).min(1.0) }
}

/// Sorted times between which no position, rotation or scale of these layouts has a corner or a jump, or bends much.
pub(super) fn probe_times(layouts: &[&Layout]) -> Vec<Flicks> {
    let mut probes = Vec::from([Flicks::ZERO]);
    for layout in layouts {
        probes.extend(layout.times.iter().flat_map(|times| [times.first(), times.last()]));
        let mut seen = BTreeSet::new();
        for LaidPacket { packet, times, .. } in Channel::TRANSFORM.iter().flat_map(|&own| layout.packets_of(own)) {
            for closure in (0..packet.curves.into()).filter_map(|lane| packet.closure(lane)) {
                let start = Flicks::from_seconds(closure.domain().0.into());
                probes.extend((0..=CLOSURE_PIECES).map(|piece| along(start, closure.end(), piece, CLOSURE_PIECES)));
            }
            if seen.insert((*times, packet.interpolation())) {
                add_keys(&mut probes, &layout.times[*times as usize].to_vec(), packet.interpolation());
            }
        }
    }
    probes.sort_unstable();
    probes.dedup();
    probes
}

fn add_keys(probes: &mut Vec<Flicks>, times: &[Flicks], interpolation: Interpolation) {
    probes.extend(times);
    for pair in times.windows(2) {
        if interpolation == Interpolation::Step || pair[0] == pair[1] {
            probes.push(pair[1] - Flicks(1));
        } else if interpolation == Interpolation::Cubic {
            probes.extend((1..CUBIC_PIECES).map(|piece| along(pair[0], pair[1], piece, CUBIC_PIECES)));
        }
    }
}

/// One curve of a layout, decoded as playback decodes it.
pub(super) fn sample(layout: &Layout, source: CurveSource, channel: Channel, time: Flicks) -> Raw {
    let (LaidPacket { packet, times, .. }, lane) = match source {
        CurveSource::Constant(value) => return value,
        CurveSource::Line(times, ends) => {
            let span = layout.times[times].find(time);
            return between(channel, ends[span.key as usize], ends[span.next as usize], span.t.into());
        }
        CurveSource::Packed(index, lane) => (&layout.packets[index], lane),
    };
    if let Some(closure) = packet.closure(lane) {
        return closure.sample(channel, time.seconds());
    }
    let (times, value) = (&layout.times[*times as usize], |key| packet.value(channel, key, lane));
    if packet.interpolation() == Interpolation::Linear {
        let span = times.find(time);
        return between(channel, value(span.key as usize), value(span.next as usize), span.t.into());
    }
    Piece::at(times, time, packet.interpolation(), value, |key| packet.tangents(channel, key, lane)).value(channel)
}
