//! Working out from the stacks of a page what its columns carry, once for each edit.

use super::page::Page;
use super::rows::RowSet;
use crate::channel::{Channel, Channels};
use crate::layer::{ACTIVE, COMMIT, FRESH, Layers, MEMBER, MOVING, SETTLED};
use crate::support::ones;
use crate::time::Clocks;

impl Page {
    /// Works out again what the stacks of the edited rows carry.
    #[inline(never)]
    pub(super) fn summarise(&mut self, layers: &Layers) {
        let edited = core::mem::take(&mut self.edited);
        self.moving &= !edited;
        self.unseen &= !edited;
        if self.moving.is_empty() {
            self.clocks = 0;
        }
        for code in self.awake.codes() {
            let column = &mut self.columns[code];
            column.carried &= !edited;
            column.commits &= !edited;
            column.stacked &= !edited;
            self.unseen |= column.ahead;
        }
        for row in edited.iter() {
            self.summarise_row(row, layers);
        }
        self.touched &= !edited;
    }

    #[inline(always)]
    fn summarise_row(&mut self, row: usize, layers: &Layers) {
        let pool = &self.stacks.pool;
        for at in self.stacks.addresses(row) {
            let entry = pool.entry(at);
            let header = entry.header();
            if header.has(FRESH) || header.has(COMMIT) && header.has(ACTIVE) {
                self.unseen.insert(row);
            }
            if !header.has(ACTIVE) {
                continue;
            }
            if header.has(MOVING) {
                self.moving.insert(row);
                self.clocks |= Clocks::bit(header.clock);
            }
            let mut carry = |code: usize| {
                let Some(column) = self.columns.get_mut(code) else { return };
                self.awake.insert(code);
                let width = Channel::of_code(code).width();
                column.bases.prefetch_row(row, width);
                column.last.prefetch_row(row, width);
                // The order of the rows must not decide whether an epsilon applies.
                if header.has(SETTLED) && self.touched.has(row) {
                    column.exact.insert(row);
                }
                if header.has(COMMIT) {
                    column.commits.insert(row);
                } else {
                    if column.carried.has(row) || header.has(MEMBER) {
                        column.stacked.insert(row);
                    }
                    column.carried.insert(row);
                }
            };
            ones((header.channels() & !Channels::FLOATS).0).for_each(&mut carry);
            if header.channels().contains(Channels::FLOATS) {
                entry.each_float(layers, |channel| carry(channel.code()));
            }
        }
    }

    /// Notes that an apply has seen these rows: their captures stand, and their commits are done.
    pub(super) fn mark_seen(&mut self, rows: RowSet) {
        for row in (self.unseen & rows).iter() {
            self.stacks.edit_each(row, |mut entry| {
                entry.set_flags(if entry.header().has(COMMIT) { FRESH | ACTIVE } else { FRESH }, false);
            });
        }
        self.unseen &= !rows;
        self.awake.codes().for_each(|code| self.columns[code].commits &= !rows);
    }
}
