//! One page from its bases to the values to write: sample, blend, gate.
//!
//! Nothing here is generic over the host, so it is compiled once, with the wide instructions,
//! whatever the user's crate inlines.

use alloc::vec::Vec;

use super::detect::Found;
use super::gate::decide;
use super::resolve::{StackBlender, resolve};
use super::sample::PageSampler;
use super::task::{Task, by_channel};
use super::view::PageView;
use crate::channel::Channel;
use crate::eval::Frame;
use crate::report::{Fault, FaultKind};
use crate::simd::{Simd, dispatch};
use crate::support::{Counter, Lookahead};
use crate::target::column::Column;
use crate::target::group_records::GroupTint;
use crate::target::page::{Due, Page};
use crate::target::rows::RowSet;
use crate::time::Ticks;
use crate::workers::Worker;

/// One apply.
#[derive(Clone, Copy)]
pub(crate) struct ApplyPass<'a> {
    pub(crate) frame: Frame<'a>,
    pub(crate) ticks: Ticks,
}

/// The page that comes after the one in hand, if any.
pub(super) struct NextPage<'a> {
    pub(super) page: Option<&'a Page>,
    /// Asks the host for a few more of its rows of that page.
    pub(super) prefetch_host: &'a mut dyn FnMut(),
}

/// What a thread needs to work on pages.
#[derive(Clone, Debug, Default)]
pub(crate) struct ApplyScratch {
    /// One for each column of the page in hand that is awake.
    pub(super) tasks: Vec<Task>,
    pub(super) found: Found,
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
    #[cfg(feature = "validate")]
    pub(crate) fn take_counts(&mut self) -> [usize; 3] {
        let LayerScratch { sampler, sole_rows, blended_rows, .. } = &mut self.layers;
        [sampler.blocks_measured.take(), sole_rows.take(), blended_rows.take()]
    }

    /// Lists what each channel of a page needs on this turn.
    #[inline(never)]
    pub(super) fn plan(&mut self, page: &mut Page, pass: &ApplyPass<'_>) -> Due {
        dispatch!(pass.frame.level, _s => {
            if page.edited.any() {
                page.summarise(pass.frame.layers);
            }
            let due = page.due(pass.ticks);
            self.tasks.clear();
            for code in page.awake.codes() {
                let task = Task::new(code, &page.columns[code], page, &due);
                if page.columns[code].last.is_empty() && (task.read | task.rows | task.off_turn).any() {
                    page.columns[code].split_last(Channel::of_code(code));
                }
                self.tasks.push(task);
            }
            due
        })
    }
}

impl Worker<ApplyScratch> {
    /// Leaves the values and the rows to write in the columns. Meanwhile it asks for the memory of the page that
    /// comes `next`.
    #[inline(never)]
    pub(super) fn evaluate(
        &mut self,
        page: &mut Page,
        next: NextPage<'_>,
        due: &Due,
        tints: &[GroupTint],
        frame: &Frame<'_>,
    ) {
        dispatch!(frame.level, s => self.evaluate_with(s, page, next, due, tints, frame));
    }

    #[inline(always)]
    fn evaluate_with<S: Simd>(
        &mut self,
        s: S,
        page: &mut Page,
        next: NextPage<'_>,
        due: &Due,
        tints: &[GroupTint],
        frame: &Frame<'_>,
    ) {
        let (ApplyScratch { tasks, layers, .. }, mut layered) = (&mut self.scratch, RowSet::NONE);
        for task in tasks.iter_mut() {
            layered |= layers.choose_routes(task, &mut page.columns[task.code]);
        }
        let roots = page.roots.0.as_deref();
        let mut view = PageView {
            stacks: &page.stacks,
            roots,
            tints,
            frame,
            ahead: Lookahead::default(),
            prefetch_host: next.prefetch_host,
        };
        if let Some(next) = next.page {
            next.list_reads(&mut view.ahead);
        }
        if layered.any() {
            layers.sampler.measure(s, &layered, &mut view);
            layers.sampler.sample_transforms(s, tasks, &mut page.columns, &mut view);
        }

        page.dirty &= !due.on_all_channels();
        for task in tasks.iter_mut() {
            let column = &mut page.columns[task.code];
            by_channel!(task.code, KIND, N => layers.evaluate_channel::<S, KIND, N>(s, task, column, &mut view));
            decide(s, task, column);
            page.written |= column.written;
            page.dirty |= task.unusable;
            self.report.written += column.written.count();
            self.report.skipped += (task.rows & !column.written).count();
            if task.non_finite.any() {
                let fault = |row: usize| Fault {
                    kind: FaultKind::NotFinite,
                    subject: page.ids[row].into(),
                    channel: Some(Channel::of_code(task.code)),
                };
                self.faults.extend(task.non_finite.iter().map(fault));
            }
        }
        view.ahead.finish();
        page.close();
    }
}

impl LayerScratch {
    /// Sorts the rows that have layers into those with a sole one and those to be blended, and gives them all.
    #[inline(always)]
    fn choose_routes(&mut self, task: &mut Task, column: &mut Column) -> RowSet {
        let layered = task.usable() & column.carried | (task.rows | task.off_turn) & column.commits;
        task.sole = layered & !(column.stacked | column.commits | column.with_deltas());
        task.blended = layered & !task.sole;
        task.has_blended = task.blended.any();
        task.has_tolerant = column.uses_epsilon(Channel::of_code(task.code).width()).any();
        column.reads_bases = false;
        self.sole_rows.add(task.sole.count());
        self.blended_rows.add(task.blended.count());
        layered
    }

    /// Takes the rows of one channel to the gate, each by its route.
    #[inline(always)]
    fn evaluate_channel<S: Simd, const KIND: usize, const N: usize>(
        &mut self,
        s: S,
        task: &mut Task,
        column: &mut Column,
        page: &mut PageView<'_, '_>,
    ) {
        let layered = task.sole | task.blended;
        if layered.any() {
            self.sampler.sample::<S, KIND, N>(s, task, column, page);
        }
        if task.has_blended {
            resolve::<S, KIND, N>(s, task, task.blended, Some((&mut self.blender, &self.sampler.kept)), column, page);
        }
        if (task.usable() & !layered).any() {
            resolve::<S, KIND, N>(s, task, task.usable() & !layered, None, column, page);
        }
    }
}

impl Page {
    /// Uses up the deltas, and notes which rows and columns the next apply must look at.
    #[inline(always)]
    fn close(&mut self) {
        if (self.unseen & self.present).any() {
            self.mark_seen(self.present);
        }
        self.watched = RowSet::NONE;
        for code in core::mem::take(&mut self.awake).codes() {
            let column = &mut self.columns[code];
            self.dirty |= column.with_deltas() & self.present;
            column.changed &= !self.present;
            column.marked &= !self.present;
            self.watched |= column.holding() | column.latch & column.reading;
            if !column.is_idle() {
                self.awake.insert(code);
            }
        }
    }
}
