//! Turning any curve into linear keys.

use alloc::vec::Vec;

use super::track::{Interpolation, Track, arc_between, interpolate};
use crate::channel::{Channel, Raw};
use crate::error::{Result, at_most};
use crate::support::Flicks;

const MAX_BAKED_KEYS: usize = 1 << 20;
/// A prime, so that the first cut does not fall in step with a periodic curve.
const FIRST_PIECES: u32 = 61;
/// Where a piece is probed: unevenly for the same reason, and close to both ends to find corners.
const PROBES: [f64; 11] = [0.02, 0.09, 0.19, 0.29, 0.41, 0.5, 0.61, 0.71, 0.83, 0.92, 0.98];
/// The share of the tolerance that a probe may use. The rest covers what lies between the probes.
const MARGIN: f64 = 0.75;

type Key = (f32, Raw);

/// Halves pieces until the straight line across each one is near enough.
pub(super) fn bake(track: &Track, channel: Channel, tolerance: f64) -> Result<Track> {
    let (start, end) = track.domain();
    let mut cuts: Vec<f32> = match track {
        Track::Keys(keys) if keys.interpolation != Interpolation::Cubic => return Ok(track.clone()),
        Track::Keys(keys) => keys.times.to_vec().into_iter().map(|time| time.seconds() as f32).collect(),
        Track::Function { .. } => {
            let along = |piece| {
                f64::from(start) + (f64::from(end) - f64::from(start)) * f64::from(piece) / f64::from(FIRST_PIECES)
            };
            (0..FIRST_PIECES).map(|piece| along(piece) as f32).chain([end]).collect()
        }
    };
    cuts.dedup();
    let key_at = |time: f32| Ok((time, channel.checked(track.sample(channel, time.into()))?));
    let mut ahead = cuts.into_iter().rev().map(key_at).collect::<Result<Vec<Key>>>()?;
    let mut keys: Vec<Key> = ahead.pop().into_iter().collect();
    while let (Some(&from), Some(&to)) = (keys.last(), ahead.last()) {
        let middle = from.0 + (to.0 - from.0) / 2.0;
        let [before, at, after] = [from.0, middle, to.0].map(|time| Flicks::from_seconds(time.into()));
        if before < at && at < after && !fits(channel, from, to, tolerance * MARGIN, key_at)? {
            ahead.push(key_at(middle)?);
        } else {
            keys.extend(ahead.pop());
            at_most("keys in a baked curve", keys.len(), MAX_BAKED_KEYS)?;
        }
    }
    let (times, values) = keys.into_iter().map(|(time, value)| (Flicks::from_seconds(time.into()), value)).unzip();
    Track::from_keys(channel, Interpolation::Linear, times, values, Vec::new())
}

fn fits(channel: Channel, from: Key, to: Key, allowed: f64, key_at: impl Fn(f32) -> Result<Key>) -> Result<bool> {
    let (start, length) = (f64::from(from.0), f64::from(to.0) - f64::from(from.0));
    for probe in PROBES {
        let (time, exact) = key_at((start + length * probe) as f32)?;
        let line = interpolate(channel, from.1, to.1, (f64::from(time) - start) / length);
        let near = match channel {
            Channel::Visibility => exact == from.1 && exact == to.1,
            Channel::Rotation => 2.0 * arc_between(exact, line).abs() <= allowed,
            _ => {
                let gaps = exact.iter().zip(line).map(|(&exact, line)| f64::from(exact) - f64::from(line));
                gaps.map(|gap| gap * gap).sum::<f64>() <= allowed * allowed
            }
        };
        if !near {
            return Ok(false);
        }
    }
    Ok(true)
}
