//! The state of one channel for the rows of one page.

use alloc::boxed::Box;
use alloc::vec;

use super::ownership::Policy;
use super::page::ROWS;
use crate::channel::{Channel, Raw, by_width, same_bits};
use crate::eval::add;
use crate::layer::BLOCKS;
use crate::simd::{Block, LANES, Lanes, SimdLevel, Wide, dispatch};
use crate::support::prefetch;

/// A value for each row as the host has it, so that no transposing is needed to compare or to copy it.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Rows(pub(super) [Raw; ROWS]);

impl Rows {
    pub(super) const ZERO: Self = Self([[0.0; 4]; ROWS]);

    #[inline(always)]
    pub(super) fn block(&self, block: usize) -> &[Raw; LANES] {
        &self.0.as_chunks().0[block]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, block: usize) {
        prefetch(&self.0, block * LANES);
        prefetch(&self.0, block * LANES + LANES / 2);
    }

    #[inline(always)]
    pub(super) fn block_mut(&mut self, block: usize) -> &mut [Raw; LANES] {
        &mut self.0.as_chunks_mut().0[block]
    }
}

/// One part of a delta.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub(super) value: Raw,
    /// A marked rotation is a unit axis and a number of turns, which the kernel makes a quaternion of.
    /// A marked tint was handed down by the target's group.
    pub(super) marked: bool,
}

impl Change {
    #[inline(always)]
    pub(super) fn of(value: Raw) -> Self {
        Self { value, marked: false }
    }

    /// The change as a value of its channel, and `value` with it on top, both as the kernel has them.
    pub(crate) fn applied(self, channel: Channel, value: Raw) -> (Raw, Raw) {
        let (mut change, mut result) = (Block::<4>::ZERO, Block::<4>::ZERO);
        dispatch!(SimdLevel::baseline(), s => {
            let raw = Wide::<_, 4>::splat(s, self.value);
            let is_angle = self.marked && channel == Channel::Rotation;
            let wide = if is_angle { Wide::about(raw.resize(), raw.0[3]) } else { raw };
            wide.store(&mut change.0);
            by_width!(channel, N => add::<_, N>(channel.algebra(), Wide::splat(s, value), wide.resize()).store(&mut result.0));
        });
        (change.lane(0), result.lane(0))
    }
}

/// Each `u64` has a bit for each row. ColumnData comes with the first row that needs it.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(super) struct Column {
    /// The rows whose policy is not Off.
    pub(super) registered: u64,
    /// Those that are not Exclusive.
    pub(super) reading: u64,
    /// Those that are Adopt or Follow.
    pub(super) adopts: u64,
    /// Those that are Follow or Hold: the one of each pair that insists more.
    firm: u64,
    /// Driven at the latest apply, or given a base since: the next apply owes them a value.
    pub(super) latch: u64,
    /// Carried by an active lane, and by one that is to be committed.
    pub(super) carried: u64,
    pub(super) commits: u64,
    /// The next value is an end value, which no epsilon may swallow.
    pub(super) exact: u64,
    pub(super) changed: u64,
    pub(super) marks: u64,
    /// Written by the latest apply, if the page says that the row was.
    pub(super) written: u64,
    /// Those whose record is stored. That of any other is its last applied value, so a host that
    /// keeps what it is given costs no memory traffic for records.
    pub(super) recorded: u64,
    /// The last applied values of each block, and then the bases. A direct row has [others](super::digest).
    values: Box<[Lanes]>,
    /// What the host held after our last look, for the rows in `recorded`.
    pub(super) record: Option<Box<Rows>>,
    /// The deltas of the rows in `changed`.
    pub(super) changes: Option<Box<Rows>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ColumnData<'a> {
    values: &'a [Lanes],
    record: Option<&'a Rows>,
    changes: Option<&'a Rows>,
}

impl ColumnData<'_> {
    /// Starts to load one block of the last applied values, or from [`BLOCKS`] on, of the bases.
    #[inline(always)]
    pub(super) fn prefetch_values(&self, block: usize, width: usize) {
        prefetch(self.values, block * width);
        if width > 1 {
            prefetch(self.values, block * width + 2);
        }
    }

    /// Starts to load what the gate of one block needs.
    #[inline(always)]
    pub(super) fn prefetch_last(&self, block: usize, width: usize) {
        self.prefetch_values(block, width);
        if let Some(record) = self.record {
            record.prefetch(block);
        }
    }

    /// Starts to load the bases and the deltas of one block.
    #[inline(always)]
    pub(super) fn prefetch_base(&self, block: usize, width: usize) {
        self.prefetch_values(BLOCKS + block, width);
        if let Some(changes) = self.changes {
            changes.prefetch(block);
        }
    }
}

/// One row of a column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub(super) policy: Policy,
    pub(super) base: Raw,
    pub(super) last: Raw,
    pub(super) record: Raw,
    pub(super) latch: bool,
    pub(super) exact: bool,
}

impl Cell {
    /// A channel whose live value has just become its base.
    #[inline]
    pub(super) fn at_rest(policy: Policy, live: Raw) -> Self {
        Self { policy, base: live, last: live, record: live, latch: false, exact: false }
    }
}

#[inline(always)]
pub(super) fn set_bit(bits: &mut u64, row: usize, on: bool) {
    *bits = *bits & !(1 << row) | u64::from(on) << row;
}

#[inline(always)]
pub(super) fn has_bit(bits: u64, row: usize) -> bool {
    bits >> row & 1 == 1
}

impl Column {
    #[inline(always)]
    pub(super) fn holding(&self) -> u64 {
        self.firm & !self.adopts
    }

    #[inline(always)]
    pub(super) fn following(&self) -> u64 {
        self.firm & self.adopts
    }

    /// The last applied values and the bases, by block.
    #[inline(always)]
    pub(super) fn blocks_mut<const N: usize>(&mut self) -> &mut [[[Lanes; N]; BLOCKS]; 2] {
        self.values.as_chunks_mut().0.as_chunks_mut().0.first_chunk_mut().expect("a column with rows has values")
    }

    #[inline(always)]
    fn blocks<const N: usize>(&self) -> &[[[Lanes; N]; BLOCKS]; 2] {
        self.values.as_chunks().0.as_chunks().0.first_chunk().expect("a column with rows has values")
    }

    #[inline(always)]
    pub(super) fn last<const N: usize>(&self) -> &[[Lanes; N]; BLOCKS] {
        &self.blocks()[0]
    }

    /// Where its storage is, for asking for it ahead of time.
    #[inline(always)]
    pub(super) fn storage(&self) -> ColumnData<'_> {
        ColumnData {
            values: &self.values,
            record: self.record.as_deref().filter(|_| self.recorded != 0),
            changes: self.changes.as_deref().filter(|_| self.changed != 0),
        }
    }

    /// For a direct row, `last` and `record` are just what is stored.
    #[inline]
    pub(super) fn cell(&self, row: usize, channel: Channel) -> Option<Cell> {
        let policy = match [self.registered, self.reading, self.adopts, self.firm].map(|bits| has_bit(bits, row)) {
            [false, ..] => return None,
            [_, false, ..] => Policy::Exclusive,
            [_, _, false, false] => Policy::Correct,
            [_, _, false, true] => Policy::Hold,
            [_, _, true, false] => Policy::Adopt,
            [_, _, true, true] => Policy::Follow,
        };
        let [last, base] = by_width!(channel, N => self.values_of::<N>(row));
        let record = self.record.as_ref().filter(|_| has_bit(self.recorded, row)).map_or(last, |record| record.0[row]);
        Some(Cell { policy, base, last, record, latch: has_bit(self.latch, row), exact: has_bit(self.exact, row) })
    }

    #[inline]
    pub(super) fn set_cell(&mut self, row: usize, channel: Channel, cell: &Cell) {
        let width = channel.width();
        if self.values.is_empty() {
            self.values = vec![Lanes::ZERO; 2 * BLOCKS * width].into();
        }
        by_width!(channel, N => self.set_values::<N>(row, cell));
        set_bit(&mut self.registered, row, true);
        set_bit(&mut self.reading, row, cell.policy != Policy::Exclusive);
        set_bit(&mut self.adopts, row, matches!(cell.policy, Policy::Adopt | Policy::Follow));
        set_bit(&mut self.firm, row, matches!(cell.policy, Policy::Hold | Policy::Follow));
        set_bit(&mut self.latch, row, cell.latch);
        set_bit(&mut self.exact, row, cell.exact);
        set_bit(&mut self.recorded, row, false);
        if has_bit(self.uses_epsilon(width), row)
            || cell.policy != Policy::Exclusive && !same_bits(&cell.record, &cell.last, width)
        {
            self.set_record(row, cell.record);
        }
    }

    /// The last applied value and the base of a row.
    #[inline(always)]
    fn values_of<const N: usize>(&self, row: usize) -> [Raw; 2] {
        let [last, bases] = self.blocks::<N>();
        let (block, lane) = (row / LANES % BLOCKS, row % LANES);
        let value = |lanes: &[Lanes; N]| core::array::from_fn(|axis| if axis < N { lanes[axis][lane] } else { 0.0 });
        [value(&last[block]), value(&bases[block])]
    }

    #[inline(always)]
    fn set_values<const N: usize>(&mut self, row: usize, cell: &Cell) {
        let [last, bases] = self.blocks_mut::<N>();
        let (block, lane) = (row / LANES % BLOCKS, row % LANES);
        for axis in 0..N {
            (last[block][axis][lane], bases[block][axis][lane]) = (cell.last[axis], cell.base[axis]);
        }
    }

    #[inline]
    pub(super) fn set_record(&mut self, row: usize, record: Raw) {
        self.records_mut(1 << row).0[row] = record;
    }

    /// The stored records, of which the caller sets those of these rows.
    #[inline]
    pub(super) fn records_mut(&mut self, rows: u64) -> &mut Rows {
        self.recorded |= rows;
        self.record.get_or_insert_with(|| Box::new(Rows::ZERO))
    }

    /// The rows that are compared within an epsilon. Their last applied value may move without a
    /// write, so their record is always stored.
    #[inline(always)]
    pub(super) fn uses_epsilon(&self, width: usize) -> u64 {
        if width == 3 { self.reading & !self.adopts } else { 0 }
    }

    /// Forgets a row's policy and latch.
    #[inline]
    pub(super) fn clear(&mut self, row: usize) {
        let Self { registered, reading, adopts, firm, latch, exact, .. } = self;
        for bits in [registered, reading, adopts, firm, latch, exact] {
            set_bit(bits, row, false);
        }
    }

    #[inline]
    pub(super) fn change(&self, row: usize) -> Option<Change> {
        let changes = self.changes.as_ref().filter(|_| has_bit(self.changed, row))?;
        Some(Change { value: changes.0[row], marked: has_bit(self.marks, row) })
    }

    #[inline(always)]
    pub(super) fn set_change(&mut self, row: usize, change: Change) {
        self.changes.get_or_insert_with(|| Box::new(Rows::ZERO)).0[row] = change.value;
        self.changed |= 1 << row;
        set_bit(&mut self.marks, row, change.marked);
    }
}
