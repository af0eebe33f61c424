//! Putting curves into packets.
//!
//! Curves with the same key times go together. Those that are left over are cut at each other's key
//! times, which changes no curve, so that they too share one key search and are read with plain loads.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::packet::{Packet, PacketKeys, TimedPacket};
use crate::channel::{Channel, Raw};
use crate::curve::{Interpolation, KeyTimes, Keys, Track};
use crate::error::Result;
use crate::simd::LANES;
use crate::support::Flicks;

/// One curve of a clip that is being built.
#[derive(Clone, Debug)]
pub(super) struct JointCurve {
    pub(super) joint: u32,
    pub(super) channel: Channel,
    pub(super) keys: CurveKeys,
}

#[derive(Clone, Debug)]
pub(super) enum CurveKeys {
    /// As the caller gave it.
    Unpacked(Track),
    Constant(Raw),
    /// A lane of a packet.
    Packed(Arc<TimedPacket>, usize),
}

/// A packet with fewer curves than this is worth filling up with curves that have other times.
const WELL_FILLED: usize = LANES / 2;

impl JointCurve {
    pub(super) fn to_track(&self) -> Result<Track> {
        match &self.keys {
            CurveKeys::Unpacked(track) => Ok(track.clone()),
            CurveKeys::Constant(value) => {
                Track::from_keys(self.channel, Interpolation::Step, vec![Flicks::ZERO], vec![*value], Vec::new())
            }
            CurveKeys::Packed(timed, lane) => timed.packet.to_track(&timed.times, self.channel, *lane),
        }
    }
}

/// Packs the curves that are not packed yet, or makes constants of them. All are of one channel, by joint.
pub(super) fn pack(curves: &mut [JointCurve]) {
    let channel = curves[0].channel;
    let (mut closures, mut by_times) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (index, curve) in curves.iter_mut().enumerate() {
        match &curve.keys {
            CurveKeys::Unpacked(Track::Keys(keys)) if keys.is_constant() => {
                curve.keys = CurveKeys::Constant(keys.sample(channel, Flicks::ZERO));
            }
            CurveKeys::Unpacked(Track::Keys(keys)) => {
                by_times.entry((keys.interpolation, keys.times.to_vec())).or_default().push((index, keys.clone()));
            }
            CurveKeys::Unpacked(closure) => closures.push((index, closure.clone())),
            CurveKeys::Constant(_) | CurveKeys::Packed(..) => {}
        }
    }
    for members in closures.chunks(LANES) {
        let keys = PacketKeys::Closures(members.iter().map(|(_, closure)| closure.clone()).collect());
        let times = KeyTimes::new(vec![Flicks::ZERO]);
        let packet = TimedPacket { packet: Packet { keys, curves: members.len() as u8 }, times };
        assign(curves, members.iter().map(|member| member.0), packet);
    }
    for members in choose_members(by_times.into_values()) {
        let keys: Vec<&Keys> = members.iter().map(|(_, keys)| &**keys).collect();
        assign(curves, members.iter().map(|member| member.0), pack_keys(channel, &keys));
    }
}

/// Makes some curves the lanes of a packet, in order.
pub(super) fn assign(curves: &mut [JointCurve], members: impl Iterator<Item = usize>, packet: TimedPacket) {
    let packet = Arc::new(packet);
    for (lane, index) in members.enumerate() {
        curves[index].keys = CurveKeys::Packed(packet.clone(), lane);
    }
}

type Member = (usize, Arc<Keys>);

/// The curves of each packet, given the lists of those that have the same times and interpolation.
fn choose_members(alike: impl Iterator<Item = Vec<Member>>) -> Vec<Vec<Member>> {
    let (mut packets, mut left) = (Vec::new(), Vec::new());
    for members in alike {
        match members.len() {
            WELL_FILLED.. => packets.extend(members.chunks(LANES).map(<[_]>::to_vec)),
            _ => left.extend(members),
        }
    }
    left.sort_by_key(|(index, keys)| (keys.interpolation, *index));
    let mut rest = &left[..];
    while let Some((_, first)) = rest.first() {
        let count = rest.iter().take(LANES).take_while(|(_, keys)| keys.interpolation == first.interpolation).count();
        packets.push(rest[..count].to_vec());
        rest = &rest[count..];
    }
    packets
}

/// Every key time, as often as any one curve has it.
fn shared_times<'a>(curves: impl Iterator<Item = &'a Keys>) -> Vec<Flicks> {
    let mut numbered = Vec::new();
    for keys in curves {
        let times = keys.times.to_vec();
        numbered.extend(times.chunk_by(Flicks::eq).flat_map(|same| same.iter().copied().zip(0u32..)));
    }
    numbered.sort();
    numbered.dedup();
    numbered.into_iter().map(|(time, _)| time).collect()
}

/// An exact packet of up to eight curves with the same interpolation.
pub(super) fn pack_keys(channel: Channel, curves: &[&Keys]) -> TimedPacket {
    let (times, interpolation) = (shared_times(curves.iter().copied()), curves[0].interpolation);
    let (count, width) = (curves.len(), channel.width());
    let vectors = if interpolation == Interpolation::Cubic { 3 } else { 1 };
    let mut floats = vec![0.0; (times.len() * vectors * count + LANES - count) * width];
    for (lane, keys) in curves.iter().enumerate() {
        for (frame, key) in cut(keys, channel, &times).enumerate() {
            for (vector, value) in key.iter().enumerate().take(vectors) {
                for axis in 0..width {
                    floats[((frame * vectors + vector) * width + axis) * count + lane] = value[axis];
                }
            }
        }
    }
    let keys = match interpolation {
        Interpolation::Step => PacketKeys::Step(floats.into()),
        Interpolation::Linear => PacketKeys::Linear(floats.into()),
        Interpolation::Cubic => PacketKeys::Cubic(floats.into()),
    };
    TimedPacket { packet: Packet { keys, curves: count as u8 }, times: KeyTimes::new(times) }
}

/// The value, the incoming and the outgoing slope of a curve at some times, which include its own.
fn cut(keys: &Keys, channel: Channel, times: &[Flicks]) -> impl Iterator<Item = [Raw; 3]> {
    let (mut passed, last) = (0, keys.values.len() - 1);
    times.iter().map(move |&time| {
        passed += usize::from(passed <= last && keys.times.get(passed) == time);
        match passed.checked_sub(1).filter(|&key| keys.times.get(key) == time) {
            Some(key) => {
                // The curve is level before its first key and after its last.
                let [into, out] = keys.tangents.get(key).copied().unwrap_or_default();
                [keys.values[key], if key == 0 { [0.0; 4] } else { into }, if key == last { [0.0; 4] } else { out }]
            }
            None => {
                let piece = keys.piece(time);
                [piece.point(channel), piece.slope(), piece.slope()]
            }
        }
    })
}
