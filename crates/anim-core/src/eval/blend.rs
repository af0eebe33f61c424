//! The formulas of blending.
//!
//! A layer alone at full weight gives its own value bit for bit, and a lane that no layer carries
//! gives the base. The shortcuts elsewhere rely on both.

use super::samples::Sample;
use crate::channel::Algebra;
use crate::simd::{F, Lanes, Mask, Simd, Wide, outline};

/// Which samples take part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    /// All that play.
    Result,
    /// Those that make the value that a tween starts from.
    Current,
    /// Those that have finished and become the base.
    Commit,
}

impl Pass {
    #[inline(always)]
    pub(crate) fn lanes(self, sample: &Sample) -> u8 {
        match self {
            Self::Result => sample.lanes & !sample.commit,
            Self::Current => sample.lanes & !sample.commit & (!sample.additive | sample.chained),
            Self::Commit => sample.lanes & sample.commit,
        }
    }
}

/// [`combine`] as a function of its own.
#[inline(never)]
pub(crate) fn blend<S: Simd, const N: usize>(
    s: S,
    algebra: Algebra,
    samples: &[Sample],
    pass: Pass,
    base: &[Lanes],
    value: &mut [Lanes],
) {
    outline!(s, combine::<S, N>(s, algebra, samples, pass, Wide::load(s, base)).store(value));
}

/// The result of a stack over a base.
#[inline(always)]
fn combine<S: Simd, const N: usize>(
    s: S,
    algebra: Algebra,
    samples: &[Sample],
    pass: Pass,
    mut x: Wide<S, N>,
) -> Wide<S, N> {
    let switch = N == 1 && algebra == Algebra::Switch;
    if !switch {
        x = mix(s, algebra, samples, pass, x);
    }
    for sample in samples {
        let lanes = pass.lanes(sample) & if switch { u8::MAX } else { !sample.mix };
        if lanes == 0 {
            continue;
        }
        let (v, w) = (Wide::<S, N>::load(s, &sample.value.0), F::load(s, &sample.weight));
        if switch {
            let shown = Wide::splat(s, [1.0; 4]).only(!v.0[0].below(0.5));
            x = shown.or(Mask::of(s, lanes) & !w.below(0.5), x);
            continue;
        }
        let (adding, covering) = (lanes & sample.additive, lanes & !sample.additive);
        let partial = !w.equals(1.0).lanes();
        if covering != 0 {
            let covered = if covering & partial == 0 { v } else { between(algebra, x, v, w.at_most(1.0)) };
            x = covered.or(Mask::of(s, covering), x);
        }
        if adding != 0 {
            let change = if adding & partial == 0 { v } else { scaled(s, algebra, v, w) };
            x = add(algebra, x, change).or(Mask::of(s, adding), x);
        }
    }
    x
}

/// Folds the samples that commit into `base`, from the bottom up, where that leaves it finite.
#[inline(never)]
pub(crate) fn commit<S: Simd, const N: usize>(
    s: S,
    algebra: Algebra,
    samples: &[Sample],
    lanes: u8,
    base: &mut [Lanes],
) {
    outline!(s, {
        for sample in samples.iter().filter(|sample| Pass::Commit.lanes(sample) & lanes != 0) {
            let old = Wide::<S, N>::load(s, base);
            let mut blended = [Lanes::ZERO; N];
            blend::<S, N>(s, algebra, core::slice::from_ref(sample), Pass::Commit, base, &mut blended);
            let mut new = Wide::<S, N>::load(s, &blended);
            if N == 4 && algebra == Algebra::Rotation {
                // Turn upon turn would otherwise drift from unit length.
                new = new.normalize().or(Mask::of(s, Pass::Commit.lanes(sample) & sample.additive), new);
            }
            new.or(Mask::of(s, lanes) & new.is_finite(), old).store(base);
        }
    });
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
pub(crate) fn scaled<S: Simd, const N: usize>(s: S, algebra: Algebra, change: Wide<S, N>, weight: F<S>) -> Wide<S, N> {
    match algebra {
        Algebra::Rotation if N == 4 => change.resize().powf(weight).resize(),
        Algebra::Factor => Wide::splat(s, [1.0; 4]).lerp(change, weight),
        _ => change * weight,
    }
}

#[inline(always)]
pub(crate) fn between<S: Simd, const N: usize>(
    algebra: Algebra,
    from: Wide<S, N>,
    to: Wide<S, N>,
    t: F<S>,
) -> Wide<S, N> {
    match algebra {
        Algebra::Rotation if N == 4 => from.resize().slerp(to.resize(), t).resize(),
        _ => from.lerp(to, t),
    }
}

/// The weighted mean of the Mix layers, with the base making up any weight short of 1.
#[inline(always)]
fn mix<S: Simd, const N: usize>(
    s: S,
    algebra: Algebra,
    samples: &[Sample],
    pass: Pass,
    base: Wide<S, N>,
) -> Wide<S, N> {
    let zero = F::splat(s, 0.0);
    let (mut total, mut greatest, mut heaviest, mut mixed) = (zero, zero, base, 0);
    for sample in samples {
        let lanes = pass.lanes(sample) & sample.mix;
        if lanes != 0 {
            let weight = Mask::of(s, lanes).keep(F::load(s, &sample.weight));
            let heavier = greatest.lt(weight);
            heaviest = Wide::load(s, &sample.value.0).or(heavier, heaviest);
            (total, greatest, mixed) = (total + weight, heavier.select(weight, greatest), mixed | lanes);
        }
    }
    // Without any weight the heaviest is still the base.
    let alone = total.same_bits(greatest) & (total.equals(0.0) | !total.below(1.0));
    if mixed & !alone.lanes() == 0 {
        return heaviest;
    }
    let (scale, rest) = mix_shares(total);
    let mut sum = Wide([zero; N]);
    for sample in samples {
        let lanes = pass.lanes(sample) & sample.mix;
        if lanes != 0 {
            let share = F::load(s, &sample.weight) * scale;
            sum = sum + mix_term(algebra, Wide::load(s, &sample.value.0), heaviest, share).only(Mask::of(s, lanes));
        }
    }
    heaviest.or(alone, mix_mean(algebra, sum, heaviest, base, rest))
}

/// For Mix layers of a total weight: the factor on each one's weight, and the share of the base.
#[inline(always)]
pub(crate) fn mix_shares<S: Simd>(total: F<S>) -> (F<S>, F<S>) {
    (1.0 / total.at_least(1.0), (1.0 - total).at_least(0.0))
}

/// What one Mix layer adds to the sum. Vectors are summed as differences from the heaviest, so that
/// layers that agree give that very value.
#[inline(always)]
pub(crate) fn mix_term<S: Simd, const N: usize>(
    algebra: Algebra,
    value: Wide<S, N>,
    heaviest: Wide<S, N>,
    share: F<S>,
) -> Wide<S, N> {
    (if N == 4 && algebra == Algebra::Rotation { value.aligned_to(heaviest) } else { value - heaviest }) * share
}

#[inline(always)]
pub(crate) fn mix_mean<S: Simd, const N: usize>(
    algebra: Algebra,
    sum: Wide<S, N>,
    heaviest: Wide<S, N>,
    base: Wide<S, N>,
    rest: F<S>,
) -> Wide<S, N> {
    if N == 4 && algebra == Algebra::Rotation {
        (sum + base.aligned_to(sum) * rest).normalize()
    } else {
        heaviest + (sum + (base - heaviest) * rest)
    }
}
