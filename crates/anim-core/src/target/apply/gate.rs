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
use crate::simd::{Block, LANES, Packed, Simd, outline};
use crate::support::ones;
use crate::target::column::Column;
use crate::target::rows::{RowBatch, RowList, RowSet};

/// Under Hold and Correct, a position or scale this near to the live one counts as the same.
const EPSILON: f32 = 1e-5;

/// Makes the finite values in some lanes the last applied ones, and notes in the task those that have not moved.
#[inline(always)]
pub(super) fn admit<S: Simd, const N: usize>(
    task: &mut Task,
    column: &mut Column,
    batch: &RowBatch,
    lanes: u8,
    value: Packed<S, N>,
) {
    let finite = lanes & value.is_finite();
    let previous = column.last.exchange(batch, finite, value);
    let moved = finite & !value.same_bits(previous);
    if moved != lanes {
        task.non_finite.insert_lanes(batch, lanes & !finite);
        task.unmoved.insert_lanes(batch, lanes & !moved);
    }
    if N == 3 && task.has_tolerant && moved & value.is_within(2.0 * EPSILON, previous) != 0 {
        // These may not be written, and then the host stays on the previous value.
        let mut records = Block::ZERO;
        previous.to_wide().store(&mut records.0);
        keep_records(column, task.code, batch, moved & value.is_within(2.0 * EPSILON, previous), &records);
    }
}

/// Once all values are admitted: chooses the rows to write, and moves the latches.
#[inline(always)]
pub(super) fn decide<S: Simd>(s: S, task: &Task, column: &mut Column) {
    let (channel, usable, driven) = (Channel::of_code(task.code), task.usable(), column.driven());
    let (finite, moved) = (usable & !task.non_finite, !task.unmoved);
    let was_driven = column.latch | column.commits;

    // Without a stored record the host has the previous value, and a row that is near that has been given one.
    let mut written = finite & moved & !column.recorded;
    if (finite & column.recorded).any() {
        let tolerant = column.uses_epsilon(channel.width());
        let ending = tolerant & (column.exact | was_driven & !driven);
        let candidates = finite & column.recorded & (moved | task.host_written | ending);
        written |= by_width!(channel, N => unlike_records::<S, N>(s, column, candidates, tolerant & !ending));
    }
    column.written = written;
    column.unread |= written;
    column.recorded &= !written;

    let still_owed = task.unusable & was_driven;
    column.latch = column.latch & !task.rows | task.rows & (driven | still_owed) | task.off_turn & column.commits;
    column.exact &= !usable;
    column.replaced &= !(task.rows | task.off_turn) | task.unusable;
    column.ahead &= !(task.rows | task.off_turn);
}

/// Those of some rows whose value differs from their record: at all, or for the `tolerant` ones by the epsilon.
#[inline(never)]
fn unlike_records<S: Simd, const N: usize>(s: S, column: &Column, rows: RowSet, tolerant: RowSet) -> RowSet {
    outline!(s, {
        let mut unlike = rows;
        for (batch, lanes) in RowList::of(rows).batches() {
            let (value, live) = (column.last.gather::<S, N>(s, batch), column.records.gather(s, batch));
            let gap = value.to_wide() - live.to_wide();
            let near =
                if N == 3 { gap.dot(gap).below(EPSILON * EPSILON).lanes() & tolerant.lanes_of(s, batch) } else { 0 };
            let alike = lanes & (value.same_bits(live) | near);
            ones(alike).for_each(|lane| unlike.remove(batch[lane % LANES].into()));
        }
        unlike
    })
}

/// Stores the records of those rows in some lanes that use an epsilon and have none stored.
#[cold]
fn keep_records(column: &mut Column, code: usize, batch: &RowBatch, lanes: u8, records: &Block<3>) {
    for (lane, row) in ones(lanes).map(|lane| (lane, batch[lane].into())) {
        if (column.uses_epsilon(3) & !column.recorded).has(row) {
            column.set_record(row, Channel::of_code(code), records.lane(lane));
        }
    }
}
