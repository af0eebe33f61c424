//! One job of an apply: taking each page through its steps.

use super::host_io::{Host, NextRows};
use super::kernel::{ApplyPass, ApplyScratch};
use super::task::{Task, by_channel};
use crate::channel::{Channel, Raw};
use crate::host::Columns;
use crate::target::page::Page;
use crate::workers::Workers;

/// What all the jobs of one apply share.
pub(super) struct ApplyJob<'a> {
    pub(super) workers: &'a Workers<ApplyScratch>,
    pub(super) tints: &'a [Raw],
    pub(super) pass: ApplyPass<'a>,
}

impl ApplyJob<'_> {
    pub(super) fn work<C: Columns>(&self, pages: &mut [Page], columns: C) {
        let (mut host, mut worker) = (Host { columns, page: 0 }, None);
        let mut rest = pages
            .iter_mut()
            .inspect(|page| page.prefetch_later_masks())
            .enumerate()
            .filter(|(_, page)| page.is_busy())
            .fuse();
        // Each page needs what was asked for when it was one place further back in this queue.
        let mut queue = [rest.next(), rest.next(), rest.next()];
        while let Some((index, page)) = queue[0].take() {
            queue = [queue[1].take(), queue[2].take(), rest.next()];
            if let Some((_, later)) = &queue[2] {
                later.prefetch_head();
            }
            if let Some((_, later)) = &queue[1] {
                later.prefetch_index();
            }
            let worker = &mut **worker.get_or_insert_with(|| self.workers.take());
            let (next, due) = (queue[0].as_ref().map(|(index, page)| (*index, &**page)), page.due(self.pass.ticks));
            host.page = index as u32;
            if page.edited != 0 {
                page.summarise(self.pass.frame.layers);
            }
            worker.scratch.plan(page, due);
            host.detect_all(page, worker.scratch.tasks());
            worker.evaluate(page, next.map(|(_, page)| page), due, self.tints, &self.pass.frame);
            let next = next.map(|(index, page)| NextRows { page: index as u32, wanted: page.wanted() });
            host.write_all(page, worker.scratch.tasks(), next.unwrap_or_default());
        }
        if let Some(worker) = worker {
            self.workers.put_back(worker);
        }
    }
}

impl<C: Columns> Host<C> {
    /// Finds the rows that the host has written.
    #[inline(always)]
    fn detect_all(&mut self, page: &Page, tasks: &mut [Task]) {
        let mut unchanged = 0;
        if let (Some(transform), [p, r, s, ..]) = (page.columns.first_chunk::<3>(), &*tasks)
            && s.code == Channel::Scale.code()
        {
            let whole = transform.iter().fold(p.read & r.read & s.read, |rows, column| rows & !column.recorded);
            unchanged = if whole == 0 { 0 } else { self.unchanged_transforms(transform, whole) };
        }
        for task in tasks.iter_mut().filter(|task| task.read != 0) {
            let column = &page.columns[task.code];
            let rows = if task.code <= Channel::Scale.code() { task.read & !unchanged } else { task.read };
            for (rows, records) in
                [(rows & !column.recorded, column.last_applied()), (rows & column.recorded, &column.records)]
            {
                if rows != 0 {
                    by_channel!(task.code, KIND, N => self.detect::<KIND, N>(task, records.rows(), rows));
                }
            }
        }
    }

    /// Writes what has passed the gates, and records what the host makes of it. Meanwhile it asks for the
    /// `next` rows.
    ///
    /// One channel's setter may touch another's value, so a row is read back only after its last write.
    #[inline(always)]
    fn write_all(&mut self, page: &mut Page, tasks: &mut [Task], mut next: NextRows) {
        let whole = match &*tasks {
            [_, _, third, ..] if third.code == Channel::Scale.code() => {
                page.columns[..3].iter().fold(u64::MAX, |rows, column| rows & column.written)
            }
            _ => 0,
        };
        let mut written_later = 0;
        for task in tasks.iter_mut().rev() {
            let column = &page.columns[task.code];
            task.unchecked = column.written & column.reading & written_later;
            written_later |= if task.code <= Channel::Scale.code() { column.written & !whole } else { column.written };
        }
        if let Some(transform) = page.columns.first_chunk::<3>().filter(|_| whole != 0) {
            let checked = transform.iter().fold(whole & !written_later, |rows, column| rows & column.reading);
            let kept = self.write_transforms(transform, whole, checked == whole, core::mem::take(&mut next));
            for (task, column) in tasks.iter_mut().zip(transform) {
                task.unchecked |= whole & column.reading & !kept;
            }
        }
        for task in tasks.iter_mut() {
            let column = &page.columns[task.code];
            let rows = if task.code <= Channel::Scale.code() { column.written & !whole } else { column.written };
            if rows != 0 {
                let (checked, next) = (rows & column.reading & !task.unchecked, core::mem::take(&mut next));
                by_channel!(task.code, KIND, N => self.write::<KIND, N>(task, column.last.rows(), rows, checked, next));
            }
        }
        if next.wanted != 0 {
            self.prefetch_all(next);
        }
        for task in tasks.iter().filter(|task| task.unchecked != 0) {
            by_channel!(task.code, KIND, N => self.read_back::<KIND, N>(task, &mut page.columns[task.code]));
        }
    }
}
