//! Sampling one channel of one layer for all the joints of an instance.
//!
//! Whatever the layer is, it leaves a value and a weight for each joint. A mask and a missing curve are
//! both just weights, and keys that only joints without weight would get are not read.

use super::plan::{ActiveLayer, Plan};
use crate::asset::{BlockCurves, ChannelCurves, LaidPacket, Layout, block_bit};
use crate::channel::Channel;
use crate::curve::KeySpan;
use crate::eval::{Sample, carrying, sample_lines, sample_packet, sample_procedural};
use crate::layer::{Body, RigEntry, RigStack};
use crate::simd::{F, Lanes, Mask, NearSlerp, Simd, Wide, outline};

/// One channel of some blocks of joints.
pub(super) type ChannelRows<const N: usize> = [[Lanes; N]];

/// Stands for whichever channel is given, where the others have a copy of the code to themselves.
pub(super) const ANY_CHANNEL: usize = usize::MAX;

/// The stack of one instance, for one channel of a run of its blocks.
pub(super) struct ChannelStack<'a> {
    pub(super) stack: &'a RigStack,
    pub(super) plan: &'a Plan,
    pub(super) layers: &'a [ActiveLayer],
    pub(super) channel: Channel,
    /// The first block of the run.
    pub(super) first: usize,
    /// The [bits](block_bit) of the blocks that the level of detail keeps. The others may be left with any value.
    pub(super) kept: u32,
}

impl ChannelStack<'_> {
    #[inline(always)]
    pub(super) fn channel<const CODE: usize>(&self) -> Channel {
        if CODE == ANY_CHANNEL { self.channel } else { Channel::of_code(CODE) }
    }

    #[inline(always)]
    pub(super) fn entry(&self, layer: &ActiveLayer) -> &RigEntry {
        &self.stack.0[layer.level as usize]
    }

    /// Blocks outside the [bits](crate::asset::block_bit) of `wanted` may be left with any value.
    #[inline(never)]
    pub(super) fn sample<S: Simd, const N: usize, const CODE: usize>(
        &self,
        s: S,
        layer: &ActiveLayer,
        wanted: u32,
        values: &mut ChannelRows<N>,
        weights: &mut [Lanes],
    ) {
        outline!(s, {
            let (RigEntry { header, body }, channel) = (self.entry(layer), self.channel::<CODE>());
            let Body::Clip(clip, mask) = body else { return self.sample_procedural(s, layer, values, weights) };
            let (layout, weights, weight) = (&*clip.0.layout, &mut weights[..values.len()], F::splat(s, header.weight));
            let curves = self.within(layout.channel(channel), channel);
            if curves.blocks.len() != values.len() {
                weights[curves.unbroken()..].fill(Lanes::ZERO);
            }
            let (line, rows) = (self.line(layer, curves), &layout.constants[..]);
            for block in curves.blocks {
                let index = block.block as usize - self.first::<CODE>();
                let (place, own) = (&mut values[index], &mut weights[index]);
                constants::<S, N>(s, rows, block, line).store(place);
                *own = weight.in_lanes(block.lanes).store();
            }
            if self.kept != u32::MAX {
                self.drop_weights(weights);
            }
            let mut wanted = wanted & self.kept;
            if let Some(mask) = mask {
                for (weight, mask) in weights.iter_mut().zip(&mask.blocks[self.first::<CODE>()..]) {
                    *weight = (F::load(s, weight) * F::load(s, mask)).store();
                }
                wanted &= mask.weighted;
            }
            self.add_keys::<S, N, CODE>(s, layer, layout, curves.packets, wanted, values);
        });
    }

    /// Samples a clip, and gives the joints that it has no curve for their base.
    #[inline(always)]
    pub(super) fn sample_over<S: Simd, const N: usize, const CODE: usize>(
        &self,
        s: S,
        layer: &ActiveLayer,
        layout: &Layout,
        base: &ChannelRows<N>,
        values: &mut ChannelRows<N>,
    ) {
        let (channel, base) = (self.channel::<CODE>(), &base[..values.len()]);
        let curves = self.within(layout.channel(channel), channel);
        if curves.blocks.len() != values.len() {
            values[curves.unbroken()..].copy_from_slice(&base[curves.unbroken()..]);
        }
        let (line, rows) = (self.line(layer, curves), &layout.constants[..]);
        for block in curves.blocks {
            let (index, mut value) =
                (block.block as usize - self.first::<CODE>(), constants::<S, N>(s, rows, block, line));
            if block.lanes != u8::MAX {
                value = value.or(Mask::of(s, block.lanes), Wide::load(s, &base[index]));
            }
            value.store(&mut values[index]);
        }
        self.add_keys::<S, N, CODE>(s, layer, layout, curves.packets, self.kept, values);
    }

    /// Takes the weight from the blocks that are not kept, so that they are not blended.
    #[inline(never)]
    fn drop_weights(&self, weights: &mut [Lanes]) {
        for (_, weight) in weights.iter_mut().enumerate().filter(|&(block, _)| self.kept & block_bit(block) == 0) {
            *weight = Lanes::ZERO;
        }
    }

    /// Where the straight lines of a channel are, if it has any.
    #[inline(always)]
    fn line(&self, layer: &ActiveLayer, curves: ChannelCurves<'_>) -> Option<KeySpan> {
        curves.line_times.map(|times| self.plan.spans[(layer.first + times) as usize])
    }

    /// Only a float has runs that start later, each of one block.
    #[inline(always)]
    fn first<const CODE: usize>(&self) -> usize {
        if CODE == ANY_CHANNEL { self.first } else { 0 }
    }

    #[inline(always)]
    fn within<'c>(&self, curves: ChannelCurves<'c>, channel: Channel) -> ChannelCurves<'c> {
        match channel {
            Channel::Float(_) => {
                ChannelCurves { blocks: curves.block(self.first).map_or(&[], core::slice::from_ref), ..curves }
            }
            _ => curves,
        }
    }

    /// Samples packets, and puts their lanes where the routes say.
    #[inline(always)]
    fn add_keys<S: Simd, const N: usize, const CODE: usize>(
        &self,
        s: S,
        layer: &ActiveLayer,
        layout: &Layout,
        packets: &[LaidPacket],
        wanted: u32,
        values: &mut ChannelRows<N>,
    ) {
        let Some(first) = packets.first() else { return };
        let (channel, spans, routes) =
            (self.channel::<CODE>(), &self.plan.spans[layer.first as usize..], &layout.routes[..]);
        let wanted = if matches!(channel, Channel::Float(_)) { wanted & block_bit(self.first) } else { wanted };
        let (mut times, mut slerp) = (first.times, NearSlerp::new(F::splat(s, spans[first.times as usize].t)));
        for laid in packets.iter().filter(|laid| laid.blocks & wanted != 0) {
            let span = &spans[laid.times as usize];
            if channel == Channel::Rotation && laid.times != times {
                (times, slerp) = (laid.times, NearSlerp::new(F::splat(s, span.t)));
            }
            let (keys, start) = (
                sample_packet::<S, N>(s, &laid.packet, channel, (layer.time, span), &slerp),
                laid.first_route as usize,
            );
            for route in &routes[start..start + usize::from(laid.route_count)] {
                if let Some(place) = values.get_mut((route.block as usize).wrapping_sub(self.first::<CODE>())) {
                    Wide::reload(s, place).pick(keys, route.picks).store(place);
                }
            }
        }
    }

    #[inline(never)]
    fn sample_procedural<S: Simd, const N: usize>(
        &self,
        s: S,
        layer: &ActiveLayer,
        values: &mut ChannelRows<N>,
        weights: &mut [Lanes],
    ) {
        outline!(s, {
            weights.fill(Lanes::ZERO);
            let Body::Joints(blocks) = &self.entry(layer).body else { return };
            for ((block, entries), progress) in blocks.iter().zip(&self.plan.progress[layer.first as usize..]) {
                let (index, lanes) = (block.wrapping_sub(self.first), carrying(s, entries, self.channel));
                if lanes != 0 && index < values.len() {
                    let mut sample = Sample::default();
                    sample_procedural::<S, N>(s, entries, progress, self.channel, lanes, &mut sample);
                    Wide::<S, N>::load(s, &sample.value.0).store(&mut values[index]);
                    weights[index] = sample.weight;
                }
            }
        });
    }
}

#[inline(always)]
fn constants<S: Simd, const N: usize>(s: S, rows: &[Lanes], block: &BlockCurves, line: Option<KeySpan>) -> Wide<S, N> {
    match &line {
        Some(line) => sample_lines(s, rows, block, line),
        None => Wide::load(s, &rows[block.constants as usize..block.constants as usize + N]),
    }
}
