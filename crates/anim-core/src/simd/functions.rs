//! Elementary functions from polynomials, so that no platform's maths library decides a bit.
//!
//! The coefficients interpolate each function at the Chebyshev points of its range, lowest power
//! first. All are good to f32 rounding.

use fearless_simd::u32x8;

use fearless_simd::Simd;

use super::float::F;

/// `sin(πx) / x` in `x²`, for `|x| ≤ 1/2`.
const SIN: [f32; 5] = [core::f32::consts::PI, -5.1677103, 2.5500774, -0.5982904, 0.07765591];
/// `2 atan(x) / πx` in `x²`, for `|x| ≤ 1`.
const ATAN: [f32; 9] = [
    core::f32::consts::FRAC_2_PI,
    -0.21220471,
    0.1272722,
    -0.09038599,
    0.06759865,
    -0.047471814,
    0.026825644,
    -0.010014825,
    0.0017610708,
];
/// `2^x`, for `|x| ≤ 1/2`.
const EXP2: [f32; 7] = [1.0, core::f32::consts::LN_2, 0.2402265, 0.05550327, 0.009618057, 0.0013400428, 0.00015461445];
/// Adding this leaves a number below 2²² rounded to an integer, in the low bits of the sum.
const ROUNDER: f32 = 12_582_912.0;

impl<S: Simd> F<S> {
    /// Summed in pairs, which waits half as long for its own results as Horner's rule does. The
    /// constant comes last, so that it is rounded only once.
    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let square = self * self;
        let mut sum = self * coefficients[N - 1] + coefficients[N - 2];
        for pair in (0..N / 2 - 1).rev() {
            sum = sum * square + (self * coefficients[2 * pair + 2] + coefficients[2 * pair + 1]);
        }
        sum * self + coefficients[0]
    }

    /// `sin(πx)` for `|x| ≤ 1/2`.
    #[inline(always)]
    pub(crate) fn sin_pi_near(self) -> Self {
        self * (self * self).polynomial(SIN)
    }

    /// `sin(πx)` for `|x| < 2²²`. Beyond that the result is some number between -1 and 1.
    #[inline(always)]
    pub(crate) fn sin_pi(self) -> Self {
        // The reduction would leave these as they are.
        if self.abs().above(0.5).lanes() == 0 {
            return self.sin_pi_near();
        }
        let rounded = self + ROUNDER;
        let rest = self - (rounded - ROUNDER);
        (!rest.abs().above(0.75)).keep(rest).sin_pi_near().flip_by(Self::of_bits(rounded.bits() << 31))
    }

    /// `cos(πx)`, exactly 1 at 0.
    #[inline(always)]
    pub(crate) fn cos_pi(self) -> Self {
        let sine = (self * 0.5).sin_pi();
        1.0 - sine * sine * 2.0
    }

    /// `2 atan(x) / π` for `|x| ≤ 1`.
    #[inline(always)]
    pub(crate) fn double_atan_pi(self) -> Self {
        self * (self * self).polynomial(ATAN)
    }

    /// `2^x` for `x ≤ 0`, never so small as to be subnormal.
    #[inline(always)]
    pub(crate) fn exp2(self) -> Self {
        let x = self.at_least(-60.0);
        let rounded = x + ROUNDER;
        Self::of_bits((x - (rounded - ROUNDER)).polynomial(EXP2).bits() + (rounded.bits() << 23))
    }

    /// Smooth value noise between -1 and 1 at `self`, for `|x| < 2²²`. `cell` holds the bits of an
    /// integer that is added to the whole part, and `seed` those of the seed.
    #[inline(always)]
    pub(crate) fn noise(self, cell: Self, seed: Self, stream: u32) -> Self {
        let nearest = (self + ROUNDER) - ROUNDER;
        let floor = nearest - self.lt(nearest).keep(self.constant(1.0));
        let cell = cell.bits() + ((floor + ROUNDER).bits() - ROUNDER.to_bits());
        let seed = scramble(seed.bits() + stream.wrapping_mul(0x9E37_79B9));
        let (left, right) = (lattice(cell, seed), lattice(cell + 1, seed));
        let t = self - floor;
        left + (right - left) * (t * t * (3.0 - t * 2.0))
    }
}

#[inline(always)]
fn scramble<S: Simd>(x: u32x8<S>) -> u32x8<S> {
    let x = (x ^ (x >> 16)) * 0x85EB_CA6B;
    let x = (x ^ (x >> 13)) * 0xC2B2_AE35;
    x ^ (x >> 16)
}

/// The value of the noise at a whole coordinate.
#[inline(always)]
fn lattice<S: Simd>(cell: u32x8<S>, seed: u32x8<S>) -> F<S> {
    let between_two_and_four = (scramble(cell * 0x9E37_79B1 + seed) >> 9) | 2.0f32.to_bits();
    F::of_bits(between_two_and_four) - 3.0
}

#[cfg(test)]
mod tests {
    use core::f64::consts::PI;

    use crate::simd::{F, SimdLevel, dispatch};

    #[test]
    fn polynomials_are_good_to_rounding() {
        for level in SimdLevel::available() {
            for step in -2000..=2000 {
                let x = step as f32 / 2000.0;
                let (wide, fall) = (x * 37.3, -20.0 * x.abs());
                let [sin, cos, atan, exp] = dispatch!(level, s => [
                    F::splat(s, wide).sin_pi(),
                    F::splat(s, wide).cos_pi(),
                    F::splat(s, x).double_atan_pi(),
                    F::splat(s, fall).exp2(),
                ].map(|result| f64::from(result.store()[3])));
                assert!((sin - (PI * f64::from(wide)).sin()).abs() < 3e-7, "sin at {wide}");
                assert!((cos - (PI * f64::from(wide)).cos()).abs() < 8e-7, "cos at {wide}");
                assert!((atan - 2.0 * f64::from(x).atan() / PI).abs() < 1e-7, "atan at {x}");
                assert!((exp / f64::from(fall).exp2() - 1.0).abs() < 2e-7, "exp2 at {fall}");
            }
        }
    }
}
