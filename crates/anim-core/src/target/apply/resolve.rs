//! From the bases of a page to its values: the stacks, and then the deltas.

use alloc::vec::Vec;

use crate::channel::{Algebra, Channel};
use crate::eval::{
    Frame, LatestLayer, Pass, Progress, Samples, add, blend, commit, sample_entries, tween, tween_weights,
};
use crate::layer::{BLOCKS, EntryBlock, Kind, PageStacks};
use crate::simd::{Block, LANES, Lanes, Mask, Simd, Wide, outline};
use crate::target::column::{Column, ColumnData};
use crate::target::page::{Page, blocks_of, each_block, lanes_of};

/// The value of one channel for each block of a page.
pub(super) type Values = [Block<4>; BLOCKS];

#[derive(Clone, Debug, Default)]
pub(super) struct PageSampler {
    /// Level by level, and within each level block by block.
    progress: Vec<[Progress; BLOCKS]>,
    samples: Samples,
}

/// The stacks of a page, ready to be sampled.
pub(super) struct PageLayers<'a> {
    /// The blocks whose one entry block holds only tweens that replace the value outright, and only such clips.
    tweens: u8,
    clips: u8,
    sampler: &'a mut PageSampler,
    /// The lowest levels of the next page, where it has work.
    ahead: [&'a EntryBlock; BLOCKS],
    frame: &'a Frame<'a>,
}

impl PageSampler {
    /// Works out how far the levels of some blocks have come.
    #[inline(always)]
    pub(super) fn measure<'a, S: Simd>(
        &'a mut self,
        s: S,
        page: &Page,
        blocks: u8,
        next: Option<&'a Page>,
        frame: &'a Frame<'a>,
    ) -> PageLayers<'a> {
        for entries in each_block(blocks)
            .map(|block| page.stacks.lowest(block))
            .filter(|entries| Kind::Clip.is_in(entries.flags[0]))
        {
            frame.layers[entries.layer[0]].prefetch_clip();
        }
        self.samples.packets.clear();
        let mut ahead = [&EntryBlock::EMPTY; BLOCKS];
        for block in each_block(next.map_or(0, |next| blocks_of(next.dirty))) {
            let Some(entries) = next.and_then(|next| next.stacks.levels(block).first()) else { continue };
            ahead[block] = entries;
            // The loops below ask for the others, a few lines at a time.
            if blocks >> block & 1 == 0 {
                entries.prefetch_headers();
                entries.prefetch_params(Channel::Visibility);
            }
        }

        let (mut level, mut tweens, mut clips, mut latest) = (0, 0, 0, LatestLayer::default());
        let mut left =
            each_block(blocks).fold(0, |left, block| left | u8::from(page.stacks.depth(block) != 0) << block);
        while left != 0 {
            if self.progress.len() == level {
                self.progress.push([Progress::NONE; BLOCKS]);
            }
            let (progress, mut deeper) = (&mut self.progress[level], 0);
            for block in each_block(left) {
                let levels = page.stacks.levels(block);
                progress[block].time(s, &levels[level], &mut latest, frame);
                deeper |= u8::from(levels.len() > level + 1) << block;
                tweens |= u8::from(levels.len() == 1 && progress[block].plain) << block;
                clips |= u8::from(levels.len() == 1 && progress[block].plain_clips) << block;
            }
            for block in each_block(left) {
                ahead[block].prefetch_headers();
                progress[block].shape(s, &page.stacks.levels(block)[level], frame);
            }
            (level, left) = (level + 1, deeper);
        }
        PageLayers { tweens, clips, sampler: self, ahead, frame }
    }
}

impl PageLayers<'_> {
    /// Where this page plays clips, starts to load the layers of the next, whose headers have come by now.
    #[inline(always)]
    pub(super) fn prefetch_layers(&self) {
        each_block(self.clips).for_each(|block| self.frame.layers.prefetch(self.ahead[block].layer[0]));
    }

    /// Commits, and then sets the `values` of the blocks that have any of `rows`.
    #[inline(always)]
    pub(super) fn resolve<S: Simd, const N: usize>(
        &mut self,
        s: S,
        channel: Channel,
        rows: u64,
        (column, ahead): (&mut Column, ColumnData<'_>),
        stacks: &PageStacks,
        values: &mut Values,
    ) {
        let (algebra, carried, commits) = (channel.algebra(), column.carried & rows, column.commits & rows);
        let layered = blocks_of(carried | commits);
        let plain = if algebra == Algebra::Switch { 0 } else { layered & (self.tweens | self.clips) };
        if let (Some(progress), true) = (self.sampler.progress.first(), plain != 0) {
            for block in each_block(plain & self.clips) {
                progress[block].sample_clips::<S, N>(
                    s,
                    lanes_of(carried, block),
                    channel,
                    self.frame,
                    &mut self.sampler.samples.packets,
                    &mut values[block],
                );
            }
            if algebra == Algebra::Rotation {
                for block in each_block(plain & self.tweens) {
                    tween_weights(s, stacks.lowest(block), &progress[block].eased).store(&mut values[block].0);
                }
            }
            for block in each_block(plain & self.tweens) {
                self.ahead[block].prefetch_params(channel);
                let weights = Wide::load(s, &values[block].0);
                tween::<S, N>(s, stacks.lowest(block), &progress[block].eased, weights, channel)
                    .store(&mut values[block].0);
            }
        }

        // The base stays out of the cache where one layer replaces it.
        let [_, bases] = column.blocks_mut::<N>();
        for block in each_block(plain & blocks_of(rows & !carried)) {
            Wide::<S, N>::load(s, &bases[block]).store_where(lanes_of(!carried, block), &mut values[block].0);
        }
        for block in each_block(blocks_of(rows) & !layered) {
            ahead.prefetch_base(block, N);
            Wide::<S, N>::load(s, &bases[block]).store(&mut values[block].0);
        }
        for block in each_block(layered & !plain) {
            ahead.prefetch_base(block, N);
            self.ahead[block].prefetch_params(channel);
            self.blend::<S, N>(
                s,
                channel,
                (block, stacks.levels(block)),
                lanes_of(commits, block),
                &mut bases[block],
                &mut values[block].0,
            );
        }

        let (changed, Some(changes)) = (column.changed & rows, &column.changes) else { return };
        for block in each_block(blocks_of(changed)) {
            let mut change = Wide::from_rows(s, changes.block(block));
            let angles = lanes_of(column.marks & changed, block);
            if algebra == Algebra::Rotation && angles != 0 {
                change = Wide::about(change.resize(), change.0[3]).or(Mask::of(s, angles), change);
            }
            let value = Wide::<S, N>::load(s, &values[block].0);
            add(algebra, value, change.resize())
                .or(Mask::of(s, lanes_of(changed, block)), value)
                .store(&mut values[block].0);
        }
    }

    #[inline(never)]
    fn blend<S: Simd, const N: usize>(
        &mut self,
        s: S,
        channel: Channel,
        (block, levels): (usize, &[EntryBlock]),
        commits: u8,
        base: &mut [Lanes; N],
        value: &mut [Lanes; 4],
    ) {
        let PageSampler { progress, samples } = &mut *self.sampler;
        samples.reset(levels.len());
        for (level, (entries, progress)) in levels.iter().zip(&*progress).enumerate() {
            sample_entries::<S, N>(s, level, entries, &progress[block], channel, self.frame, samples);
        }
        if let ([only], 0) = (samples.as_slice(), commits)
            && only.lanes == u8::MAX
            && only.roles.additive == 0
            && only.weight == Lanes([1.0; LANES])
            && channel.algebra() != Algebra::Switch
        {
            return outline!(s, Wide::<S, N>::load(s, &only.value.0).store(value));
        }
        if commits != 0 {
            commit::<S, N>(s, channel.algebra(), samples.as_slice(), commits, base);
        }
        blend::<S, N>(s, channel.algebra(), samples.as_slice(), Pass::Result, base, value);
    }
}
