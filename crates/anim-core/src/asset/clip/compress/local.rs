//! Comparing and interpolating the local values of one channel.

use core::array::from_fn;

use super::affine::{difference, length, vector};
use crate::channel::{Channel, Raw};
use crate::curve::interpolate;

/// Two rotations whose quaternions have a smaller dot product are nearly half a turn apart.
const HALF_TURN: f64 = 0.01;
/// Up to this `1 - cos θ`, the series of [`between`] is exact in f32.
const NEAR: f64 = 0.05;

pub(super) fn dot(a: Raw, b: Raw) -> f64 {
    let term = |axis: usize| f64::from(a[axis]) * f64::from(b[axis]);
    term(0) + term(1) + term(2) + term(3)
}

/// How far apart two values put a position, or a point at a distance of 1 that they turn or scale.
pub(super) fn distance(channel: Channel, a: Raw, b: Raw) -> f64 {
    match channel {
        Channel::Rotation => 2.0 * libm::sqrt(squared_gap(a, b, if dot(a, b) < 0.0 { -1.0 } else { 1.0 })),
        Channel::Scale => largest_axis(difference(vector(a), vector(b))),
        _ => length(difference(vector(a), vector(b))),
    }
}

pub(super) fn largest_axis([x, y, z]: [f64; 3]) -> f64 {
    x.abs().max(y.abs()).max(z.abs())
}

fn squared_gap(a: Raw, b: Raw, sign: f64) -> f64 {
    let gap = |axis: usize| f64::from(a[axis]) - sign * f64::from(b[axis]);
    gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2) + gap(3) * gap(3)
}

/// Whether a small change to either key could send a rotation the other way round.
pub(super) fn is_half_turn(channel: Channel, a: Raw, b: Raw) -> bool {
    channel == Channel::Rotation && dot(a, b).abs() < HALF_TURN
}

/// The value between two linear keys. Near rotations take the series that playback takes, which needs no sines.
pub(super) fn between(channel: Channel, a: Raw, b: Raw, t: f64) -> Raw {
    let y = squared_gap(a, b, 1.0) / 2.0;
    if channel != Channel::Rotation || y > NEAR || y == 0.0 {
        return interpolate(channel, a, b, t);
    }
    let weight = |t: f64| {
        let factor = |n: f64| y * (n * n - t * t) * (1.0 / (n * (2.0 * n + 1.0)));
        t * (1.0 + factor(1.0) * (1.0 + factor(2.0) * (1.0 + factor(3.0) * (1.0 + factor(4.0)))))
    };
    let (from, to) = (weight(1.0 - t), weight(t));
    from_fn(|axis| (f64::from(a[axis]) * from + f64::from(b[axis]) * to) as f32)
}
