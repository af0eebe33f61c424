//! Wide vectors and quaternions.

use core::f32::consts::TAU;
use core::ops::{Add, Mul, Sub};

use fearless_simd::Simd;

use super::float::{F, LANES, Lanes, Mask};

/// One value of `N` floats for each lane, in memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Block<const N: usize>(pub(crate) [Lanes; N]);

impl<const N: usize> Default for Block<N> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const N: usize> Block<N> {
    pub(crate) const ZERO: Self = Self([Lanes::ZERO; N]);

    /// The first `N` floats of `value` in every lane.
    pub(crate) fn splat(value: [f32; 4]) -> Self {
        Self(core::array::from_fn(|axis| Lanes([value[axis]; LANES])))
    }

    /// The value of one lane, padded with zeros.
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> [f32; 4] {
        core::array::from_fn(|axis| if axis < N { self.0[axis][lane] } else { 0.0 })
    }

    #[inline(always)]
    pub(crate) fn set_lane(&mut self, lane: usize, value: [f32; 4]) {
        for (lanes, value) in self.0.iter_mut().zip(value) {
            lanes[lane] = value;
        }
    }
}

/// One value of `N` floats for each lane, in registers. Quaternions are `Wide<S, 4>`, in xyzw order.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd, const N: usize>(pub(crate) [F<S>; N]);

/// Builds a `Wide` from an expression for each axis. A closure would not inherit the instruction set.
macro_rules! each_axis {
    ($fill:expr, $count:expr, $axis:ident => $value:expr) => {{
        let mut result = Wide([$fill; $count]);
        let mut $axis = 0;
        while $axis < $count {
            result.0[$axis] = $value;
            $axis += 1;
        }
        result
    }};
}

impl<S: Simd, const N: usize> Wide<S, N> {
    #[inline(always)]
    pub(crate) fn splat(s: S, value: [f32; 4]) -> Self {
        each_axis!(F::splat(s, 0.0), N, axis => F::splat(s, value[axis]))
    }

    /// Loads the first `N` of `lanes`.
    #[inline(always)]
    pub(crate) fn load(s: S, lanes: &[Lanes]) -> Self {
        let lanes = &lanes[..N];
        each_axis!(F::splat(s, 0.0), N, axis => F::load(s, &lanes[axis]))
    }

    /// Stores into the first `N` of `lanes`.
    #[inline(always)]
    pub(crate) fn store(self, lanes: &mut [Lanes]) {
        let lanes = &mut lanes[..N];
        let mut axis = 0;
        while axis < N {
            lanes[axis] = self.0[axis].store();
            axis += 1;
        }
    }

    /// Loads a value of which some lanes are about to be replaced. Seeing that the load and the store are
    /// of one place, the compiler would choose a masked store, which is very slow on AMD.
    #[inline(always)]
    pub(crate) fn reload(s: S, lanes: &[Lanes; N]) -> Self {
        Self::load(s, core::hint::black_box::<&[Lanes; N]>(lanes))
    }

    /// Drops axes, or pads with zeros.
    #[inline(always)]
    pub(crate) fn resize<const M: usize>(self) -> Wide<S, M> {
        let zero = self.0[0].constant(0.0);
        each_axis!(zero, M, axis => if axis < N { self.0[axis] } else { zero })
    }

    /// `self` where the mask is true, and `other` elsewhere.
    #[inline(always)]
    pub(crate) fn or(self, mask: Mask<S>, other: Self) -> Self {
        each_axis!(self.0[0], N, axis => mask.select(self.0[axis], other.0[axis]))
    }

    /// [`F::filled`] on each axis.
    #[inline(always)]
    pub(crate) fn filled(self, lanes: u8, other: Self) -> Self {
        each_axis!(self.0[0], N, axis => self.0[axis].filled(lanes, other.0[axis]))
    }

    /// `self` where the mask is true, and zero elsewhere.
    #[inline(always)]
    pub(crate) fn only(self, mask: Mask<S>) -> Self {
        each_axis!(self.0[0], N, axis => mask.keep(self.0[axis]))
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> F<S> {
        (self * other).sum()
    }

    /// The sum of the axes.
    #[inline(always)]
    pub(crate) fn sum(self) -> F<S> {
        if N == 4 {
            let [x, y, z, w] = self.resize().0;
            return (x + y) + (z + w);
        }
        let mut sum = self.0[0];
        for axis in 1..N {
            sum = sum + self.0[axis];
        }
        sum
    }

    #[inline(always)]
    pub(crate) fn same_bits(self, other: Self) -> Mask<S> {
        let mut same = self.0[0].same_bits(other.0[0]);
        for axis in 1..N {
            same = same & self.0[axis].same_bits(other.0[axis]);
        }
        same
    }

    #[inline(always)]
    pub(crate) fn is_finite(self) -> Mask<S> {
        // `x * 0` is a zero, or else NaN.
        let mut poison = self.0[0] * 0.0;
        for axis in 1..N {
            poison = poison * self.0[axis];
        }
        poison.equals(0.0)
    }

    /// Exact at both ends, and constant between equal values.
    #[inline(always)]
    pub(crate) fn lerp(self, to: Self, t: F<S>) -> Self {
        to.or(t.equals(1.0), self + (to - self) * t)
    }

    #[inline(always)]
    pub(crate) fn normalize(self) -> Self {
        self * (1.0 / self.dot(self).sqrt())
    }

    /// The one of `self` and `-self` that is nearer to `other`.
    #[inline(always)]
    pub(crate) fn aligned_to(self, other: Self) -> Self {
        let side = self.dot(other);
        let sign = side.below(0.0).keep(side);
        each_axis!(sign, N, axis => self.0[axis].flip_by(sign))
    }
}

impl<S: Simd> Wide<S, 4> {
    /// The quaternion product: `other` first, then `self`.
    #[inline(always)]
    pub(crate) fn compose(self, other: Self) -> Self {
        let ([ax, ay, az, aw], [bx, by, bz, bw]) = (self.0, other.0);
        Self([
            (aw * bx + ax * bw) + (ay * bz - az * by),
            (aw * by + ay * bw) + (az * bx - ax * bz),
            (aw * bz + az * bw) + (ax * by - ay * bx),
            (aw * bw - ax * bx) - (ay * by + az * bz),
        ])
    }

    #[inline(always)]
    pub(crate) fn conjugate(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    /// The rotation about a unit axis by a number of turns.
    #[inline(always)]
    pub(crate) fn about(axis: Wide<S, 3>, turns: F<S>) -> Self {
        let [x, y, z] = (axis * turns.sin_pi()).0;
        Self([x, y, z, turns.cos_pi()])
    }

    /// The rotation about a vector by its length in radians.
    #[inline(always)]
    pub(crate) fn exp(vector: Wide<S, 3>) -> Self {
        // Below this the result is the same to rounding, and the powers of the angle would be subnormal, which is slow.
        let angle = vector.dot(vector).sqrt().at_least(1e-4);
        Self::about(vector * (1.0 / angle), angle * (1.0 / TAU))
    }

    /// The weights of a slerp, given the angle between the quaternions in units of π. A negative angle says
    /// that the shorter arc leads to the negative of the second. `t` may lie outside 0 to 1.
    #[inline(always)]
    pub(crate) fn slerp_weights(angle: F<S>, t: F<S>) -> Wide<S, 2> {
        let arc = angle.abs();
        Wide([((1.0 - t) * arc).sin_pi(), (t * angle).sin_pi()]) * (1.0 / arc.sin_pi_near())
    }

    /// Exact at both ends.
    #[inline(always)]
    pub(crate) fn slerp_with(self, to: Self, angle: F<S>, t: F<S>, weights: Wide<S, 2>) -> Self {
        let between = self * weights.0[0] + to * weights.0[1];
        let (at_start, at_end) = ((t * angle).equals(0.0), t.equals(1.0));
        if (at_start | at_end).lanes() == 0 { between } else { to.or(at_end, self.or(at_start, between)) }
    }

    /// Slerp along the shorter arc, for `t` from 0 to 1.
    #[inline(always)]
    pub(crate) fn slerp(self, to: Self, t: F<S>) -> Self {
        let (difference, sum) = (self - to, self + to);
        let (apart, together) = (difference.dot(difference), sum.dot(sum));
        let opposed = together.lt(apart);
        // The arc cosine of the dot product would lose half the digits of a small angle.
        let angle = (opposed.select(together, apart) / opposed.select(apart, together)).sqrt().double_atan_pi();
        let signed = opposed.select(-angle, angle);
        let weights =
            Wide([((1.0 - t) * angle).sin_pi_near(), (t * signed).sin_pi_near()]) * (1.0 / angle.sin_pi_near());
        self.slerp_with(to, signed, t, weights)
    }

    /// The rotation with its shorter-arc angle multiplied by `power`.
    #[inline(always)]
    pub(crate) fn powf(self, power: F<S>) -> Self {
        let polar = self.polar();
        self.or(power.equals(1.0), Self::about(polar.resize(), polar.0[3] * power))
    }

    /// The unit axis of the shorter arc, and its angle in turns.
    #[inline(always)]
    fn polar(self) -> Self {
        let (vector, w) = (self.resize::<3>(), self.0[3]);
        let sine = vector.dot(vector).sqrt().at_least(1e-18);
        let [x, y, z] = (vector * (1.0 / sine).flip_by(w)).0;
        Self([x, y, z, (sine / (w.abs() + 1.0)).double_atan_pi()])
    }
}

macro_rules! by_axis {
    ($($Trait:ident $method:ident),*) => {$(
        impl<S: Simd, const N: usize> $Trait for Wide<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each_axis!(self.0[0], N, axis => self.0[axis].$method(other.0[axis]))
            }
        }
    )*};
}
by_axis!(Add add, Sub sub, Mul mul);

impl<S: Simd, const N: usize> Mul<F<S>> for Wide<S, N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: F<S>) -> Self {
        each_axis!(factor, N, axis => self.0[axis] * factor)
    }
}
