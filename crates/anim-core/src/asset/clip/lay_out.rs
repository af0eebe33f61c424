//! Making the [layout](super::layout) of a clip from its curves.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::layout::{AttributeCurves, BlockCurves, ChannelCurves, LaidPacket, Layout, Route};
use super::pack::{CurveKeys, JointCurve, pack};
use super::packet::{PacketKeys, TimedPacket};
use crate::asset::mask::block_bit;
use crate::channel::{Channel, Channels, Raw};
use crate::curve::KeyTimes;
use crate::simd::{Block, LANES, Lanes, Picks};
use crate::support::Flicks;

impl Layout {
    /// Packs what is not packed yet. No joint may have a channel twice.
    pub(super) fn new(mut curves: Vec<JointCurve>) -> Self {
        curves.sort_by_key(|curve| (curve.channel, curve.joint));
        curves.chunk_by_mut(|a, b| a.channel == b.channel).for_each(pack);
        let joint_count = curves.iter().map(|curve| curve.joint as usize + 1).max().unwrap_or(0);
        let (mut lists, mut transform_blocks, mut attributes) = (Lists::default(), Vec::new(), Vec::new());
        let mut transform = [const { ChannelCurves { packets: 0..0, line_times: 0 } }; 3];
        for own in curves.chunk_by(|a, b| a.channel == b.channel) {
            let (channel, first) = (own[0].channel, own[0].joint as usize / LANES);
            let (curves, blocks) = lists.add_channel(own, joint_count > 1);
            if let Some(place) = transform.get_mut(channel.code()) {
                *place = curves;
                transform_blocks.resize(transform_blocks.len().max(first + blocks.len()), [Draft::NONE; 3]);
                transform_blocks[first..].iter_mut().zip(blocks).for_each(|(all, own)| all[channel.code()] = own);
            } else {
                let blocks = blocks.into_iter().flat_map(|draft| lists.add_block([draft], [channel])).collect();
                attributes.push(AttributeCurves { channel, curves, first: first as u32, blocks });
            }
        }
        let transform_blocks =
            transform_blocks.into_iter().map(|all| lists.add_block(all, Channel::TRANSFORM)).collect();
        let arrivals = lists.sort_routes();
        Self {
            transform,
            transform_blocks,
            attributes: attributes.into(),
            arrivals,
            has_closures: lists.packets.iter().any(|laid| matches!(laid.packet.keys, PacketKeys::Closures(_))),
            has_lines: lists.has_lines,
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
}

fn is_identity(curve: &JointCurve) -> bool {
    let (width, identity) = (curve.channel.width(), curve.channel.algebra().identity());
    matches!(curve.keys, CurveKeys::Constant(value) if value[..width] == identity[..width])
}

/// One channel of one block whose constants have no place yet.
#[derive(Clone, Copy)]
struct Draft {
    curves: BlockCurves,
    /// Where its straight lines start and end.
    constants: [Block<4>; 2],
}

impl Draft {
    const NONE: Self = Self { curves: BlockCurves::NONE, constants: [Block::ZERO; 2] };
}

/// The lists of a layout while they grow.
#[derive(Default)]
struct Lists {
    routes: Vec<Route>,
    constants: Vec<Lanes>,
    packets: Vec<LaidPacket>,
    times: Vec<KeyTimes>,
    has_lines: bool,
    known_constants: BTreeMap<Vec<[u32; LANES]>, u32>,
    known_times: BTreeMap<Vec<Flicks>, u32>,
}

impl Lists {
    /// Takes the curves of one channel, and gives its blocks from the first that it reaches on.
    ///
    /// The curves of a prop are read one by one, and gain nothing from `with_lines`.
    fn add_channel(&mut self, curves: &[JointCurve], with_lines: bool) -> (ChannelCurves, Vec<Draft>) {
        let first_block = curves[0].joint as usize / LANES;
        let (first_packet, mut blocks) = (self.packets.len() as u32, Vec::new());
        let mut known_packets = BTreeMap::new();
        let line_times = curves.iter().filter(|_| with_lines).find_map(as_line).map(|(times, _)| times);
        for members in curves.chunk_by(|a, b| a.joint as usize / LANES == b.joint as usize / LANES) {
            let (block, first_route) = (members[0].joint as usize / LANES, self.routes.len());
            let (mut constants, mut lanes) = ([Block::<4>::ZERO; 2], 0);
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
            let (first_arrival, arrival_count) = (first_route as u32, (self.routes.len() - first_route) as u8);
            blocks.resize(block - first_block, Draft::NONE);
            let curves = BlockCurves { first_arrival, arrival_count, lanes, ..BlockCurves::NONE };
            blocks.push(Draft { curves, constants });
        }
        self.has_lines |= line_times.is_some();
        let line_times = line_times.map_or(0, |times| self.add_times(times));
        (ChannelCurves { packets: first_packet..self.packets.len() as u32, line_times }, blocks)
    }

    /// Stores the constants of some channels of one block, one after the other.
    fn add_block<const N: usize>(&mut self, drafts: [Draft; N], channels: [Channel; N]) -> [BlockCurves; N] {
        let [mut constants, mut line_ends] = [0, 1].map(|end| {
            let rows =
                drafts.iter().zip(channels).flat_map(|(draft, channel)| &draft.constants[end].0[..channel.width()]);
            self.add_constants(&rows.copied().collect::<Vec<_>>())
        });
        let mut line_steps = constants;
        if line_ends != constants {
            let count = channels.iter().map(|channel| channel.width()).sum();
            let [starts, ends] = [constants, line_ends].map(|first| &self.constants[first as usize..][..count]);
            let step = |(start, end): (&Lanes, &Lanes)| Lanes(core::array::from_fn(|lane| end[lane] - start[lane]));
            line_steps = self.add_constants(&starts.iter().zip(ends).map(step).collect::<Vec<_>>());
        }
        let is_zero = |block: &Block<4>| block.0.iter().all(|row| row.0.map(f32::to_bits) == [0; LANES]);
        let is_blank = drafts.iter().all(|draft| draft.constants.iter().all(is_zero));
        core::array::from_fn(|part| {
            let (curves, width) = (
                BlockCurves { constants, line_ends, line_steps, is_blank, ..drafts[part].curves },
                channels[part].width(),
            );
            [constants, line_ends, line_steps] = [constants, line_ends, line_steps].map(|first| first + width as u32);
            curves
        })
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
