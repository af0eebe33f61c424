//! The state of one channel for the rows of one page.

use super::ownership::Policy;
use super::rows::RowSet;
use super::values::Values;
use crate::channel::{Channel, Raw, by_width, same_bits};
use crate::eval::add;
use crate::layer::ROWS;
use crate::simd::{Block, SimdLevel, Wide, dispatch};
use crate::support::{clone_in_place, ones};

/// One part of a delta.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub(super) value: Raw,
    /// It is a unit axis and a number of turns, which the kernel makes a quaternion of.
    pub(super) is_angle: bool,
}

impl Change {
    #[inline(always)]
    pub(super) fn of(value: Raw) -> Self {
        Self { value, is_angle: false }
    }

    /// The change as a value of its channel, and `value` with it on top, both as the kernel has them.
    pub(crate) fn applied(self, channel: Channel, value: Raw) -> (Raw, Raw) {
        let (mut change, mut result) = (Block::<4>::ZERO, Block::<4>::ZERO);
        dispatch!(SimdLevel::baseline(), s => {
            let raw = Wide::<_, 4>::splat(s, self.value);
            let wide = if self.is_angle { Wide::about(raw.resize(), raw.0[3]) } else { raw };
            wide.store(&mut change.0);
            by_width!(channel, N => {
                add::<_, N>(channel.algebra(), Wide::splat(s, value), wide.resize()).store(&mut result.0);
            });
        });
        (change.lane(0), result.lane(0))
    }
}

#[derive(Debug, Default)]
#[repr(C)]
pub(super) struct Column {
    /// The rows whose policy is not Off.
    pub(super) registered: RowSet,
    /// The deltas of the rows in `changed`.
    pub(super) changes: Values<3>,
    pub(super) bases: Values<3>,
    /// They have a delta.
    pub(super) changed: RowSet,
    /// For a rotation: their delta is an [angle](Change::is_angle). For a colour: their group has a tint for them.
    pub(super) marked: RowSet,
    /// The last applied values. While it is empty they are the bases.
    pub(super) last: Values,
    /// What the host held after our last look, for the rows in `recorded`.
    pub(super) records: Values,
    /// Driven at the latest apply, or given a base since: the next apply owes them a value.
    pub(super) latch: RowSet,
    /// The next value is an end value, which no epsilon may swallow.
    pub(super) exact: RowSet,
    /// Their base was replaced by a commit while the host was not at hand. Whatever the host has written is older.
    pub(super) replaced: RowSet,
    /// Their base is the [end value](super::Targets::commit_ahead) that the next apply would have committed. Until
    /// then nothing that the host has written moves it.
    pub(super) ahead: RowSet,
    /// Those that are not Exclusive.
    pub(super) reading: RowSet,
    /// Those that are Adopt or Follow.
    pub(super) adopts: RowSet,
    /// Those that are Follow or Hold: the one of each pair that insists more.
    firm: RowSet,
    /// Carried by an active entry, and by one that is to be committed.
    pub(super) carried: RowSet,
    pub(super) commits: RowSet,
    /// Carried by several entries, or by a member of a layer group.
    pub(super) stacked: RowSet,
    /// Written by the latest apply, if the page says that the row was.
    pub(super) written: RowSet,
    /// Written by any apply since the host last marked the changes as read.
    pub(super) unread: RowSet,
    /// Those whose record is stored. That of any other is its last applied value, so a host that
    /// keeps what it is given costs no memory for records.
    pub(super) recorded: RowSet,
    /// Whether a sole layer needed its base in the latest evaluation, and so the next is likely to.
    pub(super) reads_bases: bool,
}

clone_in_place!(Column {
    registered,
    changed,
    marked,
    changes,
    bases,
    last,
    records,
    reading,
    adopts,
    firm,
    latch,
    carried,
    commits,
    stacked,
    exact,
    written,
    unread,
    recorded,
    replaced,
    ahead,
    reads_bases
});

/// One row of a column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub(super) policy: Policy,
    pub(super) base: Raw,
    pub(super) last: Raw,
    pub(super) record: Raw,
    pub(super) latch: bool,
    pub(super) exact: bool,
    pub(super) replaced: bool,
    pub(super) ahead: bool,
}

impl Cell {
    /// A channel whose live value has just become its base.
    #[inline]
    pub(super) fn at_rest(policy: Policy, live: Raw) -> Self {
        Self { policy, base: live, last: live, record: live, latch: false, exact: false, replaced: false, ahead: false }
    }
}

/// All that a column has of one row, while the row moves.
#[derive(Clone, Copy, Default)]
pub(super) struct MovingCell {
    /// A bit for each of the column's [own sets](Column::own_sets).
    sets: u16,
    base: Raw,
    last: Raw,
    record: Option<Raw>,
    change: Option<Raw>,
}

impl MovingCell {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.sets == 0
    }
}

impl Column {
    #[inline(always)]
    pub(super) fn holding(&self) -> RowSet {
        self.firm & !self.adopts
    }

    #[inline(always)]
    pub(super) fn following(&self) -> RowSet {
        self.firm & self.adopts
    }

    /// The rows that a delta drives, their own or their group's.
    #[inline(always)]
    pub(super) fn with_deltas(&self) -> RowSet {
        self.changed | self.marked
    }

    /// The rows that a layer or a delta drives.
    #[inline(always)]
    pub(super) fn driven(&self) -> RowSet {
        self.carried | self.with_deltas()
    }

    /// Whether an apply can pass it over.
    #[inline(always)]
    pub(super) fn is_idle(&self) -> bool {
        (self.driven() | self.commits | self.latch | self.holding() | self.written).is_empty()
    }

    #[inline(always)]
    fn last_applied(&self, row: usize, channel: Channel) -> Raw {
        if self.last.is_empty() { self.bases.get(row, channel) } else { self.last.get(row, channel) }
    }

    /// What the host held after our last look.
    #[inline(always)]
    pub(super) fn record(&self, row: usize, channel: Channel) -> Raw {
        if self.recorded.has(row) { self.records.get(row, channel) } else { self.last_applied(row, channel) }
    }

    /// Stores the last applied values apart from the bases, so that either can change.
    #[cold]
    pub(super) fn split_last(&mut self, channel: Channel) {
        (0..ROWS).for_each(|row| self.last.set(row, channel, self.bases.get(row, channel)));
    }

    #[inline]
    pub(super) fn cell(&self, row: usize, channel: Channel) -> Option<Cell> {
        let policy = match [&self.registered, &self.reading, &self.adopts, &self.firm].map(|set| set.has(row)) {
            [false, ..] => return None,
            [_, false, ..] => Policy::Exclusive,
            [_, _, false, false] => Policy::Correct,
            [_, _, false, true] => Policy::Hold,
            [_, _, true, false] => Policy::Adopt,
            [_, _, true, true] => Policy::Follow,
        };
        let (base, last) = (self.bases.get(row, channel), self.last_applied(row, channel));
        let record = self.record(row, channel);
        Some(Cell {
            policy,
            base,
            last,
            record,
            latch: self.latch.has(row),
            exact: self.exact.has(row),
            replaced: self.replaced.has(row),
            ahead: self.ahead.has(row),
        })
    }

    #[inline]
    pub(super) fn set_cell(&mut self, row: usize, channel: Channel, cell: &Cell) {
        self.set_values(row, channel, cell.base, cell.last);
        self.registered.insert(row);
        self.reading.set(row, cell.policy != Policy::Exclusive);
        self.adopts.set(row, matches!(cell.policy, Policy::Adopt | Policy::Follow));
        self.firm.set(row, matches!(cell.policy, Policy::Hold | Policy::Follow));
        self.latch.set(row, cell.latch);
        self.exact.set(row, cell.exact);
        self.replaced.set(row, cell.replaced);
        self.ahead.set(row, cell.ahead);
        self.recorded.remove(row);
        if cell.policy != Policy::Exclusive && !same_bits(&cell.record, &cell.last, channel.width()) {
            self.set_record(row, channel, cell.record);
        }
    }

    #[inline(always)]
    fn set_values(&mut self, row: usize, channel: Channel, base: Raw, last: Raw) {
        self.bases.set(row, channel, base);
        if self.last.is_empty() && !same_bits(&last, &base, channel.width()) {
            self.split_last(channel);
        }
        if !self.last.is_empty() {
            self.last.set(row, channel, last);
        }
    }

    /// Gives a driven row the base that the next apply would commit.
    #[inline(always)]
    pub(super) fn commit_ahead(&mut self, row: usize, channel: Channel, base: Raw) {
        if self.last.is_empty() {
            self.split_last(channel);
        }
        self.bases.set(row, channel, base);
        self.exact.insert(row);
        self.ahead.insert(row);
    }

    #[inline]
    pub(super) fn set_record(&mut self, row: usize, channel: Channel, record: Raw) {
        self.recorded.insert(row);
        self.records.set(row, channel, record);
    }

    /// The rows that are compared within an epsilon: positions and scales under Hold and Correct.
    #[inline(always)]
    pub(super) fn uses_epsilon(&self, width: usize) -> RowSet {
        if width == 3 { self.reading & !self.adopts } else { RowSet::NONE }
    }

    /// The sets that do not follow from the stacks. The last three outlive a registration.
    #[inline(always)]
    fn own_sets(&mut self) -> [&mut RowSet; 12] {
        let Self {
            registered,
            reading,
            adopts,
            firm,
            latch,
            exact,
            recorded,
            replaced,
            ahead,
            unread,
            changed,
            marked,
            ..
        } = self;
        [registered, reading, adopts, firm, latch, exact, recorded, replaced, ahead, unread, changed, marked]
    }

    /// Frees the values that no row has a use for.
    #[inline]
    pub(super) fn trim(&mut self, channel: Channel) {
        if !self.bases.is_empty() && (self.registered | self.with_deltas() | self.unread).is_empty() {
            *self = Self::default();
        }
        if !self.records.is_empty() && (self.recorded | self.latch).is_empty() {
            self.records = Values::default();
        }
        if !self.changes.is_empty() && (self.changed | self.latch & !self.carried).is_empty() {
            self.changes = Values::default();
        }
        let is_on_base = |row| same_bits(&self.last.get(row, channel), &self.bases.get(row, channel), channel.width());
        if !self.last.is_empty() && self.is_idle() && self.registered.iter().all(is_on_base) {
            self.last = Values::default();
        }
    }

    /// Forgets a row's policy, latch and record.
    #[inline]
    pub(super) fn clear(&mut self, row: usize) {
        self.own_sets().into_iter().take(9).for_each(|set| set.remove(row));
    }

    #[inline]
    pub(super) fn drop_deltas(&mut self, row: usize) {
        self.changed.remove(row);
        self.marked.remove(row);
    }

    /// Reads a row that is about to be replaced.
    #[inline(always)]
    pub(super) fn lift(&mut self, row: usize, channel: Channel) -> MovingCell {
        let sets = self.own_sets().iter().rev().fold(0, |sets, set| sets << 1 | u16::from(set.has(row)));

        let is_registered = self.registered.has(row);
        MovingCell {
            sets,
            base: if is_registered { self.bases.get(row, channel) } else { [0.0; 4] },
            last: if is_registered { self.last_applied(row, channel) } else { [0.0; 4] },
            record: self.recorded.has(row).then(|| self.records.get(row, channel)),
            change: self.changed.has(row).then(|| self.changes.get(row, channel)),
        }
    }

    /// Replaces the row that was `lifted`.
    #[inline(always)]
    pub(super) fn put(&mut self, row: usize, channel: Channel, lifted: &MovingCell, cell: &MovingCell) {
        for index in ones(lifted.sets ^ cell.sets) {
            self.own_sets()[index].set(row, cell.sets >> index & 1 == 1);
        }
        if self.registered.has(row) {
            self.set_values(row, channel, cell.base, cell.last);
        }
        if let Some(record) = cell.record {
            self.records.set(row, channel, record);
        }
        if let Some(change) = cell.change {
            self.changes.set(row, channel, change);
        }
    }

    /// The delta of a row's own.
    #[inline]
    pub(super) fn change(&self, row: usize, channel: Channel) -> Option<Change> {
        let is_angle = channel == Channel::Rotation && self.marked.has(row);
        self.changed.has(row).then(|| Change { value: self.changes.get(row, channel), is_angle })
    }

    #[inline(always)]
    pub(super) fn set_change(&mut self, row: usize, channel: Channel, change: Change) {
        // Hosts mostly hand in deltas in the order of their rows.
        self.changes.prefetch_row(row + 32, channel.width());
        self.changes.set(row, channel, change.value);
        self.changed.insert(row);
        if channel == Channel::Rotation {
            self.marked.set(row, change.is_angle);
        }
    }
}
