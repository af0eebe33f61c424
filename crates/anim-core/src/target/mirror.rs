//! Keeping our rows in the order of the host's.
//!
//! Each segment is mirrored by a span of pages. A steady frame only compares the ids. A row that has
//! moved is swapped into place, and whatever it displaces waits where it lands, as an absent row.

use super::page::Page;
use super::rows::RowSet;
use super::store::{PageRun, Targets};
use crate::error::{Result, at_most};
use crate::layer::ROWS;
use crate::report::{Fault, FaultKind};
use crate::support::{Handle, MAX_HANDLES, TargetId};

impl Targets {
    /// Moves each target to the same row as the host has it in, and counts the pages that have work.
    pub(super) fn mirror<'a>(&mut self, count: usize, ids_of: &dyn Fn(usize) -> &'a [TargetId]) -> Result<usize> {
        at_most("rows lent at once", (0..count).map(|segment| ids_of(segment).len()).sum(), MAX_HANDLES)?;
        self.faults.clear();
        let moved = core::mem::take(&mut self.clocks_moved);
        let mut empty = 0;
        for page in &mut self.pages {
            (page.present, page.written) = (RowSet::NONE, RowSet::NONE);
            if page.clocks & moved != 0 {
                page.dirty |= page.moving;
            }
            empty += usize::from(page.occupied.is_empty());
        }
        if empty > self.pages.len() / 2 + 4 + self.kept_empty {
            self.drop_empty_pages();
        }
        self.assign_spans(count, ids_of);

        let mut busy = 0;
        self.passed = 0;
        for order in 0..self.segment_order.len() {
            let PageRun { first, segment, .. } = self.spans[self.segment_order[order]];
            for (index, ids) in segment.map_or(&[][..], ids_of).chunks(ROWS).enumerate() {
                let page = &mut self.pages[first + index];
                if bytemuck::cast_slice::<_, u64>(&page.ids[..ids.len()]) == bytemuck::cast_slice::<_, u64>(ids) {
                    page.present = page.occupied & RowSet::below(ids.len());
                } else {
                    self.repair(first + index, ids);
                }
                let page = &self.pages[first + index];
                self.passed += page.present.count();
                busy += usize::from(page.is_busy());
            }
        }
        Ok(busy)
    }

    /// Gives each segment that has rows a span that is large enough.
    ///
    /// A segment is recognised by its ids and not by its place in the list, so archetypes may come and
    /// go, and a host with several types may pass them in separate calls.
    fn assign_spans<'a>(&mut self, count: usize, ids_of: &dyn Fn(usize) -> &'a [TargetId]) {
        const UNASSIGNED: usize = usize::MAX;
        self.spans.iter_mut().for_each(|span| span.segment = None);
        let segments = (0..count).filter(|&segment| !ids_of(segment).is_empty());
        self.segment_order.clear();
        for segment in segments.clone() {
            let known = self.known_span(ids_of(segment));
            if let Some(span) = known {
                self.spans[span].segment = Some(segment);
            }
            self.segment_order.push(known.unwrap_or(UNASSIGNED));
        }
        let mut searched = 0;
        for (order, segment) in segments.enumerate() {
            if self.segment_order[order] == UNASSIGNED {
                searched += self.spans[searched..].iter().take_while(|span| !self.is_deserted(span)).count();
                if searched == self.spans.len() {
                    let first = self.spans.last().map_or(0, |span| span.first + span.pages);
                    self.spans.push(PageRun { first, pages: 0, rows: 0, segment: None });
                }
                self.segment_order[order] = searched;
            }
            let (span, rows) = (self.segment_order[order], ids_of(segment).len());
            (self.spans[span].segment, self.spans[span].rows) = (Some(segment), rows);
            self.widen(span, rows.div_ceil(ROWS));
        }
    }

    /// The free span that mirrored most of these ids when it was last passed, unless it was far longer then.
    ///
    /// Rows beyond those that it mirrored say nothing. Two lists that each found some of their ids in
    /// one span would otherwise push each other out of it on every frame.
    fn known_span(&self, ids: &[TargetId]) -> Option<usize> {
        let votes = [0, 1, 2, 3, 4].map(|quarter| {
            let row = self.row_of(ids[(ids.len() - 1) * quarter / 4]).ok()?;
            let index = self.spans.partition_point(|span| span.first + span.pages <= row / ROWS);
            let span = self.spans.get(index)?;
            (span.segment.is_none() && row < span.first * ROWS + span.rows && span.rows <= 2 * ids.len())
                .then_some(index)
        });
        votes.into_iter().flatten().max_by_key(|&span| votes.iter().filter(|&&vote| vote == Some(span)).count())
    }

    fn is_deserted(&self, span: &PageRun) -> bool {
        span.segment.is_none() && span.pages_in(&self.pages).iter().all(|page| page.occupied.is_empty())
    }

    fn widen(&mut self, index: usize, pages: usize) {
        let PageRun { first, pages: had, .. } = self.spans[index];
        if pages <= had {
            return;
        }
        if index + 1 == self.spans.len() {
            self.spans[index].pages = pages;
            while self.pages.len() < first + pages {
                self.add_page();
            }
        } else {
            // Everything behind it moves, so it takes some room to spare.
            let added = pages - had + pages / 8;
            self.pages.reserve_exact(added);
            self.pages.splice(first + had..first + had, (0..added).map(|_| Page::new()));
            self.spans[index].pages += added;
            self.spans[index + 1..].iter_mut().for_each(|span| span.first += added);
            self.renumber(first + had);
        }
    }

    /// Frees the pages that hold nobody, but for those that a host row without an id may still need.
    pub(super) fn drop_empty_pages(&mut self) {
        let mut keep = alloc::vec![false; self.pages.len()];
        keep.iter_mut().zip(&self.pages).for_each(|(keep, page)| *keep = page.occupied.any());
        let mut first = 0;
        for span in &mut self.spans {
            let own = &mut keep[span.first..][..span.pages];
            own[..span.segment.map_or(0, |_| span.rows.div_ceil(ROWS))].fill(true);
            (span.first, span.pages) = (first, own.iter().filter(|&&keep| keep).count());
            first += span.pages;
        }
        self.spans.retain(|span| span.pages != 0);
        let mut keep = keep.into_iter();
        self.pages.retain(|_| keep.next() == Some(true));
        self.pages.shrink_to_fit();
        self.kept_empty = self.pages.iter().filter(|page| page.occupied.is_empty()).count();
        self.renumber(0);
    }

    fn repair(&mut self, index: usize, ids: &[TargetId]) {
        let mut at = 0;
        loop {
            let page = &mut self.pages[index];
            let in_place = common_prefix(&page.ids[at..], &ids[at..]);
            page.present |= page.occupied & RowSet::below(at + in_place) & !RowSet::below(at);
            at += in_place;
            let Some(&id) = ids.get(at) else { break };
            if id.bits() != 0 {
                self.fetch(id, index * ROWS + at);
            }
            at += 1;
        }
    }

    /// Brings a target to the row at which it is passed, or reports why not.
    fn fetch(&mut self, id: TargetId, to: usize) {
        let kind = match self.row_of(id) {
            Err(_) => FaultKind::UnknownId,
            Ok(row) if self.pages[row / ROWS].present.has(row) => FaultKind::DuplicateId,
            Ok(row) => {
                self.swap(row, to);
                return self.pages[to / ROWS].present.insert(to);
            }
        };
        self.faults.push(Fault { kind, subject: id.into(), channel: None });
    }
}

/// How many ids agree before the first pair that does not.
#[inline]
fn common_prefix(own: &[TargetId], passed: &[TargetId]) -> usize {
    const STEP: usize = 8;
    let differ = |(own, passed): (&[TargetId; STEP], &[TargetId; STEP])| {
        own.iter().zip(passed).fold(0, |bits, (own, passed)| bits | own.bits() ^ passed.bits()) != 0
    };
    let skipped = STEP * own.as_chunks().0.iter().zip(passed.as_chunks().0).take_while(|&pair| !differ(pair)).count();
    skipped + own[skipped..].iter().zip(&passed[skipped..]).take_while(|(own, passed)| own == passed).count()
}
