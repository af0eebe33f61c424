//! One page from its live values to the values to write: adopt, commit, resolve, gate.
//!
//! Nothing here is generic over the host, so it is compiled once, with the wide instructions,
//! whatever the user's crate inlines.

use alloc::vec::Vec;

use super::detect::{differing, take_note};
use super::direct::DirectWrite;
use super::gate::Gate;
use super::resolve::{PageLayers, PageSampler, Values};
use super::task::{ANY_CODE, Task};
use super::tweens::{Phase, tween_transforms};
use crate::channel::{Channel, by_width};
use crate::eval::Frame;
use crate::layer::{BLOCKS, PageStacks};
use crate::report::Fault;
use crate::simd::{Mask, Simd, Wide, dispatch, outline};
use crate::support::ones;
use crate::target::adopt::{HostWrites, adopt};
use crate::target::column::{Column, ColumnData, Rows};
use crate::target::page::{Page, blocks_of, each_block, lanes_of};

/// What a thread needs to work on pages.
#[derive(Clone, Debug, Default)]
pub(crate) struct ApplyScratch {
    tasks: Vec<Task>,
    task_count: usize,
    sampler: PageSampler,
    values: Values,
    phases: [Phase; BLOCKS],
    pub(super) direct: DirectWrite,
}

impl ApplyScratch {
    #[inline(always)]
    pub(super) fn tasks(&mut self) -> &mut [Task] {
        &mut self.tasks[..self.task_count]
    }

    /// Lists what each channel of a summarised page needs on this turn.
    pub(super) fn plan(&mut self, page: &mut Page, due: u64) {
        if self.tasks.len() < page.columns.len() {
            let blank =
                Task { values: Rows::ZERO, code: 0, read: 0, rows: 0, host_written: 0, unusable: 0, non_finite: 0 };
            self.tasks.resize(page.columns.len(), blank);
        }
        self.task_count = 0;
        for (code, column) in page.columns.iter_mut().enumerate() {
            column.written = 0;
            let wanted = (column.carried | column.changed | column.commits | column.latch) & column.registered & due;
            let read = wanted & column.reading | column.holding() & due;
            if wanted & page.dirty | read != 0 {
                let task = &mut self.tasks[self.task_count];
                (task.code, task.read, task.rows) = (code, read, wanted & page.dirty);
                (task.host_written, task.unusable, task.non_finite) = (0, 0, 0);
                self.task_count += 1;
            }
        }
    }

    /// Leaves the values to write in the tasks, and the rows to write in the columns. Meanwhile it
    /// asks for the memory of the page that comes `next`.
    pub(super) fn evaluate(
        &mut self,
        page: &mut Page,
        next: Option<&Page>,
        frame: &Frame<'_>,
        faults: &mut Vec<Fault>,
    ) {
        let mut rows = 0;
        for task in self.tasks() {
            let column = &mut page.columns[task.code];
            if task.read != 0 {
                let differing = dispatch!(frame.level, s => by_width!(task.channel::<ANY_CODE>(), N => differing::<_, N>(s, column, task)));
                if differing != 0 {
                    take_note(differing, column, task, &page.ids, faults);
                }
            }
            task.rows |= task.host_written;
            rows |= task.rows;
            let adopting = task.usable() & column.adopts & (task.host_written | !column.latch);
            if adopting != 0 {
                let stacks = (&mut page.stacks, page.unseen);
                dispatch!(frame.level, s => by_width!(task.channel::<ANY_CODE>(), N => {
                    take_host_writes::<_, N>(s, adopting, column, task, stacks);
                }));
            }
        }
        page.end_direct(rows);
        let room = (&mut self.tasks[..self.task_count], &mut self.phases);
        if rows != 0 && !dispatch!(frame.level, s => tween_transforms(s, page, room, next, frame)) {
            dispatch!(frame.level, s => self.evaluate_rows(s, page, blocks_of(rows), next, frame));
        }
    }

    #[inline(always)]
    fn evaluate_rows<S: Simd>(&mut self, s: S, page: &mut Page, blocks: u8, next: Option<&Page>, frame: &Frame<'_>) {
        let mut layers = self.sampler.measure(s, page, blocks, next, frame);
        for task in self.tasks[..self.task_count].iter_mut().filter(|task| task.rows != 0) {
            let column = &mut page.columns[task.code];
            let ahead = next.and_then(|next| next.columns.get(task.code)).map(Column::storage).unwrap_or_default();
            let (stacks, values) = (&page.stacks, &mut self.values);
            match Channel::of_code(task.code) {
                Channel::Position => run::<S, 3, 0>(s, column, ahead, task, stacks, &mut layers, values),
                Channel::Rotation => run::<S, 4, 1>(s, column, ahead, task, stacks, &mut layers, values),
                Channel::Scale => run::<S, 3, 2>(s, column, ahead, task, stacks, &mut layers, values),
                Channel::Color => run::<S, 4, 3>(s, column, ahead, task, stacks, &mut layers, values),
                _ => run::<S, 1, ANY_CODE>(s, column, ahead, task, stacks, &mut layers, values),
            }
        }
        layers.prefetch_layers();
    }
}

/// Takes one channel through the stages. Each stage is a short loop over the blocks, whose rounds
/// the processor can overlap; taking each block through all stages would leave it waiting.
#[inline(never)]
fn run<S: Simd, const N: usize, const CODE: usize>(
    s: S,
    column: &mut Column,
    ahead: ColumnData<'_>,
    task: &mut Task,
    stacks: &PageStacks,
    layers: &mut PageLayers<'_>,
    values: &mut Values,
) {
    outline!(s, {
        layers.resolve::<S, N>(s, task.channel::<CODE>(), task.rows, (column, ahead), stacks, values);
        let (mut gate, usable, [last, _]) = (Gate::default(), task.usable(), column.blocks_mut::<N>());
        for block in each_block(blocks_of(usable)) {
            ahead.prefetch_last(block, N);
            let (usable, value) = (Mask::of(s, lanes_of(usable, block)), Wide::load(s, &values[block].0));
            gate.admit(s, block, usable, value, &mut last[block], &mut task.values);
        }
        gate.decide::<S, N>(s, column, task);
    });
}

#[inline(never)]
fn take_host_writes<S: Simd, const N: usize>(
    s: S,
    rows: u64,
    column: &mut Column,
    task: &Task,
    (stacks, unseen): (&mut PageStacks, u64),
) {
    let channel = task.channel::<ANY_CODE>();
    for block in each_block(blocks_of(rows)) {
        let mut live = *task.values.block(block);
        if let Some(record) = &column.record {
            ones(lanes_of(task.host_written, block)).for_each(|lane| live[lane] = record.block(block)[lane]);
        }
        let (written, gained) = (lanes_of(rows & column.latch, block), lanes_of(rows & !column.latch, block));
        let follow = lanes_of(column.following(), block);
        let host_written =
            HostWrites { channel, written, gained, follow, before: task.values.block(block), live: &live };
        let [_, bases] = column.blocks_mut::<N>();
        adopt::<S, N>(s, &host_written, &mut bases[block], stacks.levels_mut(block), lanes_of(unseen, block));
    }
}
