//! Sampling one channel of one layer for all the joints of an instance.
//!
//! Whatever the layer is, it leaves a value and a weight for each joint. A mask and a missing curve are
//! both just weights, and a block of joints that has none is passed over.

use alloc::vec::Vec;
use core::ops::Range;

use super::plan::{ActiveLayer, Plan};
use crate::asset::{BlockCurves, ChannelCurves, Layout, block_bit};
use crate::channel::{Channel, Channels};
use crate::curve::KeySpan;
use crate::eval::{Roles, Sample, carrying, sample_packet, sample_procedural};
use crate::layer::{Body, RigEntry, RigStack};
use crate::simd::{Block, F, NearSlerp, Simd, Wide};
use crate::support::Flicks;

/// One channel of one instance's stack.
#[derive(Clone)]
pub(super) struct ChannelStack<'a> {
    pub(super) stack: &'a RigStack,
    pub(super) plan: &'a Plan,
    /// The blocks of joints that have the channel.
    pub(super) blocks: Range<usize>,
}

/// Room for the packets of one channel of one clip.
#[derive(Debug, Default)]
pub(super) struct Decoded(Vec<Block<4>>);

impl ChannelStack<'_> {
    /// Fills a sample for each block, and says whether any may carry the channel. Blocks outside the
    /// [bits](crate::asset::block_bit) of `wanted` are left out.
    #[inline(always)]
    pub(super) fn sample<S: Simd, const N: usize>(
        &self,
        s: S,
        layer: &ActiveLayer,
        channel: Channel,
        wanted: u32,
        decoded: &mut Decoded,
        out: &mut [Sample],
    ) -> bool {
        if layer.flags & u32::from(Channels::from(channel).0) == 0 {
            return false;
        }
        out.iter_mut().for_each(|sample| sample.lanes = 0);
        let RigEntry { header, body } = &self.stack.0[layer.level as usize];
        match body {
            Body::Clip(clip, mask) => {
                let (layout, wanted) = (&*clip.0.layout, wanted & mask.as_ref().map_or(u32::MAX, |mask| mask.weighted));
                let (curves, roles, weight) =
                    (layout.channel(channel), Roles::everywhere(layer.flags), F::splat(s, header.weight));
                let packets = decoded.fill::<S, N>(
                    s,
                    curves,
                    channel,
                    (layer.time, &self.plan.spans[layer.first as usize..]),
                    wanted,
                );
                for block in curves.blocks {
                    let index = block.block as usize;
                    if wanted & block_bit(index) != 0 {
                        let sample = &mut out[index - self.blocks.start];
                        assemble::<S, N>(s, layout, block, packets).store(&mut sample.value.0);
                        sample.weigh(block.lanes, weight, mask.as_ref().map(|mask| &mask.blocks[index]));
                        sample.roles = roles;
                    }
                }
            }
            Body::Joints(blocks) => {
                for ((block, entries), progress) in blocks.iter().zip(&self.plan.progress[layer.first as usize..]) {
                    let lanes = carrying(s, entries, channel);
                    if lanes != 0 && wanted & block_bit(*block) != 0 {
                        sample_procedural::<S, N>(
                            s,
                            entries,
                            progress,
                            channel,
                            lanes,
                            &mut out[block - self.blocks.start],
                        );
                    }
                }
            }
            Body::Group(_) => {}
        }
        true
    }
}

impl Decoded {
    /// Samples the packets that the `wanted` blocks draw on.
    #[inline(always)]
    pub(super) fn fill<S: Simd, const N: usize>(
        &mut self,
        s: S,
        curves: ChannelCurves<'_>,
        channel: Channel,
        (time, spans): (Flicks, &[KeySpan]),
        wanted: u32,
    ) -> &[Block<4>] {
        if self.0.len() < curves.packets.len() {
            self.grow(curves.packets.len());
        }
        let (mut times, mut slerp) = (u32::MAX, NearSlerp::new(F::splat(s, 0.0)));
        for (laid, values) in curves.packets.iter().zip(&mut self.0) {
            if laid.blocks & wanted != 0 {
                let span = &spans[laid.times as usize];
                if channel == Channel::Rotation && laid.times != times {
                    (times, slerp) = (laid.times, NearSlerp::new(F::splat(s, span.t)));
                }
                sample_packet::<S, N>(s, &laid.packet, channel, (time, span), &slerp).store(&mut values.0);
            }
        }
        &self.0
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.0.resize(count, Block::ZERO);
    }
}

/// The values of one block: its constants, and its lanes of the packets.
#[inline(always)]
pub(super) fn assemble<S: Simd, const N: usize>(
    s: S,
    layout: &Layout,
    block: &BlockCurves,
    packets: &[Block<4>],
) -> Wide<S, N> {
    let mut value = Wide::load(s, &layout.constants[block.constants as usize..]);
    for route in &layout.routes[block.routes()] {
        value = value.pick(&packets[route.packet as usize].0, route.picks);
    }
    value
}
