//! The rows that have more than a sole layer, or none: from the base through the stack and then the delta.

use super::gate::admit;
use super::sample::PageSampler;
use super::sampled_block::part_of;
use super::task::Task;
use super::view::PageView;
use crate::channel::Channel;
use crate::eval::{GatheredStacks, Pass, Samples, add, blend, commit};
use crate::layer::{ACTIVE, Kind, PageStacks};
use crate::simd::{Block, LANES, Mask, Simd, Wide, outline};
use crate::support::ones;
use crate::target::column::Column;
use crate::target::rows::RowBatch;

/// Blends the entries that wait in the sampler.
#[derive(Clone, Debug, Default)]
pub(super) struct StackBlender {
    gathered: GatheredStacks,
    samples: Samples,
}

impl StackBlender {
    /// Commits to the bases of a batch, and then gives the results of its stacks.
    #[inline(never)]
    fn blend<S: Simd, const N: usize>(
        &mut self,
        s: S,
        channel: Channel,
        batch: RowBatch,
        column: &mut Column,
        stacks: &PageStacks,
        sampler: &PageSampler,
    ) -> Block<N> {
        outline!(s, {
            let algebra = channel.algebra();
            for lane in ones(batch.lanes).map(|lane| lane % LANES) {
                let mut level = 0;
                for at in stacks.addresses(batch.row(lane)) {
                    let info = &stacks.pool.infos()[at.block()];

                    let (entry, sampled) = (stacks.pool.entry(at), sampler.sampled(at.block()));
                    let is_group = info.shape.kind == Kind::Group && entry.header().has(ACTIVE);
                    let part = part_of(info.shape, channel);
                    if is_group || info.shape.has(channel) && sampled.waiting[part] >> at.lane() & 1 == 1 {
                        self.gathered.put(level, lane, entry, sampled.values[part].lane(at.lane()));
                        level += 1;
                    }
                }
            }
            self.gathered.drain_into(s, &mut self.samples);

            let (mut base, mut result) = (Block::<N>::ZERO, Block::<N>::ZERO);
            column.bases.gather::<S, N>(s, batch).store(&mut base.0);
            let commits = batch.lanes_in(s, column.commits);
            if commits != 0 {
                commit::<S, N>(s, algebra, self.samples.as_slice(), commits, &mut base.0);
                column.bases.scatter(batch, commits, Wide::<S, N>::load(s, &base.0));
            }
            blend::<S, N>(s, algebra, self.samples.as_slice(), Pass::Result, &base.0, &mut result.0);
            result
        })
    }
}

/// Takes some rows through the gate, eight at a time. They have `layers` to blend, or else they have none.
#[inline(never)]
pub(super) fn resolve<S: Simd, const KIND: usize, const N: usize>(
    s: S,
    task: &mut Task,
    mut rows: u64,
    mut layers: Option<(&mut StackBlender, &PageSampler)>,
    column: &mut Column,
    page: &mut PageView<'_, '_>,
) {
    column.reads_bases = true;
    outline!(s, {
        let channel = task.channel::<KIND>();
        while let Some(batch) = RowBatch::take(&mut rows) {
            page.ahead.fetch();
            page.ahead.fetch();
            let mut value = match &mut layers {
                Some((blender, sampler)) => {
                    Wide::load(s, &blender.blend::<S, N>(s, channel, batch, column, page.stacks, sampler).0)
                }
                None => column.bases.gather::<S, N>(s, batch),
            };
            if batch.set & column.changed != 0 {
                let changed = add(channel.algebra(), value, deltas(s, channel, batch, column, page));
                let is_whole = batch.set & !column.changed == 0;
                value =
                    if is_whole { changed } else { changed.or(Mask::of(s, batch.lanes_in(s, column.changed)), value) };
            }
            admit(s, task, column, &batch, batch.lanes, value);
        }
    });
}

/// The deltas of those rows of a batch that have one, as values of their channel.
#[inline(always)]
fn deltas<S: Simd, const N: usize>(
    s: S,
    channel: Channel,
    batch: RowBatch,
    column: &Column,
    page: &PageView<'_, '_>,
) -> Wide<S, N> {
    let changed = batch.set & column.changed;
    let marked = if N == 4 { changed & column.marks } else { 0 };
    if marked == 0 {
        return column.changes.gather(s, batch);
    }
    let resolved = match page.roots {
        Some(roots) if channel == Channel::Color => {
            let mut tints = [&[1.0; 4]; LANES];
            for (lane, tint) in tints.iter_mut().enumerate() {
                *tint = page.tints.get(roots[batch.row(lane)] as usize).unwrap_or(tint);
            }
            Wide::gather(s, tints).resize()
        }
        _ => {
            let axis_and_turns = column.changes.gather::<S, N>(s, batch).resize::<4>();
            Wide::about(axis_and_turns.resize(), axis_and_turns.0[3]).resize()
        }
    };
    if marked == changed {
        resolved
    } else {
        resolved.or(Mask::of(s, batch.lanes_in(s, marked)), column.changes.gather(s, batch))
    }
}
