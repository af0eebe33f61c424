//! Laying out the tracks of a clip so that eight joints are sampled with plain loads.
//!
//! The step and linear tracks of a group are cut at each other's key times, which changes no curve.
//! They then share one key search whatever their own times were, a step becomes a jump between
//! flat stretches, and a constant track needs no times at all.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::f64::consts::PI;

use super::clip::JointTrack;
use crate::channel::{Channel, Raw};
use crate::curve::{Interpolation, KeyTimes, Keys, Track, arc_between};
use crate::simd::{LANES, Lanes};
use crate::support::{Flicks, fnv};

/// The tracks of one channel for one block of joints.
#[derive(Debug)]
pub(crate) struct KeyGroup {
    /// The sort key: see [`KeyGroup::key`].
    pub(crate) key: u64,
    /// The lanes that have a track.
    pub(crate) lanes: u8,
    /// Those of them that are not in `frames`: cubic keys and closures.
    pub(crate) unpacked: u8,
    /// The index of the times of `frames` in the clip.
    pub(crate) times: u32,
    /// The value at each time, and the last one again. A rotation is followed by the arc to the next
    /// one in units of π, and by the reciprocal of its sine.
    pub(crate) frames: Box<[Lanes]>,
    /// The index of each lane's track in the clip.
    pub(crate) tracks: [u32; LANES],
}

impl KeyGroup {
    /// Orders groups by block and then by channel.
    #[inline(always)]
    pub(crate) fn key(block: usize, channel: Channel) -> u64 {
        (block as u64) << 32 | channel.code() as u64
    }

    #[inline(always)]
    pub(crate) fn block(&self) -> usize {
        (self.key >> 32) as usize
    }

    #[inline(always)]
    pub(crate) fn channel(&self) -> Channel {
        Channel::of_code(self.key as u32 as usize)
    }

    /// How many `Lanes` one frame has.
    #[inline(always)]
    pub(crate) const fn stride(channel: Channel) -> usize {
        channel.width() + if matches!(channel, Channel::Rotation) { 2 } else { 0 }
    }
}

/// The transform channels that a clip has keys for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Coverage {
    /// How many there are: three for each joint if the clip leaves none out.
    pub(crate) count: usize,
    /// A hash of which they are.
    hash: u64,
}

impl Coverage {
    pub(super) fn of(tracks: &[JointTrack]) -> Option<Self> {
        let mut transforms = tracks.iter().filter(|track| track.channel <= Channel::Scale);
        let count = transforms.clone().count();
        let hash =
            fnv(transforms.clone().flat_map(|track| (track.joint * 3 + track.channel.code() as u32).to_le_bytes()));
        transforms.all(|track| matches!(track.track, Track::Keys(_))).then_some(Self { count, hash })
    }
}

/// The sorted groups of a clip, and the distinct lists of times that they use.
pub(super) fn lay_out(tracks: &[JointTrack]) -> (Vec<KeyGroup>, Vec<KeyTimes>) {
    let key_of = |&index: &usize| KeyGroup::key(tracks[index].joint as usize / LANES, tracks[index].channel);
    let mut order: Vec<usize> = (0..tracks.len()).collect();
    order.sort_by_key(key_of);
    // The clip of a prop has one joint, and there the lanes are the props that play it.
    let one_joint = tracks.iter().all(|track| track.joint == 0);
    let mut known_times = BTreeMap::new();
    let groups = order.chunk_by(|a, b| key_of(a) == key_of(b)).map(|members| {
        let (key, frames) = (key_of(&members[0]), Box::default());
        let mut group = KeyGroup { key, lanes: 0, unpacked: 0, times: 0, frames, tracks: [0; LANES] };
        let mut dense = Vec::new();
        for &index in members {
            let lane = tracks[index].joint as usize % LANES;
            group.lanes |= 1 << lane;
            group.tracks[lane] = index as u32;
            match &tracks[index].track {
                Track::Keys(keys) if keys.interpolation != Interpolation::Cubic && !one_joint => {
                    dense.push((lane, &**keys))
                }
                _ => group.unpacked |= 1 << lane,
            }
        }
        if !dense.is_empty() {
            let times;
            (times, group.frames) = merge(tracks[members[0]].channel, &dense);
            let next = known_times.len() as u32;
            group.times = *known_times.entry(times).or_insert(next);
        }
        group
    });
    let groups = groups.collect();
    let mut times: Vec<_> = known_times.into_iter().collect();
    times.sort_by_key(|entry| entry.1);
    (groups, times.into_iter().map(|(times, _)| KeyTimes::new(times)).collect())
}

fn merge(channel: Channel, tracks: &[(usize, &Keys)]) -> (Vec<Flicks>, Box<[Lanes]>) {
    let varying = tracks.iter().filter(|(_, keys)| keys.values.iter().any(|value| *value != keys.values[0]));
    let mut cuts: Vec<Flicks> = varying.flat_map(|(_, keys)| keys.times.as_slice()).copied().collect();
    cuts.sort_unstable();
    cuts.dedup();
    if cuts.is_empty() {
        cuts.push(Flicks::ZERO);
    }
    let mut frames = Frames { channel, times: Vec::with_capacity(cuts.len()), lanes: Vec::new(), last: None };
    for time in cuts {
        let (mut before, mut after) = ([channel.algebra().identity(); LANES], [channel.algebra().identity(); LANES]);
        for &(lane, keys) in tracks {
            (before[lane], after[lane]) = (keys.sample_before(channel, time), keys.sample(channel, time));
        }
        if before != after {
            frames.push(time, before);
        }
        frames.push(time, after);
    }
    frames.lanes.extend_from_within(frames.lanes.len() - KeyGroup::stride(channel)..);
    (frames.times, frames.lanes.into())
}

struct Frames {
    channel: Channel,
    times: Vec<Flicks>,
    lanes: Vec<Lanes>,
    last: Option<[Raw; LANES]>,
}

impl Frames {
    fn push(&mut self, time: Flicks, values: [Raw; LANES]) {
        if let (Channel::Rotation, Some(last)) = (self.channel, self.last) {
            let arcs: [f64; LANES] = core::array::from_fn(|lane| arc_between(last[lane], values[lane]));
            let end = self.lanes.len();
            let arcs = arcs.map(|arc| if arc.abs() < 1e-30 { 0.0 } else { arc });
            self.lanes[end - 2] = Lanes(arcs.map(|arc| (arc / PI) as f32));
            self.lanes[end - 1] =
                Lanes(arcs.map(|arc| if arc == 0.0 { 0.0 } else { (1.0 / libm::sin(arc.abs())) as f32 }));
        }
        let axes =
            (0..KeyGroup::stride(self.channel)).map(|axis| values.map(|value| value.get(axis).copied().unwrap_or(0.0)));
        self.lanes.extend(axes.map(Lanes));
        self.times.push(time);
        self.last = Some(values);
    }
}
