//! Sampling the blocks of a page. Each entry is sampled once, beside others of its shape.

use alloc::vec::Vec;

use super::sampled_block::SampledBlock;
use super::task::{Task, by_channel};
use super::view::PageView;
use crate::channel::Channels;
use crate::eval::{Frame, LatestLayer, Samples, active_lanes, blend_weights};
use crate::layer::{ACTIVE, ADDITIVE, EntryPool, Kind, Shape};
use crate::simd::{F, Simd, Wide, WideFlags, outline};
use crate::support::Counter;
use crate::target::column::Column;
use crate::target::lookahead::Lookahead;
use crate::target::rows::RowBatch;

#[derive(Clone, Debug, Default)]
pub(super) struct PageSampler {
    /// The first `len` are in use, in the order of their blocks.
    blocks: Vec<SampledBlock>,
    len: usize,
    /// For each block that is in use: its place among those.
    places: Vec<u32>,
    pub(super) has_clips: bool,
    samples: Samples,
    pub(super) blocks_measured: Counter,
}

impl PageSampler {
    /// What is known of a block that has an entry of a row that is evaluated.
    #[inline(always)]
    pub(super) fn sampled(&self, block: usize) -> &SampledBlock {
        &self.blocks[self.places[block] as usize]
    }

    /// Works out how far the entries of some rows have come.
    #[inline(never)]
    pub(super) fn measure<S: Simd>(
        &mut self,
        s: S,
        pool: &EntryPool,
        rows: u64,
        ahead: &mut Lookahead<'_>,
        frame: &Frame<'_>,
    ) {
        if self.places.len() < pool.infos().len() {
            self.places.resize(pool.infos().len(), 0);
        }
        outline!(s, {
            let (columns, mut len, mut has_clips) = (pool.columns(), 0, false);
            for (block, ((info, headers), place)) in
                pool.infos().iter().zip(columns.0).zip(&mut self.places).enumerate()
            {
                if info.rows & rows == 0 {
                    continue;
                }
                ahead.fetch_headers();
                if len == self.blocks.len() {
                    grow(&mut self.blocks);
                }
                let (sampled, flags) = (&mut self.blocks[len], WideFlags::load(s, &headers.flags));
                (*place, len) = (len as u32, len + 1);
                (sampled.block, sampled.first_param) = (block as u32, info.first_param);
                (sampled.batch, sampled.waiting) = (RowBatch::of_block(info, headers), [0; 3]);
                let (full, additive) =
                    (F::load(s, blend_weights(headers)).equals(1.0).lanes(), flags.all(ADDITIVE).lanes());
                (sampled.replacing, sampled.adding) = (full & !additive, full & additive);
                if info.shape.kind == Kind::Clip {
                    has_clips = true;
                } else {
                    sampled.progress.time(s, headers, frame);
                }
            }
            (self.len, self.has_clips) = (len, has_clips);
            self.blocks_measured.add(len);
            for sampled in &mut self.blocks[..len] {
                sampled.progress.ease(s, &columns.0[sampled.block as usize], frame);
            }
            for sampled in &mut self.blocks[..len] {
                ahead.fetch();
                sampled.progress.weigh_ends(s, sampled.entries(columns));
            }
            if has_clips {
                self.time_clips(s, pool, rows, frame);
            }
        });
    }

    #[inline(never)]
    fn time_clips<S: Simd>(&mut self, s: S, pool: &EntryPool, rows: u64, frame: &Frame<'_>) {
        outline!(s, {
            self.samples.packets.clear();
            let mut latest = LatestLayer::default();
            for sampled in &mut self.blocks[..self.len] {
                let entries = sampled.entries(pool.columns());
                if entries.headers.shape.kind == Kind::Clip {
                    let active = WideFlags::load(s, &entries.headers.flags).all(ACTIVE).lanes();
                    sampled.clips.find(s, entries, active & sampled.batch.lanes_in(s, rows), &mut latest, frame);
                }
            }
        });
    }

    /// Samples the procedural blocks. `tasks` and `columns` are those of the same run of channels.
    #[inline(never)]
    pub(super) fn sample<S: Simd>(
        &mut self,
        s: S,
        tasks: &mut [Task],
        columns: &mut [Column],
        page: &mut PageView<'_, '_>,
    ) {
        outline!(s, {
            let (blocks, first_code) = (page.stacks.pool.columns(), tasks.first().map_or(0, |task| task.code));
            for sampled in &mut self.blocks[..self.len] {
                let entries = sampled.entries(blocks);
                let shape = entries.headers.shape;
                // The loop below, unrolled for the one shape that has several channels.
                if shape.channels == Channels::TRANSFORM
                    && first_code == 0
                    && let ([position, rotation, scale, ..], [positions, rotations, scales, ..]) =
                        (&mut *tasks, &mut *columns)
                {
                    let shape = Shape::TRANSFORM_TWEEN;
                    page.ahead.fetch();
                    sampled.sample::<S, 0, 3>(s, shape, entries, position, positions);
                    page.ahead.fetch();
                    sampled.sample::<S, 1, 4>(s, shape, entries, rotation, rotations);
                    page.ahead.fetch();
                    sampled.sample::<S, 2, 3>(s, shape, entries, scale, scales);
                    continue;
                }
                for code in shape.procedural_codes(shape.channels) {
                    let place = code.wrapping_sub(first_code);
                    if let (Some(task), Some(column)) = (tasks.get_mut(place), columns.get_mut(place)) {
                        page.ahead.fetch();
                        by_channel!(code, KIND, N => sampled.sample::<S, KIND, N>(s, shape, entries, task, column));
                    }
                }
            }
        });
    }

    /// Samples one channel of the blocks of clips.
    #[inline(never)]
    pub(super) fn sample_clips<S: Simd, const KIND: usize, const N: usize>(
        &mut self,
        s: S,
        task: &mut Task,
        column: &mut Column,
        page: &mut PageView<'_, '_>,
    ) {
        outline!(s, {
            let (channel, headers) = (task.channel::<KIND>(), page.stacks.pool.columns().0);
            for sampled in &mut self.blocks[..self.len] {
                let headers = &headers[sampled.block as usize];
                if headers.shape.kind != Kind::Clip {
                    continue;
                }
                sampled.waiting[0] = 0;
                if sampled.batch.set & (task.sole | task.blended) != 0 {
                    page.ahead.fetch();
                    let (active, values) = (active_lanes(s, headers, channel), &mut sampled.values[0]);
                    let found =
                        sampled.clips.sample::<S, N>(s, active, channel, page.frame, &mut self.samples.packets, values);
                    let value = Wide::load(s, &values.0);
                    sampled.route::<S, KIND, N>(0, headers, active & found, value, task, column);
                }
            }
        });
    }
}

#[cold]
fn grow(blocks: &mut Vec<SampledBlock>) {
    blocks.push(SampledBlock::BLANK);
}
