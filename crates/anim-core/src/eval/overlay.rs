//! The formulas of Override and Additive layers.

use super::samples::Sample;
use crate::channel::Algebra;
use crate::simd::{F, Mask, Simd, Wide};

/// `x` with a `value` on top in some lanes, by the weight and the blend of its sample.
#[inline(always)]
pub(super) fn lay_over<S: Simd, const N: usize>(
    algebra: Algebra,
    mut x: Wide<S, N>,
    mut value: Wide<S, N>,
    sample: &Sample,
    lanes: u8,
) -> Wide<S, N> {
    let (s, roles) = (x.0[0].simd(), &sample.roles);
    let (weight, covering, adding) = (F::load(s, &sample.weight), lanes & !roles.additive, lanes & roles.additive);
    if covering & roles.partial != 0 {
        value = completed(value, x).or(Mask::of(s, roles.partial), value);
    }
    if covering != 0 {
        x = cover(algebra, x, value, weight.in_lanes(covering));
    }
    if adding & !roles.offset != 0 {
        x = add_weighted(algebra, x, value, weight.in_lanes(adding & !roles.offset));
    }
    if adding & roles.offset != 0 {
        x = with_offset(algebra, x, value).or(Mask::of(s, adding & roles.offset), x);
    }
    x
}

/// The value of a layer that overrides only some axes, with what lies `beneath` on the others.
#[inline(always)]
pub(crate) fn completed<S: Simd, const N: usize>(mut value: Wide<S, N>, beneath: Wide<S, N>) -> Wide<S, N> {
    for axis in 0..N {
        // NaN is neither below 0 nor above -1.
        let own = value.0[axis];
        value.0[axis] = (own.below(0.0) | own.above(-1.0)).select(own, beneath.0[axis]);
    }
    value
}

/// `x` under an Override layer. A lane without weight keeps its bits, and one at full weight takes the layer's.
#[inline(always)]
pub(crate) fn cover<S: Simd, const N: usize>(
    algebra: Algebra,
    x: Wide<S, N>,
    value: Wide<S, N>,
    weight: F<S>,
) -> Wide<S, N> {
    let (has_weight, is_partial) = (weight.above(0.0), weight.below(1.0));
    match algebra {
        Algebra::Switch if N == 1 => {
            Wide([weight.constant(1.0); N]).only(!value.0[0].below(0.5)).or(!weight.below(0.5), x)
        }
        Algebra::Rotation if N == 4 && (has_weight & is_partial).lanes() == 0 => value.or(has_weight, x),
        Algebra::Rotation if N == 4 => x.resize().slerp(value.resize(), weight.at_most(1.0)).resize().or(has_weight, x),
        _ => (x + (value - x) * weight).or(is_partial, value).or(has_weight, x),
    }
}

/// `x` under an Additive layer. A lane without weight keeps its bits.
#[inline(always)]
pub(crate) fn add_weighted<S: Simd, const N: usize>(
    algebra: Algebra,
    x: Wide<S, N>,
    change: Wide<S, N>,
    weight: F<S>,
) -> Wide<S, N> {
    let has_weight = weight.above(0.0);
    let is_partial = has_weight & !weight.equals(1.0);
    let change = match algebra {
        Algebra::Switch if N == 1 => return cover(algebra, x, change, weight),
        Algebra::Rotation if N == 4 && is_partial.lanes() == 0 => change,
        Algebra::Rotation if N == 4 => change.resize().near_powf(weight, is_partial).resize(),
        Algebra::Factor => Wide([weight.constant(1.0); N]).lerp(change, weight),
        _ => change * weight,
    };
    add(algebra, x, change).or(has_weight, x)
}

/// `x` under an inertial offset.
#[inline(always)]
pub(crate) fn with_offset<S: Simd, const N: usize>(algebra: Algebra, x: Wide<S, N>, offset: Wide<S, N>) -> Wide<S, N> {
    if N == 4 && algebra == Algebra::Rotation { offset.resize().compose(x.resize()).resize() } else { x + offset }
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
