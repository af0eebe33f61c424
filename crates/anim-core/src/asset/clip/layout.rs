//! Which joint each curve of a clip drives.
//!
//! For each channel there is a list of the blocks of eight joints that it reaches. A block starts from its
//! constants, and routes then bring it lanes from the packets.
//!
//! Exporters write most still curves as two keys that differ by a rounding. Such a straight line is kept
//! with the constants, as a second set of rows to interpolate to, so that it needs no packet and no route.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::pack::{CurveKeys, JointCurve, pack};
use super::packet::{Packet, PacketKeys, TimedPacket};
use crate::asset::mask::block_bit;
use crate::channel::{Channel, Channels, Raw};
use crate::curve::{Interpolation, KeyTimes, Keys, Piece, Track, sample_time};
use crate::simd::{Block, LANES, Lanes, Picks};
use crate::support::{Flicks, ones};

#[derive(Debug)]
pub(crate) struct Layout {
    /// Position, rotation and scale, even if they are empty, and then the other channels in order.
    channels: Box<[ChannelRanges]>,
    blocks: Box<[BlockCurves]>,
    /// Packet by packet.
    pub(crate) routes: Box<[Route]>,
    /// The indices of the routes, block by block.
    arrivals: Box<[u32]>,
    pub(crate) constants: Box<[Lanes]>,
    pub(crate) packets: Box<[LaidPacket]>,
    /// The distinct key times of the packets.
    pub(crate) times: Box<[KeyTimes]>,
    /// The kinds of channel that it has.
    pub(crate) kinds: Channels,
    /// The channels of a transform in which every curve stays on the identity, and so adds nothing.
    pub(crate) unchanging: Channels,
    pub(crate) has_closures: bool,
    /// One more than the last joint that has a curve.
    pub(crate) joint_count: usize,
}

#[derive(Debug)]
struct ChannelRanges {
    channel: Channel,
    blocks: Range<u32>,
    packets: Range<u32>,
    line_times: Option<u32>,
}

/// The curves of one channel.
#[derive(Clone, Copy)]
pub(crate) struct ChannelCurves<'a> {
    /// Sorted.
    pub(crate) blocks: &'a [BlockCurves],
    pub(crate) packets: &'a [LaidPacket],
    /// The index of the two key times of its straight lines, if it has any.
    pub(crate) line_times: Option<u32>,
}

/// The curves of one channel for eight joints.
#[derive(Debug)]
pub(crate) struct BlockCurves {
    pub(crate) block: u32,
    /// Where its rows start among the constants. A lane that is no constant holds the identity.
    pub(crate) constants: u32,
    /// Where the rows start that its straight lines end on. Without any, they are the same rows.
    pub(crate) line_ends: u32,
    first_arrival: u32,
    arrival_count: u8,
    /// The joints that have a curve.
    pub(crate) lanes: u8,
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
    /// The [bits](block_bit) of the blocks that draw on it.
    pub(crate) blocks: u32,
    pub(crate) first_route: u32,
    pub(crate) route_count: u8,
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

impl<'a> ChannelCurves<'a> {
    /// How many blocks it is sure to have from the first on, without a gap.
    #[inline(always)]
    pub(crate) fn unbroken(&self) -> usize {
        if self.blocks.last().is_some_and(|last| last.block as usize + 1 == self.blocks.len()) {
            self.blocks.len()
        } else {
            0
        }
    }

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
        let joint_count = curves.iter().map(|curve| curve.joint as usize + 1).max().unwrap_or(0);
        let (mut lists, mut rest) = (Lists::default(), &curves[..]);
        let mut channels: Vec<_> =
            Channel::TRANSFORM.into_iter().chain(curves.iter().map(|curve| curve.channel)).collect();
        channels.sort();
        channels.dedup();
        let channels = channels.into_iter().map(|channel| {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|curve| curve.channel == channel));
            lists.add_channel(channel, own, joint_count > 1)
        });
        let (channels, arrivals) = (channels.collect(), lists.sort_routes());
        Self {
            channels,
            arrivals,
            has_closures: lists.packets.iter().any(|laid| matches!(laid.packet.keys, PacketKeys::Closures(_))),
            blocks: lists.blocks.into(),
            routes: lists.routes.into(),
            constants: lists.constants.into(),
            packets: lists.packets.into(),
            times: lists.times.into(),
            kinds: curves.iter().fold(Channels::NONE, |all, curve| all | curve.channel.into()),
            unchanging: curves
                .iter()
                .filter(|curve| !is_identity(curve))
                .fold(Channels::TRANSFORM, |rest, curve| rest & !Channels::from(curve.channel)),
            joint_count,
        }
    }

    /// The curves of a channel, of which there may be none.
    #[inline(always)]
    pub(crate) fn channel(&self, channel: Channel) -> ChannelCurves<'_> {
        let index = match channel {
            Channel::Position | Channel::Rotation | Channel::Scale => Ok(channel.code()),
            _ => self.channels.binary_search_by_key(&channel, |all| all.channel),
        };
        let Ok(index) = index else { return ChannelCurves { blocks: &[], packets: &[], line_times: None } };
        let ChannelRanges { blocks, packets, line_times, .. } = &self.channels[index];
        ChannelCurves {
            blocks: &self.blocks[blocks.start as usize..blocks.end as usize],
            packets: &self.packets[packets.start as usize..packets.end as usize],
            line_times: *line_times,
        }
    }

    #[inline(always)]
    pub(crate) fn routes_to(&self, block: &BlockCurves) -> impl Iterator<Item = &Route> {
        let arrivals = &self.arrivals[block.first_arrival as usize..][..block.arrival_count.into()];
        arrivals.iter().map(|&route| &self.routes[route as usize])
    }

    /// The channels of one joint that have a curve, in order.
    pub(crate) fn channels_of(&self, joint: usize) -> impl Iterator<Item = Channel> {
        self.channels.iter().map(|ranges| ranges.channel).filter(move |&channel| self.has(joint, channel))
    }

    #[inline]
    pub(crate) fn has(&self, joint: usize, channel: Channel) -> bool {
        self.channel(channel).block(joint / LANES).is_some_and(|block| block.lanes >> (joint % LANES) & 1 == 1)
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
        Some(
            curves
                .line_times
                .filter(|_| ends[0] != ends[1])
                .map_or(CurveSource::Constant(ends[0]), |times| CurveSource::Line(times as usize, ends)),
        )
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
        let lists = size_of_val(&*self.channels)
            + size_of_val(&*self.blocks)
            + size_of_val(&*self.routes)
            + size_of_val(&*self.arrivals);
        let packets = self.packets.iter().map(|laid| size_of_val(laid) + laid.packet.heap_size());
        let times = self.times.iter().map(|times| size_of_val(times) + times.heap_size());
        lists + size_of_val(&*self.constants) + packets.chain(times).sum::<usize>()
    }
}

fn is_identity(curve: &JointCurve) -> bool {
    let (width, identity) = (curve.channel.width(), curve.channel.algebra().identity());
    matches!(curve.keys, CurveKeys::Constant(value) if value[..width] == identity[..width])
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
    /// The curves of a prop are read one by one, and gain nothing from `with_lines`.
    fn add_channel(&mut self, channel: Channel, curves: &[JointCurve], with_lines: bool) -> ChannelRanges {
        let (first_block, first_packet) = (self.blocks.len() as u32, self.packets.len());
        let mut known_packets = BTreeMap::new();
        let line_times = curves.iter().filter(|_| with_lines).find_map(as_line).map(|(times, _)| times);
        for members in curves.chunk_by(|a, b| a.joint as usize / LANES == b.joint as usize / LANES) {
            let (block, first_route) = (members[0].joint as usize / LANES, self.routes.len());
            let (mut constants, mut lanes) = ([Block::<4>::splat(channel.algebra().identity()); 2], 0);
            for curve in members {
                let lane = curve.joint as usize % LANES;
                lanes |= 1 << lane;
                if let Some((_, ends)) = as_line(curve).filter(|&(times, _)| Some(times) == line_times) {
                    constants.iter_mut().zip(ends).for_each(|(rows, end)| rows.set_lane(lane, end));
                    continue;
                }
                match &curve.keys {
                    CurveKeys::Constant(value) => constants.iter_mut().for_each(|rows| rows.set_lane(lane, *value)),
                    CurveKeys::Packed(timed, from) => {
                        let index = *known_packets.entry(Arc::as_ptr(timed)).or_insert_with(|| self.add_packet(timed));
                        self.packets[index].blocks |= block_bit(block);
                        self.route(first_route, index as u32, block as u32).picks.set(lane, *from);
                    }
                    CurveKeys::Unpacked(_) => unreachable!("every curve has been packed"),
                }
            }
            let [constants, line_ends] = constants.map(|rows| self.add_constants(&rows.0[..channel.width()]));
            let (first_arrival, arrival_count) = (first_route as u32, (self.routes.len() - first_route) as u8);
            self.blocks.push(BlockCurves {
                block: block as u32,
                constants,
                line_ends,
                first_arrival,
                arrival_count,
                lanes,
            });
        }
        ChannelRanges {
            channel,
            blocks: first_block..self.blocks.len() as u32,
            packets: first_packet as u32..self.packets.len() as u32,
            line_times: line_times.map(|times| self.add_times(times)),
        }
    }

    /// The route from a packet among those from `first` on. It is added if it is new.
    fn route(&mut self, first: usize, packet: u32, block: u32) -> &mut Route {
        let index =
            (first..self.routes.len()).find(|&index| self.routes[index].packet == packet).unwrap_or_else(|| {
                self.routes.push(Route { packet, block, picks: Picks::NONE });
                self.routes.len() - 1
            });
        &mut self.routes[index]
    }

    /// Puts the routes in the order of their packets, and gives the new index of each.
    fn sort_routes(&mut self) -> Box<[u32]> {
        let mut numbered: Vec<_> = self.routes.drain(..).enumerate().collect();
        numbered.sort_by_key(|(_, route)| route.packet);
        let mut arrivals = alloc::vec![0; numbered.len()];
        for (index, (arrival, route)) in (0..).zip(numbered) {
            let laid = &mut self.packets[route.packet as usize];
            (laid.first_route, laid.route_count) = (index - u32::from(laid.route_count), laid.route_count + 1);
            arrivals[arrival] = index;
            self.routes.push(route);
        }
        arrivals.into()
    }

    fn add_packet(&mut self, timed: &TimedPacket) -> usize {
        let times = self.add_times(&timed.times);
        self.packets.push(LaidPacket {
            packet: timed.packet.clone(),
            times,
            blocks: 0,
            first_route: 0,
            route_count: 0,
        });
        self.packets.len() - 1
    }

    fn add_times(&mut self, times: &KeyTimes) -> u32 {
        *self.known_times.entry(times.to_vec()).or_insert_with(|| {
            self.times.push(times.clone());
            self.times.len() as u32 - 1
        })
    }

    fn add_constants(&mut self, rows: &[Lanes]) -> u32 {
        *self.known_constants.entry(rows.iter().map(|row| row.0.map(f32::to_bits)).collect()).or_insert_with(|| {
            self.constants.extend_from_slice(rows);
            (self.constants.len() - rows.len()) as u32
        })
    }
}

/// The times and the values of a curve that is a straight line between two keys.
fn as_line(curve: &JointCurve) -> Option<(&KeyTimes, [Raw; 2])> {
    /// Between quaternions this close, a slerp is a straight line to within rounding.
    const STRAIGHT: f32 = 5e-5;
    let CurveKeys::Packed(timed, lane) = &curve.keys else { return None };
    let is_linear = matches!(timed.packet.keys, PacketKeys::Linear(_)) && timed.times.len() == 2;
    let [from, to] = is_linear.then(|| [0, 1].map(|key| timed.packet.value(curve.channel, key, *lane)))?;
    let is_straight =
        curve.channel != Channel::Rotation || from.iter().zip(to).all(|(from, to)| (from - to).abs() <= STRAIGHT);
    is_straight.then_some((&timed.times, [from, to]))
}
