//! One apply: cutting the lent rows into jobs, and taking each page through its steps.

use super::kernel::{Scratch, by_channel};
use super::lent::Host;
use super::page::{Page, ROWS};
use super::{Fault, FaultKind, Report, Targets, Worker, Workers};
use crate::advance::Ticks;
use crate::channel::Channel;
use crate::error::Result;
use crate::host::{Columns, Segment, SplitColumns};
use crate::sample::Frame;
use crate::simd::{SimdLevel, dispatch};
use crate::support::{ADDRESSED_JOBS, Executor, ones, run_jobs};

/// A job takes at least some ten microseconds.
const PAGES_PER_JOB: usize = 32;
/// With less to do than this, waking another thread costs more than it saves.
const MIN_PARALLEL_PAGES: usize = 64;

/// One apply.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) frame: Frame<'a>,
    pub(crate) ticks: Ticks,
}

impl Targets {
    pub(crate) fn apply<C: SplitColumns>(
        &mut self,
        segments: &mut [Segment<'_, C>],
        pass: Pass<'_>,
        executor: &dyn Executor,
    ) -> Result<Report> {
        let busy = self.prepare(segments)?;
        let size = PAGES_PER_JOB.max(self.pages.len() / (ADDRESSED_JOBS / 2));
        let count = self.spans.iter().filter(|span| span.segment.is_some()).map(|span| span.rows.div_ceil(size * ROWS));
        let count = if busy < MIN_PARALLEL_PAGES { 1 } else { count.sum() };
        let jobs = lent_pages(&mut self.pages, &self.spans, segments).flat_map(|whole| {
            let mut rest = Some(whole);
            core::iter::from_fn(move || {
                let (pages, columns) = rest.take()?;
                if pages.len() <= size {
                    return Some((pages, columns));
                }
                let (pages, columns) = (pages.split_at_mut(size), columns.split_rows(size * ROWS));
                rest = Some((pages.1, columns.1));
                Some((pages.0, columns.0))
            })
        });
        let workers = &self.workers;
        run_jobs(executor, count, jobs, |(pages, columns)| work(workers, pages, columns, &pass));
        Ok(self.conclude())
    }

    pub(crate) fn apply_serial<C: Columns>(
        &mut self,
        segments: &mut [Segment<'_, C>],
        pass: Pass<'_>,
    ) -> Result<Report> {
        self.prepare(segments)?;
        for (pages, columns) in lent_pages(&mut self.pages, &self.spans, segments) {
            work(&self.workers, pages, columns, &pass);
        }
        Ok(self.conclude())
    }

    /// Checks the segments and mirrors their order. Gives the number of pages that have work.
    fn prepare<C: Columns>(&mut self, segments: &[Segment<'_, C>]) -> Result<usize> {
        segments.iter().try_for_each(Segment::check)?;
        self.mirror(segments.len(), &|index| segments[index].ids)
    }

    fn conclude(&mut self) -> Report {
        let report = self.workers.collect(&mut self.faults);
        Report { absent: self.len() - self.lent, faults: self.faults.len(), ..report }
    }
}

/// Each lent segment with the pages that mirror it.
fn lent_pages<'a, 'ids, C: Columns>(
    mut pages: &'a mut [Page],
    spans: &'a [super::mirror::Span],
    segments: &'a mut [Segment<'ids, C>],
) -> impl Iterator<Item = (&'a mut [Page], C)> + use<'a, 'ids, C> {
    spans.iter().filter_map(move |span| {
        let own = pages.split_off_mut(..span.pages)?;
        let (ids, columns) = segments[span.segment?].take()?;
        Some((&mut own[..ids.len().div_ceil(ROWS)], columns))
    })
}

fn work<C: Columns>(workers: &Workers<Scratch>, pages: &mut [Page], columns: C, pass: &Pass<'_>) {
    let (mut host, mut worker) = (Host { columns, page: 0 }, None);
    for index in 0..pages.len() {
        let [page, rest @ ..] = &mut pages[index..] else { break };
        rest.get(2).into_iter().for_each(Page::prefetch_head);
        rest.get(1).filter(|later| later.is_busy()).into_iter().for_each(Page::prefetch_index);
        if !page.is_busy() {
            continue;
        }
        let worker = &mut **worker.get_or_insert_with(|| workers.take());
        let (due, next) = (page.due(pass.ticks), rest.first().filter(|next| next.is_busy()));
        host.page = index as u32;
        worker.scratch.plan(page, due, &pass.frame);
        let whole = host.read_transforms(worker.scratch.tasks());
        for task in worker.scratch.tasks() {
            let left = task.read & task.besides_transforms(whole);
            if left != 0 {
                by_channel!(task.code, host.read(task, left));
            }
        }
        worker.scratch.evaluate(page, next, &pass.frame, &mut worker.faults);
        let wanted_next = next.map_or(0, |next| next.stale | next.watched);
        let (whole, kept) = host.write_transforms(page, worker.scratch.tasks(), wanted_next);
        for task in worker.scratch.tasks() {
            let column = &mut page.columns[task.code];
            let left = column.written & task.besides_transforms(whole);
            if left != 0 {
                by_channel!(task.code, host.write(task, left));
            }
        }
        // One channel's setter may touch another's value, so nothing is read back before all is written.
        for task in worker.scratch.tasks() {
            let column = &mut page.columns[task.code];
            column.recorded &= !column.written;
            let unchecked = column.written & column.reading & !kept;
            if unchecked != 0 {
                by_channel!(task.code, host.read_back(column, task, unchecked));
            }
        }
        worker.finish(page, due, pass.frame.level);
    }
    if let Some(worker) = worker {
        workers.put_back(worker);
    }
}

impl Page {
    #[inline]
    pub(super) fn is_busy(&self) -> bool {
        (self.stale | self.watched) & self.present != 0
    }
}

impl Worker<Scratch> {
    /// Counts the writes, uses up the deltas, and notes which rows the next apply must look at.
    fn finish(&mut self, page: &mut Page, due: u64, level: SimdLevel) {
        // The wide level brings an instruction that counts bits.
        dispatch!(level, s => self.close(page, due));
    }

    #[inline(always)]
    fn close(&mut self, page: &mut Page, due: u64) {
        let evaluated = page.stale & due;
        page.stale &= !due;
        for task in self.scratch.tasks() {
            let written = page.columns[task.code].written;
            page.written |= written;
            page.stale |= task.unusable;
            self.report.written += written.count_ones() as usize;
            self.report.skipped += (task.rows & !written).count_ones() as usize;
            let channel = Some(Channel::of_code(task.code));
            self.faults.extend(ones(task.spoilt).map(|row| Fault {
                kind: FaultKind::NotFinite,
                subject: page.ids[row].into(),
                channel,
            }));
        }
        page.watched = 0;
        for column in &mut page.columns {
            page.stale |= column.changed & page.present;
            column.changed &= !page.present;
            page.watched |= column.holding() | column.latch & column.reading;
        }
        if page.unseen & evaluated != 0 {
            page.mark_seen(evaluated);
        }
    }
}
