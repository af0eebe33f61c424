//! The invariants of the store of targets, its pages and their columns.

use alloc::vec::Vec;

use super::column::Column;
use super::page::Page;
use super::rows::RowSet;
use super::store::{Targets, VACANT};
use crate::channel::Channel;
use crate::eval::Frame;
use crate::layer::ROWS;
use crate::support::{Handle, invariant};

fn is_subset(rows: RowSet, of: RowSet) -> bool {
    (rows & !of).is_empty()
}

fn agree_on(rows: RowSet, a: RowSet, b: RowSet) -> bool {
    a & rows == b & rows
}

impl Targets {
    pub(crate) fn validate(&self, frame: &Frame<'_>) {
        invariant!(self.ids().count() == self.len(), "the store counts its targets");
        invariant!(self.rows.iter().filter(|&&row| row < VACANT).count() == self.len(), "only targets have a row");
        invariant!(
            self.free.iter().all(|&slot| self.rows[slot as usize] >= VACANT && (slot as usize) < self.unlisted),
            "a free handle has no row"
        );
        let mut vacancies = self.vacancies.clone();
        vacancies.sort_unstable();
        let listed: Vec<_> = (0..self.pages.len() as u32).filter(|&index| self.pages[index as usize].listed).collect();
        invariant!(vacancies == listed, "the list of vacancies has each listed page once");
        for (index, page) in self.pages.iter().enumerate() {
            for (row, id) in page.ids.iter().enumerate() {
                invariant!((id.bits() != 0) == page.occupied.has(row), "just the occupied rows have an id");
                invariant!(
                    id.bits() == 0 || self.rows[id.index()] as usize == index * ROWS + row,
                    "an id knows its row"
                );
            }
            invariant!(page.listed || page.is_full(), "a page with room is listed");
            page.validate(frame);
        }
        let mut first = 0;
        for run in &self.spans {
            invariant!(run.first == first, "the runs of pages lie end to end");
            first += run.pages;
        }
        invariant!(first <= self.pages.len(), "the runs have only pages that exist");
        self.validate_color_groups();
    }

    /// The blocks sampled, the channels with a sole layer and the channels blended, since the last call.
    pub(crate) fn take_counts(&self) -> [usize; 3] {
        let mut sums = [0; 3];
        self.workers
            .each_scratch(|scratch| sums.iter_mut().zip(scratch.take_counts()).for_each(|(sum, own)| *sum += own));
        sums
    }

    fn validate_color_groups(&self) {
        for (slot, group) in self.groups.iter().enumerate() {
            let is_grouped = group.root.is_some() || !group.slots.is_empty() || group.is_nested;
            invariant!(!is_grouped || self.rows[slot] < VACANT, "only targets are in colour groups");
            for (place, member) in group.slots.iter().enumerate() {
                invariant!(self.find(*member).is_ok(), "a colour slot exists");
                invariant!(
                    self.groups[member.index()].root == Some((slot as u32, place as u32)),
                    "a slot knows its group"
                );
            }
            if let Some((root, place)) = group.root {
                invariant!(self.slots_of(root)[place as usize].index() == slot, "a group knows its slot");
                let (page, row) = self.place(slot as u32);
                invariant!(
                    page.roots.get(row) == root && (root as usize) < self.tints.len(),
                    "a slot can find its group's tint"
                );
                invariant!(page.group_phases.get(row) == self.phase(root), "a slot has the phase of its group");
                if let Some((first, bits)) = self.tints[root as usize].rows {
                    let is_listed = bits.get().unbounded_shr(self.rows[slot].wrapping_sub(first)) & 1 == 1;
                    invariant!(
                        is_listed && bits.count_ones().get() as usize == self.slots_of(root).len(),
                        "a group knows the rows of its slots"
                    );
                }
            }
        }
    }
}

impl Page {
    fn validate(&self, frame: &Frame<'_>) {
        let marked = self.present | self.written | self.dirty | self.watched | self.moving | self.unseen;
        invariant!(is_subset(marked, self.occupied), "only occupied rows are marked");
        let awake = Vec::from_iter(self.awake.codes());
        for (code, column) in self.columns.iter().enumerate() {
            column.validate(self.occupied, Channel::of_code(code));
            invariant!(awake.binary_search(&code).is_ok() || column.is_idle(), "a column that has work is awake");
            let to_read = column.holding() | column.latch & column.reading;
            invariant!(is_subset(to_read, self.watched | self.dirty), "a row that the host may write is read");
            invariant!(is_subset(column.with_deltas(), self.dirty), "a row with a delta is evaluated");
        }
        self.stacks.validate(|row| self.occupied.has(row));
        self.validate_summary(frame);
    }

    /// Holds the masks of the rows that are not edited to what their stacks say.
    fn validate_summary(&self, frame: &Frame<'_>) {
        let (mut fresh, rows) = (self.clone(), self.occupied & !self.edited);
        fresh.edited = rows;
        fresh.summarise(frame.layers);
        invariant!(agree_on(rows, fresh.moving, self.moving), "a page knows its moving rows");
        invariant!(is_subset(fresh.unseen & rows, self.unseen), "a page knows its fresh captures and commits");
        invariant!(fresh.clocks & !self.clocks == 0, "a page knows the clocks that move it");
        for (fresh, column) in fresh.columns.iter().zip(&self.columns) {
            let rows = rows & column.registered;
            invariant!(agree_on(rows, fresh.carried, column.carried), "a column knows the rows that layers carry");
            invariant!(
                agree_on(rows & column.carried, fresh.stacked, column.stacked),
                "a column knows its sole layers"
            );
            invariant!(agree_on(rows, fresh.commits, column.commits), "a column knows the rows that commit");
        }
    }
}

impl Column {
    fn validate(&self, occupied: RowSet, channel: Channel) {
        invariant!(
            is_subset(self.registered | self.with_deltas(), occupied),
            "an empty row has no channel and no delta"
        );
        invariant!(
            is_subset(self.reading | self.latch, self.registered),
            "a channel that is Off is not read or driven"
        );
        invariant!(is_subset(self.adopts | self.holding(), self.reading), "a channel that adopts or holds is read");
        invariant!(is_subset(self.recorded, self.reading), "only a channel that is read has a stored record");
        invariant!(self.recorded.is_empty() || !self.records.is_empty(), "records have storage");
        invariant!(channel == Channel::Color || is_subset(self.marked, self.changed), "only a delta is an angle");
        invariant!(self.changed.is_empty() || !self.changes.is_empty(), "deltas have storage");
        for row in self.registered.iter() {
            let base = self.cell(row, channel).map(|cell| cell.base);
            invariant!(base.is_some_and(|base| base.iter().all(|x| x.is_finite())), "a base is finite");
        }
    }
}
