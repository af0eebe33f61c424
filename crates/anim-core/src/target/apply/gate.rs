//! Deciding what to write.
//!
//! For a row that was evaluated, the first line that fits decides:
//!
//! | finite | has the bits of the host's | moved | host wrote | ending | near the host's | written |
//! |---|---|---|---|---|---|---|
//! | no | | | | | | no, and it is a fault |
//! | yes | yes | | | | | no |
//! | yes | no | | | yes | | yes |
//! | yes | no | no | no | no | | no: the difference is the host's own rounding |
//! | yes | no | | | no | yes | no |
//! | yes | no | | | no | no | yes |
//!
//! *Moved* means unlike the last applied value. *Ending* and *near* apply only to the rows that use an epsilon.
//! The host's value is the row's record, which is the last applied value unless it is stored.

use super::task::Task;
use crate::channel::{Channel, by_width};
use crate::simd::{Simd, Wide, outline};
use crate::support::ones;
use crate::target::column::Column;
use crate::target::rows::RowBatch;

/// Under Hold and Correct, a position or scale this near to the live one counts as the same.
const EPSILON: f32 = 1e-5;

#[inline(always)]
fn is_near<S: Simd, const N: usize>(a: Wide<S, N>, b: Wide<S, N>) -> u8 {
    (a - b).dot(a - b).below(EPSILON * EPSILON).lanes()
}

/// Makes the finite values in some lanes the last applied ones, and notes in the task those that have not moved.
#[inline(always)]
pub(super) fn admit<S: Simd, const N: usize>(
    s: S,
    task: &mut Task,
    column: &mut Column,
    batch: &RowBatch,
    lanes: u8,
    value: Wide<S, N>,
) {
    let previous = column.last.gather::<S, N>(s, *batch);
    let finite = lanes & value.is_finite().lanes();
    let moved = finite & !value.same_bits(previous).lanes();
    if moved != lanes {
        task.non_finite |= batch.rows_in(lanes & !finite);
        task.unmoved |= batch.rows_in(finite & !moved);
    }
    let tolerant = column.uses_epsilon(N);
    if tolerant != 0 && moved & is_near(value, previous) != 0 {
        // These may not be written, and then the host stays on the value that is about to be replaced.
        keep_records::<N>(column, tolerant & !column.recorded & batch.rows_in(moved & is_near(value, previous)));
    }
    column.last.scatter(*batch, moved, value);
}

/// Once all values are admitted: chooses the rows to write, and moves the latches.
#[inline(always)]
pub(super) fn decide<S: Simd>(s: S, task: &Task, column: &mut Column) {
    let (channel, usable, driven) = (Channel::of_code(task.code), task.usable(), column.driven());
    let (finite, moved) = (usable & !task.non_finite, !task.unmoved);
    let was_driven = column.latch | column.commits;

    // Without a stored record the host has the previous value, and a row that is near that has been given one.
    let mut written = finite & moved & !column.recorded;
    if finite & column.recorded != 0 {
        let tolerant = column.uses_epsilon(channel.width());
        let ending = tolerant & (column.exact | was_driven & !driven);
        let candidates = finite & column.recorded & (moved | task.host_written | ending);
        written |= by_width!(channel, N => unlike_records::<S, N>(s, column, candidates, tolerant & !ending));
    }
    column.written = written;
    column.recorded &= !written;

    let still_owed = task.unusable & was_driven;
    column.latch = column.latch & !task.rows | task.rows & (driven | still_owed);
    column.exact &= !usable;
}

/// Those of some rows whose value differs from their record: at all, or for the `tolerant` ones by the epsilon.
#[inline(never)]
fn unlike_records<S: Simd, const N: usize>(s: S, column: &Column, mut rows: u64, tolerant: u64) -> u64 {
    outline!(s, {
        let mut unlike = 0;
        while let Some(batch) = RowBatch::take(&mut rows) {
            let (value, live) = (column.last.gather::<S, N>(s, batch), column.records.gather(s, batch));
            let same = value.same_bits(live).lanes();
            let near = if N == 3 { is_near(value, live) & batch.lanes_in(s, tolerant) } else { 0 };
            unlike |= batch.rows_in(batch.lanes & !same & !near);
        }
        unlike
    })
}

/// Stores the records of some rows, which so far are their last applied values.
#[cold]
fn keep_records<const N: usize>(column: &mut Column, rows: u64) {
    if rows == 0 {
        return;
    }
    column.recorded |= rows;
    let (records, last) = (column.records.or_zeros(N).rows_mut::<N>(), column.last.rows::<N>());
    ones(rows).for_each(|row| records[row] = last[row]);
}
