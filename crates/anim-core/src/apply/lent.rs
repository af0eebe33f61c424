//! Reading and writing the host's rows: the only loops of a frame that are generic over its types.

use alloc::vec::Vec;

use super::column::Column;
use super::kernel::Task;
use super::page::{Page, ROWS};
use super::{Fault, FaultKind};
use crate::channel::{Channel, Raw, same_bits};
use crate::host::{Columns, Properties, read, write};
use crate::support::ones;

/// The host's rows for one page.
pub(super) struct Host<'a, C> {
    pub(super) columns: &'a mut C,
    pub(super) first: usize,
}

/// Runs the body for each row of a set, by counting if it has them all.
macro_rules! each_row {
    ($row:ident in $rows:expr => $body:expr) => {
        match $rows {
            u64::MAX => {
                for $row in 0..ROWS {
                    $body
                }
            }
            rows => {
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
fn write_transform(host: &mut impl Properties, [position, rotation, scale]: &[Raw; 3]) {
    write(host, Channel::Position, position);
    write(host, Channel::Rotation, rotation);
    write(host, Channel::Scale, scale);
}

/// The rows of a set in which the host does not have the task's value.
#[inline(always)]
fn differing(columns: &mut impl Columns, first: usize, channel: Channel, rows: u64, task: &Task) -> u64 {
    let mut differing = 0;
    each_row!(row in rows => {
        if !holds(&columns.row(first + row), channel, &task.values.0[row]) {
            differing |= 1 << row;
        }
    });
    differing
}

impl<C: Columns> Host<'_, C> {
    /// Tells the host which rows of the next page will be wanted.
    #[inline]
    pub(super) fn prefetch(&self, rows: u64) {
        if rows != 0 {
            let next = self.first + ROWS;
            self.columns.prefetch(next + rows.trailing_zeros() as usize..next + ROWS - rows.leading_zeros() as usize);
        }
    }

    /// Brings the records of one channel up to date, and notes where the host has written.
    #[inline(never)]
    pub(super) fn gather<const CODE: usize>(&mut self, page: &mut Page, task: &mut Task, faults: &mut Vec<Fault>) {
        let (channel, first, columns) = (task.channel::<CODE>(), self.first, &mut *self.columns);
        for row in ones(differing(columns, first, channel, task.read, task)) {
            match read(&columns.row(first + row), channel) {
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

    /// Writes the rows that get a whole transform, which visits each of the host's structs once.
    /// Gives those rows, and the ones among them that have been read back and found as written.
    #[inline(never)]
    pub(super) fn write_transforms(&mut self, page: &Page, tasks: &[Task]) -> (u64, u64) {
        let ([position, rotation, scale, others @ ..], [p, r, s, ..]) = (tasks, &page.columns[..]) else {
            return (0, 0);
        };
        let whole = if scale.code == Channel::Scale.code() { p.written & r.written & s.written } else { 0 };
        let checked = if others.is_empty() { whole & p.yielding & r.yielding & s.yielding } else { 0 };
        let (first, columns, mut kept) = (self.first, &mut *self.columns, checked);
        let values = |row: usize| [position.values.0[row], rotation.values.0[row], scale.values.0[row]];
        each_row!(row in whole & !checked => write_transform(&mut columns.row(first + row), &values(row)));
        // For a host that stores what it is given, the compiler sees that the check cannot fail.
        each_row!(row in checked => {
            let (mut host, values) = (columns.row(first + row), values(row));
            write_transform(&mut host, &values);
            if !(holds(&host, Channel::Position, &values[0]) & holds(&host, Channel::Rotation, &values[1]) & holds(&host, Channel::Scale, &values[2])) {
                kept &= !(1 << row);
            }
        });
        (whole, kept)
    }

    #[inline(never)]
    pub(super) fn write<const CODE: usize>(&mut self, task: &Task, rows: u64) {
        let (channel, first, columns) = (task.channel::<CODE>(), self.first, &mut *self.columns);
        each_row!(row in rows => write(&mut columns.row(first + row), channel, &task.values.0[row]));
    }

    /// Records what the host has made of our writes.
    #[inline(never)]
    pub(super) fn read_back<const CODE: usize>(&mut self, column: &mut Column, task: &Task, rows: u64) {
        let (channel, first, columns) = (task.channel::<CODE>(), self.first, &mut *self.columns);
        let lenient = rows & column.lenient(channel.width());
        for row in ones(lenient | differing(columns, first, channel, rows & !lenient, task)) {
            column.set_record(row, read(&columns.row(first + row), channel).unwrap_or(task.values.0[row]));
        }
    }
}
