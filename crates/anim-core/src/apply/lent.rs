//! Reading and writing the host's rows: the only loops of a frame that are generic over its types.

use alloc::vec::Vec;

use super::column::{Column, has_bit};
use super::kernel::Task;
use super::page::{BLOCKS, Page, ROWS, lanes_of};
use super::{Fault, FaultKind};
use crate::channel::{Channel, Raw, same_bits};
use crate::host::{Columns, Properties, read, write};
use crate::simd::LANES;
use crate::support::ones;

/// Runs the body for each row of a set, by counting if it has them all. `between` runs for each block,
/// in that case ahead of its rows.
macro_rules! each_row {
    ($row:ident in $rows:expr => $body:expr $(, $block:ident between $between:expr)?) => {
        match $rows {
            u64::MAX => {
                for block in 0..BLOCKS {
                    $(let $block = block; $between;)?
                    for $row in block * LANES..(block + 1) * LANES {
                        $body
                    }
                }
            }
            rows => {
                $((0..BLOCKS).for_each(|$block| $between);)?
                for row in ones(rows) {
                    let $row = row % ROWS;
                    $body
                }
            }
        }
    };
}

/// Whether the host has this value.
#[inline(always)]
fn holds(host: &impl Properties, channel: Channel, value: &Raw) -> bool {
    read(host, channel).is_some_and(|live| same_bits(&live, value, channel.width()))
}

#[inline(always)]
fn holds_transform(host: &impl Properties, [position, rotation, scale]: &[Raw; 3]) -> bool {
    holds(host, Channel::Position, position)
        & holds(host, Channel::Rotation, rotation)
        & holds(host, Channel::Scale, scale)
}

/// [`holds_transform`] just after a write. It goes float by float, so that for a host that stores what
/// it is given, the compiler sees that it cannot fail.
#[inline(always)]
fn keeps_transform(host: &impl Properties, values: &[Raw; 3]) -> bool {
    let keeps = |channel: Channel| {
        let same =
            |live: Raw| (0..channel.width()).all(|axis| live[axis].to_bits() == values[channel.code()][axis].to_bits());
        read(host, channel).is_some_and(same)
    };
    keeps(Channel::Position) & keeps(Channel::Rotation) & keeps(Channel::Scale)
}

#[inline(always)]
fn write_transform(host: &mut impl Properties, [position, rotation, scale]: &[Raw; 3]) {
    write(host, Channel::Position, position);
    write(host, Channel::Rotation, rotation);
    write(host, Channel::Scale, scale);
}

#[inline(always)]
fn transform_at(tasks: &[Task; 3], row: usize) -> [Raw; 3] {
    [tasks[0].values.0[row], tasks[1].values.0[row], tasks[2].values.0[row]]
}

/// The tasks of position, rotation and scale, if there are all three.
#[inline(always)]
fn transform_tasks(tasks: &[Task]) -> Option<&[Task; 3]> {
    tasks.first_chunk::<3>().filter(|[.., scale]| scale.code == Channel::Scale.code())
}

/// The host's rows, seen a page at a time. The loops borrow the whole of it, so that the compiler
/// knows that no write to a row moves a column.
pub(super) struct Host<C> {
    pub(super) columns: C,
    /// The page in hand. With so few bits, no sum of rows needs a check for overflow.
    pub(super) page: u32,
}

impl<C: Columns> Host<C> {
    #[inline(always)]
    fn row(&mut self, row: usize) -> C::Row<'_> {
        self.columns.row(self.page as usize * ROWS + row)
    }

    /// Tells the host of one block of the next page, if that has any of the `wanted` rows.
    #[inline(always)]
    fn prefetch(&self, wanted: u64, block: usize) {
        if lanes_of(wanted, block) != 0 {
            let start = (self.page as usize + 1) * ROWS + block * LANES;
            self.columns.prefetch(start..start + LANES);
        }
    }

    /// The rows of a set in which the host does not have the task's value.
    #[inline(always)]
    fn differing(&mut self, channel: Channel, rows: u64, task: &Task) -> u64 {
        let mut differing = 0;
        each_row!(row in rows => {
            if !holds(&self.row(row), channel, &task.values.0[row]) {
                differing |= 1 << row;
            }
        });
        differing
    }

    /// The rows whose whole transform is read and equals its record, which visits each of the host's structs once.
    #[inline(never)]
    pub(super) fn untouched_transforms(&mut self, tasks: &[Task]) -> u64 {
        let Some(tasks) = transform_tasks(tasks) else { return 0 };
        let mut untouched = tasks[0].read & tasks[1].read & tasks[2].read;
        each_row!(row in untouched => {
            if !holds_transform(&self.row(row), &transform_at(tasks, row)) {
                untouched &= !(1 << row);
            }
        });
        untouched
    }

    /// Brings the records of some rows of one channel up to date, and notes where the host has written.
    #[inline(never)]
    pub(super) fn gather<const CODE: usize>(
        &mut self,
        page: &mut Page,
        task: &mut Task,
        rows: u64,
        faults: &mut Vec<Fault>,
    ) {
        let channel = task.channel::<CODE>();
        for row in ones(self.differing(channel, rows, task)) {
            match read(&self.row(row), channel) {
                Some(live) if channel.check_live(live).is_ok() => {
                    page.columns[task.code].set_record(row, live);
                    task.outside |= 1 << row;
                }
                live => {
                    task.unusable |= 1 << row;
                    let subject = page.ids[row].into();
                    faults.extend(live.map(|_| Fault {
                        kind: FaultKind::BadHostValue,
                        subject,
                        channel: Some(channel),
                    }));
                }
            }
        }
    }

    /// Writes the rows that get a whole transform, and meanwhile asks for the `next` page's rows.
    /// Gives the rows written, and the ones among them that have been read back and found as written.
    #[inline(never)]
    pub(super) fn write_transforms(&mut self, page: &Page, tasks: &[Task], next: u64) -> (u64, u64) {
        let (Some(transforms), [p, r, s, ..]) = (transform_tasks(tasks), &page.columns[..]) else {
            (0..BLOCKS).for_each(|block| self.prefetch(next, block));
            return (0, 0);
        };
        let whole = p.written & r.written & s.written;
        let mut kept = if tasks.len() == 3 { whole & p.yielding & r.yielding & s.yielding } else { 0 };
        each_row!(row in whole => {
            let (mut host, values) = (self.row(row), transform_at(transforms, row));
            write_transform(&mut host, &values);
            if has_bit(kept, row) && !keeps_transform(&host, &values) {
                kept &= !(1 << row);
            }
        }, block between self.prefetch(next, block));
        (whole, kept)
    }

    #[inline(never)]
    pub(super) fn write<const CODE: usize>(&mut self, task: &Task, rows: u64) {
        let channel = task.channel::<CODE>();
        each_row!(row in rows => write(&mut self.row(row), channel, &task.values.0[row]));
    }

    /// Records what the host has made of our writes.
    #[inline(never)]
    pub(super) fn read_back<const CODE: usize>(&mut self, column: &mut Column, task: &Task, rows: u64) {
        let channel = task.channel::<CODE>();
        let lenient = rows & column.lenient(channel.width());
        for row in ones(lenient | self.differing(channel, rows & !lenient, task)) {
            column.set_record(row, read(&self.row(row), channel).unwrap_or(task.values.0[row]));
        }
    }
}
