//! Taking in what the host has written: into the records, and under Adopt and Follow into the bases.

use alloc::vec::Vec;

use super::task::Task;
use crate::channel::{Channel, same_bits};
use crate::layer::{PageStacks, ROWS};
use crate::report::{Fault, FaultKind};
use crate::simd::{Mask, Simd, Wide, outline};
use crate::support::{TargetId, ones};
use crate::target::adopt::{HostWrite, adopted};
use crate::target::column::Column;
use crate::target::rows::{RowBatch, has_bit};
use crate::target::values::padded;

/// Makes the values that the host has written their records, and leaves the old records in the task.
#[inline(never)]
pub(super) fn take_note(column: &mut Column, task: &mut Task, ids: &[TargetId; ROWS], faults: &mut Vec<Fault>) {
    let channel = Channel::of_code(task.code);
    for row in ones(task.host_written) {
        let live = task.values[row];
        if channel.check_live(live).is_ok() {
            let records = if has_bit(column.recorded, row) { &column.records } else { column.last_applied() };
            task.values[row] = records.get(row, channel);
            column.set_record(row, channel, live);
        } else {
            task.host_written &= !(1 << row);
            task.unusable |= 1 << row;
            faults.push(Fault { kind: FaultKind::BadHostValue, subject: ids[row].into(), channel: Some(channel) });
        }
    }
    task.rows |= task.host_written;
}

/// Moves the bases of the rows that adopt, and with them what the `unseen` rows have captured since the last apply.
#[inline(never)]
pub(super) fn adopt<S: Simd, const N: usize>(
    s: S,
    column: &mut Column,
    task: &Task,
    stacks: &mut PageStacks,
    unseen: u64,
) {
    let (channel, adopting) = (Channel::of_code(task.code), task.usable() & column.adopts);
    let (mut written, gained) = (adopting & column.latch & task.host_written, adopting & !column.latch);
    for row in ones(gained | written & unseen).map(|row| row % ROWS) {
        let records = if has_bit(column.recorded, row) { &column.records } else { &column.last };
        let (live, base) = (padded(&records.rows::<N>()[row]), padded(&column.bases.rows::<N>()[row]));
        let was_driven = has_bit(written, row);
        if has_bit(unseen, row) && (was_driven || !same_bits(&live, &base, N)) {
            // To a value that was derived from a stale base, the step to the live one is a change to follow.
            let before = if was_driven { task.values[row] } else { base };
            let follows = !was_driven || has_bit(column.following(), row);
            recapture(stacks, row, &HostWrite { channel, follows, was_driven, base, before, live });
        }
        if !was_driven {
            column.bases.rows_mut::<N>()[row].copy_from_slice(&live[..N]);
        }
    }
    if written == 0 {
        return;
    }
    outline!(
        s,
        while let Some(batch) = RowBatch::take(&mut written) {
            let before = Wide::<S, 4>::gather_packed(s, task.values.as_flattened(), |lane| batch.row(lane)).resize();
            let (base, live) = (column.bases.gather::<S, N>(s, batch), column.records.gather(s, batch));
            let follow = Mask::of(s, batch.lanes_in(s, column.following()));
            column.bases.scatter(batch, batch.lanes, adopted(channel.algebra(), follow, base, before, live));
        }
    );
}

#[inline(never)]
fn recapture(stacks: &mut PageStacks, row: usize, write: &HostWrite) {
    stacks.edit_each(row, |entry| write.recapture(entry));
}
