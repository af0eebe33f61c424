//! The one evaluator of rigs: a stack over its bases, for one channel of all joints, layer by layer.
//!
//! Each step is a short loop over the blocks of joints, whose rounds the processor can overlap. The
//! formulas are those that targets use, and give the same bits.

use alloc::vec::Vec;

use super::plan::ActiveLayer;
use super::sample::{ChannelStack, Decoded, assemble};
use crate::asset::{Layout, Strided, block_bit};
use crate::channel::{Algebra, Channel, Channels};
use crate::eval::{MixTerms, Roles, Sample, group_base, lay_over};
use crate::layer::{ADDITIVE, Body, Header, Kind, MEMBER, MIX, RigEntry};
use crate::simd::{F, Lanes, Mask, Simd, Wide, outline};

#[derive(Debug, Default)]
pub(super) struct Evaluator {
    decoded: Decoded,
    /// A sample for each block of each layer in hand, layer after layer.
    samples: Vec<Sample>,
    /// The result of the group in hand, for each block.
    group: Vec<Sample>,
}

/// Stands for whichever channel is given, where the others have a copy of the code to themselves.
pub(super) const ANY_CHANNEL: usize = usize::MAX;

/// One channel of one instance, and where its values go.
pub(super) struct ChannelJob<'a> {
    pub(super) stack: ChannelStack<'a>,
    pub(super) layers: &'a [ActiveLayer],
    pub(super) channel: Channel,
    pub(super) base: Strided<&'a [Lanes]>,
    pub(super) out: Strided<&'a mut [Lanes]>,
}

impl Evaluator {
    /// Says whether all values are finite. A joint whose value is not gets its base.
    #[inline(never)]
    pub(super) fn evaluate<S: Simd, const N: usize, const CODE: usize>(
        &mut self,
        s: S,
        mut job: ChannelJob<'_>,
    ) -> bool {
        outline!(s, {
            let channel = if CODE == ANY_CHANNEL { job.channel } else { Channel::of_code(CODE) };
            let is_switch = N == 1 && channel.algebra() == Algebra::Switch;
            let mut is_sure = self.mix_over_base::<S, N>(s, &mut job, channel);
            for (index, layer) in job.layers.iter().enumerate() {
                // Visibility comes from the topmost layer of any blend.
                if layer.flags & if is_switch { MEMBER } else { MEMBER | MIX } != 0 {
                    continue;
                }
                let samples = if Kind::Group.is_in(layer.flags) {
                    self.evaluate_group::<S, N>(s, &mut job, index);
                    &self.group[..]
                } else {
                    let samples = room(&mut self.samples, 0, job.stack.blocks.len());
                    if !job.stack.sample::<S, N>(s, layer, channel, u32::MAX, &mut self.decoded, samples) {
                        continue;
                    }
                    samples
                };
                for (block, sample) in job.stack.blocks.clone().zip(samples).filter(|(_, sample)| sample.lanes != 0) {
                    lay_sample_over::<S, N>(s, channel, layer, sample, job.out.at_mut(block));
                }
                is_sure = false;
            }
            is_sure || keep_finite::<S, N>(s, &mut job)
        })
    }

    /// Writes the mean of the Mix layers that are in no group, and says whether it is sure to be finite.
    #[inline(always)]
    fn mix_over_base<S: Simd, const N: usize>(&mut self, s: S, job: &mut ChannelJob<'_>, channel: Channel) -> bool {
        let carries = MIX | u32::from(Channels::from(channel).0);
        let mixed = job.layers.iter().filter(|layer| layer.flags & (carries | MEMBER) == carries);
        let mut first_two = mixed.clone();
        match (first_two.next(), first_two.next()) {
            (None, _) => {
                copy_base::<S, N>(s, job);
                return true;
            }
            // A clip alone at full weight is its own mean, so it is sampled straight into the pose.
            (Some(layer), None) if channel != Channel::Visibility => {
                if let RigEntry { header: Header { weight: 1.0.., .. }, body: Body::Clip(clip, None) } =
                    &job.stack.stack.0[layer.level as usize]
                {
                    self.replace_base::<S, N>(s, job, channel, layer, &clip.0.layout);
                    return !clip.0.layout.has_closures;
                }
            }
            _ => {}
        }
        let samples = sample_all::<S, N>(s, &job.stack, mixed, channel, u32::MAX, &mut self.decoded, &mut self.samples);
        for (index, block) in job.stack.blocks.clone().enumerate() {
            let base = Wide::<S, N>::load(s, job.base.at(block));
            terms(samples, index, job.stack.blocks.len())
                .over_base(s, channel.algebra(), base)
                .store(job.out.at_mut(block));
        }
        false
    }

    #[inline(always)]
    fn replace_base<S: Simd, const N: usize>(
        &mut self,
        s: S,
        job: &mut ChannelJob<'_>,
        channel: Channel,
        layer: &ActiveLayer,
        layout: &Layout,
    ) {
        let (curves, spans) = (layout.channel(channel), &job.stack.plan.spans[layer.first as usize..]);
        let packets = self.decoded.fill::<S, N>(s, curves, channel, (layer.time, spans), u32::MAX);
        if curves.blocks.len() != job.stack.blocks.len() {
            copy_base::<S, N>(s, job);
        }
        for block in curves.blocks {
            let (index, mut value) = (block.block as usize, assemble::<S, N>(s, layout, block, packets));
            if block.lanes != u8::MAX {
                value = value.or(Mask::of(s, block.lanes), Wide::load(s, job.base.at(index)));
            }
            value.store(job.out.at_mut(index));
        }
    }

    /// Leaves the result of the group that is layer `index` in `self.group`.
    #[inline(never)]
    fn evaluate_group<S: Simd, const N: usize>(&mut self, s: S, job: &mut ChannelJob<'_>, index: usize) {
        outline!(s, {
            let (channel, group, blocks) = (job.channel, &job.layers[index], job.stack.blocks.clone());
            let RigEntry { header, body: Body::Group(mask) } = &job.stack.stack.0[group.level as usize] else { return };
            let members = job.layers[index + 1..].iter().take_while(|layer| layer.flags & MEMBER != 0);
            let (wanted, adding) =
                (mask.as_ref().map_or(u32::MAX, |mask| mask.weighted), Roles::everywhere(group.flags).additive);

            let mixed = members.clone().filter(|layer| layer.flags & MIX != 0);
            let samples =
                sample_all::<S, N>(s, &job.stack, mixed, channel, wanted, &mut self.decoded, &mut self.samples);
            let results = room(&mut self.group, 0, blocks.len());
            for (index, (block, result)) in blocks.clone().zip(&mut *results).enumerate() {
                result.lanes = 0;
                if wanted & block_bit(block) != 0 {
                    let base = group_base(s, channel.algebra(), Wide::<S, N>::load(s, job.out.at_mut(block)), adding);
                    let (value, lanes) = terms(samples, index, blocks.len()).in_group(s, channel.algebra(), base);
                    value.store(&mut result.value.0);
                    result.lanes = lanes;
                }
            }
            for member in members.filter(|layer| layer.flags & MIX == 0) {
                let samples = room(&mut self.samples, 0, blocks.len());
                if job.stack.sample::<S, N>(s, member, channel, wanted, &mut self.decoded, samples) {
                    for (sample, result) in samples.iter().zip(&mut *results).filter(|(sample, _)| sample.lanes != 0) {
                        lay_sample_over::<S, N>(s, channel, member, sample, &mut result.value.0);
                        result.lanes |= sample.lanes;
                    }
                }
            }
            for (block, result) in blocks.zip(results).filter(|(_, result)| result.lanes != 0) {
                result.weigh(result.lanes, F::splat(s, header.weight), mask.as_ref().map(|mask| &mask.blocks[block]));
            }
        });
    }
}

/// `count` samples from `start` on.
#[inline(always)]
fn room(samples: &mut Vec<Sample>, start: usize, count: usize) -> &mut [Sample] {
    #[cold]
    fn grow(samples: &mut Vec<Sample>, len: usize) {
        samples.resize_with(len, Sample::default);
    }
    if samples.len() < start + count {
        grow(samples, start + count);
    }
    &mut samples[start..start + count]
}

/// The samples of those of some layers that carry the channel, layer after layer.
#[inline(always)]
fn sample_all<'a, 'l, S: Simd, const N: usize>(
    s: S,
    stack: &ChannelStack<'_>,
    layers: impl Iterator<Item = &'l ActiveLayer>,
    channel: Channel,
    wanted: u32,
    decoded: &mut Decoded,
    samples: &'a mut Vec<Sample>,
) -> &'a [Sample] {
    let mut len = 0;
    for layer in layers {
        if stack.sample::<S, N>(s, layer, channel, wanted, decoded, room(samples, len, stack.blocks.len())) {
            len += stack.blocks.len();
        }
    }
    &samples[..len]
}

/// The samples of one block, among those of layers that each have `blocks` of them.
#[inline(always)]
fn terms(
    samples: &[Sample],
    index: usize,
    blocks: usize,
) -> MixTerms<impl Iterator<Item = (&Sample, u8)> + Clone, true> {
    let mut at = index;
    MixTerms(core::iter::from_fn(move || {
        let sample = samples.get(at)?;
        at += blocks;
        Some((sample, sample.lanes))
    }))
}

#[inline(always)]
fn lay_sample_over<S: Simd, const N: usize>(
    s: S,
    channel: Channel,
    layer: &ActiveLayer,
    sample: &Sample,
    place: &mut [Lanes],
) {
    let (below, value, weight) =
        (Wide::<S, N>::load(s, place), Wide::load(s, &sample.value.0), F::load(s, &sample.weight));
    if layer.flags & ADDITIVE == 0 {
        lay_over(channel.algebra(), below, value, weight, sample.lanes, 0).store(place);
    } else {
        lay_over(channel.algebra(), below, value, weight, 0, sample.lanes).store(place);
    }
}

#[inline(always)]
fn copy_base<S: Simd, const N: usize>(s: S, job: &mut ChannelJob<'_>) {
    for block in job.stack.blocks.clone() {
        Wide::<S, N>::load(s, job.base.at(block)).store(job.out.at_mut(block));
    }
}

#[inline(always)]
fn keep_finite<S: Simd, const N: usize>(s: S, job: &mut ChannelJob<'_>) -> bool {
    let mut all = true;
    for block in job.stack.blocks.clone() {
        let place = job.out.at_mut(block);
        let value = Wide::<S, N>::load(s, place);
        if value.is_finite().lanes() != u8::MAX {
            value.or(value.is_finite(), Wide::load(s, job.base.at(block))).store(place);
            all = false;
        }
    }
    all
}
