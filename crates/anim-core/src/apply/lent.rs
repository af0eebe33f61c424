//! Reading and writing the host's rows: the only loops of a frame that are generic over its types.

use alloc::vec::Vec;

use super::column::Column;
use super::kernel::Task;
use super::page::{Page, ROWS};
use super::{Fault, FaultKind};
use crate::channel::{Channel, Raw};
use crate::host::{Columns, read, write};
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

#[inline(always)]
fn same_bits(a: &Raw, b: &Raw, width: usize) -> bool {
    (0..width).fold(0, |difference, axis| difference | a[axis].to_bits() ^ b[axis].to_bits()) == 0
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
        let Some(record) = &mut page.columns[task.code].record else { return };
        let mut differing = 0u64;
        each_row!(row in task.read => {
            if !read(&columns.row(first + row), channel).is_some_and(|live| same_bits(&live, &record.0[row], channel.width())) {
                differing |= 1 << row;
            }
        });
        for row in ones(differing) {
            match read(&columns.row(first + row), channel) {
                Some(live) if channel.check_live(live).is_ok() => {
                    task.values.0[row] = core::mem::replace(&mut record.0[row], live);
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

    /// Writes the rows that get a whole transform, which visits each of the host's structs once, and gives them.
    #[inline(never)]
    pub(super) fn write_transforms(&mut self, page: &Page, tasks: &[Task]) -> u64 {
        let ([position, rotation, scale, ..], [p, r, s, ..]) = (tasks, &page.columns[..]) else { return 0 };
        let whole = if scale.code == Channel::Scale.code() { p.written & r.written & s.written } else { 0 };
        let (first, columns) = (self.first, &mut *self.columns);
        each_row!(row in whole => {
            let mut host = columns.row(first + row);
            write(&mut host, Channel::Position, &position.values.0[row]);
            write(&mut host, Channel::Rotation, &rotation.values.0[row]);
            write(&mut host, Channel::Scale, &scale.values.0[row]);
        });
        whole
    }

    #[inline(never)]
    pub(super) fn write<const CODE: usize>(&mut self, task: &Task, rows: u64) {
        let (channel, first, columns) = (task.channel::<CODE>(), self.first, &mut *self.columns);
        each_row!(row in rows => write(&mut columns.row(first + row), channel, &task.values.0[row]));
    }

    /// Records what the host has made of our writes.
    #[inline(never)]
    pub(super) fn read_back<const CODE: usize>(&mut self, column: &mut Column, task: &Task) {
        let (channel, first, columns) = (task.channel::<CODE>(), self.first, &mut *self.columns);
        let Some(record) = &mut column.record else { return };
        each_row!(row in column.written & column.reading => {
            record.0[row] = read(&columns.row(first + row), channel).unwrap_or(task.values.0[row]);
        });
    }
}
