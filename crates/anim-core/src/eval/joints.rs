//! Sampling the stack of a rig instance, a block of joints at a time.
//!
//! The lanes are the joints of one instance, so it makes no difference what its neighbours play.

use alloc::vec::Vec;

use super::entries::{Progress, sample_entries};
use super::frame::Frame;
use super::keys::{SpanCache, sample_group};
use super::samples::Samples;
use crate::asset::{ClipData, KeyGroup};
use crate::channel::Channel;
use crate::layer::{ACTIVE, ADDITIVE, Body, COMMIT, MIX, RigStack};
use crate::simd::{F, Simd, Wide, outline};
use crate::support::Flicks;

/// How far the walk over one clip's groups has come.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    next: usize,
    cache: SpanCache,
}

impl Cursor {
    #[inline(always)]
    fn new(time: Flicks, next: usize) -> Self {
        Self { next, cache: SpanCache::at(time) }
    }

    /// The group of a block and channel, which come in order, with its values.
    #[inline(always)]
    fn sample<'a, S: Simd, const N: usize>(
        &mut self,
        s: S,
        clip: &'a ClipData,
        block: usize,
        channel: Channel,
    ) -> Option<(&'a KeyGroup, Wide<S, N>)> {
        let key = KeyGroup::key(block, channel);
        let mut group = clip.groups.get(self.next)?;
        while group.key < key {
            self.next += 1;
            group = clip.groups.get(self.next)?;
        }
        if group.key != key {
            return None;
        }
        self.next += 1;
        Some((group, sample_group::<S, N, true>(s, clip, group, channel, &mut self.cache)))
    }
}

/// Walks a stack in the order of blocks, and within each in the order of channels.
#[derive(Clone, Debug, Default)]
pub(crate) struct JointSampler {
    cursors: Vec<Cursor>,
    /// For each procedural entry, its entry block in the current block.
    levels: Vec<(Option<usize>, Progress)>,
    pub(crate) samples: Samples,
}

impl JointSampler {
    /// Starts a walk at a block.
    #[inline(always)]
    pub(crate) fn begin(&mut self, stack: &RigStack, block: usize, frame: &Frame<'_>) {
        self.cursors.clear();
        self.cursors.extend(stack.0.iter().map(|entry| match &entry.body {
            Body::Clip(clip, _) => {
                let next = if block == 0 { 0 } else { clip.0.group_from(block, Channel::Position) };
                Cursor::new(frame.layers[entry.header.layer].time(frame.clocks), next)
            }
            Body::Joints(_) => Cursor::default(),
        }));
        if self.levels.len() < stack.0.len() {
            self.levels.resize(stack.0.len(), (None, Progress::NONE));
        }
    }

    /// Moves on to a block.
    #[inline(always)]
    pub(crate) fn enter<S: Simd>(&mut self, s: S, stack: &RigStack, block: usize, frame: &Frame<'_>) {
        for (entry, (index, progress)) in stack.0.iter().zip(&mut self.levels) {
            if let Body::Joints(levels) = &entry.body {
                *index = entry.block_index(block);
                if let Some(index) = *index {
                    progress.measure(s, &levels[index].1, frame);
                }
            }
        }
    }

    /// Fills `samples` for one channel of the block.
    #[inline(never)]
    pub(crate) fn sample<S: Simd, const N: usize>(
        &mut self,
        s: S,
        stack: &RigStack,
        block: usize,
        channel: Channel,
        frame: &Frame<'_>,
    ) {
        outline!(s, self.fill::<S, N>(s, stack, block, channel, frame));
    }

    #[inline(always)]
    fn fill<S: Simd, const N: usize>(
        &mut self,
        s: S,
        stack: &RigStack,
        block: usize,
        channel: Channel,
        frame: &Frame<'_>,
    ) {
        self.samples.reset(stack.0.len());
        for (level, (entry, cursor)) in stack.0.iter().zip(&mut self.cursors).enumerate() {
            match &entry.body {
                Body::Clip(..) if !entry.header.has(ACTIVE) => {}
                Body::Clip(clip, mask) => {
                    let Some((group, value)) = cursor.sample::<S, N>(s, &clip.0, block, channel) else { continue };
                    let (mut weight, mut lanes) = (F::splat(s, entry.header.weight), group.lanes);
                    if let Some(mask) = mask {
                        weight = weight * F::load(s, &mask.blocks[block]);
                        lanes &= weight.above(0.0).lanes();
                    }
                    let everywhere_if = |flag| if entry.header.has(flag) { u8::MAX } else { 0 };
                    let sample = self.samples.push();
                    value.store(&mut sample.value.0);
                    (sample.weight, sample.lanes, sample.chained, sample.level) =
                        (weight.store(), lanes, 0, level as u32);
                    (sample.mix, sample.additive, sample.commit) =
                        (everywhere_if(MIX), everywhere_if(ADDITIVE), everywhere_if(COMMIT));
                }
                Body::Joints(levels) => {
                    if let (Some(index), progress) = &self.levels[level] {
                        sample_entries::<S, N>(
                            s,
                            (level, &levels[*index].1, progress),
                            channel,
                            frame,
                            &mut self.samples,
                        );
                    }
                }
            }
        }
    }
}
