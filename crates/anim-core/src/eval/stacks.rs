//! Samples of stacks whose entries lie in different blocks, as those of targets do.

use alloc::vec::Vec;

use super::clip_runs::{ClipRuns, LatestLayer};
use super::entries::{Progress, blend_weights, roles_of};
use super::frame::Frame;
use super::samples::{Roles, Samples};
use crate::channel::{Channel, Raw};
use crate::layer::{ACTIVE, EntryRef, Header, Kind};
use crate::simd::{Block, F, LANES, Lanes, Simd, Wide};

/// One level of up to eight stacks.
#[derive(Clone, Debug, Default)]
struct GatheredLevel {
    values: [Raw; LANES],
    weights: Lanes,
    flags: [u32; LANES],
    lanes: u8,
}

/// Collects the entries of up to eight stacks, one stack in each lane, so that they blend side by side.
#[derive(Clone, Debug, Default)]
pub(crate) struct GatheredStacks {
    levels: Vec<GatheredLevel>,
    depth: usize,
}

impl GatheredStacks {
    /// Sets one level of the stack in a lane. Each stack is given from the bottom up.
    #[inline(always)]
    pub(crate) fn put(&mut self, level: usize, lane: usize, entry: EntryRef<'_>, value: Raw) {
        if level == self.levels.len() {
            self.levels.push(GatheredLevel::default());
        }
        self.depth = self.depth.max(level + 1);
        let (gathered, headers) = (&mut self.levels[level], entry.block.headers);
        gathered.values[lane] = value;
        gathered.weights[lane] = blend_weights(headers)[entry.lane];
        gathered.flags[lane] = headers.flags[entry.lane];
        gathered.lanes |= 1 << lane;
    }

    /// Makes a sample of each level, and is then empty.
    #[inline(always)]
    pub(crate) fn drain_into<S: Simd>(&mut self, s: S, samples: &mut Samples) {
        samples.reset(self.depth);
        for (level, gathered) in self.levels[..core::mem::take(&mut self.depth)].iter_mut().enumerate() {
            let (sample, _) = samples.push(level);
            Wide::from_rows(s, &gathered.values).store(&mut sample.value.0);
            sample.weigh(core::mem::take(&mut gathered.lanes), F::load(s, &gathered.weights), None);
            sample.roles = roles_of(s, &gathered.flags);
        }
    }
}

/// Fills the first lane of `samples` from one stack. It takes the active entries that are `wanted`, given their level.
#[inline(always)]
pub(crate) fn sample_stack<'a, S: Simd, const N: usize>(
    s: S,
    stack: impl Iterator<Item = EntryRef<'a>> + Clone,
    wanted: impl Fn(usize, &Header) -> bool,
    channel: Channel,
    frame: &Frame<'_>,
    samples: &mut Samples,
) {
    samples.reset(stack.clone().count());
    for (level, entry) in stack.enumerate() {
        let (header, lane, mut value) = (entry.header(), entry.lane, Block::<4>::ZERO);
        if !header.has(ACTIVE) || !(entry.carries(channel) || header.is(Kind::Group)) || !wanted(level, &header) {
            continue;
        }
        if header.is(Kind::Clip) {
            let mut runs = ClipRuns::NONE;
            runs.find(s, entry.block, 1 << lane, &mut LatestLayer::default(), frame);
            if runs.sample::<S, N>(s, 1 << lane, channel, frame, &mut samples.packets, &mut value) == 0 {
                continue;
            }
        } else if !header.is(Kind::Group) {
            let mut progress = Progress::NONE;
            progress.measure_entries(s, entry.block, frame);
            progress.value::<S, N>(s, entry.block, channel).store(&mut value.0);
        }
        let (sample, _) = samples.push(level);
        sample.value = Block::splat(value.lane(lane));
        sample.weigh(1, F::splat(s, blend_weights(entry.block.headers)[lane]), None);
        sample.roles = Roles::everywhere(header.flags);
    }
}
