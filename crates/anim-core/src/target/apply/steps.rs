//! One job of an apply: taking each page through its steps.

use super::host_io::Host;
use super::kernel::ApplyScratch;
use super::task::by_channel;
use crate::channel::Channel;
use crate::eval::Frame;
use crate::host::Columns;
use crate::report::{Fault, FaultKind};
use crate::simd::dispatch;
use crate::support::ones;
use crate::target::page::Page;
use crate::time::Ticks;
use crate::workers::{Worker, Workers};

/// One apply.
#[derive(Clone, Copy)]
pub(crate) struct ApplyPass<'a> {
    pub(crate) frame: Frame<'a>,
    pub(crate) ticks: Ticks,
}

pub(super) fn work<C: Columns>(workers: &Workers<ApplyScratch>, pages: &mut [Page], columns: C, pass: &ApplyPass<'_>) {
    let (mut host, mut worker) = (Host { columns, page: 0 }, None);
    for index in 0..pages.len() {
        let [page, rest @ ..] = &mut pages[index..] else { break };
        if let Some(later) = rest.get(2) {
            later.prefetch_head();
        }
        if let Some(later) = rest.get(1).filter(|later| later.is_busy()) {
            later.prefetch_index();
        }
        if !page.is_busy() {
            continue;
        }
        let worker = &mut **worker.get_or_insert_with(|| workers.take());
        let (due, next) = (page.due(pass.ticks), rest.first().filter(|next| next.is_busy()));
        host.page = index as u32;
        if page.edited != 0 {
            page.summarise(&pass.frame);
        }
        let has_direct = page.direct & page.dirty & due != 0;
        if has_direct {
            worker.scratch.direct.evaluate(page, next, due, &pass.frame, &mut worker.report);
            // Whichever write comes last asks for the next page.
            host.write_direct(&worker.scratch.direct, next.filter(|_| !page.is_busy()).map_or(0, Page::wanted));
        }
        if page.is_busy() {
            worker.take_through(&mut host, (page, next), due, &pass.frame);
        } else {
            page.columns.iter_mut().for_each(|column| column.written = 0);
        }
        if has_direct {
            page.columns
                .iter_mut()
                .zip(worker.scratch.direct.written)
                .for_each(|(column, rows)| column.written |= rows);
        }
    }
    if let Some(worker) = worker {
        workers.put_back(worker);
    }
}

impl Worker<ApplyScratch> {
    /// The general way: read, evaluate, write, read back.
    fn take_through<C: Columns>(
        &mut self,
        host: &mut Host<C>,
        (page, next): (&mut Page, Option<&Page>),
        due: u64,
        frame: &Frame<'_>,
    ) {
        self.scratch.plan(page, due);
        let whole = host.read_transforms(self.scratch.tasks());
        for task in self.scratch.tasks() {
            let left = task.read & task.besides_transforms(whole);
            if left != 0 {
                by_channel!(task.code, host.read(task, left));
            }
        }
        self.scratch.evaluate(page, next, frame, &mut self.faults);
        let (whole, kept) = host.write_transforms(page, self.scratch.tasks(), next.map_or(0, Page::wanted));
        for task in self.scratch.tasks() {
            let column = &mut page.columns[task.code];
            let left = column.written & task.besides_transforms(whole);
            if left != 0 {
                by_channel!(task.code, host.write(task, left));
            }
        }
        // One channel's setter may touch another's value, so nothing is read back before all is written.
        for task in self.scratch.tasks() {
            let column = &mut page.columns[task.code];
            column.recorded &= !column.written;
            let unchecked = column.written & column.reading & !kept;
            if unchecked != 0 {
                by_channel!(task.code, host.read_back(column, task, unchecked));
            }
        }
        self.finish(page, due, frame);
    }

    /// Counts the writes, uses up the deltas, and notes which rows the next apply must look at.
    fn finish(&mut self, page: &mut Page, due: u64, frame: &Frame<'_>) {
        let mut tweens = page.sole_tweens & page.dirty & due;
        if tweens != 0 {
            tweens &= self.scratch.tasks().iter().fold(page.can_go_direct(), |rows, task| rows & !task.non_finite);
        }
        if tweens != 0 {
            page.digest(tweens, frame);
        }
        // The wide level brings an instruction that counts bits.
        dispatch!(frame.level, s => self.close(page, due));
    }

    #[inline(always)]
    fn close(&mut self, page: &mut Page, due: u64) {
        let evaluated = page.dirty & due;
        page.dirty &= !due;
        for task in self.scratch.tasks() {
            let written = page.columns[task.code].written;
            page.written |= written;
            page.dirty |= task.unusable;
            self.report.written += written.count_ones() as usize;
            self.report.skipped += (task.rows & !written).count_ones() as usize;
            let channel = Some(Channel::of_code(task.code));
            self.faults.extend(ones(task.non_finite).map(|row| Fault {
                kind: FaultKind::NotFinite,
                subject: page.ids[row].into(),
                channel,
            }));
        }
        page.watched = 0;
        for column in &mut page.columns {
            page.dirty |= column.changed & page.present;
            column.changed &= !page.present;
            page.watched |= column.holding() | column.latch & column.reading;
        }
        if page.unseen & evaluated != 0 {
            page.mark_seen(evaluated);
        }
    }
}
