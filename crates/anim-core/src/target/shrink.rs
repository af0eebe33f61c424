//! Giving back the memory that a larger scene has left.

use alloc::vec::Vec;

use super::group_records::ColorGroup;
use super::page::Page;
use super::store::Targets;
use crate::layer::ROWS;

impl Targets {
    pub(crate) fn shrink_to_fit(&mut self) {
        if self.pages.iter().filter(|page| page.occupied.any()).count() > 2 * self.len().div_ceil(ROWS) {
            self.close_up_rows();
        }
        self.segment_order = Vec::new();
        self.spans.iter_mut().for_each(|span| span.segment = None);
        self.drop_empty_pages();
        self.pages.iter_mut().for_each(Page::trim);
        self.vacancies.shrink_to_fit();

        let is_grouped = |group: &ColorGroup| group.root.is_some() || !group.slots.is_empty() || group.is_nested;
        let grouped = self.groups.iter().rposition(is_grouped).map_or(0, |slot| slot + 1);
        self.groups.truncate(grouped);
        self.groups.iter_mut().for_each(|group| group.slots.shrink_to_fit());
        self.groups.shrink_to_fit();
        self.tints.truncate(grouped);
        self.tints.shrink_to_fit();

        (self.free, self.unlisted) = (Vec::new(), 0);
        (self.awaited, self.readings, self.moving_stacks, self.workers) = Default::default();
        self.faults.shrink_to_fit();
    }

    /// Moves all targets to the first rows, in their order. The next apply finds its lists again.
    fn close_up_rows(&mut self) {
        let rows = self
            .pages
            .iter()
            .enumerate()
            .flat_map(|(index, page)| page.occupied.iter().map(move |row| index * ROWS + row));
        for (to, from) in Vec::from_iter(rows).into_iter().enumerate().filter(|(to, from)| to != from) {
            let was_lent = self.pages[from / ROWS].present.has(from);
            self.swap(from, to);
            self.pages[to / ROWS].present.set(to, was_lent);
        }
        self.spans = Vec::new();
    }
}
