//! Reading and writing the host's rows: the only code of a frame that is generic over its types.

use alloc::vec::Vec;

use super::column::Column;
use super::kernel::{Scratch, Task};
use super::page::{Page, ROWS};
use super::{Fault, FaultKind, Report, Targets};
use crate::channel::{Channel, Raw};
use crate::error::Result;
use crate::host::{Columns, Segment, SplitColumns, read, write};
use crate::sample::Frame;
use crate::support::{Executor, Lock, ones, run_jobs};

/// A job takes about ten microseconds.
const PAGES_PER_JOB: usize = 32;
/// With less to do than this, waking another thread costs more than it saves.
const MIN_PARALLEL_PAGES: usize = 64;

/// One apply.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) frame: Frame<'a>,
    pub(crate) tick: u64,
}

/// What one thread gathers as it works.
#[derive(Clone, Debug, Default)]
pub(super) struct Worker {
    scratch: Scratch,
    report: Report,
    faults: Vec<Fault>,
}

impl Targets {
    pub(crate) fn apply<C: SplitColumns>(
        &mut self,
        segments: &mut [Segment<'_, C>],
        pass: Pass<'_>,
        executor: &dyn Executor,
    ) -> Result<Report> {
        let busy = self.prepare(segments)?;
        let count = self
            .spans
            .iter()
            .filter(|span| span.segment.is_some())
            .map(|span| span.rows.div_ceil(PAGES_PER_JOB * ROWS));
        let count = if busy < MIN_PARALLEL_PAGES { 1 } else { count.sum() };
        let jobs = lent_pages(&mut self.pages, &self.spans, segments).flat_map(|whole| {
            let mut rest = Some(whole);
            core::iter::from_fn(move || {
                let (pages, columns) = rest.take()?;
                if pages.len() <= PAGES_PER_JOB {
                    return Some((pages, columns));
                }
                let (pages, columns) = (pages.split_at_mut(PAGES_PER_JOB), columns.split_rows(PAGES_PER_JOB * ROWS));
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
        let (mut report, lending_faults) =
            (Report { absent: self.len() - self.lent, ..Report::default() }, self.faults.len());
        self.workers.with(|workers| {
            for worker in workers {
                report += core::mem::take(&mut worker.report);
                self.faults.append(&mut worker.faults);
            }
        });
        // Which worker found which depends on the threads.
        self.faults[lending_faults..].sort_unstable_by_key(|fault| (fault.subject, fault.channel));
        Report { faults: self.faults.len(), ..report }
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

fn work<C: Columns>(workers: &Lock<Vec<Worker>>, pages: &mut [Page], mut columns: C, pass: &Pass<'_>) {
    let mut worker = None;
    for (index, page) in pages.iter_mut().enumerate().filter(|(_, page)| page.is_busy()) {
        let worker = worker.get_or_insert_with(|| workers.with(Vec::pop).unwrap_or_default());
        let (due, mut host) = (page.due(pass.tick), Host { columns: &mut columns, first: index * ROWS });
        worker.scratch.plan(page, due, &pass.frame);
        host.gather(page, worker);
        worker.scratch.evaluate(page, &pass.frame);
        host.scatter(page, worker.scratch.tasks());
        worker.finish(page, due);
    }
    if let Some(worker) = worker {
        workers.with(|workers| workers.push(worker));
    }
}

/// Runs `$body` with `$channel` as a constant where it can be one, so that the accessors inline.
macro_rules! by_channel {
    ($code:expr, $channel:ident => $body:expr) => {
        by_channel!($code, $channel => $body, Position Rotation Scale Color Visibility)
    };
    ($code:expr, $channel:ident => $body:expr, $($fixed:ident)*) => {
        match Channel::of_code($code) {
            $(Channel::$fixed => {
                let $channel = Channel::$fixed;
                $body
            })*
            $channel @ Channel::Float(_) => $body,
        }
    };
}

/// The host's rows for one page.
struct Host<'a, C> {
    columns: &'a mut C,
    first: usize,
}

/// Visits the rows of a set, by counting if it has them all.
#[inline(always)]
fn each_row(rows: u64, mut visit: impl FnMut(usize)) {
    if rows == u64::MAX {
        for row in 0..ROWS {
            visit(row);
        }
    } else {
        for row in ones(rows) {
            visit(row % ROWS);
        }
    }
}

#[inline(always)]
fn same_bits(a: &Raw, b: &Raw) -> bool {
    bytemuck::cast::<Raw, u128>(*a) == bytemuck::cast::<Raw, u128>(*b)
}

impl<C: Columns> Host<'_, C> {
    /// Brings the records up to date, and notes where the host has written.
    #[inline]
    fn gather(&mut self, page: &mut Page, worker: &mut Worker) {
        for task in worker.scratch.tasks().iter_mut().filter(|task| task.read != 0) {
            let Some(record) = &mut page.columns[task.code].record else { continue };
            by_channel!(task.code, channel => each_row(task.read, #[inline(always)] |row| {
                match read(&self.columns.row(self.first + row), channel) {
                    Some(live) if same_bits(&live, &record.0[row]) => {}
                    Some(live) if channel.check_live(live).is_ok() => {
                        task.values.0[row] = core::mem::replace(&mut record.0[row], live);
                        task.outside |= 1 << row;
                    }
                    live => {
                        task.unusable |= 1 << row;
                        let subject = page.ids[row].into();
                        worker.faults.extend(live.map(|_| Fault { kind: FaultKind::BadHostValue, subject, channel: Some(channel) }));
                    }
                }
            }));
        }
    }

    /// Writes, and reads back what the host made of it.
    #[inline]
    fn scatter(&mut self, page: &mut Page, tasks: &[Task]) {
        // Whole transforms go row by row, which visits each of the host's structs once.
        let mut whole = 0;
        if let ([position, rotation, scale, ..], [p, r, s, ..]) = (tasks, &page.columns[..])
            && scale.code == Channel::Scale.code()
        {
            whole = p.written & r.written & s.written;
            each_row(
                whole,
                #[inline(always)]
                |row| {
                    let mut host = self.columns.row(self.first + row);
                    write(&mut host, Channel::Position, &position.values.0[row]);
                    write(&mut host, Channel::Rotation, &rotation.values.0[row]);
                    write(&mut host, Channel::Scale, &scale.values.0[row]);
                },
            );
        }
        for task in tasks {
            let left =
                page.columns[task.code].written & if task.code <= Channel::Scale.code() { !whole } else { u64::MAX };
            by_channel!(task.code, channel => each_row(left, #[inline(always)] |row| {
                write(&mut self.columns.row(self.first + row), channel, &task.values.0[row]);
            }));
        }
        for task in tasks {
            let Column { written, reading, record: Some(record), .. } = &mut page.columns[task.code] else { continue };
            by_channel!(task.code, channel => each_row(*written & *reading, #[inline(always)] |row| {
                record.0[row] = read(&self.columns.row(self.first + row), channel).unwrap_or(task.values.0[row]);
            }));
        }
    }
}

impl Page {
    #[inline]
    pub(super) fn is_busy(&self) -> bool {
        (self.stale | self.watched) & self.present != 0
    }
}

impl Worker {
    /// Counts the writes, uses up the deltas, and notes which rows the next apply must look at.
    fn finish(&mut self, page: &mut Page, due: u64) {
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
