//! Taking in what the host has written: into the records, and under Adopt and Follow into the bases.

use alloc::vec::Vec;

use super::task::Task;
use crate::channel::{Channel, Raw, by_width, same_bits};
use crate::layer::{PageStacks, ROWS};
use crate::report::{Fault, FaultKind};
use crate::simd::{Mask, Packed, Simd, SimdLevel, dispatch};
use crate::target::adopt::{HostWrite, adopted};
use crate::target::column::Column;
use crate::target::page::Page;
use crate::target::rows::{RowList, RowSet};

/// For the rows of one channel that the host has written: its values, and then the records that they replace.
#[derive(Clone, Debug)]
pub(super) struct Found(pub(super) [Raw; ROWS]);

impl Default for Found {
    fn default() -> Self {
        Self([[0.0; 4]; ROWS])
    }
}

/// Brings the records and the bases of one channel up to date, once the host's values have been read.
#[inline(never)]
pub(super) fn take_in(page: &mut Page, task: &mut Task, found: &mut Found, level: SimdLevel, faults: &mut Vec<Fault>) {
    let (channel, column) = (Channel::of_code(task.code), &mut page.columns[task.code]);
    for row in task.host_written.iter() {
        let live = found.0[row];
        if channel.check_live(live).is_ok() {
            found.0[row] = column.record(row, channel);
            column.set_record(row, channel, live);
        } else {
            task.host_written.remove(row);
            task.unusable.insert(row);
            faults.push(Fault { kind: FaultKind::BadHostValue, subject: page.ids[row].into(), channel: Some(channel) });
        }
    }
    task.rows |= task.host_written & !task.off_turn;

    let adopting = (task.rows | task.off_turn) & !task.unusable & column.adopts;
    let (written, gained) = (adopting & column.latch & task.host_written & !column.replaced, adopting & !column.latch);
    if (gained | written & page.unseen).any() {
        gain(channel, column, &mut page.stacks, page.unseen, gained, written, found);
    }
    let written = written & !column.ahead;
    if written.any() {
        by_width!(channel, N => dispatch!(level, s => adopt::<_, N>(s, channel, column, written, found)));
    }
    // No gate follows for these, so a later one must find that the host is not on our value.
    for row in (task.host_written & task.off_turn).iter() {
        column.last.set(row, channel, column.records.get(row, channel));
        column.recorded.remove(row);
    }
}

/// Makes the live values the bases of the rows that have `gained` a drive. What the `unseen` ones among
/// those and the `written` ones have captured since the last apply moves with their bases.
#[inline(never)]
fn gain(
    channel: Channel,
    column: &mut Column,
    stacks: &mut PageStacks,
    unseen: RowSet,
    gained: RowSet,
    written: RowSet,
    found: &Found,
) {
    for row in (gained | written & unseen).iter() {
        let (live, base) = (column.record(row, channel), column.bases.get(row, channel));
        let was_driven = written.has(row);
        if unseen.has(row) && (was_driven || !same_bits(&live, &base, channel.width())) {
            // To a value that was derived from a stale base, the step to the live one is a change to follow.
            let before = if was_driven { found.0[row] } else { base };
            let follows = !was_driven || column.following().has(row);
            recapture(stacks, row, &HostWrite { channel, follows, was_driven, base, before, live });
        }
        if !was_driven {
            column.bases.set(row, channel, live);
        }
    }
}

/// Moves the bases of driven rows that the host has written.
#[inline(always)]
fn adopt<S: Simd, const N: usize>(s: S, channel: Channel, column: &mut Column, written: RowSet, found: &Found) {
    let following = column.following();
    for (batch, lanes) in RowList::of(written).batches() {
        let before = Packed::gather(s, found.0.as_flattened(), 4, batch).to_wide();
        let (base, live) = (column.bases.gather::<S, N>(s, batch).to_wide(), column.records.gather(s, batch).to_wide());
        let follow = Mask::of(s, following.lanes_of(s, batch));
        column.bases.exchange(batch, lanes, Packed::of(adopted(channel.algebra(), follow, base, before, live)));
    }
}

#[inline(never)]
fn recapture(stacks: &mut PageStacks, row: usize, write: &HostWrite) {
    stacks.edit_each(row, |entry| write.recapture(entry));
}
