//! Sampling one block of a clip's joints at a time. A packet usually serves two blocks, so the latest are kept.

use super::keys::{sample_lines, sample_packet};
use crate::asset::{LaidPacket, Layout};
use crate::channel::Channel;
use crate::simd::{Block, F, NearSlerp, Simd, Wide, outline};
use crate::support::Flicks;

const KEPT: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct PacketCache {
    /// The layer and its step, and the packet, that each value is of.
    keys: [Option<((u32, u16), u32)>; KEPT],
    values: [Block<4>; KEPT],
}

impl PacketCache {
    /// Must come whenever a layer's time or clip may have changed.
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.keys = [None; KEPT];
    }

    /// One channel of one block of the clip that a layer plays, and the lanes that have a curve.
    #[inline(always)]
    pub(super) fn sample_block<S: Simd, const N: usize>(
        &mut self,
        s: S,
        (layer, time): ((u32, u16), Flicks),
        layout: &Layout,
        block: usize,
        channel: Channel,
    ) -> Option<(Wide<S, N>, u8)> {
        let block = layout.block(channel, block)?;
        let mut value = if block.has_lines() {
            let rows =
                [block.constants, block.line_ends, block.line_steps].map(|start| &layout.constants[start as usize..]);
            sample_lines(s, rows, &layout.times[layout.line_times(channel)].find(time))
        } else {
            Wide::load(s, &layout.constants[block.constants as usize..])
        };
        for route in layout.routes_to(block) {
            let index = route.packet;
            let place = layer.0.wrapping_add(index) as usize % KEPT;
            if self.keys[place].replace((layer, index)) != Some((layer, index)) {
                decode::<S, N>(s, layout, index, channel, time, &mut self.values[place]);
            }
            value = value.pick(Wide::load(s, &self.values[place].0), route.picks);
        }
        Some((value, block.lanes))
    }
}

#[inline(never)]
fn decode<S: Simd, const N: usize>(
    s: S,
    layout: &Layout,
    index: u32,
    channel: Channel,
    time: Flicks,
    out: &mut Block<4>,
) {
    outline!(s, {
        let LaidPacket { packet, times, .. } = &layout.packets[index as usize];
        let span = layout.times[*times as usize].find(time);
        sample_packet::<S, N>(s, packet, channel, (time, &span), &NearSlerp::new(F::splat(s, span.t)))
            .store(&mut out.0);
    });
}
