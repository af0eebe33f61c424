//! Sixty-four targets, so that every set of them is one word.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use super::column::{Cell, Change, Column};
use super::rows::{has_bit, set_bit};
use crate::channel::Channel;
use crate::layer::{EntryRef, LayerEntry, PageStacks, ROWS};
use crate::support::{TargetId, ones};
use crate::time::{Ticks, UpdatePhase};

/// In [`Page::roots`], for a row that has never been a colour slot.
pub(super) const NO_ROOT: u32 = u32::MAX;

/// Each `u64` but `clocks` has a bit for each row. Those come first that an idle page shows.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Page {
    pub(super) occupied: u64,
    /// Lent to the latest apply.
    pub(super) present: u64,
    /// Written by it.
    pub(super) written: u64,
    /// To be evaluated on their next turn.
    pub(super) dirty: u64,
    /// To be read on every turn, whether dirty or not.
    pub(super) watched: u64,
    /// Their stacks have changed since they were [summarised](Self::summarise).
    pub(super) edited: u64,
    pub(super) moving: u64,
    /// The [bits](Clocks::bit) of the clocks of the moving rows.
    pub(super) clocks: u64,
    /// They have entries that an apply has yet to see: fresh captures and commits.
    pub(super) unseen: u64,
    /// Indexed by the channel's code.
    pub(super) columns: Vec<Column>,
    /// The columns outside this range are [idle](Column::is_idle).
    pub(super) awake: Range<u32>,
    pub(super) phases: Option<Box<[UpdatePhase; ROWS]>>,
    /// For the colour slots: the slot of their group.
    pub(super) roots: Option<Box<[u32; ROWS]>>,
    /// Whether the list of pages with room has this one.
    pub(super) listed: bool,
    pub(super) stacks: PageStacks,
    pub(super) ids: [TargetId; ROWS],
}

/// Everything of one row, while it moves to another.
#[derive(Clone, Debug, Default)]
pub(super) struct RowData {
    pub(super) id: TargetId,
    cells: Vec<(Channel, Cell)>,
    changes: Vec<(Channel, Change)>,
    stack: Vec<LayerEntry>,
    phase: Option<UpdatePhase>,
    root: u32,
}

impl Page {
    pub(super) fn new() -> Self {
        Self {
            occupied: 0,
            present: 0,
            written: 0,
            dirty: 0,
            watched: 0,
            edited: 0,
            moving: 0,
            clocks: 0,
            unseen: 0,
            columns: Vec::new(),
            awake: 0..0,
            phases: None,
            roots: None,
            listed: false,
            stacks: PageStacks::default(),
            ids: [TargetId::default(); ROWS],
        }
    }

    /// The lent rows that are to be evaluated or read.
    #[inline(always)]
    pub(super) fn wanted(&self) -> u64 {
        (self.dirty | self.watched) & self.present
    }

    #[inline(always)]
    pub(super) fn is_busy(&self) -> bool {
        self.wanted() != 0
    }

    /// The codes of the columns that an apply must look at.
    #[inline(always)]
    pub(super) fn awake_codes(&self) -> Range<usize> {
        self.awake.start as usize..self.awake.end as usize
    }

    /// Makes the next apply look at a column, which must exist.
    #[inline(always)]
    pub(super) fn wake(&mut self, code: usize) -> &mut Column {
        wake_column(&mut self.awake, code);
        &mut self.columns[code]
    }

    /// A column, which is made if need be, and woken.
    #[inline(always)]
    pub(super) fn column_mut(&mut self, channel: Channel) -> &mut Column {
        if self.columns.len() <= channel.code() {
            self.add_columns(channel.code() + 1);
        }
        self.wake(channel.code())
    }

    #[cold]
    fn add_columns(&mut self, count: usize) {
        let added = count - self.columns.len();
        if count > self.columns.capacity() {
            self.columns.reserve_exact(added + count / 8);
        }
        self.columns.resize_with(count, Column::default);
    }

    /// Whether a row has a channel, and that is not Off.
    #[inline(always)]
    pub(super) fn has(&self, row: usize, channel: Channel) -> bool {
        self.columns.get(channel.code()).is_some_and(|column| has_bit(column.registered, row))
    }

    #[inline]
    pub(super) fn cell(&self, row: usize, channel: Channel) -> Option<Cell> {
        self.columns.get(channel.code())?.cell(row, channel)
    }

    #[inline]
    pub(super) fn set_cell(&mut self, row: usize, channel: Channel, cell: &Cell) {
        self.column_mut(channel).set_cell(row, channel, cell);
        self.touch(row);
    }

    /// Makes the next apply look at a row afresh.
    #[inline]
    pub(super) fn touch(&mut self, row: usize) {
        self.edited |= 1 << row;
        self.dirty |= 1 << row;
    }

    #[inline]
    pub(super) fn phase(&self, row: usize) -> UpdatePhase {
        self.phases.as_ref().map_or(UpdatePhase::ALWAYS, |phases| phases[row])
    }

    #[inline]
    pub(super) fn set_phase(&mut self, row: usize, phase: UpdatePhase) {
        if phase != self.phase(row) {
            self.phases.get_or_insert_with(|| Box::new([UpdatePhase::ALWAYS; ROWS]))[row] = phase;
        }
    }

    #[inline]
    pub(super) fn root(&self, row: usize) -> u32 {
        self.roots.as_ref().map_or(NO_ROOT, |roots| roots[row])
    }

    #[inline]
    pub(super) fn set_root(&mut self, row: usize, root: u32) {
        if root != self.root(row) {
            self.roots.get_or_insert_with(|| Box::new([NO_ROOT; ROWS]))[row] = root;
        }
    }

    /// The rows that are lent and whose turn it is.
    #[inline]
    pub(super) fn due(&self, ticks: Ticks) -> u64 {
        match &self.phases {
            None => self.present,
            Some(phases) => ones(self.present).fold(0, |due, row| due | u64::from(phases[row].includes(ticks)) << row),
        }
    }

    /// Empties a row.
    pub(super) fn vacate(&mut self, row: usize) {
        for column in &mut self.columns {
            column.clear(row);
            let Column { changed, carried, commits, .. } = column;
            for bits in [changed, carried, commits] {
                set_bit(bits, row, false);
            }
        }
        self.stacks.retain(row, |_| false);
        self.set_phase(row, UpdatePhase::ALWAYS);
        self.set_root(row, NO_ROOT);
        self.ids[row] = TargetId::default();
        let Self { occupied, present, written, dirty, watched, moving, unseen, .. } = self;
        for bits in [occupied, present, written, dirty, watched, moving, unseen] {
            set_bit(bits, row, false);
        }
    }

    /// Frees the room that only rows that have left had a use for. Otherwise every page would in time
    /// be as large as the most demanding target that has ever passed through it.
    pub(super) fn trim(&mut self) {
        if self.occupied == 0 {
            return *self = Self { listed: self.listed, ..Self::new() };
        }
        self.stacks.trim();
        for column in self.columns.iter_mut().filter(|column| column.registered | column.changed == 0) {
            *column = Column::default();
        }
    }

    /// Empties a row into `row_data`.
    pub(super) fn pack(&mut self, row: usize, row_data: &mut RowData) {
        row_data.id = self.ids[row];
        if !has_bit(self.occupied, row) {
            return;
        }
        row_data.cells.clear();
        row_data.changes.clear();
        row_data.stack.clear();
        for (code, column) in self.columns.iter().enumerate() {
            let channel = Channel::of_code(code);
            row_data.cells.extend(column.cell(row, channel).map(|cell| (channel, cell)));
            row_data.changes.extend(column.change(row, channel).map(|change| (channel, change)));
        }
        row_data.stack.extend(self.stacks.entries(row).map(EntryRef::whole));
        (row_data.phase, row_data.root) = (Some(self.phase(row)), self.root(row));
        self.vacate(row);
    }

    /// Fills an empty row.
    pub(super) fn unpack(&mut self, row: usize, row_data: &RowData) {
        self.ids[row] = row_data.id;
        self.occupied |= 1 << row;
        self.touch(row);
        for (channel, cell) in row_data.cells.iter().rev() {
            self.set_cell(row, *channel, cell);
        }
        for &(channel, change) in &row_data.changes {
            self.column_mut(channel).set_change(row, channel, change);
        }
        self.stacks.fill(row, &row_data.stack);
        self.set_phase(row, row_data.phase.unwrap_or(UpdatePhase::ALWAYS));
        self.set_root(row, row_data.root);
    }
}

/// Widens the range of the columns that are awake.
#[inline(always)]
pub(super) fn wake_column(awake: &mut Range<u32>, code: usize) {
    let code = code as u32;
    if !awake.contains(&code) {
        *awake = if awake.start == awake.end { code..code + 1 } else { awake.start.min(code)..awake.end.max(code + 1) };
    }
}
