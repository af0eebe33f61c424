//! One curve of the clip that is being compressed, and what it would lose in each form.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::array::from_fn;

use super::local::{between, distance, dot, is_half_turn};
use super::probes::along;
use crate::asset::clip::quantize::{Depth, dequantize, quantize};
use crate::channel::{Channel, Raw};
use crate::curve::{Interpolation, Keys};
use crate::math::quat;
use crate::support::Flicks;

/// How many straight pieces stand for one span of a cubic curve.
const CUBIC_PIECES: i64 = 16;

/// How the values of linear keys are stored, smallest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precision {
    Quantized(Depth),
    Float,
}

impl Precision {
    pub(super) const ALL: [Self; 3] = [Self::Quantized(Depth::Narrow), Self::Quantized(Depth::Wide), Self::Float];

    /// The bytes of one key of one curve.
    pub(super) fn key_size(self, channel: Channel) -> usize {
        match self {
            Self::Quantized(Depth::Narrow) => 4,
            Self::Quantized(Depth::Wide) => 6,
            Self::Float => 4 * channel.width(),
        }
    }

    /// The values of a curve as playback would read them.
    pub(super) fn round_trip(self, channel: Channel, values: &[Raw]) -> Vec<Raw> {
        let Self::Quantized(depth) = self else { return values.to_vec() };
        let all: Vec<_> = (0..values.len()).collect();
        let words = quantize(depth, channel, &[values], &all);
        all.into_iter().map(|key| dequantize(depth, &words, 1, channel, key, 0)).collect()
    }
}

/// All distances are [local](distance) ones.
pub(super) struct Source {
    /// Its place among the curves of the clip.
    pub(super) index: usize,
    pub(super) bone: usize,
    pub(super) keys: Arc<Keys>,
    /// Its values at the [`point_times`]. Straight lines between them are within `bow` of the curve.
    pub(super) points: Vec<Raw>,
    pub(super) bow: f64,
    /// The points that differ from the one before in no time.
    pub(super) jumps: Vec<usize>,
    /// What rounding alone costs at each precision. It is infinite where the values must not be rounded.
    rounding: [f64; 3],
    /// The value in the middle of its range, and how far the curve goes from it.
    middle: (Raw, f64),
    /// The distance in model space that a local distance of 1 can come to.
    pub(super) lever: f64,
    /// How far it may stray, and how far it does as it is stored now.
    pub(super) allowance: f64,
    pub(super) error: f64,
    /// A distance so small that it is taken for the rounding of the tool that made the clip.
    noise: f64,
}

/// The times of a curve's keys, with more between them if it is cubic.
pub(super) fn point_times(keys: &Keys) -> Vec<Flicks> {
    let times = keys.times.to_vec();
    if keys.interpolation != Interpolation::Cubic {
        return times;
    }
    let cut = |pair: &[Flicks]| {
        let (from, to) = (pair[0], pair[1]);
        let pieces = (to - from).0.clamp(1, CUBIC_PIECES);
        (0..pieces).map(move |piece| along(from, to, piece, pieces))
    };
    times.windows(2).flat_map(cut).chain([keys.times.last()]).collect()
}

impl Source {
    /// The share of the tolerance that counts as noise.
    const NOISE: f64 = 0.01;

    /// `times` are its point times, and `tolerance` is in model space.
    pub(super) fn new(
        (index, bone): (usize, usize),
        (channel, keys): (Channel, Arc<Keys>),
        times: &[Flicks],
        lever: f64,
        tolerance: f64,
    ) -> Self {
        let (points, bow) = straightened(channel, &keys, times);
        let is_sudden = |point: usize| keys.interpolation == Interpolation::Step || times[point - 1] == times[point];
        let jumps: Vec<_> = (1..points.len()).filter(|&at| is_sudden(at) && points[at - 1] != points[at]).collect();
        let needs_floats = !jumps.is_empty() || points.windows(2).any(|pair| is_half_turn(channel, pair[0], pair[1]));
        let rounding = Precision::ALL.map(|precision| match precision {
            Precision::Float => 0.0,
            _ if needs_floats => f64::INFINITY,
            _ => farthest(channel, &points, precision.round_trip(channel, &points)),
        });
        let middle = middle(channel, &points);
        let middle = (middle, farthest(channel, &points, core::iter::repeat(middle)) + bow);
        let allowance = if lever.is_normal() { tolerance / lever } else { 0.0 };
        let (noise, error) = (allowance * Self::NOISE, 0.0);
        Self { index, bone, keys, points, bow, jumps, rounding, middle, lever, allowance, error, noise }
    }

    /// A value that can stand for the whole curve, with its error.
    pub(super) fn constant(&self, channel: Channel) -> Option<(Raw, f64)> {
        let ((middle, spread), noise) = (self.middle, self.noise.min(self.allowance));
        // Blocks whose constants are all the same share them, and most scales are meant to be 1.
        let (one, from_one) = ([1.0, 1.0, 1.0, 0.0], spread + distance(channel, middle, [1.0, 1.0, 1.0, 0.0]));
        if channel == Channel::Scale && from_one <= noise {
            return Some((one, from_one));
        }
        (spread <= if self.jumps.is_empty() { self.allowance } else { noise }).then_some(self.middle)
    }

    pub(super) fn rounding(&self, precision: Precision) -> f64 {
        self.rounding[Precision::ALL.partition_point(|&other| other < precision)]
    }

    /// The smallest precision at which its points stay within the allowance.
    pub(super) fn least_precision(&self) -> Option<Precision> {
        let fits = |&precision: &Precision| self.rounding(precision) + self.bow <= self.allowance;
        Precision::ALL.into_iter().find(fits)
    }
}

/// The values of a curve at its point times, and how far it bows away from the lines between them.
fn straightened(channel: Channel, keys: &Keys, times: &[Flicks]) -> (Vec<Raw>, f64) {
    if keys.interpolation != Interpolation::Cubic {
        return (keys.values.to_vec(), 0.0);
    }
    let points: Vec<_> = times.iter().map(|&time| keys.sample(channel, time)).collect();
    let jumps = (1..keys.values.len())
        .any(|key| keys.times.get(key - 1) == keys.times.get(key) && keys.values[key - 1] != keys.values[key]);
    let bows = times.windows(2).zip(points.windows(2)).map(|(span, ends)| {
        let curve = keys.sample(channel, along(span[0], span[1], 1, 2));
        distance(channel, curve, between(channel, ends[0], ends[1], 0.5))
    });
    // The points have only the later side of a jump, so such a curve stays cubic.
    let bow = if jumps { f64::INFINITY } else { bows.fold(0.0, worse) };
    (points, bow)
}

/// The larger of two errors. NaN, which comes of an overflow, is worse than any.
pub(super) fn worse(a: f64, b: f64) -> f64 {
    if b.is_nan() { f64::INFINITY } else { a.max(b) }
}

pub(super) fn farthest(channel: Channel, values: &[Raw], others: impl IntoIterator<Item = Raw>) -> f64 {
    values.iter().zip(others).map(|(&value, other)| distance(channel, value, other)).fold(0.0, worse)
}

fn middle(channel: Channel, points: &[Raw]) -> Raw {
    let (first, is_rotation) = (points[0], channel == Channel::Rotation);
    let (mut low, mut high) = (first, first);
    for &point in points {
        let sign = if is_rotation && dot(first, point) < 0.0 { -1.0 } else { 1.0 };
        for (axis, value) in point.into_iter().map(|value| value * sign).enumerate() {
            // Unlike `min` and `max`, comparisons treat the two zeros alike on every machine.
            low[axis] = if value < low[axis] { value } else { low[axis] };
            high[axis] = if value > high[axis] { value } else { high[axis] };
        }
    }
    let middle = from_fn(|axis| ((f64::from(low[axis]) + f64::from(high[axis])) / 2.0) as f32);
    if is_rotation { quat::normalize(middle).unwrap_or(first) } else { middle }
}
