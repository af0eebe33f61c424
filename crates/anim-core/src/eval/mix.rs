//! The formulas of Mix layers.
//!
//! Vectors are summed as differences from the heaviest layer, so that layers that agree give that very
//! value. Rotations are summed on the side of the heaviest.

use super::overlay::cover;
use super::samples::Sample;
use crate::channel::Algebra;
use crate::simd::{F, Lanes, Mask, Simd, Wide};

/// Weights that are meant to sum to 1 may fall this far short of it by rounding.
const FULL: f32 = 1.0 - 8.0 * f32::EPSILON;
/// A total below this has no reciprocal to speak of.
const WEIGHTLESS: f32 = 1e-30;

/// One Mix layer in one block.
pub(crate) trait MixTerm: Copy {
    fn value(&self) -> &[Lanes];

    /// 0 in the lanes where it takes no part.
    fn weight<S: Simd>(&self, s: S) -> F<S>;

    /// The lanes in which a cross-fade started it, and those in which one is ending it.
    fn incoming(&self) -> u8;
    fn outgoing(&self) -> u8;
}

/// A sample, in some of its lanes.
impl MixTerm for (&Sample, u8) {
    #[inline(always)]
    fn value(&self) -> &[Lanes] {
        &self.0.value.0
    }

    #[inline(always)]
    fn weight<S: Simd>(&self, s: S) -> F<S> {
        F::load(s, &self.0.weight).in_lanes(self.1)
    }

    #[inline(always)]
    fn incoming(&self) -> u8 {
        self.0.roles.incoming & self.1
    }

    #[inline(always)]
    fn outgoing(&self) -> u8 {
        self.0.roles.outgoing & self.1
    }
}

/// The Mix layers of one block, bottom first.
#[derive(Clone, Copy)]
pub(crate) struct MixTerms<I>(pub(crate) I);

/// What a first pass over the terms finds.
struct Weighed<S: Simd, const N: usize> {
    total: F<S>,
    greatest: F<S>,
    /// Any value where there is no weight.
    heaviest: Wide<S, N>,
    count: usize,
    /// Whether a cross-fade has come in over earlier terms.
    has_incoming: bool,
}

impl<I: Iterator<Item: MixTerm> + Clone> MixTerms<I> {
    /// The weighted mean, with the base making up any weight short of 1.
    #[inline(always)]
    pub(crate) fn over_base<S: Simd, const N: usize>(self, s: S, algebra: Algebra, base: Wide<S, N>) -> Wide<S, N> {
        if N == 1 && algebra == Algebra::Switch {
            // Each layer has its own say later. Those of a cross-fade may all be too light for that.
            let mut fading = 0;
            for term in self.0.clone() {
                fading |= term.outgoing() & term.weight(s).above(0.0).lanes();
            }
            return self.vote(s, base).0.or(Mask::of(s, fading), base);
        }
        let Some(all @ Weighed { total, heaviest, .. }) = self.weigh(s) else { return base };
        let (sum, rest) = (self.sum(algebra, &all, 1.0 / total.at_least(1.0)), (1.0 - total).at_least(0.0));
        let mean = mean_over_base(algebra, heaviest, sum, base, rest);
        let alone = total.same_bits(all.greatest) & !total.below(1.0);
        heaviest.or(alone, mean).or(total.above(0.0), base)
    }

    /// The weighted mean of the members of a group, drawn over `beneath` by their total weight.
    /// Also gives the lanes that have any.
    #[inline(always)]
    pub(crate) fn in_group<S: Simd, const N: usize>(
        self,
        s: S,
        algebra: Algebra,
        beneath: Wide<S, N>,
    ) -> (Wide<S, N>, u8) {
        if N == 1 && algebra == Algebra::Switch {
            return self.vote(s, beneath);
        }
        let Some(all @ Weighed { total, heaviest, .. }) = self.weigh(s) else { return (beneath, 0) };
        let (alone, mut mean) = (total.same_bits(all.greatest) | total.below(WEIGHTLESS), heaviest);
        if alone.lanes() != u8::MAX {
            let sum = self.sum(algebra, &all, 1.0 / total.at_least(WEIGHTLESS));
            mean = heaviest
                .or(alone, if N == 4 && algebra == Algebra::Rotation { sum.normalize() } else { heaviest + sum });
        }
        (cover(algebra, beneath, mean, total.below(FULL).select(total, F::splat(s, 1.0))), total.above(0.0).lanes())
    }

    #[inline(always)]
    fn weigh<S: Simd, const N: usize>(&self, s: S) -> Option<Weighed<S, N>> {
        let mut terms = self.0.clone();
        let first = terms.next()?;
        let (weight, heaviest) = (first.weight(s), Wide::load(s, first.value()));
        let mut all = Weighed { total: weight, greatest: weight, heaviest, count: 1, has_incoming: false };
        for term in terms {
            let weight = term.weight(s);
            let heavier = all.greatest.lt(weight);
            all.heaviest = Wide::load(s, term.value()).or(heavier, all.heaviest);
            (all.total, all.greatest) = (all.total + weight, heavier.select(weight, all.greatest));
            (all.count, all.has_incoming) = (all.count + 1, all.has_incoming | (term.incoming() != 0));
        }
        Some(all)
    }

    /// The sum of the terms, each times its weight and `scale`.
    #[inline(always)]
    fn sum<S: Simd, const N: usize>(self, algebra: Algebra, all: &Weighed<S, N>, scale: F<S>) -> Wide<S, N> {
        let (s, is_rotation) = (scale.simd(), N == 4 && algebra == Algebra::Rotation);
        if is_rotation && needs_sets(all.count, all.has_incoming) {
            return self.sum_across_fades(scale).aligned_to(all.heaviest);
        }
        let mut sum = Wide::splat(s, [0.0; 4]);
        for term in self.0 {
            let (value, weight) = (Wide::load(s, term.value()), term.weight(s));
            sum = sum + share_of(algebra, value, all.heaviest, weight * scale).only(weight.above(0.0));
        }
        sum
    }

    /// Sums rotations set by set, where each cross-fade starts a new set.
    ///
    /// A set is summed on the side of its own heaviest, and then put on the side of the sets before it.
    /// Those fade out together, so no sign changes during a fade, whichever layer is the heaviest of all.
    #[inline(always)]
    fn sum_across_fades<S: Simd, const N: usize>(self, scale: F<S>) -> Wide<S, N> {
        let (s, mut terms, mut begun) = (scale.simd(), self.0, 0);
        let [mut earlier, mut set, mut side] = [Wide::<S, N>::splat(s, [0.0; 4]); 3];
        while let Some(term) = terms.next() {
            let (value, weight) = (Wide::load(s, term.value()), term.weight(s));
            let starting = weight.above(0.0).lanes() & (!begun | term.incoming());
            if starting != 0 {
                let (mut heaviest, mut greatest, mut open) = (value, weight, starting);
                for later in terms.clone() {
                    open &= !(later.incoming() & later.weight(s).above(0.0).lanes());
                    if open == 0 {
                        break;
                    }
                    let weight = later.weight(s).in_lanes(open);
                    let heavier = greatest.lt(weight);
                    (heaviest, greatest) =
                        (Wide::load(s, later.value()).or(heavier, heaviest), heavier.select(weight, greatest));
                }
                let starts = Mask::of(s, starting);
                if starting & begun != 0 {
                    (earlier, set) = ((earlier + set.aligned_to(earlier)).or(starts, earlier), set.only(!starts));
                }
                (side, begun) = (heaviest.or(starts, side), begun | starting);
            }
            set = set + on_side_of(value, side, weight * scale).only(weight.above(0.0));
        }
        earlier + set.aligned_to(earlier)
    }

    /// The visibility that has more of the weight, where all of it comes to a half. Also gives the lanes that have any.
    #[inline(always)]
    fn vote<S: Simd, const N: usize>(self, s: S, fallback: Wide<S, N>) -> (Wide<S, N>, u8) {
        let (mut total, mut shown) = (F::splat(s, 0.0), F::splat(s, 0.0));
        for term in self.0 {
            let (weight, is_shown) = (term.weight(s), !F::load(s, &term.value()[0]).below(0.5));
            (total, shown) = (total + weight, shown + is_shown.keep(weight));
        }
        (
            Wide::splat(s, [1.0; 4]).only(!shown.lt(total * 0.5)).or(!total.below(0.5), fallback),
            total.above(0.0).lanes(),
        )
    }
}

/// Whether rotations must be summed [set by set](MixTerms::sum_across_fades). Two are on each other's side either way.
#[inline(always)]
pub(crate) fn needs_sets(count: usize, has_incoming: bool) -> bool {
    has_incoming && count > 2
}

/// What one term adds to the sum.
#[inline(always)]
pub(crate) fn share_of<S: Simd, const N: usize>(
    algebra: Algebra,
    value: Wide<S, N>,
    heaviest: Wide<S, N>,
    share: F<S>,
) -> Wide<S, N> {
    if N == 4 && algebra == Algebra::Rotation { on_side_of(value, heaviest, share) } else { (value - heaviest) * share }
}

/// The mean of terms with this sum, and of the base with the `rest` of the weight.
#[inline(always)]
pub(crate) fn mean_over_base<S: Simd, const N: usize>(
    algebra: Algebra,
    heaviest: Wide<S, N>,
    sum: Wide<S, N>,
    base: Wide<S, N>,
    rest: F<S>,
) -> Wide<S, N> {
    let gap = if N == 4 && algebra == Algebra::Rotation { base.aligned_to(sum) } else { base - heaviest };
    mean_of_all(algebra, heaviest, sum + gap * rest)
}

/// The mean of terms with this sum that have all the weight.
#[inline(always)]
pub(crate) fn mean_of_all<S: Simd, const N: usize>(
    algebra: Algebra,
    heaviest: Wide<S, N>,
    sum: Wide<S, N>,
) -> Wide<S, N> {
    if N == 4 && algebra == Algebra::Rotation { sum.normalize() } else { heaviest + sum }
}

/// A share of whichever of `rotation` and its negative is nearer to `side`.
#[inline(always)]
fn on_side_of<S: Simd, const N: usize>(rotation: Wide<S, N>, side: Wide<S, N>, share: F<S>) -> Wide<S, N> {
    rotation * share.flip_by(rotation.dot(side).below(0.0).keep(share.constant(-0.0)))
}
