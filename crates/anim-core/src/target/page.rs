//! The targets that an apply works on together, while they are in the cache.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use super::column::{Cell, Column};
use super::rows::RowSet;
use crate::channel::{Channel, Channels};
use crate::layer::{PageStacks, ROWS};
use crate::support::{TargetId, clone_in_place, ones};
use crate::time::{Ticks, UpdatePhase};

/// In [`Page::roots`], for a row that has never been a colour slot.
pub(super) const NO_ROOT: u32 = u32::MAX;

/// What an idle page shows comes first.
#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct Page {
    pub(super) occupied: RowSet,
    /// Passed to the latest apply.
    pub(super) present: RowSet,
    /// Written by it.
    pub(super) written: RowSet,
    /// To be evaluated on their next turn.
    pub(super) dirty: RowSet,
    /// To be read on every turn, whether dirty or not.
    pub(super) watched: RowSet,
    pub(super) moving: RowSet,
    /// The [bits](crate::time::Clocks::bit) of the clocks of the moving rows.
    pub(super) clocks: u64,
    /// Indexed by the channel's code.
    pub(super) columns: Vec<Column>,
    /// The other columns are [idle](Column::is_idle).
    pub(super) awake: Awake,
    /// Whether the list of pages with room has this one.
    pub(super) listed: bool,
    /// For the colour slots: the slot of their group.
    pub(super) roots: Sparse<u32>,
    pub(super) phases: Sparse<UpdatePhase>,
    /// Their stacks have changed since they were [summarised](Self::summarise).
    pub(super) edited: RowSet,
    /// Those of them that have been [touched](Self::touch), and not just moved to another row.
    pub(super) touched: RowSet,
    /// They have entries that an apply has yet to see: fresh captures and commits.
    pub(super) unseen: RowSet,
    /// For the colour slots: the phase of their group, which their colour follows unless it is the full rate.
    pub(super) group_phases: Sparse<UpdatePhase>,
    pub(super) stacks: PageStacks,
    pub(super) ids: [TargetId; ROWS],
}

clone_in_place!(Page {
    occupied,
    present,
    written,
    dirty,
    watched,
    moving,
    clocks,
    columns,
    awake,
    listed,
    roots,
    phases,
    edited,
    touched,
    unseen,
    group_phases,
    stacks,
    ids
});

/// A value for each row, which takes no room while all have the usual one.
#[derive(Debug)]
pub(super) struct Sparse<T>(pub(super) Option<Box<[T; ROWS]>>);

clone_in_place!(Sparse<T> { 0 });

pub(super) trait Usual: Copy + PartialEq {
    const USUAL: Self;
}

impl Usual for u32 {
    const USUAL: Self = NO_ROOT;
}

impl Usual for UpdatePhase {
    const USUAL: Self = Self::ALWAYS;
}

impl<T: Usual> Sparse<T> {
    #[inline]
    pub(super) fn get(&self, row: usize) -> T {
        self.0.as_ref().map_or(T::USUAL, |values| values[row])
    }

    #[inline]
    pub(super) fn set(&mut self, row: usize, value: T) {
        if value != self.get(row) {
            self.0.get_or_insert_with(|| Box::new([T::USUAL; ROWS]))[row] = value;
        }
    }
}

/// A set of columns: any of the fixed channels, and a range of floats.
#[derive(Clone, Debug, Default)]
pub(super) struct Awake {
    fixed: u8,
    floats: Range<u32>,
}

impl Awake {
    #[inline(always)]
    pub(super) fn insert(&mut self, code: usize) {
        let (floats, code) = (&mut self.floats, code as u32);
        if code < Channel::FIXED as u32 {
            self.fixed |= 1 << code;
        } else if floats.start == floats.end {
            *floats = code..code + 1;
        } else {
            *floats = floats.start.min(code)..floats.end.max(code + 1);
        }
    }

    #[inline(always)]
    pub(super) fn channels(&self) -> Channels {
        Channels(self.fixed) | if self.floats.is_empty() { Channels::NONE } else { Channels::FLOATS }
    }

    #[inline(always)]
    pub(super) fn codes(&self) -> impl Iterator<Item = usize> + use<> {
        ones(self.fixed).chain(self.floats.start as usize..self.floats.end as usize)
    }
}

/// The rows that were passed to `apply` and are due for an update.
#[derive(Clone, Copy)]
pub(super) struct Due {
    own: RowSet,
    color: RowSet,
}

impl Due {
    #[inline(always)]
    pub(super) fn on(&self, code: usize) -> RowSet {
        if code == Channel::Color.code() { self.color } else { self.own }
    }

    #[inline(always)]
    pub(super) fn on_all_channels(&self) -> RowSet {
        self.own & self.color
    }
}

impl Page {
    pub(super) fn new() -> Self {
        Self {
            occupied: RowSet::NONE,
            present: RowSet::NONE,
            written: RowSet::NONE,
            dirty: RowSet::NONE,
            watched: RowSet::NONE,
            moving: RowSet::NONE,
            clocks: 0,
            columns: Vec::new(),
            awake: Awake::default(),
            listed: false,
            roots: Sparse(None),
            phases: Sparse(None),
            edited: RowSet::NONE,
            touched: RowSet::NONE,
            unseen: RowSet::NONE,
            group_phases: Sparse(None),
            stacks: PageStacks::default(),
            ids: [TargetId::default(); ROWS],
        }
    }

    /// The passed rows that are to be evaluated or read.
    #[inline(always)]
    pub(super) fn wanted(&self) -> RowSet {
        (self.dirty | self.watched) & self.present
    }

    #[inline(always)]
    pub(super) fn is_busy(&self) -> bool {
        self.wanted().any()
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        (!self.occupied).is_empty()
    }

    /// A column, which is made if need be. The next apply looks at it.
    #[inline(always)]
    pub(super) fn column_mut(&mut self, channel: Channel) -> &mut Column {
        if self.columns.len() <= channel.code() {
            self.add_columns(channel.code() + 1);
        }
        self.awake.insert(channel.code());
        &mut self.columns[channel.code()]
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
        self.columns.get(channel.code()).is_some_and(|column| column.registered.has(row))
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
        self.edited.insert(row);
        self.touched.insert(row);
        self.dirty.insert(row);
    }

    #[inline]
    pub(super) fn due(&self, ticks: Ticks) -> Due {
        if self.phases.0.is_none() && self.group_phases.0.is_none() {
            return Due { own: self.present, color: self.present };
        }
        self.due_by_phase(ticks)
    }

    #[inline(never)]
    fn due_by_phase(&self, ticks: Ticks) -> Due {
        let mut due = Due { own: RowSet::NONE, color: RowSet::NONE };
        for row in self.wanted().iter() {
            let (is_due, group) = (self.phases.get(row).includes(ticks), self.group_phases.get(row));
            due.own.set(row, is_due);
            due.color.set(row, if group == UpdatePhase::ALWAYS { is_due } else { group.includes(ticks) });
        }
        due
    }

    /// Empties a row.
    pub(super) fn vacate(&mut self, row: usize) {
        for column in &mut self.columns {
            column.clear(row);
            column.drop_deltas(row);
            column.unread.remove(row);
        }
        self.stacks.retain(row, |_| false);
        self.phases.set(row, UpdatePhase::ALWAYS);
        self.group_phases.set(row, UpdatePhase::ALWAYS);
        self.roots.set(row, NO_ROOT);
        self.set_id(row, TargetId::default());
    }

    /// Gives a row to a target or to nobody, and forgets what was worked out about the one before.
    #[inline]
    pub(super) fn set_id(&mut self, row: usize, id: TargetId) {
        let is_occupied = id != TargetId::default();
        self.ids[row] = id;
        self.edited.insert(row);
        self.occupied.set(row, is_occupied);
        self.dirty.set(row, is_occupied);
        let Self { present, written, watched, moving, touched, unseen, .. } = self;
        [present, written, watched, moving, touched, unseen].into_iter().for_each(|set| set.remove(row));
    }

    /// Frees the room that only rows that have left had a use for. Otherwise every page would in time
    /// be as large as the most demanding target that has ever passed through it.
    pub(super) fn trim(&mut self) {
        if self.occupied.is_empty() {
            return *self = Self { listed: self.listed, ..Self::new() };
        }
        self.stacks.trim();
        self.columns.iter_mut().enumerate().for_each(|(code, column)| column.trim(Channel::of_code(code)));
    }
}
