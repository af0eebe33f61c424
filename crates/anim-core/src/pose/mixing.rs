//! The mean of the Mix layers of an instance.
//!
//! Most layers have one weight for all their joints. Where they also drive the same joints, which of them is the
//! heaviest and what share each gets is worked out once and not in each lane. The bits are the same.

use super::parts::{Part, each_part};
use super::sample::Sampled;
use crate::channel::{Algebra, Channel};
use crate::eval::{MixTerm, MixTerms, Roles, mean_of_all, mean_over_base, needs_sets, share_of};
use crate::layer::INCOMING;
use crate::simd::{F, Lanes, Mask, Simd, Wide, outline};
use crate::support::cold_path;

/// One part of one block of a layer.
#[derive(Clone, Copy)]
struct Term<'a> {
    value: &'a [Lanes],
    weights: &'a Lanes,
    lanes: u8,
    flags: u32,
}

/// The shares of layers that each have an [even weight](Sampled::even_weight).
struct Shares<'a, const R: usize> {
    heaviest: &'a Sampled<R>,
    /// The factor on each weight, and what is left for the base.
    scale: f32,
    rest: f32,
}

/// One part of one block of each of some layers.
#[inline(always)]
pub(super) fn terms<const R: usize, const N: usize, const CODE: usize>(
    layers: &[Sampled<R>],
    block: usize,
    part: Part<N, CODE>,
) -> MixTerms<impl Iterator<Item: MixTerm> + Clone> {
    MixTerms(layers.iter().map(
        #[inline(always)]
        move |layer| {
            let (value, own) = (part.rows(&layer.values[block]), &layer.weights[block]);
            Term { value, weights: &own.weights, lanes: own.lanes[part.index()], flags: layer.flags }
        },
    ))
}

/// Writes the weighted mean, with the base making up any weight short of 1.
#[inline(never)]
pub(super) fn mix<S: Simd, const R: usize>(
    s: S,
    layers: &[Sampled<R>],
    channel: Channel,
    base: &[[Lanes; R]],
    pose: &mut [[Lanes; R]],
) {
    outline!(s, {
        let Some(shares) = Shares::of(layers).filter(|_| R != 1) else {
            for (block, (place, base)) in pose.iter_mut().zip(base).enumerate() {
                each_part!(R, channel, part => mix_by_lane(s, layers, block, part, base, place));
            }
            return;
        };
        let is_heaviest = |layer| core::ptr::eq(layer, shares.heaviest);
        if let [first, second] = layers {
            // Most means are of two. Their order does not matter, and with their number known the sums stay in registers.
            let other = if is_heaviest(first) { second } else { first };
            shares.mix(s, layers, [(shares.heaviest, true), (other, false)].into_iter(), channel, base, pose);
        } else {
            shares.mix(s, layers, layers.iter().map(|layer| (layer, is_heaviest(layer))), channel, base, pose);
        }
    });
}

#[inline(never)]
fn mix_by_lane<S: Simd, const R: usize, const N: usize, const CODE: usize>(
    s: S,
    layers: &[Sampled<R>],
    block: usize,
    part: Part<N, CODE>,
    base: &[Lanes; R],
    place: &mut [Lanes; R],
) {
    outline!(
        s,
        part.store(terms(layers, block, part).over_base(s, part.channel().algebra(), part.load(s, base)), place)
    );
}

impl<'a, const R: usize> Shares<'a, R> {
    /// `None` also if one layer outweighs the others and the base to the last bit, and so is to be taken as it is.
    #[inline(always)]
    fn of(layers: &'a [Sampled<R>]) -> Option<Self> {
        let mut total = 0.0;
        for layer in layers {
            total += Some(layer.even_weight).filter(|&weight| weight > 0.0)?;
        }
        let heaviest = heaviest_of(layers);
        let (scale, rest) = if total < 1.0 { (1.0, 1.0 - total) } else { (1.0 / total, 0.0) };
        (total != heaviest.even_weight || total < 1.0).then_some(Self { heaviest, scale, rest })
    }

    /// `terms` has the layers in the order in which they are summed, each with whether it is the heaviest.
    #[inline(always)]
    fn mix<S: Simd>(
        &self,
        s: S,
        layers: &[Sampled<R>],
        terms: impl Iterator<Item = (&'a Sampled<R>, bool)> + Clone,
        channel: Channel,
        base: &[[Lanes; R]],
        pose: &mut [[Lanes; R]],
    ) {
        let by_sets = needs_sets(layers.len(), layers.iter().any(|layer| layer.flags & INCOMING != 0));
        let (heaviest, rest) = (self.heaviest.values.iter().zip(&self.heaviest.weights), F::splat(s, self.rest));
        // Only a sum by sets can have a negative zero, which adding none of the base would change.
        let is_whole = self.rest == 0.0 && !by_sets;
        if by_sets {
            each_part!(R, channel, part => if part.channel().algebra() == Algebra::Rotation {
                self.sum_across_fades(s, layers, part, pose);
            });
        }
        for (block, ((place, base), (heaviest, own))) in pose.iter_mut().zip(base).zip(heaviest).enumerate() {
            let mut unlike = 0;
            for (layer, _) in terms.clone().filter(|(_, is_heaviest)| !is_heaviest) {
                unlike |= u32::from_ne_bytes(layer.weights[block].lanes) ^ u32::from_ne_bytes(own.lanes);
            }
            each_part!(R, channel, part => {
                let (algebra, lanes) = (part.channel().algebra(), own.lanes[part.index()]);
                if unlike.to_ne_bytes()[part.index()] != 0 {
                    cold_path();
                    mix_by_lane(s, layers, block, part, base, place);
                } else if lanes == 0 {
                    part.store(part.load(s, base), place);
                } else {
                    let heaviest = part.load(s, heaviest);
                    let sum = if by_sets && algebra == Algebra::Rotation {
                        part.load(s, place).aligned_to(heaviest)
                    } else {
                        self.sum(terms.clone(), block, part, heaviest)
                    };
                    let base = part.load(s, base);
                    let mean = if is_whole { mean_of_all(algebra, heaviest, sum) } else { mean_over_base(algebra, heaviest, sum, base, rest) };
                    part.store(if lanes == u8::MAX { mean } else { mean.or(Mask::of(s, lanes), base) }, place);
                }
            });
        }
    }

    /// The sum of the terms in one part of one block.
    #[inline(always)]
    fn sum<S: Simd, const N: usize, const CODE: usize>(
        &self,
        terms: impl Iterator<Item = (&'a Sampled<R>, bool)>,
        block: usize,
        part: Part<N, CODE>,
        heaviest: Wide<S, N>,
    ) -> Wide<S, N> {
        let (s, algebra) = (heaviest.0[0].simd(), part.channel().algebra());
        let mut sum = Wide::splat(s, [0.0; 4]);
        for (layer, is_heaviest) in terms {
            if !is_heaviest {
                sum = sum + share_of(algebra, part.load(s, &layer.values[block]), heaviest, self.of_layer(s, layer));
            } else if algebra == Algebra::Rotation {
                // It is on its own side. In any other channel it differs from itself in nothing.
                sum = sum + heaviest * self.of_layer(s, layer);
            }
        }
        sum
    }

    /// Writes the sums of rotations set by set, as [`MixTerms`] has them for weights that differ from lane to lane.
    #[inline(always)]
    fn sum_across_fades<S: Simd, const N: usize, const CODE: usize>(
        &self,
        s: S,
        layers: &[Sampled<R>],
        part: Part<N, CODE>,
        sums: &mut [[Lanes; R]],
    ) {
        for (index, set) in layers.chunk_by(|_, later| later.flags & INCOMING == 0).enumerate() {
            let heaviest = heaviest_of(set);
            for (block, (place, side)) in sums.iter_mut().zip(&heaviest.values).enumerate() {
                let terms = set.iter().map(|layer| (layer, core::ptr::eq(layer, heaviest)));
                let sum = self.sum(terms, block, part, part.load(s, side));
                let earlier = part.load(s, place);
                part.store(if index == 0 { sum } else { earlier + sum.aligned_to(earlier) }, place);
            }
        }
    }

    #[inline(always)]
    fn of_layer<S: Simd>(&self, s: S, layer: &Sampled<R>) -> F<S> {
        F::splat(s, layer.even_weight * self.scale)
    }
}

/// The first of those that weigh most. There must be one.
#[inline(always)]
fn heaviest_of<const R: usize>(layers: &[Sampled<R>]) -> &Sampled<R> {
    layers[1..]
        .iter()
        .fold(&layers[0], |first, layer| if layer.even_weight > first.even_weight { layer } else { first })
}

impl MixTerm for Term<'_> {
    #[inline(always)]
    fn value(&self) -> &[Lanes] {
        self.value
    }

    #[inline(always)]
    fn weight<S: Simd>(&self, s: S) -> F<S> {
        F::load(s, self.weights).in_lanes(self.lanes)
    }

    #[inline(always)]
    fn incoming(&self) -> u8 {
        Roles::everywhere(self.flags).incoming
    }

    #[inline(always)]
    fn outgoing(&self) -> u8 {
        Roles::everywhere(self.flags).outgoing
    }
}
