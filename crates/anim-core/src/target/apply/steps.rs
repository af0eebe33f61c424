//! One job of an apply: taking each page through its steps.

use super::detect::take_in;
use super::host_io::Host;
use super::kernel::{ApplyPass, ApplyScratch, NextPage};
use super::task::{Task, by_channel};
use crate::channel::Channel;
use crate::host::Columns;
use crate::simd::SimdLevel;
use crate::target::group_records::GroupTint;
use crate::target::page::Page;
use crate::target::rows::RowSet;
use crate::workers::{Worker, Workers};

/// What all the jobs of one apply share.
pub(super) struct ApplyJob<'a> {
    pub(super) workers: &'a Workers<ApplyScratch>,
    pub(super) tints: &'a [GroupTint],
    pub(super) pass: ApplyPass<'a>,
}

impl ApplyJob<'_> {
    pub(super) fn work<C: Columns>(&self, pages: &mut [Page], columns: C) {
        let (mut host, mut worker) = (Host { columns, page: 0 }, None);
        let mut rest = pages.iter_mut().enumerate().filter(|(_, page)| page.is_busy()).fuse();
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
            host.page = index as u32;
            let due = worker.scratch.plan(page, &self.pass);
            host.detect_all(page, worker, self.pass.frame.level);
            let mut unasked =
                queue[0].as_ref().map(|(index, next)| host.prefetch_page(*index, next)).unwrap_or_default();
            let next = NextPage {
                page: queue[0].as_ref().map(|(_, next)| &**next),
                prefetch_host: &mut || host.prefetch_some(&mut unasked),
            };
            worker.evaluate(page, next, &due, self.tints, &self.pass.frame);
            while !unasked.rows.is_empty() {
                host.prefetch_some(&mut unasked);
            }
            host.write_all(page, &mut worker.scratch.tasks);
        }
        if let Some(worker) = worker {
            self.workers.put_back(worker);
        }
    }
}

/// Whether the first three tasks are those of position, rotation and scale.
#[inline(always)]
fn has_transform(tasks: &[Task]) -> bool {
    tasks.get(2).is_some_and(|task| task.code == Channel::Scale.code())
}

impl<C: Columns> Host<C> {
    /// Finds the rows that the host has written, and takes those writes in.
    #[inline(always)]
    fn detect_all(&mut self, page: &mut Page, worker: &mut Worker<ApplyScratch>, level: SimdLevel) {
        let ApplyScratch { tasks, found, .. } = &mut worker.scratch;
        if let Some(transform) = page.columns.first_chunk::<3>().filter(|_| has_transform(tasks)) {
            let whole = transform
                .iter()
                .zip(&*tasks)
                .fold(RowSet::ALL, |rows, (column, task)| rows & task.read & !column.recorded);
            if whole.any() {
                let unchanged = self.unchanged_transforms(transform, whole);
                tasks[..3].iter_mut().for_each(|task| task.read &= !unchanged);
            }
        }
        for task in tasks {
            let column = &page.columns[task.code];
            for (rows, records) in
                [(task.read & !column.recorded, &column.last), (task.read & column.recorded, &column.records)]
            {
                if rows.any() {
                    by_channel!(task.code, KIND, N => self.detect::<KIND, N>(task, records, rows, found));
                }
            }
            let column = &page.columns[task.code];
            if (task.host_written | (task.rows | task.off_turn) & column.adopts & !column.latch).any() {
                take_in(page, task, found, level, &mut worker.faults);
            }
        }
    }

    /// Writes what has passed the gates, and records what the host makes of it.
    ///
    /// One channel's setter may touch another's value, so a row is read back only after its last write.
    #[inline(always)]
    fn write_all(&mut self, page: &mut Page, tasks: &mut [Task]) {
        let transform = page.columns.first_chunk::<3>().filter(|_| has_transform(tasks));
        let whole = transform
            .map_or(RowSet::NONE, |[position, rotation, scale]| position.written & rotation.written & scale.written);
        let apart =
            |code: usize, written: RowSet| if code <= Channel::Scale.code() { written & !whole } else { written };
        let mut written_later = RowSet::NONE;
        for task in tasks.iter_mut().rev() {
            let column = &page.columns[task.code];
            task.unchecked = column.written & column.reading & written_later;
            written_later |= apart(task.code, column.written);
        }
        if let Some(transform) = transform.filter(|_| whole.any()) {
            let checked = transform.iter().fold(whole & !written_later, |rows, column| rows & column.reading);
            let kept = self.write_transforms(transform, whole, (whole & !checked).is_empty());
            for (task, column) in tasks.iter_mut().zip(transform) {
                task.unchecked |= whole & column.reading & !kept;
            }
        }
        for task in tasks.iter_mut() {
            let column = &page.columns[task.code];
            let rows = apart(task.code, column.written);
            let checked = rows & column.reading & !task.unchecked;
            for (rows, check) in [(checked, true), (rows & !checked, false)] {
                if rows.any() {
                    by_channel!(task.code, KIND, N => self.write::<KIND, N>(task, &column.last, rows, check));
                }
            }
        }
        for task in tasks.iter().filter(|task| task.unchecked.any()) {
            by_channel!(task.code, KIND, N => self.read_back::<KIND, N>(task, &mut page.columns[task.code]));
        }
    }
}
