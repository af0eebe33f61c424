//! Noticing where the host has written, by holding its live values against the records.

use alloc::vec::Vec;

use super::task::Task;
use crate::channel::Channel;
use crate::report::{Fault, FaultKind};
use crate::simd::{LANES, Mask, Simd, Wide};
use crate::support::{TargetId, ones};
use crate::target::column::Column;
use crate::target::page::{ROWS, blocks_of, each_block, lanes_of};

/// The rows that were read and do not have the bits of their record.
#[inline(always)]
pub(super) fn differing<S: Simd, const N: usize>(s: S, column: &Column, task: &Task) -> u64 {
    let (rows, last, mut same) = (task.read & !task.unusable, column.last::<N>(), 0);
    for block in each_block(blocks_of(rows)) {
        let (mut record, stored) = (Wide::<S, N>::load(s, &last[block]), lanes_of(column.recorded & rows, block));
        if let Some(records) = column.record.as_ref().filter(|_| stored != 0) {
            record = Wide::from_rows(s, records.block(block)).resize().or(Mask::of(s, stored), record);
        }
        let live = Wide::from_rows(s, task.values.block(block)).resize();
        same |= u64::from(live.same_bits(record).lanes()) << (block * LANES);
    }
    rows & !same
}

/// Makes the live values of some differing rows their records, and leaves the old records in the task.
#[inline(never)]
pub(super) fn take_note(
    rows: u64,
    column: &mut Column,
    task: &mut Task,
    ids: &[TargetId; ROWS],
    faults: &mut Vec<Fault>,
) {
    let channel = Channel::of_code(task.code);
    for row in ones(rows) {
        let Some(cell) = column.cell(row, channel) else { continue };
        let live = core::mem::replace(&mut task.values.0[row], cell.record);
        if channel.check_live(live).is_ok() {
            column.set_record(row, live);
            task.host_written |= 1 << row;
        } else {
            task.unusable |= 1 << row;
            faults.push(Fault { kind: FaultKind::BadHostValue, subject: ids[row].into(), channel: Some(channel) });
        }
    }
}
