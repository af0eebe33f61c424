//! Sampling lanes that each play one joint of a clip.
//!
//! Neighbours that play neighbouring joints of one layer, as the nodes of a rig do, are sampled as
//! one group and slid into place. Tracks that are in no group's frames are gathered.

use super::frame::Frame;
use super::keys::{SpanCache, sample_group, sample_tracks};
use crate::asset::{ClipData, KeyGroup};
use crate::channel::Channel;
use crate::layer::{EntryBlock, param};
use crate::simd::{Block, F, LANES, Lanes, Mask, Simd, Wide, WideFlags};
use crate::support::{Flicks, ones};

/// Lanes of one layer whose joints lie in one block, each as far from its lane as the others.
#[derive(Clone, Copy, Debug)]
struct Run {
    lanes: u8,
    /// Lane `i` plays lane `(i + slide) % LANES` of the block.
    slide: u8,
    layer: u32,
    block: u32,
    /// The index of the block's first group.
    first: u32,
    cache: SpanCache,
}

/// The time and the key search of the layer of the latest run, which the next one usually shares.
#[derive(Clone, Copy, Default)]
pub(crate) struct LatestLayer(Option<(u32, SpanCache)>);

impl LatestLayer {
    #[inline(always)]
    fn find(&mut self, layer: u32, group: u32, frame: &Frame<'_>) -> SpanCache {
        let cache = match &mut self.0 {
            Some((latest, cache)) if *latest == layer => cache,
            other => &mut other.insert((layer, SpanCache::at(frame.layers[layer].time(frame.clocks)))).1,
        };
        if let Some(clip) = frame.layers[layer].clip() {
            cache.warm(&clip.0, group as usize);
        }
        *cache
    }
}

#[derive(Clone, Debug)]
pub(super) struct ClipRuns {
    runs: [Run; LANES],
    count: usize,
}

impl ClipRuns {
    pub(super) const NONE: Self = Self {
        runs: [Run { lanes: 0, slide: 0, layer: 0, block: 0, first: 0, cache: SpanCache::at(Flicks::ZERO) }; LANES],
        count: 0,
    };

    /// Sorts the clip lanes of an entry block into runs, and finds the time of each.
    #[inline(always)]
    pub(super) fn find<S: Simd>(
        &mut self,
        s: S,
        entries: &EntryBlock,
        mut left: u8,
        latest: &mut LatestLayer,
        frame: &Frame<'_>,
    ) {
        const LANE_NUMBERS: Lanes = Lanes([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let joints = &entries.params[param::JOINT];
        let offsets = F::load(s, joints) - F::load(s, &LANE_NUMBERS);
        self.count = 0;
        while let Some(lane) = ones(left).next().map(|lane| lane % LANES) {
            let (joint, layer) = (joints[lane] as u32 as usize, entries.layer[lane]);
            let in_step =
                offsets.equals(joints[lane] - lane as f32) & WideFlags::load(s, &entries.layer).are(u32::MAX, layer);
            let lanes = left & in_step.lanes() & u8::MAX >> (joint % LANES) << lane;
            let first = entries.params[param::GROUP][lane] as u32;
            let cache = latest.find(layer, first, frame);
            let (slide, block) = ((joint.wrapping_sub(lane) % LANES) as u8, (joint / LANES) as u32);
            self.runs[self.count] = Run { lanes, slide, layer, block, first, cache };
            (self.count, left) = (self.count + 1, left & !lanes);
        }
    }

    /// Samples one channel of the `wanted` lanes into `out`, and gives those whose joint has it.
    #[inline(always)]
    pub(super) fn sample<S: Simd, const N: usize>(
        &self,
        s: S,
        wanted: u8,
        channel: Channel,
        frame: &Frame<'_>,
        out: &mut Block<4>,
    ) -> u8 {
        if let [run @ Run { slide: 0, .. }] = &self.runs[..self.count]
            && let Some((clip, group @ KeyGroup { unpacked: 0, .. })) = run.group(channel, frame)
            && wanted == u8::MAX
        {
            sample_group::<S, N, false>(s, clip, group, channel, &mut { run.cache }).store(&mut out.0);
            return group.lanes & run.lanes;
        }
        let (mut value, mut dense, mut unpacked) = (Wide::<S, N>::load(s, &out.0), 0, 0);
        for run in &self.runs[..self.count] {
            let Some((clip, group)) = run.group(channel, frame) else { continue };
            let own = |lanes: u8| lanes.rotate_right(run.slide.into()) & run.lanes & wanted;
            unpacked |= own(group.unpacked);
            if own(group.lanes & !group.unpacked) != 0 {
                let sampled = sample_group::<S, N, false>(s, clip, group, channel, &mut { run.cache });
                value = sampled.rotate_lanes(run.slide.into()).or(Mask::of(s, own(group.lanes)), value);
                dense |= own(group.lanes);
            }
        }
        if unpacked != 0 {
            self.gather(s, unpacked, channel, frame, out);
            value = Wide::load(s, &out.0).or(Mask::of(s, unpacked), value);
        }
        value.store(&mut out.0);
        dense | unpacked
    }

    #[inline(never)]
    fn gather<S: Simd>(&self, s: S, lanes: u8, channel: Channel, frame: &Frame<'_>, out: &mut Block<4>) {
        let mut tracks = [None; LANES];
        for run in &self.runs[..self.count] {
            let Some((clip, group)) = run.group(channel, frame) else { continue };
            for lane in ones(run.lanes & lanes) {
                let track = group.tracks[(lane + usize::from(run.slide)) % LANES];
                tracks[lane] = Some((&clip.tracks[track as usize].track, run.cache.time()));
            }
        }
        sample_tracks(s, &tracks, channel, out);
    }
}

impl Run {
    #[inline(always)]
    fn group<'a>(&self, channel: Channel, frame: &Frame<'a>) -> Option<(&'a ClipData, &'a KeyGroup)> {
        let (clip, block) = (&*frame.layers[self.layer].clip()?.0, self.block as usize);
        let at = |index: usize| clip.groups.get(index).filter(|group| group.key == KeyGroup::key(block, channel));
        // A block that has every channel has them in order.
        Some((clip, at(self.first as usize + channel.code()).or_else(|| at(clip.group_from(block, channel)))?))
    }
}
