//! Sixty-four targets, so that every set of them is one word.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::column::{Cell, Change, Column, has_bit, set_bit};
use crate::channel::{Channel, Channels};
use crate::eval::{Frame, plain_lanes};
use crate::layer::{
    ACTIVE, BLOCKS, COMMIT, EntryBlock, FRESH, Header, Kind, LayerEntry, Layers, MOVING, PageStacks, SETTLED, param,
};
use crate::simd::{LANES, Simd, WideFlags, dispatch};
use crate::support::{TargetId, ones, prefetch};
use crate::time::{Clocks, Ticks, UpdatePhase};

pub(super) const ROWS: usize = BLOCKS * LANES;

/// The rows of one block in a set of rows.
#[inline(always)]
pub(super) fn lanes_of(rows: u64, block: usize) -> u8 {
    (rows >> (block * LANES)) as u8
}

/// The blocks that have any of a set of rows.
#[inline(always)]
pub(super) fn blocks_of(rows: u64) -> u8 {
    const LOW: u64 = u64::from_ne_bytes([0x7F; 8]);
    let top_bits = (((rows & LOW) + LOW) | rows) & !LOW;
    (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

/// All the rows of a set of blocks.
#[inline(always)]
pub(super) fn rows_of(blocks: u8) -> u64 {
    let own_bits = (u64::from(blocks) * u64::from_ne_bytes([1; 8])) & 0x8040_2010_0804_0201;
    ((own_bits + u64::from_ne_bytes([0x7F; 8])) >> 7 & u64::from_ne_bytes([1; 8])) * 0xFF
}

/// The indices in a set of blocks.
#[inline(always)]
pub(super) fn each_block(blocks: u8) -> impl Iterator<Item = usize> {
    ones(blocks).map(|block| block % BLOCKS)
}

/// Each `u64` but `clocks` has a bit for each row. They come first, since an idle page shows nothing else.
#[derive(Clone, Debug)]
#[repr(C)]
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
    /// Their stacks have changed since the masks below and those of the columns were worked out.
    pub(super) edited: u64,
    pub(super) moving: u64,
    /// The [bits](Clocks::bit) of the clocks of the moving rows.
    pub(super) clocks: u64,
    /// They have lanes that an apply has yet to see: fresh captures and commits.
    pub(super) unseen: u64,
    /// Their one lane is a tween that replaces the whole transform outright.
    pub(super) sole_tweens: u64,
    /// They have a [digest](super::digest) in place of their last applied values.
    pub(super) direct: u64,
    /// Whether the list of pages with room has this one.
    pub(super) listed: bool,
    /// Indexed by the channel's code.
    pub(super) columns: Vec<Column>,
    pub(super) phases: Option<Box<[UpdatePhase; ROWS]>>,
    pub(super) stacks: PageStacks,
    pub(super) ids: [TargetId; ROWS],
}

/// Everything of one row, while it moves to another.
#[derive(Clone, Debug, Default)]
pub(super) struct RowData {
    pub(super) id: TargetId,
    cells: Vec<(usize, Cell)>,
    changes: Vec<(usize, Change)>,
    stack: Vec<LayerEntry>,
    phase: Option<UpdatePhase>,
    direct: bool,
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
            sole_tweens: 0,
            direct: 0,
            listed: false,
            columns: Vec::new(),
            phases: None,
            ids: [TargetId::default(); ROWS],
            stacks: PageStacks::default(),
        }
    }

    #[inline]
    pub(super) fn column_mut(&mut self, code: usize) -> &mut Column {
        if self.columns.len() <= code {
            self.add_columns(code + 1);
        }
        &mut self.columns[code]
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
    #[inline]
    pub(super) fn has(&self, row: usize, channel: Channel) -> bool {
        self.columns.get(channel.code()).is_some_and(|column| has_bit(column.registered, row))
    }

    #[inline]
    pub(super) fn cell(&mut self, row: usize, channel: Channel) -> Option<Cell> {
        self.end_direct(1 << row);
        self.columns.get(channel.code())?.cell(row, channel)
    }

    #[inline]
    pub(super) fn set_cell(&mut self, row: usize, channel: Channel, cell: &Cell) {
        self.end_direct(1 << row);
        self.column_mut(channel.code()).set_cell(row, channel, cell);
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

    /// The rows that are lent and whose turn it is.
    #[inline]
    pub(super) fn due(&self, ticks: Ticks) -> u64 {
        match &self.phases {
            None => self.present,
            Some(phases) => ones(self.present).fold(0, |due, row| due | u64::from(phases[row].includes(ticks)) << row),
        }
    }

    /// Starts to load the masks, and where the columns and the levels are.
    #[inline]
    pub(super) fn prefetch_head(&self) {
        (0..4).for_each(|line| prefetch(core::slice::from_ref(&self.dirty), 8 * line));
    }

    /// Starts to load the masks of the columns, and where their values are.
    #[inline]
    pub(super) fn prefetch_index(&self) {
        for column in self.columns.iter().take(2 * Channel::FIXED) {
            (0..2).for_each(|line| prefetch(core::slice::from_ref(&column.registered), 8 * line));
        }
    }

    /// Starts to load all that a row has in its columns and its lowest entry block.
    #[inline]
    pub(super) fn prefetch_row(&self, row: usize) {
        self.stacks.levels(row / LANES).iter().take(1).for_each(|entries| {
            entries.prefetch_headers();
            for channel in Channel::TRANSFORM {
                entries.prefetch_params(channel);
            }
        });
        for (code, column) in self.columns.iter().enumerate().take(Channel::FIXED) {
            let (storage, width) = (column.storage(), Channel::of_code(code).width());
            storage.prefetch_last(row / LANES, width);
            storage.prefetch_base(row / LANES, width);
        }
    }

    /// Empties a row.
    pub(super) fn vacate(&mut self, row: usize) {
        for column in &mut self.columns {
            column.clear(row);
            set_bit(&mut column.changed, row, false);
        }
        self.stacks.block_mut(row / LANES).retain(row % LANES, |_| false);
        self.set_phase(row, UpdatePhase::ALWAYS);
        self.ids[row] = TargetId::default();
        let Self { occupied, present, written, dirty, watched, moving, unseen, sole_tweens, direct, .. } = self;
        for bits in [occupied, present, written, dirty, watched, moving, unseen, sole_tweens, direct] {
            set_bit(bits, row, false);
        }
    }

    /// Frees the room that only rows that have left had a use for. Otherwise every page would in time
    /// be as large as the most demanding target that has ever passed through it.
    pub(super) fn trim(&mut self, row: usize) {
        if self.occupied == 0 {
            return *self = Self { listed: self.listed, ..Self::new() };
        }
        self.stacks.trim(row / LANES);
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
            row_data.cells.extend(column.cell(row, Channel::of_code(code)).map(|cell| (code, cell)));
            row_data.changes.extend(column.change(row).map(|change| (code, change)));
        }
        row_data.stack.extend(self.stacks.block(row / LANES).of(row % LANES).map(|entries| entries.entry(row % LANES)));
        (row_data.phase, row_data.direct) = (Some(self.phase(row)), has_bit(self.direct, row));
        self.vacate(row);
    }

    /// Fills an empty row.
    pub(super) fn unpack(&mut self, row: usize, row_data: &RowData) {
        self.ids[row] = row_data.id;
        self.occupied |= 1 << row;
        self.touch(row);
        for (code, cell) in &row_data.cells {
            self.set_cell(row, Channel::of_code(*code), cell);
        }
        for &(code, change) in &row_data.changes {
            self.column_mut(code).set_change(row, change);
        }
        self.stacks.block_mut(row / LANES).fill(row % LANES, &row_data.stack);
        self.set_phase(row, row_data.phase.unwrap_or(UpdatePhase::ALWAYS));
        set_bit(&mut self.direct, row, row_data.direct);
    }

    /// Works out again what the stacks of the edited rows carry.
    #[inline(never)]
    pub(super) fn summarise(&mut self, frame: &Frame<'_>) {
        dispatch!(frame.level, s => self.summarise_with(s, frame.layers));
    }

    #[inline(always)]
    fn summarise_with<S: Simd>(&mut self, s: S, layers: &Layers) {
        let edited = core::mem::take(&mut self.edited);
        self.moving &= !edited;
        self.unseen &= !edited;
        self.sole_tweens &= !edited;
        if self.moving == 0 {
            self.clocks = 0;
        }
        for column in &mut self.columns {
            column.carried &= !edited;
            column.commits &= !edited;
        }
        for block in each_block(blocks_of(edited)) {
            let rows = |lanes: u8| u64::from(lanes) << (block * LANES) & edited;
            for (level, entries) in self.stacks.levels(block).iter().enumerate() {
                let flags = WideFlags::load(s, &entries.flags);
                if level == 0 {
                    let whole = flags.all(ACTIVE | u32::from(Channels::TRANSFORM.0)).lanes();
                    self.sole_tweens |= rows(whole & plain_lanes(s, entries, Kind::Tween));
                } else {
                    self.sole_tweens &= !rows(!WideFlags::load(s, &entries.layer).all(Header::NO_LAYER).lanes());
                }
                let (active, moving) = (rows(flags.all(ACTIVE).lanes()), rows(flags.all(MOVING).lanes()));
                let (commits, settled) = (rows(flags.all(COMMIT).lanes()), rows(flags.all(SETTLED).lanes()));
                self.moving |= moving;
                self.unseen |= commits & active | rows(flags.all(FRESH).lanes());
                ones(moving).for_each(|row| self.clocks |= Clocks::bit(entries.clock[row % LANES]));

                let carry = |column: &mut Column, rows: u64| {
                    column.carried |= rows & !commits;
                    column.commits |= rows & commits;
                    column.exact |= rows & settled;
                };
                for (kind, column) in self.columns.iter_mut().enumerate().take(Channel::FIXED) {
                    carry(column, active & rows(flags.all(1 << kind).lanes()));
                }
                for row in ones(active & rows(flags.all(Channels::FLOATS.0.into()).lanes())) {
                    each_float(entries, row % LANES, layers, |channel| {
                        if let Some(column) = self.columns.get_mut(channel.code()) {
                            carry(column, 1 << row);
                        }
                    });
                }
            }
        }
    }

    /// Notes that an apply has seen these rows: their captures stand, and their commits are done.
    pub(super) fn mark_seen(&mut self, rows: u64) {
        for row in ones(self.unseen & rows) {
            for entries in self.stacks.levels_mut(row / LANES) {
                let flags = &mut entries.flags[row % LANES];
                *flags &= if *flags & COMMIT == 0 { !FRESH } else { !(FRESH | ACTIVE) };
            }
        }
        self.unseen &= !rows;
        self.columns.iter_mut().for_each(|column| column.commits &= !rows);
    }
}

/// The floats that a lane with the flag for floats carries.
#[inline]
pub(super) fn each_float(entries: &EntryBlock, lane: usize, layers: &Layers, mut visit: impl FnMut(Channel)) {
    if !Kind::Clip.is_in(entries.flags[lane]) {
        visit(Channel::Float(entries.params[param::FLOAT][lane] as u16));
    } else if let Some(clip) = layers[entries.layer[lane]].clip() {
        let channels = clip.0.layout.channels_of(entries.params[param::JOINT][lane] as usize);
        channels.filter(|channel| channel.code() >= Channel::FIXED).for_each(visit);
    }
}

impl Page {
    /// The lent rows that are to be evaluated or read.
    #[inline]
    pub(super) fn wanted(&self) -> u64 {
        (self.dirty | self.watched) & self.present
    }

    #[inline]
    pub(super) fn is_busy(&self) -> bool {
        self.wanted() != 0
    }
}
