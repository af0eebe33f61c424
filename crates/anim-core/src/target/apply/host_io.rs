//! Reading and writing the host's rows: the only loops of a frame that are generic over its types.

use super::task::Task;
use crate::channel::{Channel, same_bits};
use crate::host::{Columns, Properties, read, write};
use crate::layer::ROWS;
use crate::simd::LANES;
use crate::support::ones;
use crate::target::column::Column;
use crate::target::lookahead::FEW_ROWS;
use crate::target::rows::eighth_of;
use crate::target::values::padded;

/// Runs the body for each row of a set, by counting if it has them all. Meanwhile the host may
/// be asked for the rows of the next page.
macro_rules! each_row {
    ($row:ident in $rows:expr => $body:expr $(, $host:ident asks for $next:expr)?) => {
        match $rows {
            u64::MAX => {
                for eighth in 0..ROWS / LANES {
                    $($host.prefetch($next, eighth);)?
                    for $row in eighth * LANES..(eighth + 1) * LANES {
                        $body
                    }
                }
            }
            rows => {
                $(if $next.wanted != 0 { $host.prefetch_all($next); })?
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
fn holds<const N: usize>(host: &impl Properties, channel: Channel, value: &[f32; N]) -> bool {
    read(host, channel).is_some_and(|live| same_bits(&live, &padded(value), N))
}

/// The last applied positions, rotations and scales of a page. Taking them together visits each of the
/// host's structs once.
#[derive(Clone, Copy)]
struct LastTransforms<'a>(&'a [[f32; 3]; ROWS], &'a [[f32; 4]; ROWS], &'a [[f32; 3]; ROWS]);

impl<'a> LastTransforms<'a> {
    #[inline(always)]
    fn of([position, rotation, scale]: &'a [Column; 3]) -> Self {
        Self(position.last_applied().rows(), rotation.last_applied().rows(), scale.last_applied().rows())
    }

    #[inline(always)]
    fn is_held_by(self, host: &impl Properties, row: usize) -> bool {
        holds(host, Channel::Position, &self.0[row])
            & holds(host, Channel::Rotation, &self.1[row])
            & holds(host, Channel::Scale, &self.2[row])
    }

    /// With `check`, says whether the host then has what it was given. For a host that stores its values
    /// as they come, the compiler sees that this cannot fail.
    #[inline(always)]
    fn write_to(self, host: &mut impl Properties, row: usize, check: bool) -> bool {
        let (position, rotation, scale) = (self.0[row], self.1[row], self.2[row]);
        host.set_position(position);
        host.set_rotation(rotation);
        host.set_scale(scale);
        check
            && holds(host, Channel::Position, &position)
                & holds(host, Channel::Rotation, &rotation)
                & holds(host, Channel::Scale, &scale)
    }
}

/// The rows of the next page that has work.
#[derive(Clone, Copy, Default)]
pub(super) struct NextRows {
    pub(super) page: u32,
    pub(super) wanted: u64,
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

    /// Tells the host of an eighth of the next page, if that has any wanted rows.
    #[inline(always)]
    fn prefetch(&self, next: NextRows, eighth: usize) {
        if eighth_of(next.wanted, eighth) != 0 {
            let start = next.page as usize * ROWS + eighth * LANES;
            self.columns.prefetch(start..start + LANES);
        }
    }

    /// Tells the host of the wanted rows of the next page: one by one if they are few.
    #[inline(never)]
    pub(super) fn prefetch_all(&self, next: NextRows) {
        if next.wanted.count_ones() > FEW_ROWS {
            return (0..ROWS / LANES).for_each(|eighth| self.prefetch(next, eighth));
        }
        for row in ones(next.wanted).map(|row| next.page as usize * ROWS + row) {
            self.columns.prefetch(row..row + 1);
        }
    }

    /// Those of some rows whose whole transform is still the last applied one.
    #[inline(never)]
    pub(super) fn unchanged_transforms(&mut self, columns: &[Column; 3], rows: u64) -> u64 {
        let (last, mut unchanged) = (LastTransforms::of(columns), rows);
        each_row!(row in rows => if !last.is_held_by(&self.row(row), row) {
            unchanged &= !(1 << row);
        });
        unchanged
    }

    /// Holds some rows of one channel against their records.
    #[inline(never)]
    pub(super) fn detect<const KIND: usize, const N: usize>(
        &mut self,
        task: &mut Task,
        records: &[[f32; N]; ROWS],
        rows: u64,
    ) {
        let channel = task.channel::<KIND>();
        each_row!(row in rows => match read(&self.row(row), channel) {
            Some(live) if same_bits(&live, &padded(&records[row]), N) => {}
            Some(live) => (task.values[row], task.host_written) = (live, task.host_written | 1 << row),
            None => task.unusable |= 1 << row,
        });
    }

    /// Writes whole transforms, and meanwhile asks for the `next` page's rows. With `check`, gives the
    /// rows that were found as written.
    #[inline(never)]
    pub(super) fn write_transforms(&mut self, columns: &[Column; 3], rows: u64, check: bool, next: NextRows) -> u64 {
        let (last, mut kept) = (LastTransforms::of(columns), rows);
        if !check {
            each_row!(row in rows => _ = last.write_to(&mut self.row(row), row, false),
                self asks for next);
            return 0;
        }
        each_row!(row in rows => if !last.write_to(&mut self.row(row), row, true) {
            kept &= !(1 << row);
        }, self asks for next);
        kept
    }

    /// Writes some rows of one channel. A `checked` row that is not found as written is left to be read back.
    #[inline(never)]
    pub(super) fn write<const KIND: usize, const N: usize>(
        &mut self,
        task: &mut Task,
        values: &[[f32; N]; ROWS],
        rows: u64,
        checked: u64,
        next: NextRows,
    ) {
        let channel = task.channel::<KIND>();
        if checked == 0 {
            each_row!(row in rows => write(&mut self.row(row), channel, &padded(&values[row])), self asks for next);
            return;
        }
        ones(rows & !checked).for_each(|row| write(&mut self.row(row), channel, &padded(&values[row % ROWS])));
        each_row!(row in checked => {
            let (mut host, value) = (self.row(row), values[row]);
            write(&mut host, channel, &padded(&value));
            if !holds(&host, channel, &value) {
                task.unchecked |= 1 << row;
            }
        }, self asks for next);
    }

    /// Records what the host has made of our writes, where that is another value.
    #[inline(never)]
    pub(super) fn read_back<const KIND: usize, const N: usize>(&mut self, task: &Task, column: &mut Column) {
        let channel = task.channel::<KIND>();
        for row in ones(task.unchecked).map(|row| row % ROWS) {
            let written = padded(&column.last.rows::<N>()[row]);
            if let Some(live) = read(&self.row(row), channel).filter(|live| !same_bits(live, &written, N)) {
                column.set_record(row, channel, live);
            }
        }
    }
}
