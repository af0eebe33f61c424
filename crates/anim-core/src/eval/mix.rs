//! The formulas of Mix layers.
//!
//! Vectors are summed as differences from the heaviest layer, so that layers that agree give that very
//! value. Rotations are summed on the side of the heaviest.

use super::overlay::lay_over;
use super::samples::Sample;
use crate::channel::Algebra;
use crate::simd::{F, Mask, Simd, Wide};

/// Weights that are meant to sum to 1 may fall this far short of it by rounding.
const FULL: f32 = 1.0 - 8.0 * f32::EPSILON;
/// A total below this has no reciprocal to speak of.
const WEIGHTLESS: f32 = 1e-30;

/// The Mix layers of one block, bottom first, each with the lanes in which it takes part.
///
/// `WHOLE` promises that those are all the lanes of the sample, so its weights need no masking.
#[derive(Clone, Copy)]
pub(crate) struct MixTerms<I, const WHOLE: bool>(pub(crate) I);

/// What a first pass over the terms finds.
struct Weighed<S: Simd, const N: usize> {
    total: F<S>,
    greatest: F<S>,
    heaviest: Wide<S, N>,
    /// The lanes that have any term, and those in which a cross-fade has come in over earlier ones.
    lanes: u8,
    crossing: u8,
}

impl<'a, I: Iterator<Item = (&'a Sample, u8)> + Clone, const WHOLE: bool> MixTerms<I, WHOLE> {
    /// The weighted mean, with the base making up any weight short of 1.
    #[inline(always)]
    pub(crate) fn over_base<S: Simd, const N: usize>(self, s: S, algebra: Algebra, base: Wide<S, N>) -> Wide<S, N> {
        if N == 1 && algebra == Algebra::Switch {
            // Each layer has its own say later. Those of a cross-fade may all be too light for that.
            let fading = self.0.clone().fold(0, |all, (sample, lanes)| all | lanes & sample.roles.outgoing);
            return self.vote(s, base).0.or(Mask::of(s, fading), base);
        }
        let all @ Weighed { total, heaviest, .. } = self.weigh(s, base);
        // Without any weight the heaviest is still the base.
        let alone = total.same_bits(all.greatest) & (total.equals(0.0) | !total.below(1.0));
        if all.lanes & !alone.lanes() == 0 {
            return heaviest;
        }
        let (sum, rest) = (self.sum(algebra, &all, 1.0 / total.at_least(1.0)), (1.0 - total).at_least(0.0));
        let mean = if N == 4 && algebra == Algebra::Rotation {
            (sum + base.aligned_to(sum) * rest).normalize()
        } else {
            heaviest + (sum + (base - heaviest) * rest)
        };
        heaviest.or(alone, mean)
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
        let all @ Weighed { total, heaviest, lanes, .. } = self.weigh(s, beneath);
        let (alone, mut mean) = (total.same_bits(all.greatest) | total.below(WEIGHTLESS), heaviest);
        if lanes & !alone.lanes() != 0 {
            let sum = self.sum(algebra, &all, 1.0 / total.at_least(WEIGHTLESS));
            mean = heaviest
                .or(alone, if N == 4 && algebra == Algebra::Rotation { sum.normalize() } else { heaviest + sum });
        }
        let coverage = total.below(FULL).select(total, F::splat(s, 1.0));
        (lay_over(algebra, beneath, mean, coverage, lanes, 0), lanes)
    }

    #[inline(always)]
    fn weight<S: Simd>(s: S, sample: &Sample, lanes: u8) -> F<S> {
        if WHOLE { F::load(s, &sample.weight) } else { Mask::of(s, lanes).keep(F::load(s, &sample.weight)) }
    }

    #[inline(always)]
    fn weigh<S: Simd, const N: usize>(&self, s: S, fallback: Wide<S, N>) -> Weighed<S, N> {
        let zero = F::splat(s, 0.0);
        let mut all = Weighed { total: zero, greatest: zero, heaviest: fallback, lanes: 0, crossing: 0 };
        for (sample, lanes) in self.0.clone() {
            if lanes != 0 {
                let weight = Self::weight(s, sample, lanes);
                let heavier = all.greatest.lt(weight);
                all.heaviest = Wide::load(s, &sample.value.0).or(heavier, all.heaviest);
                (all.total, all.greatest) = (all.total + weight, heavier.select(weight, all.greatest));
                all.crossing |= all.lanes & lanes & sample.roles.incoming;
                all.lanes |= lanes;
            }
        }
        all
    }

    /// The sum of the terms, each times its weight and `scale`.
    #[inline(always)]
    fn sum<S: Simd, const N: usize>(self, algebra: Algebra, all: &Weighed<S, N>, scale: F<S>) -> Wide<S, N> {
        let (s, is_rotation) = (scale.simd(), N == 4 && algebra == Algebra::Rotation);
        if is_rotation && all.crossing != 0 {
            return self.sum_across_fades(scale);
        }
        let mut sum = Wide::splat(s, [0.0; 4]);
        for (sample, lanes) in self.0 {
            if lanes != 0 {
                let (value, weight) = (Wide::load(s, &sample.value.0), Self::weight(s, sample, lanes));
                let term = if is_rotation { value.aligned_to(all.heaviest) } else { value - all.heaviest };
                sum = sum + (term * (weight * scale)).only(weight.above(0.0));
            }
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
        while let Some((sample, lanes)) = terms.next() {
            if lanes == 0 {
                continue;
            }
            let (value, weight) = (Wide::load(s, &sample.value.0), Self::weight(s, sample, lanes));
            let starting = lanes & (!begun | sample.roles.incoming);
            if starting != 0 {
                let (mut heaviest, mut greatest, mut open) = (value, weight, starting);
                for (later, lanes) in terms.clone() {
                    open &= !(lanes & later.roles.incoming);
                    if open == 0 {
                        break;
                    }
                    let weight = Mask::of(s, lanes & open).keep(F::load(s, &later.weight));
                    let heavier = greatest.lt(weight);
                    (heaviest, greatest) =
                        (Wide::load(s, &later.value.0).or(heavier, heaviest), heavier.select(weight, greatest));
                }
                let starts = Mask::of(s, starting);
                earlier = (earlier + set.aligned_to(earlier)).or(starts, earlier);
                (set, side, begun) = (set.only(!starts), heaviest.or(starts, side), begun | starting);
            }
            set = set + (value.aligned_to(side) * (weight * scale)).only(weight.above(0.0));
        }
        earlier + set.aligned_to(earlier)
    }

    /// The visibility that has more of the weight, where all of it comes to a half. Also gives the lanes that have any term.
    #[inline(always)]
    fn vote<S: Simd, const N: usize>(self, s: S, fallback: Wide<S, N>) -> (Wide<S, N>, u8) {
        let (mut total, mut shown, mut all) = (F::splat(s, 0.0), F::splat(s, 0.0), 0);
        for (sample, lanes) in self.0 {
            if lanes != 0 {
                let (weight, is_shown) = (Self::weight(s, sample, lanes), !F::load(s, &sample.value.0[0]).below(0.5));
                (total, shown, all) = (total + weight, shown + is_shown.keep(weight), all | lanes);
            }
        }
        (Wide::splat(s, [1.0; 4]).only(!shown.lt(total * 0.5)).or(!total.below(0.5), fallback), all)
    }
}
