//! Which joint each curve of a clip drives.
//!
//! Each channel has a record for each block of eight joints, up to the last that it reaches. A block starts from its
//! constants, and routes then bring it lanes from the packets.
//!
//! Exporters write most still curves as two keys that differ by a rounding. Such a straight line is kept
//! with the constants, as a second set of rows to interpolate to, so that it needs no packet and no route.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::pack::{CurveKeys, JointCurve};
use super::packet::{Packet, TimedPacket};
use crate::channel::{Channel, Channels, Raw};
use crate::curve::{Interpolation, KeyTimes, Keys, Piece, Track, sample_time};
use crate::simd::{LANES, Lanes, Picks};
use crate::support::ones;

#[derive(Debug)]
pub(crate) struct Layout {
    /// Position, rotation and scale, even if they are empty.
    pub(super) transform: [ChannelCurves; 3],
    /// Those three for each block, from the rig's first on. Their constants lie in a row, as in a pose.
    pub(crate) transform_blocks: Box<[[BlockCurves; 3]]>,
    /// The other channels, in order.
    pub(super) attributes: Box<[AttributeCurves]>,
    /// Packet by packet.
    pub(crate) routes: Box<[Route]>,
    /// The indices of the routes, block by block.
    pub(super) arrivals: Box<[u32]>,
    pub(crate) constants: Box<[Lanes]>,
    pub(crate) packets: Box<[LaidPacket]>,
    /// The distinct key times of the packets.
    pub(crate) times: Box<[KeyTimes]>,
    /// The kinds of channel that it has.
    pub(crate) kinds: Channels,
    /// The channels of a transform in which every curve stays on the identity, and so adds nothing.
    pub(crate) unchanging: Channels,
    pub(crate) has_closures: bool,
    pub(crate) has_lines: bool,
    /// One more than the last joint that has a curve.
    pub(crate) joint_count: usize,
}

/// What the blocks of one channel share.
#[derive(Debug)]
pub(super) struct ChannelCurves {
    pub(super) packets: Range<u32>,
    /// The index of the two key times of its straight lines, if it has any.
    pub(super) line_times: u32,
}

/// A colour, a visibility or a float.
#[derive(Debug)]
pub(super) struct AttributeCurves {
    pub(super) channel: Channel,
    pub(super) curves: ChannelCurves,
    /// The first block that it reaches, and the records from there on.
    pub(super) first: u32,
    pub(super) blocks: Box<[BlockCurves]>,
}

/// The curves of one channel for eight joints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockCurves {
    /// Where its rows start among the constants. A lane that is no constant holds 0.
    pub(crate) constants: u32,
    /// Where the rows start that its straight lines end on. If the block has none in any channel, they are the same rows.
    pub(crate) line_ends: u32,
    /// Where the rows start that hold the ends less the starts. Only a block with lines has them.
    pub(crate) line_steps: u32,
    pub(super) first_arrival: u32,
    pub(super) arrival_count: u8,
    /// The joints that have a curve.
    pub(crate) lanes: u8,
    /// The constants of the block are 0 in every channel, as where keys bring all that it has.
    pub(crate) is_blank: bool,
}

/// Some lanes of a packet, and the lanes of a block that they go to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    pub(crate) packet: u32,
    pub(crate) block: u32,
    pub(crate) picks: Picks,
}

#[derive(Debug)]
pub(crate) struct LaidPacket {
    pub(crate) packet: Packet,
    /// The index of its key times.
    pub(crate) times: u32,
    /// The [bits](crate::asset::block_bit) of the blocks that draw on it.
    pub(crate) blocks: u32,
    pub(super) first_route: u32,
    pub(super) route_count: u8,
}

/// Where the values of one curve come from.
#[derive(Clone, Copy)]
pub(crate) enum CurveSource {
    Constant(Raw),
    /// The index of two key times, and the value at each.
    Line(usize, [Raw; 2]),
    /// The index of a packet in the layout, and a lane of it.
    Packed(usize, usize),
}

impl LaidPacket {
    /// Its own among the routes of its layout.
    #[inline(always)]
    pub(crate) fn routes<'a>(&self, all: &'a [Route]) -> &'a [Route] {
        &all[self.first_route as usize..self.first_route as usize + usize::from(self.route_count)]
    }
}

impl BlockCurves {
    pub(crate) const NONE: Self = Self {
        constants: 0,
        line_ends: 0,
        line_steps: 0,
        first_arrival: 0,
        arrival_count: 0,
        lanes: 0,
        is_blank: true,
    };

    #[inline(always)]
    pub(crate) fn has_lines(&self) -> bool {
        self.line_ends != self.constants
    }
}

impl Layout {
    #[inline(always)]
    fn attribute(&self, channel: Channel) -> Option<&AttributeCurves> {
        Some(&self.attributes[self.attributes.binary_search_by_key(&channel, |all| all.channel).ok()?])
    }

    #[inline(always)]
    fn channel(&self, channel: Channel) -> Option<&ChannelCurves> {
        self.transform.get(channel.code()).or_else(|| Some(&self.attribute(channel)?.curves))
    }

    /// The curves of one channel of one block, if it has any.
    #[inline(always)]
    pub(crate) fn block(&self, channel: Channel, block: usize) -> Option<&BlockCurves> {
        let found = if channel <= Channel::Scale {
            self.transform_blocks.get(block)?.get(channel.code())
        } else {
            self.attribute(channel).and_then(|own| own.blocks.get(block.checked_sub(own.first as usize)?))
        };
        found.filter(|found| found.lanes != 0)
    }

    #[inline(always)]
    pub(crate) fn packets_of(&self, channel: Channel) -> &[LaidPacket] {
        match self.channel(channel) {
            Some(ChannelCurves { packets, .. }) if !packets.is_empty() => {
                &self.packets[packets.start as usize..packets.end as usize]
            }
            _ => &[],
        }
    }

    /// The index of the two key times of a channel's straight lines. If it has none, any times will do.
    #[inline(always)]
    pub(crate) fn line_times(&self, channel: Channel) -> usize {
        self.channel(channel).map_or(0, |curves| curves.line_times as usize)
    }

    /// Each channel that may have a curve, in order, with the blocks in which it may.
    fn channels(&self) -> impl Iterator<Item = (Channel, Range<usize>)> {
        let blocks = |own: &AttributeCurves| own.first as usize..own.first as usize + own.blocks.len();
        let transform = Channel::TRANSFORM.map(|channel| (channel, 0..self.transform_blocks.len()));
        transform.into_iter().chain(self.attributes.iter().map(move |own| (own.channel, blocks(own))))
    }

    #[inline(always)]
    pub(crate) fn routes_to(&self, block: &BlockCurves) -> impl Iterator<Item = &Route> {
        let arrivals = &self.arrivals[block.first_arrival as usize..][..block.arrival_count.into()];
        arrivals.iter().map(|&route| &self.routes[route as usize])
    }

    /// The channels of one joint that have a curve, in order.
    pub(crate) fn channels_of(&self, joint: usize) -> impl Iterator<Item = Channel> {
        self.channels().map(|(channel, _)| channel).filter(move |&channel| self.has(joint, channel))
    }

    #[inline]
    pub(crate) fn has(&self, joint: usize, channel: Channel) -> bool {
        self.block(channel, joint / LANES).is_some_and(|block| block.lanes >> (joint % LANES) & 1 == 1)
    }

    /// The joint and the channel of each curve, by channel and then by joint.
    pub(crate) fn curves(&self) -> impl Iterator<Item = (usize, Channel)> {
        self.channels().flat_map(move |(channel, blocks)| {
            blocks.flat_map(move |block| {
                let lanes = self.block(channel, block).map_or(0, |curves| curves.lanes);
                ones(lanes).map(move |lane| (block * LANES + lane, channel))
            })
        })
    }

    #[inline(always)]
    pub(crate) fn source(&self, joint: usize, channel: Channel) -> Option<CurveSource> {
        let lane = joint % LANES;
        let block = self.block(channel, joint / LANES).filter(|block| block.lanes >> lane & 1 == 1)?;
        for route in self.routes_to(block) {
            if let Some(from) = route.picks.get(lane) {
                return Some(CurveSource::Packed(route.packet as usize, from));
            }
        }
        let value = |start: u32| -> Raw {
            let rows = &self.constants[start as usize..][..channel.width()];
            core::array::from_fn(|axis| rows.get(axis).map_or(0.0, |row| row[lane]))
        };
        let ends = [value(block.constants), value(block.line_ends)];
        let is_line = block.has_lines() && ends[0] != ends[1];
        Some(if is_line { CurveSource::Line(self.line_times(channel), ends) } else { CurveSource::Constant(ends[0]) })
    }

    pub(super) fn sample(&self, joint: usize, channel: Channel, seconds: f64) -> Option<Raw> {
        Some(match self.source(joint, channel)? {
            CurveSource::Constant(value) => value,
            CurveSource::Line(times, ends) => Piece::at(
                &self.times[times],
                sample_time(seconds),
                Interpolation::Linear,
                |key| ends[key],
                |_| Default::default(),
            )
            .value(channel),
            CurveSource::Packed(index, lane) => {
                let LaidPacket { packet, times, .. } = &self.packets[index];
                packet.sample(&self.times[*times as usize], channel, lane, seconds)
            }
        })
    }

    /// Its curves, to make another layout of that shares their keys.
    pub(super) fn to_curves(&self) -> Vec<JointCurve> {
        let timed = |laid: &LaidPacket| TimedPacket {
            packet: laid.packet.clone(),
            times: self.times[laid.times as usize].clone(),
        };
        let packets: Vec<_> = self.packets.iter().map(timed).map(Arc::new).collect();
        let curves = self.curves().filter_map(|(joint, channel)| {
            let keys = match self.source(joint, channel)? {
                CurveSource::Constant(value) => CurveKeys::Constant(value),
                CurveSource::Line(times, ends) => {
                    let (times, tangents) = (self.times[times].clone(), Box::default());
                    CurveKeys::Unpacked(Track::Keys(Arc::new(Keys {
                        interpolation: Interpolation::Linear,
                        times,
                        values: ends.into(),
                        tangents,
                    })))
                }
                CurveSource::Packed(index, lane) => CurveKeys::Packed(packets[index].clone(), lane),
            };
            Some(JointCurve { joint: joint as u32, channel, keys })
        });
        curves.collect()
    }

    /// The heap bytes of its lists and of the keys, shared or not.
    pub(super) fn heap_size(&self) -> usize {
        let lists = size_of_val(&*self.transform_blocks)
            + self.attributes.iter().map(|own| size_of_val(own) + size_of_val(&*own.blocks)).sum::<usize>()
            + size_of_val(&*self.routes)
            + size_of_val(&*self.arrivals);
        let packets = self.packets.iter().map(|laid| size_of_val(laid) + laid.packet.heap_size());
        let times = self.times.iter().map(|times| size_of_val(times) + times.heap_size());
        lists + size_of_val(&*self.constants) + packets.chain(times).sum::<usize>()
    }
}
