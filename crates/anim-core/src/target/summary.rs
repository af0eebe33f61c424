//! Working out from the stacks of a page what its columns carry, once for each edit.

use super::page::{Page, wake_column};
use super::rows::{has_bit, set_bit};
use crate::channel::Channels;
use crate::layer::{ACTIVE, COMMIT, FRESH, Layers, MEMBER, MOVING, ROWS, SETTLED};
use crate::support::ones;
use crate::time::Clocks;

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
            self.summarise_row(row, layers);
        }
    }

    #[inline(always)]
    fn summarise_row(&mut self, row: usize, layers: &Layers) {
        let (bit, pool) = (1 << row, &self.stacks.pool);
        for at in self.stacks.addresses(row) {
            let entry = pool.entry(at);
            let header = entry.header();
            if header.has(FRESH) || header.has(COMMIT) && header.has(ACTIVE) {
                self.unseen |= bit;
            }
            if !header.has(ACTIVE) {
                continue;
            }
            if header.has(MOVING) {
                self.moving |= bit;
                self.clocks |= Clocks::bit(header.clock);
            }
            let mut carry = |code: usize| {
                let Some(column) = self.columns.get_mut(code) else { return };
                wake_column(&mut self.awake, code);
                column.exact |= u64::from(header.has(SETTLED)) << row;
                if header.has(COMMIT) {
                    column.commits |= bit;
                } else {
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
