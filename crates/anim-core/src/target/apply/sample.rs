//! Sampling the blocks of a page. Each entry is sampled once, beside others of its shape.

use alloc::vec::Vec;
use core::ops::Range;

use super::route::{Kept, Router};
use super::task::Task;
use super::view::PageView;
use crate::channel::{Channel, Channels};
use crate::eval::{ClipRuns, LatestLayer, Progress, Samples, active_lanes};
use crate::layer::{ACTIVE, BlockInfo, Entries, EntryPool, Kind, Shape, Shelf};
use crate::simd::{Block, Simd, Wide, WideFlags, outline};
use crate::support::{Counter, prefetch};
use crate::target::column::Column;
use crate::target::lookahead::reach_most_blocks;
use crate::target::rows::RowSet;

/// The blocks of one shelf that have an entry of a row that is evaluated.
#[derive(Clone, Debug)]
struct Run {
    shape: Shape,
    float: Option<u16>,
    /// In the list of chosen blocks.
    blocks: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PageSampler {
    /// In the order of the shelves.
    runs: Vec<Run>,
    chosen: Vec<BlockInfo>,
    /// For each chosen block, one of these says how far its entries have come.
    progress: Vec<Progress>,
    clips: Vec<ClipRuns>,
    /// By block: the values that wait to be blended.
    pub(super) kept: Vec<[Kept; 3]>,
    samples: Samples,
    pub(super) blocks_measured: Counter,
}

#[inline(always)]
fn entries<'a>(pool: &'a EntryPool, info: &BlockInfo) -> Entries<'a> {
    let (headers, params) = pool.columns();
    Entries { headers: &headers[info.block as usize], params: &params[info.first_param as usize..] }
}

#[cold]
fn grow<T: Clone>(list: &mut Vec<T>, len: usize, blank: T) {
    list.resize(len, blank);
}

impl PageSampler {
    /// Chooses the blocks that have entries of some rows, and works out how far those have come.
    #[inline(never)]
    pub(super) fn measure<S: Simd>(&mut self, s: S, rows: &RowSet, page: &mut PageView<'_, '_>) {
        let pool = &page.stacks.pool;
        if self.kept.len() < pool.block_count() {
            grow(&mut self.chosen, pool.block_count(), BlockInfo::default());
            grow(&mut self.progress, pool.block_count(), Progress::NONE);
            grow(&mut self.kept, pool.block_count(), Default::default());
        }
        outline!(s, {
            self.runs.clear();
            let len = pool.shelves().iter().fold(
                0,
                #[inline(always)]
                |len, shelf| self.choose(s, shelf, rows, len),
            );
            self.blocks_measured.add(len);
            if !reach_most_blocks(*rows, pool) {
                for info in &self.chosen[..len] {
                    pool.prefetch_headers(info.block as usize);
                    prefetch(pool.columns().1, info.first_param as usize);
                    prefetch(pool.columns().1, info.first_param as usize + 1);
                }
            }
            for index in 0..self.runs.len() {
                let Run { shape, blocks, .. } = self.runs[index].clone();
                if shape.kind == Kind::Clip {
                    self.time_clips(s, blocks, rows, page);
                    continue;
                }
                let (chosen, progress) = (&self.chosen[blocks.clone()], &mut self.progress[blocks]);
                for (info, progress) in chosen.iter().zip(&mut *progress) {
                    page.ahead.fetch(3);
                    let headers = &pool.columns().0[info.block as usize];
                    progress.time(s, headers, page.frame);
                    progress.ease(s, headers, page.frame);
                }
                if shape.kind == Kind::Tween && shape.has(Channel::Rotation) {
                    for (info, progress) in chosen.iter().zip(progress) {
                        progress.weigh_ends(s, entries(pool, info));
                    }
                }
            }
        });
    }

    /// Adds a run to the first `len` chosen blocks, and gives their new number.
    #[inline(always)]
    fn choose<S: Simd>(&mut self, s: S, shelf: &Shelf, rows: &RowSet, mut len: usize) -> usize {
        let (first, chosen) = (len, &mut self.chosen[..]);
        let (blocks, used) = shelf.front();
        for (info, used) in blocks.iter().zip(used) {
            chosen[len] = *info;
            len += usize::from(rows.lanes_of(s, &info.rows) & used != 0);
        }
        if len == first || shelf.shape.channels.is_empty() {
            return first;
        }
        self.runs.push(Run { shape: shelf.shape, float: shelf.float(), blocks: first..len });
        len
    }

    #[inline(never)]
    fn time_clips<S: Simd>(&mut self, s: S, blocks: Range<usize>, rows: &RowSet, page: &PageView<'_, '_>) {
        if self.clips.len() < blocks.end {
            grow(&mut self.clips, blocks.end, ClipRuns::NONE);
        }
        outline!(s, {
            self.samples.packets.clear();
            let mut latest = LatestLayer::default();
            for (info, clips) in self.chosen[blocks.clone()].iter().zip(&mut self.clips[blocks]) {
                let entries = entries(&page.stacks.pool, info);
                let active = WideFlags::load(s, &entries.headers.flags).all(ACTIVE).lanes();
                clips.find(s, entries, active & rows.lanes_of(s, &info.rows), &mut latest, page.frame);
            }
        });
    }

    /// Samples the tweens of whole transforms, whose three channels share much of the work.
    #[inline(always)]
    pub(super) fn sample_transforms<S: Simd>(
        &mut self,
        s: S,
        tasks: &mut [Task],
        columns: &mut [Column],
        page: &mut PageView<'_, '_>,
    ) {
        for index in 0..self.runs.partition_point(|run| run.float.is_none()) {
            let Run { shape, blocks, .. } = self.runs[index].clone();
            if shape.channels != Channels::TRANSFORM {
                continue;
            }
            // An entry that carries a channel has woken its column, if the page has that.
            let (mut of_channel, mut columns) = ([None, None, None], columns.iter_mut().enumerate());
            for task in tasks.iter_mut().take_while(|task| task.code < 3) {
                let code = task.code;
                of_channel[code] = columns.find(|column| column.0 == code).map(|column| (task, column.1));
            }
            self.sample_transform_run(s, blocks, of_channel, page);
        }
    }

    #[inline(never)]
    fn sample_transform_run<S: Simd>(
        &mut self,
        s: S,
        blocks: Range<usize>,
        [mut position, mut rotation, mut scale]: [Option<(&mut Task, &mut Column)>; 3],
        page: &mut PageView<'_, '_>,
    ) {
        outline!(s, {
            for (info, progress) in self.chosen[blocks.clone()].iter().zip(&self.progress[blocks]) {
                let entries = entries(&page.stacks.pool, info);
                let router = Router::new(s, info, entries.headers);
                macro_rules! sample {
                    ($channel:ident, $kind:literal, $width:literal) => {
                        if let Some((task, column)) = &mut $channel {
                            let channel = Channel::of_code($kind);
                            let value = progress.value_in::<S, $width>(s, Shape::TRANSFORM_TWEEN, entries, channel);
                            let lanes = active_lanes(s, entries.headers, channel);
                            router.route::<S, $kind, $width>(lanes, value, task, column, &mut self.kept);
                        }
                    };
                }
                sample!(position, 0, 3);
                page.prefetch_next(5);
                sample!(rotation, 1, 4);
                sample!(scale, 2, 3);
                page.prefetch_next(5);
            }
        });
    }

    /// Samples one channel of the other chosen blocks, and sends the values on.
    #[inline(always)]
    pub(super) fn sample<S: Simd, const KIND: usize, const N: usize>(
        &mut self,
        s: S,
        task: &mut Task,
        column: &mut Column,
        page: &mut PageView<'_, '_>,
    ) {
        let channel = task.channel::<KIND>();
        let first_of = |float| self.runs.partition_point(|run| run.float < float);
        let of_float = match channel {
            Channel::Float(float) => first_of(Some(float))..self.runs.partition_point(|run| run.float <= Some(float)),
            _ => 0..0,
        };
        for index in (0..first_of(Some(0))).chain(of_float) {
            let Run { shape, blocks, .. } = self.runs[index].clone();
            match shape.kind {
                _ if !shape.has(channel) || shape.channels == Channels::TRANSFORM => {}
                Kind::Clip => self.sample_clips::<S, KIND, N>(s, blocks, task, column, page),
                _ => self.sample_procedural::<S, KIND, N>(s, shape, blocks, task, column, page),
            }
        }
    }

    #[inline(never)]
    fn sample_procedural<S: Simd, const KIND: usize, const N: usize>(
        &mut self,
        s: S,
        shape: Shape,
        blocks: Range<usize>,
        task: &mut Task,
        column: &mut Column,
        page: &mut PageView<'_, '_>,
    ) {
        outline!(s, {
            let (channel, pool) = (task.channel::<KIND>(), &page.stacks.pool);
            for (info, progress) in self.chosen[blocks.clone()].iter().zip(&self.progress[blocks]) {
                page.prefetch_next(7);
                let entries = entries(pool, info);
                let value = progress.value_in::<S, N>(s, shape, entries, channel);
                let lanes = active_lanes(s, entries.headers, channel);
                Router::new(s, info, entries.headers).route::<S, KIND, N>(lanes, value, task, column, &mut self.kept);
            }
        });
    }

    #[inline(never)]
    fn sample_clips<S: Simd, const KIND: usize, const N: usize>(
        &mut self,
        s: S,
        blocks: Range<usize>,
        task: &mut Task,
        column: &mut Column,
        page: &mut PageView<'_, '_>,
    ) {
        outline!(s, {
            let (channel, headers, mut values) = (task.channel::<KIND>(), page.stacks.pool.columns().0, Block::ZERO);
            for (info, clips) in self.chosen[blocks.clone()].iter().zip(&self.clips[blocks]) {
                page.prefetch_next(7);
                let headers = &headers[info.block as usize];
                let active = active_lanes(s, headers, channel);
                let found =
                    clips.sample::<S, N>(s, active, channel, page.frame, &mut self.samples.packets, &mut values);
                Router::new(s, info, headers).route::<S, KIND, N>(
                    active & found,
                    Wide::load(s, &values.0),
                    task,
                    column,
                    &mut self.kept,
                );
            }
        });
    }
}
