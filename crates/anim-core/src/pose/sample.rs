//! Sampling one layer for all the joints of an instance.
//!
//! Whatever the layer is, it leaves a value and a weight for each joint. A mask and a missing curve are
//! both just weights, and keys that only joints without weight would get are not read.

use alloc::vec::Vec;

use super::clip::ClipNow;
use super::parts::each_part;
use super::plan::{ActiveLayer, Plan};
use crate::asset::{Layout, TRANSFORM_ROWS, block_bit};
use crate::channel::{Channel, Channels};
use crate::eval::{blend_weights, carrying};
use crate::layer::{Body, EntryBlock, RigEntry, RigStack};
use crate::simd::{F, Lanes, Mask, Simd, Wide, outline};

/// The stack of one instance, for a run of its blocks of `R` rows each.
pub(super) struct StackView<'a, const R: usize> {
    pub(super) stack: &'a RigStack,
    pub(super) plan: &'a Plan,
    pub(super) layers: &'a [ActiveLayer],
    /// The channel of the first [part](super::parts::Part).
    pub(super) channel: Channel,
    /// The first block of the run.
    pub(super) first: usize,
    /// The [bits](block_bit) of the blocks that the level of detail keeps. The others may be left with any value.
    pub(super) kept: u32,
}

/// The weights of one layer in one block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BlockWeights {
    pub(super) weights: Lanes,
    /// For each part: the lanes in which those count. The others may hold any value.
    pub(super) lanes: [u8; 4],
}

/// One layer, or the result of a group. Its lists may be longer than the run.
#[derive(Debug, Default)]
pub(super) struct Sampled<const R: usize> {
    pub(super) values: Vec<[Lanes; R]>,
    pub(super) weights: Vec<BlockWeights>,
    pub(super) flags: u32,
    /// Its weight, if that is the same in all the lanes that count. Otherwise 0.
    pub(super) even_weight: f32,
}

impl BlockWeights {
    #[inline(always)]
    pub(super) fn of<S: Simd>(&self, s: S, part: usize) -> F<S> {
        F::load(s, &self.weights).in_lanes(self.lanes[part])
    }
}

impl<const R: usize> Sampled<R> {
    /// Its first `count` blocks, which are made if need be.
    #[inline(always)]
    pub(super) fn room(&mut self, count: usize) -> (&mut [[Lanes; R]], &mut [BlockWeights]) {
        if self.values.len() < count {
            self.grow(count);
        }
        (&mut self.values[..count], &mut self.weights[..count])
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.values.resize(count, [Lanes::ZERO; R]);
        self.weights.resize(count, BlockWeights::default());
    }
}

impl<const R: usize> StackView<'_, R> {
    #[inline(always)]
    pub(super) fn entry(&self, layer: &ActiveLayer) -> &RigEntry {
        &self.stack.0[layer.level as usize]
    }

    /// Only a float has runs that start later, each of one block.
    #[inline(always)]
    pub(super) fn first(&self) -> usize {
        if R == 1 { self.first } else { 0 }
    }

    /// Whether a layer carries any of the parts.
    #[inline(always)]
    pub(super) fn is_carried_by(&self, layer: &ActiveLayer) -> bool {
        let channels = if R == TRANSFORM_ROWS { Channels::TRANSFORM } else { self.channel.into() };
        layer.flags & u32::from(channels.0) != 0
    }

    /// Samples `count` blocks. Those outside the [bits](block_bit) of `wanted` get no weight.
    #[inline(never)]
    pub(super) fn sample<S: Simd>(&self, s: S, layer: &ActiveLayer, wanted: u32, count: usize, out: &mut Sampled<R>) {
        outline!(s, {
            let RigEntry { header, body } = self.entry(layer);
            (out.flags, out.even_weight) = (layer.flags, 0.0);
            let (clip, mask) = match body {
                Body::Clip(clip, mask) => (self.clip_now(layer, &clip.0.layout), mask),
                Body::Joints(blocks) => return self.sample_procedural(s, layer, blocks, out.room(count)),
                Body::Group(_) => unreachable!("a group is evaluated from its members"),
            };
            out.even_weight = if mask.is_none() { header.weight } else { 0.0 };
            let ((values, weights), weight) = (out.room(count), F::splat(s, header.weight));
            let wanted = wanted & self.kept & mask.as_ref().map_or(u32::MAX, |mask| mask.weighted);
            let (first, reach, mut carried) = (self.first(), clip.reach::<R>(count), [0; 4]);
            each_part!(R, self.channel, part => carried[part.index()] = if part.is_in(layer.flags) { u8::MAX } else { 0 });
            let lines = clip.lines::<R>(self.channel);
            for index in 0..count {
                let mut lanes = [0; 4];
                if index < reach && wanted & block_bit(first + index) != 0 {
                    (values[index], lanes) = clip.constants(s, self.channel, first + index, &lines);
                }
                let lanes = (u32::from_ne_bytes(lanes) & u32::from_ne_bytes(carried)).to_ne_bytes();
                weights[index] = BlockWeights { weights: weight.store(), lanes };
            }
            if let Some(mask) = mask {
                for (own, mask) in weights.iter_mut().zip(&mask.blocks[self.first()..]) {
                    own.weights = (weight * F::load(s, mask)).store();
                }
            }
            each_part!(R, self.channel, part => clip.add_keys(s, part, self.first(), wanted, values));
        });
    }

    /// Samples a clip, and gives the joints that it has no curve for their base.
    #[inline(always)]
    pub(super) fn sample_over<S: Simd>(
        &self,
        s: S,
        layer: &ActiveLayer,
        layout: &Layout,
        base: &[[Lanes; R]],
        values: &mut [[Lanes; R]],
    ) {
        let clip = self.clip_now(layer, layout);
        let (base, reach) = (&base[..values.len()], clip.reach::<R>(values.len()));
        let lines = clip.lines::<R>(self.channel);
        for index in 0..reach {
            if let Some(lanes) = clip.blank_lanes::<R>(index) {
                each_part!(R, self.channel, part => {
                    let kept = Mask::of(s, !lanes[part.index()]);
                    part.store(part.load(s, &base[index]).only(kept), &mut values[index]);
                });
                continue;
            }
            let ((rows, lanes), base) =
                (clip.constants::<S, R>(s, self.channel, self.first() + index, &lines), &base[index]);
            if R == TRANSFORM_ROWS && lanes == [u8::MAX, u8::MAX, u8::MAX, 0] {
                Wide::<S, R>::load(s, &rows).store(&mut values[index]);
                continue;
            }
            each_part!(R, self.channel, part => {
                let value = part.load(s, &rows).filled(lanes[part.index()], part.load(s, base));
                part.store(value, &mut values[index]);
            });
        }
        if reach < values.len() {
            values[reach..].copy_from_slice(&base[reach..]);
        }
        each_part!(R, self.channel, part => clip.add_keys(s, part, self.first(), self.kept, values));
    }

    #[inline(always)]
    fn clip_now<'a>(&'a self, layer: &ActiveLayer, layout: &'a Layout) -> ClipNow<'a> {
        ClipNow::new(layout, layer.time, &self.plan.spans[layer.first as usize..])
    }

    #[inline(never)]
    fn sample_procedural<S: Simd>(
        &self,
        s: S,
        layer: &ActiveLayer,
        blocks: &[(usize, EntryBlock)],
        (values, weights): (&mut [[Lanes; R]], &mut [BlockWeights]),
    ) {
        outline!(s, {
            weights.iter_mut().for_each(|own| own.lanes = [0; 4]);
            for ((block, entries), progress) in blocks.iter().zip(&self.plan.progress[layer.first as usize..]) {
                let index = block.wrapping_sub(self.first());
                let (Some(place), Some(own)) = (values.get_mut(index), weights.get_mut(index)) else { continue };
                own.weights = *blend_weights(&entries.headers);
                each_part!(R, self.channel, part => {
                    let lanes = if part.is_in(layer.flags) { carrying(s, entries, part.channel()) } else { 0 };
                    if lanes != 0 {
                        own.lanes[part.index()] = lanes;
                        part.store(progress.value(s, entries.entries(), part.channel()), place);
                    }
                });
            }
        });
    }
}
