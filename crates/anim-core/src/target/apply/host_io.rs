//! Reading and writing the host's rows: the only loops of a frame that are generic over its types.

use core::hint::black_box;
use core::ops::Range;

use super::detect::Found;
use super::task::Task;
use crate::channel::{Channel, Channels, Raw, same_bits};
use crate::host::{Columns, Properties, read, write};
use crate::layer::ROWS;
use crate::support::ones;
use crate::target::column::Column;
use crate::target::lookahead::SCATTERED;
use crate::target::page::Page;
use crate::target::rows::{RowSet, WORD};
use crate::target::values::Values;

/// How many rows the host is asked to prefetch at once.
const HINT: u32 = 8;
/// How many rows a loop takes in one round. So few that the compiler unrolls them, whatever the host does in a row.
const RUN: usize = 4;

/// Runs the body for each row of a set, by counting where it has them all.
macro_rules! each_row {
    ($row:ident in $rows:expr => $body:expr) => {
        let rows: &RowSet = &$rows;
        // Unrolled, the outer loops would be most of the code that a user's crate has to compile.
        for word in (0..black_box(ROWS / WORD)).map(|word| word % (ROWS / WORD)) {
            if rows.0[word] == u64::MAX {
                for part in 0..WORD / RUN {
                    for within in 0..RUN {
                        let $row = word * WORD + part * RUN + within;
                        $body
                    }
                }
            } else {
                for bit in ones(rows.0[word]) {
                    let $row = (word * WORD + bit) % ROWS;
                    $body
                }
            }
        }
    };
}

/// Whether the first `N` floats of two values have the same bits.
#[inline(always)]
fn is_same<const N: usize>(a: &Raw, b: &Raw) -> bool {
    let pair = |at: usize| bytemuck::cast::<_, u64>([a[at], a[at + 1]]) ^ bytemuck::cast::<_, u64>([b[at], b[at + 1]]);
    let last = || u64::from(a[N - 1].to_bits() ^ b[N - 1].to_bits());
    let difference = match N {
        1 => last(),
        3 => pair(0) | last(),
        _ => pair(0) | pair(2),
    };
    difference == 0
}

/// Whether the host has this value.
#[inline(always)]
fn holds<const N: usize>(host: &impl Properties, channel: Channel, value: &Raw) -> bool {
    // Compared float by float, this folds away after a write to a host that stores its values as they come.
    read(host, channel).is_some_and(|live| same_bits(&live, value, N))
}

/// Gives the last applied position, rotation and scale of a row. Taking them together visits each of the
/// host's structs once.
#[inline(always)]
fn last_transforms([position, rotation, scale]: &[Column; 3]) -> impl Fn(usize) -> [Raw; 3] {
    let (position, rotation, scale) =
        (position.last.reader::<3>(), rotation.last.reader::<4>(), scale.last.reader::<3>());
    #[inline(always)]
    move |row| [position(row), rotation(row), scale(row)]
}

#[inline(always)]
fn holds_transform(host: &impl Properties, [position, rotation, scale]: &[Raw; 3]) -> bool {
    holds::<3>(host, Channel::Position, position)
        & holds::<4>(host, Channel::Rotation, rotation)
        & holds::<3>(host, Channel::Scale, scale)
}

#[inline(always)]
fn write_transform(host: &mut impl Properties, [position, rotation, scale]: &[Raw; 3]) {
    write(host, Channel::Position, position);
    write(host, Channel::Rotation, rotation);
    write(host, Channel::Scale, scale);
}

/// Rows of a later page that the host has yet to be asked for.
#[derive(Default)]
pub(super) struct Unasked {
    pub(super) rows: Range<u32>,
    channels: Channels,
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

    /// Asks the host for its rows of a later page if few are wanted. If most are, it gives them to be asked for
    /// [a few at a time](Self::prefetch_some).
    #[inline(always)]
    pub(super) fn prefetch_page(&self, index: usize, page: &Page) -> Unasked {
        let (first, wanted, channels) = (index * ROWS, page.wanted(), page.awake.channels());
        let count = wanted.count();
        if count < SCATTERED.start {
            wanted.iter().for_each(|row| self.columns.prefetch_channels(first + row..first + row + 1, channels));
        }
        Unasked { rows: first as u32..first as u32 + if count < SCATTERED.end { 0 } else { ROWS as u32 }, channels }
    }

    /// Asks the host for the first few of some rows, and takes them out.
    #[inline(always)]
    pub(super) fn prefetch_some(&self, Unasked { rows, channels }: &mut Unasked) {
        if rows.start < rows.end {
            self.columns.prefetch_channels(rows.start as usize..rows.start as usize + HINT as usize, *channels);
            rows.start += HINT;
        }
    }

    /// Those of some rows whose whole transform is still the last applied one.
    #[inline(never)]
    pub(super) fn unchanged_transforms(&mut self, columns: &[Column; 3], rows: RowSet) -> RowSet {
        let (last, mut unchanged) = (last_transforms(columns), rows);
        each_row!(row in rows => {
            let (host, [position, rotation, scale]) = (self.row(row), last(row));
            let is_unchanged = read(&host, Channel::Position).is_some_and(|live| is_same::<3>(&live, &position))
                && read(&host, Channel::Rotation).is_some_and(|live| is_same::<4>(&live, &rotation))
                && read(&host, Channel::Scale).is_some_and(|live| is_same::<3>(&live, &scale));
            if !is_unchanged {
                unchanged.remove(row);
            }
        });
        unchanged
    }

    /// Holds some rows of one channel against their records.
    #[inline(never)]
    pub(super) fn detect<const KIND: usize, const N: usize>(
        &mut self,
        task: &mut Task,
        records: &Values,
        rows: RowSet,
        found: &mut Found,
    ) {
        let (channel, record) = (task.channel::<KIND>(), records.reader::<N>());
        each_row!(row in rows => match read(&self.row(row), channel) {
            Some(live) if is_same::<N>(&live, &record(row)) => {}
            Some(live) => {
                found.0[row] = live;
                task.host_written.insert(row);
            }
            None => task.unusable.insert(row),
        });
    }

    /// Writes whole transforms. With `check`, gives the rows that were found as written.
    #[inline(never)]
    pub(super) fn write_transforms(&mut self, columns: &[Column; 3], rows: RowSet, check: bool) -> RowSet {
        let (last, mut kept) = (last_transforms(columns), rows);
        if !check {
            each_row!(row in rows => write_transform(&mut self.row(row), &last(row)));
            return RowSet::NONE;
        }
        each_row!(row in rows => {
            let (mut host, transform) = (self.row(row), last(row));
            write_transform(&mut host, &transform);
            if !holds_transform(&host, &transform) {
                kept.remove(row);
            }
        });
        kept
    }

    /// Writes some rows of one channel. With `check`, a row that is not found as written is left to be read back.
    #[inline(never)]
    pub(super) fn write<const KIND: usize, const N: usize>(
        &mut self,
        task: &mut Task,
        values: &Values,
        rows: RowSet,
        check: bool,
    ) {
        let (channel, value) = (task.channel::<KIND>(), values.reader::<N>());
        if !check {
            each_row!(row in rows => write(&mut self.row(row), channel, &value(row)));
            return;
        }
        each_row!(row in rows => {
            let (mut host, value) = (self.row(row), value(row));
            write(&mut host, channel, &value);
            if !holds::<N>(&host, channel, &value) {
                task.unchecked.insert(row);
            }
        });
    }

    /// Records what the host has made of our writes, where that is another value.
    #[inline(never)]
    pub(super) fn read_back<const KIND: usize, const N: usize>(&mut self, task: &Task, column: &mut Column) {
        let channel = task.channel::<KIND>();
        for row in task.unchecked.iter() {
            if let Some(live) =
                read(&self.row(row), channel).filter(|live| !is_same::<N>(live, &column.last.get(row, channel)))
            {
                column.set_record(row, channel, live);
            }
        }
    }
}
