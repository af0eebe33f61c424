//! Sampling entries that each play one joint of a clip on a target.
//!
//! Neighbours that play neighbouring joints of one layer, as the nodes of a rig do, are sampled as
//! one block and slid into place. Props each have a clip and a time of their own, and are gathered.

use super::frame::Frame;
use super::keys::sample_curves;
use super::packet_cache::PacketCache;
use crate::asset::Layout;
use crate::channel::Channel;
use crate::layer::{Entries, Header, param};
use crate::simd::{Block, F, LANES, Lanes, Mask, Simd, Wide, WideFlags};
use crate::support::{Flicks, ones};

/// Lanes of one layer whose joints lie in one block, each as far from its lane as the others.
#[derive(Clone, Copy, Debug)]
struct Run {
    lanes: u8,
    /// Lane `i` plays lane `(i + slide) % LANES` of the block.
    slide: u8,
    /// With its step.
    layer: (u32, u16),
    block: u32,
    time: Flicks,
}

/// The layer of the latest run and its time, which the next one usually shares.
#[derive(Clone, Copy, Default)]
pub(crate) struct LatestLayer(Option<((u32, u16), Flicks)>);

impl LatestLayer {
    #[inline(always)]
    fn time(&mut self, layer: (u32, u16), frame: &Frame<'_>) -> Flicks {
        match self.0 {
            Some((latest, time)) if latest == layer => time,
            _ => self.0.insert((layer, frame.layers[layer.0].clip_time(layer.1, frame.clocks))).1,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ClipRuns {
    runs: [Run; LANES],
    count: usize,
}

impl ClipRuns {
    pub(crate) const NONE: Self =
        Self { runs: [Run { lanes: 0, slide: 0, layer: (0, 0), block: 0, time: Flicks::ZERO }; LANES], count: 0 };

    /// Sorts the clip lanes of a block into runs, and finds the time of each.
    #[inline(always)]
    pub(crate) fn find<S: Simd>(
        &mut self,
        s: S,
        entries: Entries<'_>,
        mut left: u8,
        latest: &mut LatestLayer,
        frame: &Frame<'_>,
    ) {
        const LANE_NUMBERS: Lanes = Lanes([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let joints = &entries.params[param::JOINT];
        let offsets = F::load(s, joints) - F::load(s, &LANE_NUMBERS);
        self.count = 0;
        while let Some(lane) = ones(left).next().map(|lane| lane % LANES) {
            let (joint, layer) = (joints[lane] as u32 as usize, entries.headers.layer[lane]);
            let in_step = offsets.equals(joints[lane] - lane as f32)
                & WideFlags::load(s, &entries.headers.layer).are(u32::MAX, layer);
            let mut lanes = left & in_step.lanes() & u8::MAX >> (joint % LANES) << lane;
            let (steps, layer) = (&entries.headers.step, (layer, entries.headers.step[lane]));
            if layer.1 != Header::WHOLE {
                lanes &= (0..LANES).fold(0, |same, lane| same | u8::from(steps[lane] == layer.1) << lane);
            }
            let (slide, block) = ((joint.wrapping_sub(lane) % LANES) as u8, (joint / LANES) as u32);
            self.runs[self.count] = Run { lanes, slide, layer, block, time: latest.time(layer, frame) };
            (self.count, left) = (self.count + 1, left & !lanes);
        }
    }

    /// Samples one channel of the `wanted` lanes into `out`, and gives those whose joint has it.
    #[inline(always)]
    pub(crate) fn sample<S: Simd, const N: usize>(
        &self,
        s: S,
        wanted: u8,
        channel: Channel,
        frame: &Frame<'_>,
        cache: &mut PacketCache,
        out: &mut Block<4>,
    ) -> u8 {
        let (mut value, mut sampled, mut lone) = (Wide::<S, N>::load(s, &out.0), 0, 0);
        for run in self.runs[..self.count].iter().filter(|run| run.lanes & wanted != 0) {
            let Some(layout) = run.layout(frame) else { continue };
            if layout.joint_count == 1 {
                lone |= run.lanes;
            } else if let Some((block, lanes)) =
                cache.sample_block::<S, N>(s, (run.layer, run.time), layout, run.block as usize, channel)
            {
                let lanes = lanes.rotate_right(run.slide.into()) & run.lanes & wanted;
                (value, sampled) =
                    (block.rotate_lanes(run.slide.into()).or(Mask::of(s, lanes), value), sampled | lanes);
            }
        }
        if lone != 0 {
            lone = self.gather::<S, N>(s, lone & wanted, channel, frame, out);
            value = Wide::load(s, &out.0).or(Mask::of(s, lone), value);
        }
        value.store(&mut out.0);
        sampled | lone
    }

    /// Samples lanes whose clips have one joint, and gives those that have the channel.
    #[inline(never)]
    fn gather<S: Simd, const N: usize>(
        &self,
        s: S,
        lanes: u8,
        channel: Channel,
        frame: &Frame<'_>,
        out: &mut Block<4>,
    ) -> u8 {
        let (mut curves, mut found) = ([None; LANES], 0);
        for run in &self.runs[..self.count] {
            let (Some(lane), Some(layout)) = (ones(run.lanes & lanes).next(), run.layout(frame)) else { continue };
            curves[lane] = layout.source(0, channel).map(|source| (layout, source, run.time));
            found |= u8::from(curves[lane].is_some()) << lane;
        }
        sample_curves::<S, N>(s, &curves, channel, out);
        found
    }
}

impl Run {
    #[inline(always)]
    fn layout<'a>(&self, frame: &Frame<'a>) -> Option<&'a Layout> {
        Some(&frame.layers[self.layer.0].clip_of(self.layer.1)?.0.layout)
    }
}
