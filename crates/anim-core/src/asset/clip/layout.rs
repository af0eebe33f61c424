//! Which joint each curve of a clip drives.
//!
//! For each channel there is a list of the blocks of eight joints that it reaches. A block starts from its
//! constants, and each of its routes then takes some lanes from one packet.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::pack::{CurveKeys, JointCurve, pack};
use super::packet::{Packet, PacketKeys, TimedPacket};
use crate::asset::mask::block_bit;
use crate::channel::{Channel, Channels, Raw};
use crate::curve::KeyTimes;
use crate::simd::{Block, LANES, Lanes, Picks};
use crate::support::{Flicks, ones};

#[derive(Debug)]
pub(crate) struct Layout {
    /// Position, rotation and scale, even if they are empty, and then the other channels in order.
    channels: Box<[ChannelRanges]>,
    blocks: Box<[BlockCurves]>,
    pub(crate) routes: Box<[Route]>,
    pub(crate) constants: Box<[Lanes]>,
    pub(crate) packets: Box<[LaidPacket]>,
    /// The distinct key times of the packets.
    pub(crate) times: Box<[KeyTimes]>,
    /// The kinds of channel that it has.
    pub(crate) kinds: Channels,
    pub(crate) has_closures: bool,
    /// One more than the last joint that has a curve.
    pub(crate) joint_count: usize,
}

#[derive(Debug)]
struct ChannelRanges {
    channel: Channel,
    blocks: Range<u32>,
    packets: Range<u32>,
}

/// The curves of one channel.
#[derive(Clone, Copy)]
pub(crate) struct ChannelCurves<'a> {
    /// Sorted.
    pub(crate) blocks: &'a [BlockCurves],
    /// Routes count from the first of these, which has this index in the layout.
    pub(crate) packets: &'a [LaidPacket],
    pub(crate) first_packet: u32,
}

/// The curves of one channel for eight joints.
#[derive(Debug)]
pub(crate) struct BlockCurves {
    pub(crate) block: u32,
    /// Where its rows start among the constants. A lane that is no constant holds the identity.
    pub(crate) constants: u32,
    first_route: u32,
    route_count: u8,
    /// The joints that have a curve.
    pub(crate) lanes: u8,
}

#[derive(Debug)]
pub(crate) struct Route {
    pub(crate) packet: u32,
    pub(crate) picks: Picks,
}

#[derive(Debug)]
pub(crate) struct LaidPacket {
    pub(crate) packet: Packet,
    /// The index of its key times.
    pub(crate) times: u32,
    /// The [bits](block_bit) of the blocks that draw on it.
    pub(crate) blocks: u32,
}

/// Where the values of one curve come from.
#[derive(Clone, Copy)]
pub(crate) enum CurveSource {
    Constant(Raw),
    /// The index of a packet in the layout, and a lane of it.
    Packed(usize, usize),
}

impl BlockCurves {
    #[inline(always)]
    pub(crate) fn routes(&self) -> Range<usize> {
        self.first_route as usize..self.first_route as usize + usize::from(self.route_count)
    }
}

impl<'a> ChannelCurves<'a> {
    #[inline(always)]
    pub(crate) fn block(&self, block: usize) -> Option<&'a BlockCurves> {
        // A clip that leaves no block out has each at its own index.
        let direct = self.blocks.get(block).filter(|found| found.block as usize == block);
        direct.or_else(|| Some(&self.blocks[self.blocks.binary_search_by_key(&block, |all| all.block as usize).ok()?]))
    }
}

impl Layout {
    /// Packs what is not packed yet. No joint may have a channel twice.
    pub(super) fn new(mut curves: Vec<JointCurve>) -> Self {
        curves.sort_by_key(|curve| (curve.channel, curve.joint));
        curves.chunk_by_mut(|a, b| a.channel == b.channel).for_each(pack);
        let (mut lists, mut rest) = (Lists::default(), &curves[..]);
        let mut channels: Vec<_> =
            Channel::TRANSFORM.into_iter().chain(curves.iter().map(|curve| curve.channel)).collect();
        channels.sort();
        channels.dedup();
        let channels = channels.into_iter().map(|channel| {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|curve| curve.channel == channel));
            lists.add_channel(channel, own)
        });
        Self {
            channels: channels.collect(),
            has_closures: lists.packets.iter().any(|laid| matches!(laid.packet.keys, PacketKeys::Closures(_))),
            blocks: lists.blocks.into(),
            routes: lists.routes.into(),
            constants: lists.constants.into(),
            packets: lists.packets.into(),
            times: lists.times.into(),
            kinds: curves.iter().fold(Channels::NONE, |all, curve| all | curve.channel.into()),
            joint_count: curves.iter().map(|curve| curve.joint as usize + 1).max().unwrap_or(0),
        }
    }

    /// The curves of a channel, of which there may be none.
    #[inline(always)]
    pub(crate) fn channel(&self, channel: Channel) -> ChannelCurves<'_> {
        let index = match channel {
            Channel::Position | Channel::Rotation | Channel::Scale => Ok(channel.code()),
            _ => self.channels.binary_search_by_key(&channel, |all| all.channel),
        };
        let Ok(index) = index else { return ChannelCurves { blocks: &[], packets: &[], first_packet: 0 } };
        let ChannelRanges { blocks, packets, .. } = &self.channels[index];
        ChannelCurves {
            blocks: &self.blocks[blocks.start as usize..blocks.end as usize],
            packets: &self.packets[packets.start as usize..packets.end as usize],
            first_packet: packets.start,
        }
    }

    /// The channels of one joint that have a curve, in order.
    pub(crate) fn channels_of(&self, joint: usize) -> impl Iterator<Item = Channel> {
        let has = move |channel| {
            self.channel(channel).block(joint / LANES).is_some_and(|block| block.lanes >> (joint % LANES) & 1 == 1)
        };
        self.channels.iter().map(|ranges| ranges.channel).filter(move |&channel| has(channel))
    }

    /// The joint and the channel of each curve, by channel and then by joint.
    pub(crate) fn curves(&self) -> impl Iterator<Item = (usize, Channel)> {
        self.channels.iter().flat_map(move |&ChannelRanges { channel, .. }| {
            let blocks = self.channel(channel).blocks.iter();
            blocks.flat_map(move |block| {
                ones(block.lanes).map(move |lane| (block.block as usize * LANES + lane, channel))
            })
        })
    }

    #[inline(always)]
    pub(crate) fn source(&self, joint: usize, channel: Channel) -> Option<CurveSource> {
        let (curves, lane) = (self.channel(channel), joint % LANES);
        let block = curves.block(joint / LANES).filter(|block| block.lanes >> lane & 1 == 1)?;
        for route in &self.routes[block.routes()] {
            if let Some(from) = route.picks.get(lane) {
                return Some(CurveSource::Packed((curves.first_packet + route.packet) as usize, from));
            }
        }
        let rows = &self.constants[block.constants as usize..][..channel.width()];
        Some(CurveSource::Constant(core::array::from_fn(|axis| rows.get(axis).map_or(0.0, |row| row[lane]))))
    }

    pub(super) fn sample(&self, joint: usize, channel: Channel, seconds: f64) -> Option<Raw> {
        Some(match self.source(joint, channel)? {
            CurveSource::Constant(value) => value,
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
                CurveSource::Packed(index, lane) => CurveKeys::Packed(packets[index].clone(), lane),
            };
            Some(JointCurve { joint: joint as u32, channel, keys })
        });
        curves.collect()
    }

    /// The heap bytes of its lists and of the keys, shared or not.
    pub(super) fn heap_size(&self) -> usize {
        let lists = size_of_val(&*self.channels) + size_of_val(&*self.blocks) + size_of_val(&*self.routes);
        let packets = self.packets.iter().map(|laid| size_of_val(laid) + laid.packet.heap_size());
        let times = self.times.iter().map(|times| size_of_val(times) + times.heap_size());
        lists + size_of_val(&*self.constants) + packets.chain(times).sum::<usize>()
    }
}

/// The lists of a layout while they grow.
#[derive(Default)]
struct Lists {
    blocks: Vec<BlockCurves>,
    routes: Vec<Route>,
    constants: Vec<Lanes>,
    packets: Vec<LaidPacket>,
    times: Vec<KeyTimes>,
    known_constants: BTreeMap<Vec<[u32; LANES]>, u32>,
    known_times: BTreeMap<Vec<Flicks>, u32>,
}

impl Lists {
    fn add_channel(&mut self, channel: Channel, curves: &[JointCurve]) -> ChannelRanges {
        let (first_block, first_packet) = (self.blocks.len() as u32, self.packets.len());
        let mut known_packets = BTreeMap::new();
        for members in curves.chunk_by(|a, b| a.joint as usize / LANES == b.joint as usize / LANES) {
            let (block, first_route) = (members[0].joint as usize / LANES, self.routes.len());
            let (mut constants, mut lanes) = (Block::<4>::splat(channel.algebra().identity()), 0);
            for curve in members {
                let lane = curve.joint as usize % LANES;
                lanes |= 1 << lane;
                match &curve.keys {
                    CurveKeys::Constant(value) => constants.set_lane(lane, *value),
                    CurveKeys::Packed(timed, from) => {
                        let index = *known_packets.entry(Arc::as_ptr(timed)).or_insert_with(|| self.add_packet(timed));
                        self.packets[index].blocks |= block_bit(block);
                        self.route(first_route, (index - first_packet) as u32).picks.set(lane, *from);
                    }
                    CurveKeys::Unpacked(_) => unreachable!("every curve has been packed"),
                }
            }
            let constants = self.add_constants(&constants.0[..channel.width()]);
            let (first_route, route_count) = (first_route as u32, (self.routes.len() - first_route) as u8);
            self.blocks.push(BlockCurves { block: block as u32, constants, first_route, route_count, lanes });
        }
        ChannelRanges {
            channel,
            blocks: first_block..self.blocks.len() as u32,
            packets: first_packet as u32..self.packets.len() as u32,
        }
    }

    /// The route from a packet among those from `first` on. It is added if it is new.
    fn route(&mut self, first: usize, packet: u32) -> &mut Route {
        let index =
            (first..self.routes.len()).find(|&index| self.routes[index].packet == packet).unwrap_or_else(|| {
                self.routes.push(Route { packet, picks: Picks::NONE });
                self.routes.len() - 1
            });
        &mut self.routes[index]
    }

    fn add_packet(&mut self, timed: &TimedPacket) -> usize {
        let times = *self.known_times.entry(timed.times.to_vec()).or_insert_with(|| {
            self.times.push(timed.times.clone());
            self.times.len() as u32 - 1
        });
        self.packets.push(LaidPacket { packet: timed.packet.clone(), times, blocks: 0 });
        self.packets.len() - 1
    }

    fn add_constants(&mut self, rows: &[Lanes]) -> u32 {
        *self.known_constants.entry(rows.iter().map(|row| row.0.map(f32::to_bits)).collect()).or_insert_with(|| {
            self.constants.extend_from_slice(rows);
            (self.constants.len() - rows.len()) as u32
        })
    }
}
