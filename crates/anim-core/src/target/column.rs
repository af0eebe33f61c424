//! The state of one channel for the rows of one page.

use super::ownership::Policy;
use super::rows::{has_bit, set_bit};
use super::values::Values;
use crate::channel::{Channel, Raw, by_width, same_bits};
use crate::eval::add;
use crate::simd::{Block, SimdLevel, Wide, dispatch};

/// One part of a delta.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub(super) value: Raw,
    /// A marked rotation is a unit axis and a number of turns, which the kernel makes a quaternion of.
    /// A marked tint is that of the target's group, and is stored there.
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
            by_width!(channel, N => {
                add::<_, N>(channel.algebra(), Wide::splat(s, value), wide.resize()).store(&mut result.0);
            });
        });
        (change.lane(0), result.lane(0))
    }
}

/// Each `u64` has a bit for each row.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Column {
    /// The rows whose policy is not Off.
    pub(super) registered: u64,
    /// They have a delta, and a [marked](Change::marked) one.
    pub(super) changed: u64,
    pub(super) marks: u64,
    /// The deltas of the rows in `changed`.
    pub(super) changes: Values,
    /// Those that are not Exclusive.
    pub(super) reading: u64,
    /// Those that are Adopt or Follow.
    pub(super) adopts: u64,
    /// Those that are Follow or Hold: the one of each pair that insists more.
    firm: u64,
    /// Driven at the latest apply, or given a base since: the next apply owes them a value.
    pub(super) latch: u64,
    /// Carried by an active entry, and by one that is to be committed.
    pub(super) carried: u64,
    pub(super) commits: u64,
    /// Carried by several entries, or by a member of a layer group.
    pub(super) stacked: u64,
    /// The next value is an end value, which no epsilon may swallow.
    pub(super) exact: u64,
    /// Written by the latest apply, if the page says that the row was.
    pub(super) written: u64,
    /// Those whose record is stored. That of any other is its last applied value, so a host that
    /// keeps what it is given costs no memory for records.
    pub(super) recorded: u64,
    /// The last applied values. While it is empty they are the bases.
    pub(super) last: Values,
    pub(super) bases: Values,
    /// What the host held after our last look, for the rows in `recorded`.
    pub(super) records: Values,
    /// Whether its latest evaluation read the bases, and so the next is likely to.
    pub(super) reads_bases: bool,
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

impl Column {
    #[inline(always)]
    pub(super) fn holding(&self) -> u64 {
        self.firm & !self.adopts
    }

    #[inline(always)]
    pub(super) fn following(&self) -> u64 {
        self.firm & self.adopts
    }

    /// The rows that a layer or a delta drives.
    #[inline(always)]
    pub(super) fn driven(&self) -> u64 {
        self.carried | self.changed
    }

    /// Whether an apply can pass it over.
    #[inline(always)]
    pub(super) fn is_idle(&self) -> bool {
        self.driven() | self.commits | self.latch | self.holding() | self.written == 0
    }

    #[inline(always)]
    pub(super) fn last_applied(&self) -> &Values {
        if self.last.is_empty() { &self.bases } else { &self.last }
    }

    /// Stores the last applied values apart from the bases, so that either can change.
    #[inline(always)]
    pub(super) fn split_last(&mut self) {
        if self.last.is_empty() {
            self.last = self.bases.clone();
        }
    }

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
        let (base, last) = (self.bases.get(row, channel), self.last_applied().get(row, channel));
        let record = if has_bit(self.recorded, row) { self.records.get(row, channel) } else { last };
        Some(Cell { policy, base, last, record, latch: has_bit(self.latch, row), exact: has_bit(self.exact, row) })
    }

    #[inline]
    pub(super) fn set_cell(&mut self, row: usize, channel: Channel, cell: &Cell) {
        let width = channel.width();
        self.bases.set(row, channel, cell.base);
        if !self.last.is_empty() || !same_bits(&cell.last, &cell.base, width) {
            self.split_last();
            self.last.set(row, channel, cell.last);
        }
        set_bit(&mut self.registered, row, true);
        set_bit(&mut self.reading, row, cell.policy != Policy::Exclusive);
        set_bit(&mut self.adopts, row, matches!(cell.policy, Policy::Adopt | Policy::Follow));
        set_bit(&mut self.firm, row, matches!(cell.policy, Policy::Hold | Policy::Follow));
        set_bit(&mut self.latch, row, cell.latch);
        set_bit(&mut self.exact, row, cell.exact);
        set_bit(&mut self.recorded, row, false);
        if cell.policy != Policy::Exclusive && !same_bits(&cell.record, &cell.last, width) {
            self.set_record(row, channel, cell.record);
        }
    }

    #[inline]
    pub(super) fn set_record(&mut self, row: usize, channel: Channel, record: Raw) {
        self.recorded |= 1 << row;
        self.records.set(row, channel, record);
    }

    /// The rows that are compared within an epsilon: positions and scales under Hold and Correct.
    #[inline(always)]
    pub(super) fn uses_epsilon(&self, width: usize) -> u64 {
        if width == 3 { self.reading & !self.adopts } else { 0 }
    }

    /// Forgets a row's policy, latch and record.
    #[inline]
    pub(super) fn clear(&mut self, row: usize) {
        let Self { registered, reading, adopts, firm, latch, exact, recorded, .. } = self;
        for bits in [registered, reading, adopts, firm, latch, exact, recorded] {
            set_bit(bits, row, false);
        }
    }

    /// The delta of a row. That of a marked tint has no meaningful value.
    #[inline]
    pub(super) fn change(&self, row: usize, channel: Channel) -> Option<Change> {
        let value = || if self.changes.is_empty() { [0.0; 4] } else { self.changes.get(row, channel) };
        has_bit(self.changed, row).then(|| Change { value: value(), marked: has_bit(self.marks, row) })
    }

    #[inline(always)]
    pub(super) fn set_change(&mut self, row: usize, channel: Channel, change: Change) {
        self.changes.set(row, channel, change.value);
        self.changed |= 1 << row;
        set_bit(&mut self.marks, row, change.marked);
    }
}
