//! Slerp between quaternions that lie close together, as neighbouring keys nearly always do.
//!
//! With `y = 1 - cos θ`, the weight `sin(tθ) / sin θ` is `t` times a power series in `y`, whose `n`th term
//! is the one before times `y (n² - t²) / (n (2n + 1))`. That needs no angle, root or division, and its
//! coefficients depend on `t` alone.

use fearless_simd::Simd;

use super::float::{F, Mask};
use super::vector::Wide;
use crate::support::cold_path;

const TERMS: usize = 4;

/// Up to this `y`, the terms that are left out are below f32 rounding. It is a turn of 50 degrees.
const NEAR: f32 = 0.095;

/// Adding this to `y` changes no result.
const NEGLIGIBLE: f32 = 1e-15;

/// The coefficients for one `t` in each lane, from the first power of `y` up.
#[derive(Clone, Copy)]
pub(crate) struct NearSlerp<S: Simd> {
    t: F<S>,
    /// Of the weight of the second quaternion, and of the sum of both weights.
    second: [F<S>; TERMS],
    both: [F<S>; TERMS],
}

impl<S: Simd> NearSlerp<S> {
    /// For `t` from 0 to 1.
    #[inline(always)]
    pub(crate) fn new(t: F<S>) -> Self {
        let rest = 1.0 - t;
        let (mut slerp, mut own, mut other) = (Self { t, second: [t; TERMS], both: [t; TERMS] }, t, rest);
        for term in 0..TERMS {
            let n = (term + 1) as f32;
            let factor = 1.0 / (n * (2.0 * n + 1.0));
            (own, other) = (own * ((n * n - t * t) * factor), other * ((n * n - rest * rest) * factor));
            (slerp.second[term], slerp.both[term]) = (own, own + other);
        }
        slerp
    }

    /// Slerp along the shorter arc, for the `wanted` lanes. It is exact at the start and between equal
    /// values, and lanes that are far apart take the general way.
    #[inline(always)]
    pub(crate) fn between(&self, from: Wide<S, 4>, to: Wide<S, 4>, wanted: u8) -> Wide<S, 4> {
        let step = to - from;
        let y = step.dot(step) * 0.5;
        // Where a curve hardly moves, the square of `y` itself would be subnormal, which is slow.
        let square = (y + NEGLIGIBLE) * (y + NEGLIGIBLE);
        let (second, both) = (series(&self.second, y, square), series(&self.both, y, square));
        let (near, far) = (from + (step * (self.t + second) + from * both), y.above(NEAR));
        if far.lanes() & wanted == 0 {
            return near;
        }
        cold_path();
        from.slerp(to, self.t).or(far, near)
    }
}

#[inline(always)]
fn series<S: Simd>([a, b, c, d]: &[F<S>; TERMS], y: F<S>, square: F<S>) -> F<S> {
    ((*a + *b * y) + (*c + *d * y) * square) * y
}

impl<S: Simd> Wide<S, 4> {
    /// [`powf`](Self::powf) for the `wanted` lanes, by the same series where the turn is small and the power at most 2.
    /// The cosine's `n`th term is the one before times `y (n² - t²) / ((n + 1)(2n + 1))`.
    #[inline(always)]
    pub(crate) fn near_powf(self, power: F<S>, wanted: Mask<S>) -> Self {
        let (y, square) = (1.0 - self.0[3].abs(), power * power);
        let (mut sine, mut cosine) = (y.constant(1.0), y.constant(1.0));
        for term in (0..TERMS).rev() {
            let n = (term + 1) as f32;
            let ratio = (n * n - square) * y;
            sine = sine * (ratio * (1.0 / (n * (2.0 * n + 1.0)))) + 1.0;
            cosine = cosine * (ratio * (1.0 / ((n + 1.0) * (2.0 * n + 1.0)))) + 1.0;
        }
        let turn = (self.resize::<3>() * (sine * power).flip_by(self.0[3])).0;
        let near = self.or(power.equals(1.0), Self([turn[0], turn[1], turn[2], 1.0 - square * y * cosine]));
        let far = y.above(NEAR) | power.above(2.0);
        if (far & wanted).lanes() == 0 { near } else { self.powf(power).or(far, near) }
    }
}
