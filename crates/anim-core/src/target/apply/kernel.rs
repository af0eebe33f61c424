//! One page from its live values to the values to write: adopt, sample, blend, gate.
//!
//! Nothing here is generic over the host, so it is compiled once, with the wide instructions,
//! whatever the user's crate inlines.

use alloc::vec::Vec;

use super::detect::{adopt, take_note};
use super::gate::decide;
use super::resolve::{StackBlender, resolve};
use super::sample::PageSampler;
use super::task::{Task, by_channel};
use super::view::PageView;
use crate::channel::{Channel, Raw, by_width};
use crate::eval::Frame;
use crate::report::{Fault, FaultKind};
use crate::simd::{Simd, dispatch};
use crate::support::{Counter, ones};
use crate::target::column::Column;
use crate::target::lookahead::Lookahead;
use crate::target::page::{Page, wake_column};
use crate::time::Ticks;
use crate::workers::Worker;

/// One apply.
#[derive(Clone, Copy)]
pub(crate) struct ApplyPass<'a> {
    pub(crate) frame: Frame<'a>,
    pub(crate) ticks: Ticks,
}

/// What a thread needs to work on pages.
#[derive(Clone, Debug, Default)]
pub(crate) struct ApplyScratch {
    tasks: Vec<Task>,
    task_count: usize,
    layers: LayerScratch,
}

#[derive(Clone, Debug, Default)]
struct LayerScratch {
    sampler: PageSampler,
    blender: StackBlender,
    sole_rows: Counter,
    blended_rows: Counter,
}

impl ApplyScratch {
    #[inline(always)]
    pub(super) fn tasks(&mut self) -> &mut [Task] {
        &mut self.tasks[..self.task_count]
    }

    #[cfg(feature = "validate")]
    pub(crate) fn take_counts(&mut self) -> [usize; 3] {
        let LayerScratch { sampler, sole_rows, blended_rows, .. } = &mut self.layers;
        [sampler.blocks_measured.take(), sole_rows.take(), blended_rows.take()]
    }

    /// Lists what each channel of a summarised page needs on this turn. There is a task for each column that is awake.
    #[inline]
    pub(super) fn plan(&mut self, page: &Page, due: u64) {
        self.task_count = page.awake.len();
        if self.tasks.len() < self.task_count {
            self.tasks.resize(self.task_count, Task::BLANK);
        }
        for ((code, column), task) in page.awake_codes().zip(&page.columns[page.awake_codes()]).zip(&mut self.tasks) {
            let wanted = (column.driven() | column.commits | column.latch) & column.registered & due;
            (task.code, task.rows) = (code, wanted & page.dirty);
            task.read = wanted & column.reading | column.holding() & due;
            (task.host_written, task.unusable, task.non_finite, task.unmoved, task.unchecked) = (0, 0, 0, 0, 0);
        }
    }
}

impl Worker<ApplyScratch> {
    /// Leaves the values and the rows to write in the columns. Meanwhile it asks for the memory of the page that
    /// comes `next`.
    pub(super) fn evaluate(
        &mut self,
        page: &mut Page,
        next: Option<&Page>,
        due: u64,
        tints: &[Raw],
        frame: &Frame<'_>,
    ) {
        dispatch!(frame.level, s => self.evaluate_with(s, page, next, due, tints, frame));
    }

    #[inline(always)]
    fn evaluate_with<S: Simd>(
        &mut self,
        s: S,
        page: &mut Page,
        next: Option<&Page>,
        due: u64,
        tints: &[Raw],
        frame: &Frame<'_>,
    ) {
        let (ApplyScratch { tasks, task_count, layers }, codes) = (&mut self.scratch, page.awake_codes());
        let (tasks, columns, mut layered) = (&mut tasks[..*task_count], &mut page.columns[codes], 0);
        for (task, column) in tasks.iter_mut().zip(&mut *columns) {
            if task.host_written != 0 {
                take_note(column, task, &page.ids, &mut self.faults);
            }
            if task.rows != 0 {
                column.split_last();
            }
            if task.usable() & column.adopts & (task.host_written | !column.latch) != 0 {
                let channel = Channel::of_code(task.code);
                by_width!(channel, N => adopt::<S, N>(s, column, task, &mut page.stacks, page.unseen));
            }
            layered |= layers.choose_routes(task, column);
        }

        let roots = page.roots.as_deref();
        let mut view = PageView { stacks: &page.stacks, roots, tints, frame, ahead: Lookahead::default() };
        if let Some(next) = next {
            view.ahead.plan(next);
        }
        if layered != 0 {
            layers.sampler.measure(s, &page.stacks.pool, layered, &mut view.ahead, frame);
            layers.sampler.sample(s, tasks, columns, &mut view);
        }

        let evaluated = page.dirty & due;
        page.dirty &= !due;
        for (task, column) in tasks.iter_mut().zip(columns) {
            view.ahead.fetch();
            if task.usable() != task.sole || task.sole != 0 && layers.sampler.has_clips {
                by_channel!(task.code, KIND, N => layers.finish_channel::<S, KIND, N>(s, task, column, &mut view));
            }
            decide(s, task, column);
            page.written |= column.written;
            page.dirty |= task.unusable;
            self.report.written += column.written.count_ones() as usize;
            self.report.skipped += (task.rows & !column.written).count_ones() as usize;
            for row in ones(task.non_finite) {
                let (subject, channel) = (page.ids[row].into(), Some(Channel::of_code(task.code)));
                self.faults.push(Fault { kind: FaultKind::NotFinite, subject, channel });
            }
        }
        view.ahead.finish();
        page.close(evaluated);
    }
}

impl LayerScratch {
    /// Sorts the rows that have layers into those with a sole one and those to be blended, and gives them all.
    #[inline(always)]
    fn choose_routes(&mut self, task: &mut Task, column: &mut Column) -> u64 {
        let layered = task.usable() & (column.carried | column.commits);
        task.sole = layered & !(column.stacked | column.commits | column.changed);
        task.blended = layered & !task.sole;
        column.reads_bases = false;
        self.sole_rows.add(task.sole.count_ones() as usize);
        self.blended_rows.add(task.blended.count_ones() as usize);
        layered
    }

    /// Takes to the gate what is left of one channel once the procedural blocks are sampled.
    #[inline(always)]
    fn finish_channel<S: Simd, const KIND: usize, const N: usize>(
        &mut self,
        s: S,
        task: &mut Task,
        column: &mut Column,
        page: &mut PageView<'_, '_>,
    ) {
        let layered = task.sole | task.blended;
        if layered != 0 && self.sampler.has_clips {
            self.sampler.sample_clips::<S, KIND, N>(s, task, column, page);
        }
        if task.blended != 0 {
            resolve::<S, KIND, N>(s, task, task.blended, Some((&mut self.blender, &self.sampler)), column, page);
        }
        if task.usable() != layered {
            resolve::<S, KIND, N>(s, task, task.usable() & !layered, None, column, page);
        }
    }
}

impl Page {
    /// Uses up the deltas, and notes which rows and columns the next apply must look at.
    #[inline(always)]
    fn close(&mut self, evaluated: u64) {
        if self.unseen & evaluated != 0 {
            self.mark_seen(evaluated);
        }
        let codes = self.awake_codes();
        (self.watched, self.awake) = (0, 0..0);
        for code in codes {
            let column = &mut self.columns[code];
            self.dirty |= column.changed & self.present;
            column.changed &= !self.present;
            self.watched |= column.holding() | column.latch & column.reading;
            if !column.is_idle() {
                wake_column(&mut self.awake, code);
            }
        }
    }
}
