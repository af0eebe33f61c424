//! One apply: cutting the host's rows into jobs.

use super::kernel::ApplyPass;
use super::steps::ApplyJob;
use crate::error::Result;
use crate::host::{Columns, Segment, SplitColumns};
use crate::layer::ROWS;
use crate::report::Report;
use crate::support::{ADDRESSED_JOBS, Executor, run_jobs};
use crate::target::page::Page;
use crate::target::store::{PageRun, Targets};

/// A job takes at least some ten microseconds.
const PAGES_PER_JOB: usize = 2048 / ROWS;
/// With less to do than this, waking another thread costs more than it saves.
const MIN_PARALLEL_PAGES: usize = 4096 / ROWS;

impl Targets {
    pub(crate) fn apply<C: SplitColumns>(
        &mut self,
        segments: &mut [Segment<'_, C>],
        pass: ApplyPass<'_>,
        executor: &dyn Executor,
    ) -> Result<Report> {
        let busy = self.prepare(segments)?;
        if busy < MIN_PARALLEL_PAGES || executor.is_serial() {
            return Ok(self.apply_uncut(segments, pass));
        }
        let size = PAGES_PER_JOB.max(self.pages.len() / (ADDRESSED_JOBS / 2));
        let lent = self.spans.iter().filter(|span| span.segment.is_some());
        let count = lent.map(|span| span.rows.div_ceil(size * ROWS)).sum();
        let jobs = segments_with_pages(&mut self.pages, &self.spans, segments).flat_map(|whole| {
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
        let job = ApplyJob { workers: &self.workers, tints: &self.tints, pass };
        run_jobs(executor, count, jobs, |(pages, columns)| job.work(pages, columns));
        Ok(self.conclude())
    }

    pub(crate) fn apply_serial<C: Columns>(
        &mut self,
        segments: &mut [Segment<'_, C>],
        pass: ApplyPass<'_>,
    ) -> Result<Report> {
        self.prepare(segments)?;
        Ok(self.apply_uncut(segments, pass))
    }

    /// One job for each segment. Each page but the first of a job has been asked for by the one before it.
    fn apply_uncut<C: Columns>(&mut self, segments: &mut [Segment<'_, C>], pass: ApplyPass<'_>) -> Report {
        let job = ApplyJob { workers: &self.workers, tints: &self.tints, pass };
        for (pages, columns) in segments_with_pages(&mut self.pages, &self.spans, segments) {
            job.work(pages, columns);
        }
        self.conclude()
    }

    /// Checks the segments and mirrors their order. Gives the number of pages that have work.
    fn prepare<C: Columns>(&mut self, segments: &[Segment<'_, C>]) -> Result<usize> {
        segments.iter().try_for_each(Segment::check)?;
        self.mirror(segments.len(), &|index| segments[index].ids)
    }

    fn conclude(&mut self) -> Report {
        let report = self.workers.collect(&mut self.faults);
        Report { absent: self.len() - self.passed, faults: self.faults.len(), ..report }
    }
}

/// Each of the host's segments with the pages that mirror it.
fn segments_with_pages<'a, 'ids, C: Columns>(
    mut pages: &'a mut [Page],
    spans: &'a [PageRun],
    segments: &'a mut [Segment<'ids, C>],
) -> impl Iterator<Item = (&'a mut [Page], C)> + use<'a, 'ids, C> {
    spans.iter().filter_map(move |span| {
        let own = pages.split_off_mut(..span.pages)?;
        let (ids, columns) = segments[span.segment?].take()?;
        Some((&mut own[..ids.len().div_ceil(ROWS)], columns))
    })
}
