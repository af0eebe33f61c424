//! The one evaluator of rigs: a stack over its bases, for one channel of all joints, layer by layer.
//!
//! Each step is a short loop over the blocks of joints, whose rounds the processor can overlap. The
//! formulas are those that targets use, and give the same bits.

use alloc::vec::Vec;

use super::plan::ActiveLayer;
use super::sample::{ChannelRows, ChannelStack};
use crate::asset::block_bit;
use crate::channel::{Channel, Channels};
use crate::eval::{MixTerm, MixTerms, Roles, add_weighted, completed, cover, group_base, with_offset};
use crate::layer::{ADDITIVE, Body, Header, Kind, MEMBER, MIX, PARTIAL, RigEntry};
use crate::simd::{F, Lanes, Simd, Wide, outline};

#[derive(Debug, Default)]
pub(super) struct Evaluator {
    sampled: Sampled,
    /// The result of the group in hand, and its weight, for each block.
    group_values: Vec<Lanes>,
    group_weights: Vec<Lanes>,
}

/// The values and weights of the layers in hand, one layer after the other.
#[derive(Debug, Default)]
struct Sampled {
    values: Vec<Lanes>,
    weights: Vec<Lanes>,
    /// The flags of each, while they are to be mixed.
    flags: Vec<u32>,
}

/// One block of one of them.
#[derive(Clone, Copy)]
struct Term<'a, const N: usize> {
    value: &'a [Lanes; N],
    weight: &'a Lanes,
    flags: u32,
}

impl Evaluator {
    /// Says whether all values are finite. A joint whose value is not gets its base.
    #[inline(always)]
    pub(super) fn evaluate<S: Simd, const N: usize, const CODE: usize>(
        &mut self,
        s: S,
        stack: &ChannelStack<'_>,
        base: &ChannelRows<N>,
        pose: &mut ChannelRows<N>,
    ) -> bool {
        let channel = stack.channel::<CODE>();
        self.mix_over_base::<S, N, CODE>(s, stack, base, pose);
        // Visibility comes from the topmost layer of any blend.
        let passed_over = if channel == Channel::Visibility { MEMBER } else { MEMBER | MIX };
        // Keys that overflow together are caught with the matrices, which attributes do not reach.
        let mut may_fault = channel > Channel::Scale;
        for (index, layer) in stack.layers.iter().enumerate() {
            may_fault |= layer.may_fault && carries(layer, channel);
            if Kind::Group.is_in(layer.flags) {
                self.evaluate_group::<S, N, CODE>(s, stack, index, pose);
                lay_over_all::<S, N, CODE>(s, stack, layer, self.group_values.as_chunks().0, &self.group_weights, pose);
            } else if layer.flags & passed_over == 0 && carries(layer, channel) {
                let (values, weights) = self.sampled.room::<N>(0, pose.len());
                stack.sample::<S, N, CODE>(s, layer, u32::MAX, values, weights);
                lay_over_all::<S, N, CODE>(s, stack, layer, values, weights, pose);
            }
        }
        !may_fault || keep_finite(s, base, pose)
    }

    /// Writes the mean of the Mix layers that are in no group.
    #[inline(always)]
    fn mix_over_base<S: Simd, const N: usize, const CODE: usize>(
        &mut self,
        s: S,
        stack: &ChannelStack<'_>,
        base: &ChannelRows<N>,
        pose: &mut ChannelRows<N>,
    ) {
        let channel = stack.channel::<CODE>();
        let mixed = stack.layers.iter().filter(|layer| layer.flags & (MIX | MEMBER) == MIX && carries(layer, channel));
        let mut first_two = mixed.clone();
        match (first_two.next(), first_two.next()) {
            (None, _) => return pose.copy_from_slice(&base[..pose.len()]),
            // A clip alone at full weight is its own mean, so it is sampled straight into the pose.
            (Some(layer), None) if channel != Channel::Visibility => {
                if let RigEntry { header: Header { weight: 1.0.., .. }, body: Body::Clip(clip, None) } =
                    stack.entry(layer)
                {
                    return stack.sample_over::<S, N, CODE>(s, layer, &clip.0.layout, base, pose);
                }
            }
            _ => {}
        }
        self.sampled.sample_all::<S, N, CODE>(s, stack, mixed, u32::MAX, pose.len());
        self.sampled.mix::<S, N, CODE>(s, stack, base, pose);
    }

    /// Works out the result and the weights of the group that is layer `index`.
    #[inline(never)]
    fn evaluate_group<S: Simd, const N: usize, const CODE: usize>(
        &mut self,
        s: S,
        stack: &ChannelStack<'_>,
        index: usize,
        beneath: &ChannelRows<N>,
    ) {
        outline!(s, {
            let (channel, group, count) = (stack.channel::<CODE>(), &stack.layers[index], beneath.len());
            let RigEntry { header, body: Body::Group(mask) } = stack.entry(group) else { return };
            let members = stack.layers[index + 1..].iter().take_while(|layer| layer.flags & MEMBER != 0);
            let members = members.filter(|layer| carries(layer, channel));
            self.group_weights.clear();
            if members.clone().next().is_none() {
                return;
            }
            self.group_weights.resize(count, Lanes::ZERO);
            let results = room(&mut self.group_values, 0, count * N).as_chunks_mut::<N>().0;
            let (wanted, adding) =
                (mask.as_ref().map_or(u32::MAX, |mask| mask.weighted), Roles::everywhere(group.flags).additive);
            let (algebra, weight) = (channel.algebra(), F::splat(s, header.weight));

            self.sampled.sample_all::<S, N, CODE>(
                s,
                stack,
                members.clone().filter(|layer| layer.flags & MIX != 0),
                wanted,
                count,
            );
            for (block, ((result, carried), beneath)) in
                results.iter_mut().zip(&mut self.group_weights).zip(beneath).enumerate()
            {
                if wanted & block_bit(stack.first + block) != 0 {
                    let base = group_base(s, algebra, Wide::<S, N>::load(s, beneath), adding);
                    let (value, lanes) = self.sampled.terms::<N>(block, count).in_group(s, algebra, base);
                    value.store(result);
                    *carried = weight.in_lanes(lanes).store();
                }
            }
            for member in members.filter(|layer| layer.flags & MIX == 0) {
                let (values, weights) = self.sampled.room::<N>(0, count);
                stack.sample::<S, N, CODE>(s, member, wanted, values, weights);
                lay_over_all::<S, N, CODE>(s, stack, member, values, weights, results);
                for (carried, own) in self.group_weights.iter_mut().zip(weights) {
                    *carried = F::load(s, own).above(0.0).select(weight, F::load(s, carried)).store();
                }
            }
            for (carried, mask) in
                self.group_weights.iter_mut().zip(mask.as_ref().map_or(&[][..], |mask| &mask.blocks[stack.first..]))
            {
                *carried = (F::load(s, carried) * F::load(s, mask)).store();
            }
        });
    }
}

impl Sampled {
    /// The place of one layer, if each has `count` blocks.
    #[inline(always)]
    fn room<const N: usize>(&mut self, layer: usize, count: usize) -> (&mut ChannelRows<N>, &mut [Lanes]) {
        (
            room(&mut self.values, layer * count * N, count * N).as_chunks_mut().0,
            room(&mut self.weights, layer * count, count),
        )
    }

    #[inline(always)]
    fn sample_all<'l, S: Simd, const N: usize, const CODE: usize>(
        &mut self,
        s: S,
        stack: &ChannelStack<'_>,
        layers: impl Iterator<Item = &'l ActiveLayer>,
        wanted: u32,
        count: usize,
    ) {
        self.flags.clear();
        for layer in layers {
            let (values, weights) = self.room::<N>(self.flags.len(), count);
            stack.sample::<S, N, CODE>(s, layer, wanted, values, weights);
            self.flags.push(layer.flags);
        }
    }

    /// One block of each layer, if each has `count` of them.
    #[inline(always)]
    fn terms<const N: usize>(&self, block: usize, count: usize) -> MixTerms<impl Iterator<Item = Term<'_, N>> + Clone> {
        let (values, weights) = (self.values.as_chunks().0, &self.weights[..]);
        MixTerms(self.flags.iter().enumerate().map(move |(layer, &flags)| {
            let index = layer * count + block;
            Term { value: &values[index], weight: &weights[index], flags }
        }))
    }

    #[inline(never)]
    fn mix<S: Simd, const N: usize, const CODE: usize>(
        &self,
        s: S,
        stack: &ChannelStack<'_>,
        base: &ChannelRows<N>,
        pose: &mut ChannelRows<N>,
    ) {
        outline!(s, {
            let (algebra, count) = (stack.channel::<CODE>().algebra(), pose.len());
            let base = &base[..count];
            // Two are the rule, and with the loop over them unrolled they stay in registers.
            if let [first, second] = self.flags[..] {
                let (values, weights) = (self.values.as_chunks::<N>().0.split_at(count), self.weights.split_at(count));
                let (values, weights) = ([values.0, &values.1[..count]], [weights.0, &weights.1[..count]]);
                for block in 0..count {
                    let term = |layer: usize, flags| Term {
                        value: &values[layer][block],
                        weight: &weights[layer][block],
                        flags,
                    };
                    let (terms, mut value) = ([term(0, first), term(1, second)], Wide::<S, N>::load(s, &base[block]));
                    if (terms[0].weight(s) + terms[1].weight(s)).above(0.0).lanes() != 0 {
                        value = MixTerms(terms.iter().copied()).over_base(s, algebra, value);
                    }
                    value.store(&mut pose[block]);
                }
                return;
            }
            for block in 0..count {
                self.terms::<N>(block, count)
                    .over_base(s, algebra, Wide::<S, N>::load(s, &base[block]))
                    .store(&mut pose[block]);
            }
        });
    }
}

impl<const N: usize> MixTerm for Term<'_, N> {
    #[inline(always)]
    fn value(&self) -> &[Lanes] {
        self.value
    }

    #[inline(always)]
    fn weight<S: Simd>(&self, s: S) -> F<S> {
        F::load(s, self.weight)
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

#[inline(always)]
fn carries(layer: &ActiveLayer, channel: Channel) -> bool {
    layer.flags & u32::from(Channels::from(channel).0) != 0
}

/// `count` rows from `start` on.
#[inline(always)]
pub(super) fn room(rows: &mut Vec<Lanes>, start: usize, count: usize) -> &mut [Lanes] {
    #[cold]
    fn grow(rows: &mut Vec<Lanes>, len: usize) {
        rows.resize(len, Lanes::ZERO);
    }
    if rows.len() < start + count {
        grow(rows, start + count);
    }
    &mut rows[start..start + count]
}

/// Puts an Override or an Additive layer on top, in the blocks where it has weight.
#[inline(never)]
fn lay_over_all<S: Simd, const N: usize, const CODE: usize>(
    s: S,
    stack: &ChannelStack<'_>,
    layer: &ActiveLayer,
    values: &ChannelRows<N>,
    weights: &[Lanes],
    pose: &mut ChannelRows<N>,
) {
    outline!(s, {
        let (algebra, adds) = (stack.channel::<CODE>().algebra(), layer.flags & ADDITIVE != 0);
        for ((place, value), weight) in pose.iter_mut().zip(values).zip(weights) {
            let weight = F::load(s, weight);
            if weight.above(0.0).lanes() != 0 {
                let (below, value) = (Wide::<S, N>::load(s, place), Wide::load(s, value));
                let value = if layer.flags & PARTIAL != 0 { completed(value, below) } else { value };
                let result = if Kind::Offset.is_in(layer.flags) {
                    with_offset(algebra, below, value).or(weight.above(0.0), below)
                } else if adds {
                    add_weighted(algebra, below, value, weight)
                } else {
                    cover(algebra, below, value, weight)
                };
                result.store(place);
            }
        }
    });
}

#[inline(always)]
fn keep_finite<S: Simd, const N: usize>(s: S, base: &ChannelRows<N>, pose: &mut ChannelRows<N>) -> bool {
    let mut all = true;
    for (place, base) in pose.iter_mut().zip(base) {
        let value = Wide::<S, N>::load(s, place);
        if value.is_finite().lanes() != u8::MAX {
            value.or(value.is_finite(), Wide::load(s, base)).store(place);
            all = false;
        }
    }
    all
}
