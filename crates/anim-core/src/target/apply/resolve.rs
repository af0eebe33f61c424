//! The rows that have more than a sole layer, or none: from the base through the stack and then the deltas.

use super::gate::admit;
use super::route::{Kept, part_of};
use super::task::Task;
use super::view::PageView;
use crate::channel::{Algebra, Channel};
use crate::eval::{GatheredStacks, Pass, Samples, add, blend, commit};
use crate::layer::{ACTIVE, Kind, PageStacks};
use crate::simd::{Block, LANES, Packed, Simd, Wide, outline};
use crate::support::ones;
use crate::target::column::Column;
use crate::target::rows::{RowBatch, RowList, RowSet};

/// Blends the values that were kept.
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
        (batch, lanes): (&RowBatch, u8),
        column: &mut Column,
        stacks: &PageStacks,
        kept: &[[Kept; 3]],
    ) -> Block<N> {
        outline!(s, {
            let algebra = channel.algebra();
            for lane in ones(lanes).map(|lane| lane % LANES) {
                let mut level = 0;
                for at in stacks.addresses(batch[lane].into()) {
                    let entry = stacks.pool.entry(at);
                    let shape = entry.block.headers.shape;
                    let kept = &kept[at.block()][part_of(shape, channel)];
                    let is_group = shape.kind == Kind::Group && entry.header().has(ACTIVE);
                    if is_group || shape.has(channel) && kept.lanes >> at.lane() & 1 == 1 {
                        self.gathered.put(level, lane, entry, kept.values.lane(at.lane()));
                        level += 1;
                    }
                }
            }
            self.gathered.drain_into(s, &mut self.samples);

            let (mut base, mut result) = (Block::<N>::ZERO, Block::<N>::ZERO);
            column.bases.gather::<S, N>(s, batch).to_wide().store(&mut base.0);
            let commits = lanes & column.commits.lanes_of(s, batch);
            if commits != 0 {
                commit::<S, N>(s, algebra, self.samples.as_slice(), commits, &mut base.0);
                column.bases.exchange(batch, commits, Packed::of(Wide::<S, N>::load(s, &base.0)));
            }
            blend::<S, N>(s, algebra, self.samples.as_slice(), Pass::Result, &base.0, &mut result.0);
            result
        })
    }
}

/// Takes some rows through the gate. They have `layers` to blend, or else they have none.
#[inline(always)]
pub(super) fn resolve<S: Simd, const KIND: usize, const N: usize>(
    s: S,
    task: &mut Task,
    rows: RowSet,
    mut layers: Option<(&mut StackBlender, &[[Kept; 3]])>,
    column: &mut Column,
    page: &mut PageView<'_, '_>,
) {
    let (changed, marked) = (column.changed, column.marked);
    for deltas in [[false, false], [true, false], [false, true], [true, true]] {
        let alike = rows & (if deltas[0] { changed } else { !changed }) & (if deltas[1] { marked } else { !marked });
        if alike.any() {
            resolve_alike::<S, KIND, N>(s, task, alike, deltas, &mut layers, column, page);
        }
    }
}

/// The same for rows that all are [changed](Column::changed) or all not, and likewise [marked](Column::marked).
#[inline(never)]
fn resolve_alike<S: Simd, const KIND: usize, const N: usize>(
    s: S,
    task: &mut Task,
    rows: RowSet,
    [is_changed, is_marked]: [bool; 2],
    layers: &mut Option<(&mut StackBlender, &[[Kept; 3]])>,
    column: &mut Column,
    page: &mut PageView<'_, '_>,
) {
    outline!(s, {
        let (channel, usable) = (task.channel::<KIND>(), task.usable());
        for (batch, mut lanes) in RowList::of(rows).batches() {
            page.prefetch_next(7);
            let mut value = match layers {
                Some((blender, kept)) => {
                    let value = blender.blend::<S, N>(s, channel, (batch, lanes), column, page.stacks, kept);
                    // The others are here only to commit.
                    lanes &= usable.lanes_of(s, batch);
                    Packed::of(Wide::load(s, &value.0))
                }
                None => column.bases.gather::<S, N>(s, batch),
            };
            value = match channel {
                Channel::Rotation if is_changed => {
                    let turn = column.changes.gather::<S, 4>(s, batch).to_wide();
                    let turn = if is_marked { Wide::about(turn.resize(), turn.0[3]) } else { turn };
                    Packed::of(add(Algebra::Rotation, value.to_wide(), turn.resize()))
                }
                Channel::Color if is_marked => {
                    let tints = group_tints(s, batch, page);
                    Packed(value.0 * if is_changed { column.changes.gather::<S, 4>(s, batch).0 * tints } else { tints })
                }
                Channel::Visibility if is_changed => column.changes.gather(s, batch),
                _ if is_changed => Packed(add(channel.algebra(), value.0, column.changes.gather::<S, N>(s, batch).0)),
                _ => value,
            };
            admit(task, column, batch, lanes, value);
        }
    });
}

/// The tints of the groups of some colour slots, packed.
#[inline(always)]
fn group_tints<S: Simd>(s: S, batch: &RowBatch, page: &PageView<'_, '_>) -> Wide<S, 4> {
    let (roots, last) = page.roots.zip(page.tints.len().checked_sub(1)).expect("a colour slot has a group");
    let mut tints = [&[1.0; 4]; LANES];
    for (tint, &row) in tints.iter_mut().zip(batch) {
        // An unused lane may name a row that is no slot.
        *tint = &page.tints[last.min(roots[usize::from(row)] as usize)].tint;
    }
    Packed::<S, 4>::from_values(s, tints).0
}
