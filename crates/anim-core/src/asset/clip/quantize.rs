//! Linear keys of positions, rotations and scales in 32 or 48 bits.
//!
//! A key is three numbers, each a whole number of steps within the range that its curve covers. For a
//! rotation they are its stereographic projection `xyz / (1 + w)`, which gives a unit quaternion back
//! with the same precision at every angle. The words of a packet start with three rows of the ranges' lows
//! and three of their steps, as the bits of floats, and go on with the frames. Zeros fill the last of those rows up to
//! eight words: a wide load that took a frame for floats could meet subnormal ones, which are slow.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::channel::{Channel, Raw, pad};
use crate::simd::LANES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    /// A frame is one row of words, with [`NARROW_BITS`] for the three numbers from the low end up.
    Narrow,
    /// A frame is three rows of 16 bits.
    Wide,
}

pub(crate) const NARROW_BITS: [u32; 3] = [11, 11, 10];
/// The rows before the first frame.
pub(crate) const RANGE_ROWS: usize = 6;

/// Smaller numbers count as 0. Their products could be subnormal, which would slow every sample down.
const NEGLIGIBLE: f32 = 1e-12;

fn frames_start(count: usize) -> usize {
    RANGE_ROWS * count + LANES - count
}

/// Packs the `kept` keys of up to eight curves. The ranges cover all their keys, so a key is rounded the same way
/// whichever others are kept.
pub(super) fn quantize(depth: Depth, channel: Channel, curves: &[&[Raw]], kept: &[usize]) -> Vec<u32> {
    let (count, keys) = (curves.len(), kept.len());
    let frames = if depth == Depth::Narrow { keys * count } else { (3 * keys * count).div_ceil(2) };
    // Wide loads need a whole row at the last frame, and may ask for three whole rows at the steps.
    let mut words = vec![0u32; (frames_start(count) + frames + LANES - count).max(3 * (count + LANES))];
    for (lane, curve) in curves.iter().enumerate() {
        let numbers = if channel == Channel::Rotation { project(curve) } else { curve.to_vec() };
        for axis in 0..3 {
            let along = || numbers.iter().map(|number| number[axis]);
            let (low, high) = (along().fold(f32::INFINITY, f32::min), along().fold(f32::NEG_INFINITY, f32::max));
            let top = f64::from((1u32 << if depth == Depth::Narrow { NARROW_BITS[axis] } else { 16 }) - 1);
            let step = ((f64::from(high) - f64::from(low)) / top) as f32;
            let [low, step] = [low, step].map(|number| if number.abs() < NEGLIGIBLE { 0.0 } else { number });
            (words[axis * count + lane], words[(3 + axis) * count + lane]) = (low.to_bits(), step.to_bits());
            let frames = &mut words[frames_start(count)..];
            for (key, number) in kept.iter().map(|&key| numbers[key][axis]).enumerate() {
                let steps = (f64::from(number) - f64::from(low)) / f64::from(step);
                let steps = if step == 0.0 { 0 } else { (steps + 0.5).min(top) as u32 };
                match depth {
                    Depth::Narrow => frames[key * count + lane] |= steps << (axis as u32 * NARROW_BITS[0]),
                    Depth::Wide => cast_slice_mut::<_, u16>(frames)[(3 * key + axis) * count + lane] = steps as u16,
                }
            }
        }
    }
    words
}

/// One key of one curve, with the bits that the wide decoder gives.
#[inline]
pub(super) fn dequantize(depth: Depth, words: &[u32], count: usize, channel: Channel, key: usize, lane: usize) -> Raw {
    let (ranges, frames) = words.split_at(frames_start(count));
    let [x, y, z] = from_fn(|axis| {
        let steps = match depth {
            Depth::Narrow => {
                frames[key * count + lane] >> (axis as u32 * NARROW_BITS[0]) & ((1 << NARROW_BITS[axis]) - 1)
            }
            Depth::Wide => cast_slice::<_, u16>(frames)[(3 * key + axis) * count + lane].into(),
        };
        steps as f32 * f32::from_bits(ranges[(3 + axis) * count + lane]) + f32::from_bits(ranges[axis * count + lane])
    });
    if channel != Channel::Rotation {
        return [x, y, z, 0.0];
    }
    let factor = 2.0 / (x * x + y * y + z * z + 1.0);
    [x * factor, y * factor, z * factor, factor - 1.0]
}

/// Projects unit quaternions from the pole `w = -1`, with the signs that keep them away from it.
fn project(rotations: &[Raw]) -> Vec<Raw> {
    let stays_clear = |sign: f32| rotations.iter().all(|rotation| rotation[3] * sign > -0.3);
    // One sign for the whole curve keeps its range small. A curve that turns right round needs both.
    let common = [1.0, -1.0].into_iter().find(|&sign| stays_clear(sign));
    let projected = rotations.iter().map(|&[x, y, z, w]| {
        let sign = f64::from(common.unwrap_or(if w < 0.0 { -1.0 } else { 1.0 }));
        pad([x, y, z].map(|axis| (f64::from(axis) * sign / (1.0 + f64::from(w) * sign)) as f32))
    });
    let mut projected: Vec<_> = projected.collect();
    // A loop that turns right round ends on its first key with the other sign. Both must be rounded alike.
    if rotations[rotations.len() - 1] == rotations[0].map(|axis| -axis) {
        projected[rotations.len() - 1] = projected[0];
    }
    projected
}
