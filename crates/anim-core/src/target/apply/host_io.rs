//! Reading and writing the host's rows: the only loops of a frame that are generic over its types.

use super::direct::DirectWrite;
use super::task::Task;
use crate::channel::{Channel, Raw, same_bits};
use crate::host::{Columns, Properties, read, write};
use crate::layer::BLOCKS;
use crate::simd::LANES;
use crate::support::ones;
use crate::target::column::Column;
use crate::target::page::{Page, ROWS, lanes_of};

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

    /// Reads the rows whose whole transform is wanted and is there, which visits each of the host's
    /// structs once. Gives those rows.
    #[inline(never)]
    pub(super) fn read_transforms(&mut self, tasks: &mut [Task]) -> u64 {
        let [position, rotation, scale, ..] = tasks else { return 0 };
        let mut whole =
            if scale.code == Channel::Scale.code() { position.read & rotation.read & scale.read } else { 0 };
        each_row!(row in whole => {
            let host = self.row(row);
            match (read(&host, Channel::Position), read(&host, Channel::Rotation), read(&host, Channel::Scale)) {
                (Some(p), Some(r), Some(s)) => (position.values.0[row], rotation.values.0[row], scale.values.0[row]) = (p, r, s),
                _ => whole &= !(1 << row),
            }
        });
        whole
    }

    /// Reads some rows of one channel.
    #[inline(never)]
    pub(super) fn read<const CODE: usize>(&mut self, task: &mut Task, rows: u64) {
        let channel = task.channel::<CODE>();
        each_row!(row in rows => match read(&self.row(row), channel) {
            Some(live) => task.values.0[row] = live,
            None => task.unusable |= 1 << row,
        });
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
        if tasks.len() > 3 || whole & !(p.adopts & r.adopts & s.adopts) != 0 {
            each_row!(row in whole => write_transform(&mut self.row(row), &transform_at(transforms, row)),
                block between self.prefetch(next, block));
            return (whole, 0);
        }
        let mut kept = whole;
        each_row!(row in whole => {
            let (mut host, values) = (self.row(row), transform_at(transforms, row));
            write_transform(&mut host, &values);
            // For a host that stores what it is given, the compiler sees that the check cannot fail.
            if !holds_transform(&host, &values) {
                kept &= !(1 << row);
            }
        }, block between self.prefetch(next, block));
        (whole, kept)
    }

    /// Writes the rows that coast, and meanwhile asks for the `next` page's rows.
    #[inline(never)]
    pub(super) fn write_direct(&mut self, direct: &DirectWrite, next: u64) {
        let [positions, rotations, scales] = direct.written;
        let whole = positions & rotations & scales;
        each_row!(row in whole => write_transform(&mut self.row(row), &direct.transform(row)),
            block between self.prefetch(next, block));
        each_row!(row in positions & !whole => write(&mut self.row(row), Channel::Position, &direct.transform(row)[0]));
        each_row!(row in rotations & !whole => write(&mut self.row(row), Channel::Rotation, &direct.transform(row)[1]));
        each_row!(row in scales & !whole => write(&mut self.row(row), Channel::Scale, &direct.transform(row)[2]));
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
        let uses_epsilon = rows & column.uses_epsilon(channel.width());
        let mut stored = uses_epsilon;
        each_row!(row in rows & !uses_epsilon => {
            if !holds(&self.row(row), channel, &task.values.0[row]) {
                stored |= 1 << row;
            }
        });
        if stored != 0 {
            let records = column.records_mut(stored);
            each_row!(row in stored => records.0[row] = read(&self.row(row), channel).unwrap_or(task.values.0[row]));
        }
    }
}
