//! Linear keys for a value that depends on several curves.

use alloc::vec::Vec;

use crate::channel::{Channel, Raw};
use crate::curve::{Interpolation, Track, arc_between, interpolate};
use crate::error::{Result, finite};
use crate::support::{Flicks, SECOND};

/// How far the keys may stray: in radians, and as a share of the size of a position.
const TOLERANCE: f64 = 1e-4;
/// Where the line between two keys is checked.
const PROBES: [f64; 3] = [0.5, 0.2, 0.8];
/// How often the stretch between two keys of the curves may be halved.
const MOST_HALVINGS: u32 = 8;
/// How often a closure is looked at, at the least, and the most times that this may make.
const CLOSURE_STEP: Flicks = Flicks(SECOND.0 / 30);
const MOST_STEPS: i64 = 1 << 16;

type Key = (Flicks, Raw);

/// The value of a track. Seconds would be moved to the nearest frame, and so miss the instant before a jump.
pub(super) fn sample(track: &Track, channel: Channel, time: Flicks) -> Raw {
    match track {
        Track::Keys(keys) => keys.sample(channel, time),
        Track::Function { .. } => track.sample(channel, time.seconds()),
    }
}

/// Keys of `value` at the times of the `inputs`, and between those where straight lines need them. Jumps stay jumps.
pub(super) fn resample(channel: Channel, inputs: &[&Track], value: impl Fn(Flicks) -> Raw) -> Result<Track> {
    let times = key_times(inputs);
    let values: Vec<_> = times.iter().map(|&(time, _)| value(time)).collect();
    finite("a value of the clip", values.as_flattened())?;
    let size = values.as_flattened().iter().fold(0.0, |size: f32, part| size.max(part.abs()));
    let mut fit = Fit { channel, size: size.into(), value, keys: Vec::new() };
    for ((time, may_jump), at) in times.into_iter().zip(values) {
        let before = if may_jump { (fit.value)(time - Flicks(1)) } else { at };
        if !fit.is_near(before, at) {
            fit.reach((time, before), MOST_HALVINGS);
        }
        fit.reach((time, at), MOST_HALVINGS);
    }
    let (times, values) = fit.keys.into_iter().unzip();
    Track::from_derived_keys(channel, Interpolation::Linear, times, values, Vec::new())
}

/// Each time at which a track has a key, and whether one may jump there.
fn key_times(tracks: &[&Track]) -> Vec<(Flicks, bool)> {
    let mut times = Vec::new();
    for track in tracks {
        if let Track::Keys(keys) = track {
            let (own, steps) = (keys.times.to_vec(), keys.interpolation == Interpolation::Step);
            times.extend(own.chunk_by(Flicks::eq).map(|same| (same[0], steps || same.len() > 1)));
        } else {
            let (start, end) = (Flicks::from_seconds(track.domain().0.into()), track.end());
            let step = CLOSURE_STEP.max(Flicks((end - start).0 / MOST_STEPS));
            let steps = (0..=(end - start).0 / step.0).map(|count| start + step * count);
            times.extend(steps.chain([end]).map(|time| (time, false)));
        }
    }
    times.sort_unstable_by_key(|&(time, may_jump)| (time, !may_jump));
    times.dedup_by_key(|&mut (time, _)| time);
    times
}

struct Fit<F> {
    channel: Channel,
    size: f64,
    value: F,
    keys: Vec<Key>,
}

impl<F: Fn(Flicks) -> Raw> Fit<F> {
    /// Adds a key, and before it as many as the way there needs.
    fn reach(&mut self, to: Key, halvings: u32) {
        match self.keys.last() {
            Some(&from) if halvings > 0 && (to.0 - from.0).0 > 4 && !self.is_straight(from, to) => {
                let middle = from.0 + Flicks((to.0 - from.0).0 / 2);
                self.reach((middle, (self.value)(middle)), halvings - 1);
                self.reach(to, halvings - 1);
            }
            _ => self.keys.push(to),
        }
    }

    fn is_straight(&self, from: Key, to: Key) -> bool {
        PROBES.into_iter().all(|share| {
            let time = from.0 + Flicks::round((to.0 - from.0).to_f64() * share);
            self.is_near((self.value)(time), interpolate(self.channel, from.1, to.1, share))
        })
    }

    fn is_near(&self, one: Raw, other: Raw) -> bool {
        if self.channel == Channel::Rotation {
            2.0 * arc_between(one, other).abs() <= TOLERANCE
        } else {
            // A long way travelled must not hide the sway of the hips, down to what f32 can hold.
            let allowed = (TOLERANCE * self.size.min(1.0)).max(4.0 * f64::from(f32::EPSILON) * self.size);
            one.iter().zip(other).all(|(one, other)| f64::from((one - other).abs()) <= allowed)
        }
    }
}
