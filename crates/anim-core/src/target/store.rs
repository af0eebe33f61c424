//! The store of all targets: finding a row, filling it and emptying it.

use alloc::vec::Vec;

use super::apply::ApplyScratch;
use super::column::{Cell, Change};
use super::group_records::{ColorGroup, GroupTint};
use super::ownership::Policy;
use super::page::Page;
use super::rows::RowSet;
use crate::channel::Channel;
use crate::error::{Result, at_most};
use crate::layer::{LayerEntry, ROWS};
use crate::report::Fault;
use crate::support::{Counter, Handle, MAX_HANDLES, Tag, TargetId, clone_in_place, push_tight};
use crate::time::UpdatePhase;
use crate::workers::Workers;

/// In [`Targets::rows`]: the slot has no target. The other bits are the generation of its next one.
pub(super) const VACANT: u32 = 1 << 31;

/// A run of pages. The spans lie end to end from the first page, and may leave some over at the end.
#[derive(Clone, Copy, Debug)]
pub(super) struct PageRun {
    pub(super) first: usize,
    pub(super) pages: usize,
    /// How many rows it mirrored when it was last passed.
    pub(super) rows: usize,
    /// Which segment of the latest apply it mirrors.
    pub(super) segment: Option<usize>,
}

impl PageRun {
    pub(super) fn pages_in<'a>(&self, pages: &'a [Page]) -> &'a [Page] {
        &pages[self.first..][..self.pages]
    }
}

/// A target is known inside the crate by the slot of its handle. Its row changes as the host's does.
#[derive(Debug)]
pub(crate) struct Targets {
    tag: Tag,
    pub(super) pages: Vec<Page>,
    /// The row of each slot.
    pub(super) rows: Vec<u32>,
    /// The slots to be used again, but for those from `unlisted` on, which are found by a search.
    pub(super) free: Vec<u32>,
    pub(super) unlisted: usize,
    pub(super) len: usize,
    /// Pages that may have an empty row.
    pub(super) vacancies: Vec<u32>,
    pub(super) spans: Vec<PageRun>,
    /// The span of each segment of the latest apply that had rows.
    pub(super) segment_order: Vec<usize>,
    /// How many empty pages the latest clean-up had to leave.
    pub(super) kept_empty: usize,
    /// How many targets were passed to the latest apply.
    pub(super) passed: usize,
    /// By slot, as far as the last target that is in a group.
    pub(super) groups: Vec<ColorGroup>,
    /// By slot, as far as the last group that has had slots: its latest tint, which they read from here.
    pub(super) tints: Vec<GroupTint>,
    /// The bits of the clocks that have moved since the latest apply.
    pub(crate) clocks_moved: u64,
    pub(crate) faults: Vec<Fault>,
    pub(crate) swaps: Counter,
    pub(super) moving_stacks: [Vec<LayerEntry>; 2],
    pub(super) workers: Workers<ApplyScratch>,
    pub(super) readings: Vec<(Channel, Cell)>,
    /// By slot, within an operation: passed to it, and not yet visited.
    pub(super) awaited: Vec<bool>,
}

clone_in_place!(Targets {
    tag, pages, rows, free, unlisted, len, vacancies, spans, segment_order, kept_empty, passed, groups, tints,
    clocks_moved, faults, swaps, awaited; moving_stacks, workers, readings
});

/// One channel of a target, for the stages that look at a single one.
pub(crate) struct Standing {
    pub(crate) policy: Policy,
    pub(crate) delta: Option<Change>,
}

impl Targets {
    pub(crate) fn new(tag: Tag) -> Self {
        Self {
            tag,
            pages: Vec::new(),
            rows: Vec::new(),
            free: Vec::new(),
            unlisted: 0,
            len: 0,
            vacancies: Vec::new(),
            spans: Vec::new(),
            segment_order: Vec::new(),
            kept_empty: 0,
            passed: 0,
            groups: Vec::new(),
            tints: Vec::new(),
            clocks_moved: 0,
            faults: Vec::new(),
            swaps: Counter::default(),
            moving_stacks: Default::default(),
            workers: Workers::default(),
            readings: Vec::new(),
            awaited: Vec::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn row_of(&self, id: TargetId) -> Result<usize> {
        let row = self.rows.get(id.index()).map_or(VACANT, |&row| row) as usize;
        match self.pages.get(row / ROWS) {
            Some(page) if page.ids[row % ROWS] == id => Ok(row),
            _ => Err(id.refusal(self.tag)),
        }
    }

    /// The slot of a live target.
    #[inline]
    pub(crate) fn find(&self, id: TargetId) -> Result<u32> {
        self.row_of(id).map(|_| id.slot())
    }

    #[inline]
    pub(super) fn place(&self, slot: u32) -> (&Page, usize) {
        let row = self.rows[slot as usize] as usize;
        (&self.pages[row / ROWS], row % ROWS)
    }

    #[inline]
    pub(super) fn place_mut(&mut self, slot: u32) -> (&mut Page, usize) {
        let row = self.rows[slot as usize] as usize;
        (&mut self.pages[row / ROWS], row % ROWS)
    }

    #[inline]
    pub(crate) fn handle(&self, slot: u32) -> TargetId {
        let (page, row) = self.place(slot);
        page.ids[row]
    }

    pub(crate) fn standing(&self, slot: u32, channel: Channel) -> Standing {
        let (page, row) = self.place(slot);
        let column = page.columns.get(channel.code());
        let policy = column.and_then(|column| column.cell(row, channel)).map_or(Policy::Off, |cell| cell.policy);
        let mut delta = column.and_then(|column| column.change(row, channel));
        if channel == Channel::Color && column.is_some_and(|column| column.marked.has(row)) {
            let (own, group) = (delta.map_or([1.0; 4], |own| own.value), self.tints[page.roots.get(row) as usize].tint);
            delta = Some(Change::of(core::array::from_fn(|axis| own[axis] * group[axis])));
        }
        Standing { policy, delta }
    }

    pub(crate) fn phase(&self, slot: u32) -> UpdatePhase {
        let (page, row) = self.place(slot);
        page.phases.get(row)
    }

    /// Sets the phase of a target, and of the colour of its slots.
    pub(crate) fn set_phase(&mut self, slot: u32, phase: UpdatePhase) {
        let (page, row) = self.place_mut(slot);
        if page.phases.get(row) == phase {
            return;
        }
        page.phases.set(row, phase);
        for index in 0..self.slots_of(slot).len() {
            let (page, row) = self.place_mut(self.slots_of(slot)[index].slot());
            page.group_phases.set(row, phase);
        }
    }

    /// Returns a target to the full rate if it still has the phase that its rig gave it.
    pub(crate) fn drop_phase(&mut self, slot: u32, given: UpdatePhase) {
        if self.phase(slot) == given {
            self.set_phase(slot, UpdatePhase::ALWAYS);
        }
    }

    pub(super) fn admit(&mut self) -> Result<TargetId> {
        let slot = self.free.pop().map_or_else(|| self.unlisted_slot(), Ok)?;
        let id = TargetId::pack(self.tag, self.rows[slot as usize] & !VACANT, slot);
        let index = loop {
            match self.vacancies.last().map(|&index| index as usize) {
                Some(index) if !self.pages[index].is_full() => break index,
                Some(index) => (self.pages[index].listed, _) = (false, self.vacancies.pop()),
                None => self.add_page(),
            }
        };
        let page = &mut self.pages[index];
        let row = (!page.occupied).iter().next().expect("the page has room");
        page.set_id(row, id);
        self.rows[id.index()] = (index * ROWS + row) as u32;
        self.len += 1;
        Ok(id)
    }

    fn unlisted_slot(&mut self) -> Result<u32> {
        let is_free = |row: &u32| (VACANT..=VACANT | TargetId::LAST_GENERATION).contains(row);
        self.unlisted += self.rows[self.unlisted..].iter().take_while(|row| !is_free(row)).count();
        if self.unlisted == self.rows.len() {
            at_most("targets", self.rows.len() + 1, MAX_HANDLES)?;
            push_tight(&mut self.rows, VACANT);
        }
        self.unlisted += 1;
        Ok(self.unlisted as u32 - 1)
    }

    /// Forgets a target that has no layers left and is in no group.
    pub(crate) fn remove(&mut self, slot: u32) {
        if self.is_nested(slot) {
            self.set_nested(slot, false);
        }
        let id = self.handle(slot);
        let row = core::mem::replace(&mut self.rows[slot as usize], VACANT | (id.generation() + 1)) as usize;
        self.pages[row / ROWS].vacate(row % ROWS);
        self.pages[row / ROWS].trim();
        self.list_vacancy(row / ROWS);
        self.len -= 1;
        if id.generation() < TargetId::LAST_GENERATION && (slot as usize) < self.unlisted {
            self.free.push(slot);
        }
    }

    pub(super) fn add_page(&mut self) {
        if self.pages.len() == self.pages.capacity() {
            self.pages.reserve_exact(self.pages.len() / 32 + 1);
        }
        self.pages.push(Page::new());
        self.list_vacancy(self.pages.len() - 1);
    }

    pub(super) fn list_vacancy(&mut self, index: usize) {
        if !core::mem::replace(&mut self.pages[index].listed, true) {
            self.vacancies.push(index as u32);
        }
    }

    /// Brings the indices up to date after the pages from this one on have moved.
    pub(super) fn renumber(&mut self, from: usize) {
        self.vacancies.clear();
        self.tints.iter_mut().for_each(GroupTint::forget_rows);
        for (index, page) in self.pages.iter_mut().enumerate().rev() {
            page.listed = !page.is_full();
            self.vacancies.extend(page.listed.then_some(index as u32));
            for row in (if index < from { RowSet::NONE } else { page.occupied }).iter() {
                self.rows[page.ids[row].index()] = (index * ROWS + row) as u32;
            }
        }
    }

    /// The targets that have not been passed since the start of the latest apply.
    pub(crate) fn absent(&self) -> impl Iterator<Item = TargetId> {
        self.pages.iter().flat_map(|page| (page.occupied & !page.present).iter().map(|row| page.ids[row]))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = TargetId> {
        self.pages.iter().flat_map(|page| page.occupied.iter().map(|row| page.ids[row]))
    }
}
