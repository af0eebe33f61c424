//! The formulas of Override and Additive layers.

use crate::channel::Algebra;
use crate::simd::{F, Mask, Simd, Wide};

/// `x` with a layer on top, which overrides in the lanes of `covering` and adds in those of `adding`.
#[inline(always)]
pub(crate) fn lay_over<S: Simd, const N: usize>(
    algebra: Algebra,
    mut x: Wide<S, N>,
    value: Wide<S, N>,
    weight: F<S>,
    covering: u8,
    adding: u8,
) -> Wide<S, N> {
    let s = weight.simd();
    if N == 1 && algebra == Algebra::Switch {
        let shown = Wide::splat(s, [1.0; 4]).only(!value.0[0].below(0.5));
        return shown.or(Mask::of(s, covering | adding) & !weight.below(0.5), x);
    }
    let partial = !weight.equals(1.0).lanes();
    if covering != 0 {
        let covered = if covering & partial == 0 { value } else { between(algebra, x, value, weight.at_most(1.0)) };
        x = covered.or(Mask::of(s, covering), x);
    }
    if adding != 0 {
        let change = if adding & partial == 0 { value } else { scaled(s, algebra, value, weight) };
        x = add(algebra, x, change).or(Mask::of(s, adding), x);
    }
    x
}

/// What the members of a group start from: the value beneath it, or no change in the lanes where it adds.
#[inline(always)]
pub(crate) fn group_base<S: Simd, const N: usize>(
    s: S,
    algebra: Algebra,
    beneath: Wide<S, N>,
    adding: u8,
) -> Wide<S, N> {
    if algebra == Algebra::Switch {
        beneath
    } else {
        Wide::splat(s, algebra.identity()).or(Mask::of(s, adding), beneath)
    }
}

/// `x` with an additive change on top.
#[inline(always)]
pub(crate) fn add<S: Simd, const N: usize>(algebra: Algebra, x: Wide<S, N>, change: Wide<S, N>) -> Wide<S, N> {
    match algebra {
        Algebra::Rotation if N == 4 => x.resize().compose(change.resize()).resize(),
        Algebra::Switch if N == 1 => change,
        Algebra::Factor => x * change,
        _ => x + change,
    }
}

/// An additive change at a weight.
#[inline(always)]
fn scaled<S: Simd, const N: usize>(s: S, algebra: Algebra, change: Wide<S, N>, weight: F<S>) -> Wide<S, N> {
    match algebra {
        Algebra::Rotation if N == 4 => change.resize().powf(weight).resize(),
        Algebra::Factor => Wide::splat(s, [1.0; 4]).lerp(change, weight),
        _ => change * weight,
    }
}

#[inline(always)]
fn between<S: Simd, const N: usize>(algebra: Algebra, from: Wide<S, N>, to: Wide<S, N>, t: F<S>) -> Wide<S, N> {
    match algebra {
        Algebra::Rotation if N == 4 => from.resize().slerp(to.resize(), t).resize(),
        _ => from.lerp(to, t),
    }
}
