//! Working out from the stacks of a page what its columns carry, once for each edit.

use super::page::{Page, wake_column};
use super::rows::{has_bit, set_bit};
use crate::channel::Channels;
use crate::layer::{ACTIVE, Address, COMMIT, EntryRef, FRESH, Kind, Layers, MEMBER, MOVING, ROWS, SETTLED};
use crate::support::ones;
use crate::time::Clocks;

/// For each channel by its code, the level of the topmost opaque entry of one stack. Those beneath it are hidden.
/// The floats that have no place here are never taken to be hidden.
struct Occluders([u32; 16]);

impl Occluders {
    fn of<'a>(stack: impl Iterator<Item = EntryRef<'a>>) -> Self {
        let mut levels = [0; 16];
        for (level, entry) in stack.enumerate().filter(|(_, entry)| entry.header().is_opaque()) {
            for code in procedural_codes(entry) {
                if let Some(own) = levels.get_mut(code) {
                    *own = level as u32;
                }
            }
        }
        Self(levels)
    }

    /// Whether an entry at a level may have an effect. Only procedural entries are ever taken to have none.
    #[inline(always)]
    fn shows(&self, level: usize, entry: EntryRef<'_>) -> bool {
        let (header, is_on_top) =
            (entry.header(), |code: usize| self.0.get(code).is_none_or(|&top| top as usize <= level));
        let must_stay = header.has(COMMIT) || header.is(Kind::Clip) || header.is(Kind::Group);
        must_stay || header.has(ACTIVE) && procedural_codes(entry).any(is_on_top)
    }
}

/// The codes of the channels that an entry carries, or none for a clip.
fn procedural_codes(entry: EntryRef<'_>) -> impl Iterator<Item = usize> {
    entry.block.headers.shape.procedural_codes(entry.header().channels())
}

impl Page {
    /// Works out again what the stacks of the edited rows carry.
    #[inline(never)]
    pub(super) fn summarise(&mut self, layers: &Layers) {
        let (edited, awake) = (core::mem::take(&mut self.edited), self.awake_codes());
        self.moving &= !edited;
        self.unseen &= !edited;
        if self.moving == 0 {
            self.clocks = 0;
        }
        for column in &mut self.columns[awake] {
            column.carried &= !edited;
            column.commits &= !edited;
            column.stacked &= !edited;
        }
        for row in ones(edited).map(|row| row % ROWS) {
            let pool = &self.stacks.pool;
            let is_step = |at: Address| pool.is_parked(at) || pool.entry(at).header().step != 0;
            if pool.has_parked && self.stacks.addresses(row).any(is_step) {
                self.park_steps(row);
            }
            self.summarise_row(row, layers);
        }
    }

    #[inline(always)]
    fn summarise_row(&mut self, row: usize, layers: &Layers) {
        let (bit, pool) = (1 << row, &self.stacks.pool);
        for at in self.stacks.addresses(row) {
            let (entry, is_parked) = (pool.entry(at), pool.is_parked(at));
            let header = entry.header();
            if header.has(FRESH) || header.has(COMMIT) && header.has(ACTIVE) {
                self.unseen |= bit;
            }
            if !header.has(ACTIVE) {
                continue;
            }
            if header.has(MOVING) && !is_parked {
                self.moving |= bit;
                self.clocks |= Clocks::bit(header.clock);
            }
            let mut carry = |code: usize| {
                let Some(column) = self.columns.get_mut(code) else { return };
                wake_column(&mut self.awake, code);
                column.exact |= u64::from(header.has(SETTLED)) << row;
                if header.has(COMMIT) {
                    column.commits |= bit;
                } else if !is_parked {
                    set_bit(&mut column.stacked, row, has_bit(column.carried, row) || header.has(MEMBER));
                    column.carried |= bit;
                }
            };
            ones((header.channels() & !Channels::FLOATS).0).for_each(&mut carry);
            if header.channels().contains(Channels::FLOATS) {
                entry.each_float(layers, |channel| carry(channel.code()));
            }
        }
    }

    /// Parks the steps of sequences that have not begun, have let go or are hidden, and brings back the others.
    /// So a tick evaluates only the current steps.
    #[inline(never)]
    fn park_steps(&mut self, row: usize) {
        let occluders = Occluders::of(self.stacks.entries(row));
        // Parking comes first, so that a step can take the lane of the one before it.
        let (mut below, mut level, mut first_to_wake, mut to_wake) = (None, 0, None, 0);
        while let Some(at) = self.stacks.next(row, below) {
            let (shows, is_parked) =
                (occluders.shows(level, self.stacks.pool.entry(at)), self.stacks.pool.is_parked(at));
            if shows && is_parked {
                (first_to_wake, to_wake) = (first_to_wake.or(Some((below, level))), to_wake + 1);
            }
            below = Some(if shows || is_parked { at } else { self.stacks.set_parked(row, below, at, true) });
            level += 1;
        }
        let Some((mut below, mut level)) = first_to_wake else { return };
        while let Some(at) = self.stacks.next(row, below).filter(|_| to_wake != 0) {
            let wakes = self.stacks.pool.is_parked(at) && occluders.shows(level, self.stacks.pool.entry(at));
            below = Some(if wakes { self.stacks.set_parked(row, below, at, false) } else { at });
            (level, to_wake) = (level + 1, to_wake - usize::from(wakes));
        }
    }

    /// Notes that an apply has seen these rows: their captures stand, and their commits are done.
    pub(super) fn mark_seen(&mut self, rows: u64) {
        for row in ones(self.unseen & rows) {
            self.stacks.edit_each(row, |mut entry| {
                entry.set_flags(if entry.header().has(COMMIT) { FRESH | ACTIVE } else { FRESH }, false);
            });
        }
        self.unseen &= !rows;
        let awake = self.awake_codes();
        self.columns[awake].iter_mut().for_each(|column| column.commits &= !rows);
    }
}
