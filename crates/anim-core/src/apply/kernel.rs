//! One page from its live values to the values to write: adopt, commit, resolve, gate.
//!
//! Nothing here is generic over the host, so it is compiled once, with the wide instructions,
//! whatever the user's crate inlines.

use alloc::vec::Vec;

use super::adopt::{Outside, adopt};
use super::column::{Column, Rows};
use super::page::{BLOCKS, Page, lanes_of};
use crate::blend::{Pass, Samples, add, blend, commit};
use crate::channel::{Algebra, Channel};
use crate::sample::{Frame, Progress, sample_plane, tween};
use crate::simd::{Block, LANES, Lanes, Mask, Simd, Wide, dispatch, outline};
use crate::stack::{Plane, Stacks};

/// Under Hold and Correct, a position or scale this near to the live one counts as the same.
const EPSILON: f32 = 1e-5;

/// One channel of the page in hand. Each `u64` has a bit for each row.
#[derive(Clone, Debug)]
pub(super) struct Task {
    /// On the way in, the old records of the `outside` rows. On the way out, the values to write.
    pub(super) values: Rows,
    pub(super) code: usize,
    /// To be read from the host, and to be evaluated.
    pub(super) read: u64,
    pub(super) rows: u64,
    /// The host has written them.
    pub(super) outside: u64,
    /// The host has no usable value.
    pub(super) unusable: u64,
    /// Our own value is not finite.
    pub(super) spoilt: u64,
}

/// What a thread needs to work on pages.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    tasks: Vec<Task>,
    task_count: usize,
    progress: Vec<Progress>,
    samples: Samples,
}

impl Scratch {
    #[inline(always)]
    pub(super) fn tasks(&mut self) -> &mut [Task] {
        &mut self.tasks[..self.task_count]
    }

    /// Lists what each channel needs on this turn.
    pub(super) fn plan(&mut self, page: &mut Page, due: u64, frame: &Frame<'_>) {
        if page.edited != 0 {
            dispatch!(frame.level, s => page.summarise(s, frame.layers));
        }
        if self.tasks.len() < page.columns.len() {
            let blank = Task { values: Rows::ZERO, code: 0, read: 0, rows: 0, outside: 0, unusable: 0, spoilt: 0 };
            self.tasks.resize(page.columns.len(), blank);
        }
        self.task_count = 0;
        for (code, column) in page.columns.iter_mut().enumerate() {
            column.written = 0;
            let wanted = (column.carried | column.changed | column.commits | column.latch) & column.registered & due;
            let read = wanted & column.reading | column.holding() & due;
            if wanted & page.stale | read != 0 {
                let task = &mut self.tasks[self.task_count];
                (task.code, task.read, task.rows) = (code, read, wanted & page.stale);
                (task.outside, task.unusable, task.spoilt) = (0, 0, 0);
                self.task_count += 1;
            }
        }
    }

    /// Leaves the values to write in the tasks, and the rows to write in the columns.
    pub(super) fn evaluate(&mut self, page: &mut Page, frame: &Frame<'_>) {
        let mut rows = 0;
        for task in self.tasks() {
            task.rows |= task.outside;
            rows |= task.rows;
        }
        if rows != 0 {
            dispatch!(frame.level, s => self.evaluate_rows(s, page, rows, frame));
        }
    }

    #[inline(always)]
    fn evaluate_rows<S: Simd>(&mut self, s: S, page: &mut Page, rows: u64, frame: &Frame<'_>) {
        let (mut starts, mut count) = ([0; BLOCKS], 0);
        for (block, start) in starts.iter_mut().enumerate().filter(|(block, _)| lanes_of(rows, *block) != 0) {
            *start = count;
            for plane in &page.stacks[block].0 {
                if self.progress.len() == count {
                    self.progress.push(Progress::NONE);
                }
                self.progress[count].measure(s, plane, frame);
                count += 1;
            }
        }
        let (stacks, progress, samples) = (&mut page.stacks, &self.progress[..], &mut self.samples);
        let mut layers = PageLayers { stacks, unseen: page.unseen, progress, starts, samples, frame };
        for task in self.tasks[..self.task_count].iter_mut().filter(|task| task.rows != 0) {
            let column = &mut page.columns[task.code];
            // A copy for each of the common channels, in which all that depends on the channel folds away.
            match Channel::of_code(task.code) {
                Channel::Position => run::<S, 3, 0>(s, column, task, &mut layers),
                Channel::Rotation => run::<S, 4, 1>(s, column, task, &mut layers),
                Channel::Scale => run::<S, 3, 2>(s, column, task, &mut layers),
                Channel::Color => run::<S, 4, 3>(s, column, task, &mut layers),
                Channel::Visibility | Channel::Float(_) => run::<S, 1, ANY_CODE>(s, column, task, &mut layers),
            }
        }
    }
}

const ANY_CODE: usize = usize::MAX;

/// The stacks of a page, ready to be sampled.
struct PageLayers<'a> {
    stacks: &'a mut [Stacks; BLOCKS],
    unseen: u64,
    progress: &'a [Progress],
    /// Where the planes of each block start in `progress`.
    starts: [usize; BLOCKS],
    samples: &'a mut Samples,
    frame: &'a Frame<'a>,
}

#[inline(never)]
fn run<S: Simd, const N: usize, const CODE: usize>(
    s: S,
    column: &mut Column,
    task: &mut Task,
    layers: &mut PageLayers<'_>,
) {
    outline!(s, {
        let channel = Channel::of_code(if CODE == ANY_CODE { task.code } else { CODE });
        let driven = column.carried | column.changed;
        let usable = task.rows & !task.unusable;
        let adopting = usable & column.yielding & (task.outside | !column.latch);
        let correcting = if N == 3 { column.reading & !column.yielding } else { 0 };
        let ending = correcting & (column.exact | !driven & (column.latch | column.commits));
        let gate =
            Gate { usable, reading: column.reading, lenient: correcting & !ending, forced: task.outside | ending };

        for block in 0..BLOCKS {
            if lanes_of(task.rows, block) == 0 {
                continue;
            }
            if lanes_of(adopting, block) != 0 {
                take_outside_writes::<S, N>(s, channel, block, adopting, column, task, layers);
            }
            let value = resolve::<S, N>(s, channel, block, task.rows, column, layers);
            gate.pass(s, block, value, column, task);
        }

        let owed = task.unusable & (column.latch | column.commits);
        column.latch = column.latch & !task.rows | task.rows & (driven | owed);
        column.exact &= !usable;
    });
}

#[inline(never)]
fn take_outside_writes<S: Simd, const N: usize>(
    s: S,
    channel: Channel,
    block: usize,
    rows: u64,
    column: &mut Column,
    task: &Task,
    layers: &mut PageLayers<'_>,
) {
    let Some(live) = column.record.as_ref().map(|record| *record.block(block)) else { return };
    let (written, gained) = (lanes_of(rows & column.latch, block), lanes_of(rows & !column.latch, block));
    let follow = lanes_of(column.following(), block);
    let outside = Outside { channel, written, gained, follow, before: task.values.block(block), live: &live };
    adopt::<S, N>(
        s,
        &outside,
        column.block_mut(block, N).1,
        &mut layers.stacks[block].0,
        lanes_of(layers.unseen, block),
    );
}

/// The base with the stack and the delta on top.
#[inline(always)]
fn resolve<S: Simd, const N: usize>(
    s: S,
    channel: Channel,
    block: usize,
    rows: u64,
    column: &mut Column,
    layers: &mut PageLayers<'_>,
) -> Wide<S, N> {
    let (lanes, algebra) = (lanes_of(rows, block), channel.algebra());
    let (carried, commits) = (lanes_of(column.carried, block) & lanes, lanes_of(column.commits, block) & lanes);
    let base = column.block_mut(block, N).1;
    let (planes, progress) = (&layers.stacks[block].0[..], &layers.progress[layers.starts[block]..]);
    let mut value = match (planes, progress) {
        _ if carried | commits == 0 => Wide::load(s, base),
        // The base stays out of the cache when one tween replaces it.
        ([plane], [progress, ..]) if progress.plain && algebra != Algebra::Switch => {
            let value = tween(s, plane, progress, channel);
            if carried == lanes { value } else { value.or(Mask::of(s, carried), Wide::load(s, base)) }
        }
        _ => {
            let mut value = Block::ZERO;
            blend_stacks::<S, N>(
                s,
                channel,
                (planes, progress),
                commits,
                base,
                &mut value,
                layers.samples,
                layers.frame,
            );
            Wide::load(s, &value.0)
        }
    };
    let changed = lanes_of(column.changed, block) & lanes;
    if let Some(changes) = column.changes.as_ref().filter(|_| changed != 0) {
        let mut change = Wide::from_rows(s, changes.block(block));
        let angles = lanes_of(column.angles, block) & changed;
        if algebra == Algebra::Rotation && angles != 0 {
            change = Wide::about(change.resize(), change.0[3]).or(Mask::of(s, angles), change);
        }
        value = add(algebra, value, change.resize()).or(Mask::of(s, changed), value);
    }
    value
}

#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "the borrows come from two structs that the caller has split")]
fn blend_stacks<S: Simd, const N: usize>(
    s: S,
    channel: Channel,
    (planes, progress): (&[Plane], &[Progress]),
    commits: u8,
    base: &mut [Lanes],
    value: &mut Block<N>,
    samples: &mut Samples,
    frame: &Frame<'_>,
) {
    samples.reset(planes.len());
    for (level, (plane, progress)) in planes.iter().zip(progress).enumerate() {
        sample_plane::<S, N>(s, (level, plane, progress), channel, frame, samples);
    }
    if commits != 0 {
        commit::<S, N>(s, channel.algebra(), samples.as_slice(), commits, base);
    }
    Wide::<S, N>::load(s, base).store(&mut value.0);
    blend::<S, N>(s, channel.algebra(), samples.as_slice(), Pass::Result, &mut value.0);
}

/// The rule by which each row is written.
struct Gate {
    usable: u64,
    /// Compared with the live value, and not only with the last applied one.
    reading: u64,
    /// Compared within [`EPSILON`].
    lenient: u64,
    /// Written if they differ from the live value, even though our own has not moved.
    forced: u64,
}

impl Gate {
    #[inline(always)]
    fn pass<S: Simd, const N: usize>(
        &self,
        s: S,
        block: usize,
        value: Wide<S, N>,
        column: &mut Column,
        task: &mut Task,
    ) {
        let (usable, finite) = (lanes_of(self.usable, block), value.is_finite().lanes());
        let lanes = usable & finite;
        task.spoilt |= u64::from(usable & !finite) << (block * LANES);

        let last = column.block_mut(block, N).0;
        let previous = Wide::<S, N>::load(s, last);
        let mut write = lanes & !value.same_bits(previous).lanes();
        if lanes == u8::MAX { value } else { value.or(Mask::of(s, lanes), previous) }.store(last);

        let reading = lanes_of(self.reading, block) & lanes;
        if let Some(record) = column.record.as_ref().filter(|_| reading != 0) {
            let live = Wide::from_rows(s, record.block(block)).resize();
            let mut same = value.same_bits(live).lanes();
            if N == 3 && lanes_of(self.lenient, block) != 0 {
                same |=
                    (value - live).dot(value - live).below(EPSILON * EPSILON).lanes() & lanes_of(self.lenient, block);
            }
            write = (write | reading & lanes_of(self.forced, block)) & !(reading & same);
        }
        if write != 0 {
            column.written |= u64::from(write) << (block * LANES);
            *task.values.block_mut(block) = value.resize().to_rows();
        }
    }
}
