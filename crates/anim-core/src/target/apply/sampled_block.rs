//! One block of the page in hand, from its values to the gate or to the blend.
//!
//! The value of an entry that is alone on its channel goes straight on to the gate, whatever its kind and its
//! blend. The others wait here to be [blended](super::resolve).

use super::gate::admit;
use super::task::Task;
use crate::channel::{Algebra, Channel, Channels};
use crate::eval::{ClipRuns, Pass, Progress, Sample, active_lanes, add, blend, blend_weights, roles_of};
use crate::layer::{Entries, Headers, Shape};
use crate::simd::{Block, F, Lanes, Simd, Wide, outline};
use crate::target::column::Column;
use crate::target::rows::RowBatch;

/// One block that has an entry of a row that is evaluated.
#[derive(Clone, Debug)]
pub(super) struct SampledBlock {
    pub(super) block: u32,
    pub(super) first_param: u32,
    pub(super) batch: RowBatch,
    /// The lanes at full weight that replace the value beneath them, and those that add to it.
    pub(super) replacing: u8,
    pub(super) adding: u8,
    pub(super) progress: Progress,
    /// For each [part](part_of) of its shape: the lanes that wait to be blended, and their values.
    pub(super) waiting: [u8; 3],
    pub(super) values: [Block<4>; 3],
    pub(super) clips: ClipRuns,
}

/// Tells apart the channels of a tween of a whole transform. Any other block has one channel in hand at a time.
#[inline(always)]
pub(super) fn part_of(shape: Shape, channel: Channel) -> usize {
    if shape.channels == Channels::TRANSFORM { channel.code() % 3 } else { 0 }
}

impl SampledBlock {
    pub(super) const BLANK: Self = Self {
        block: 0,
        first_param: 0,
        batch: RowBatch::EMPTY,
        replacing: 0,
        adding: 0,
        progress: Progress::NONE,
        waiting: [0; 3],
        values: [Block::ZERO; 3],
        clips: ClipRuns::NONE,
    };

    #[inline(always)]
    pub(super) fn entries<'a>(&self, (headers, params): (&'a [Headers], &'a [Lanes])) -> Entries<'a> {
        Entries { headers: &headers[self.block as usize], params: &params[self.first_param as usize..] }
    }

    /// Samples one channel of a procedural block of this shape, and sends the values on.
    #[inline(always)]
    pub(super) fn sample<S: Simd, const KIND: usize, const N: usize>(
        &mut self,
        s: S,
        shape: Shape,
        entries: Entries<'_>,
        task: &mut Task,
        column: &mut Column,
    ) {
        let (channel, part) = (task.channel::<KIND>(), part_of(shape, task.channel::<KIND>()));
        if self.batch.set & (task.sole | task.blended) != 0 {
            let value = self.progress.value_in::<S, N>(s, shape, entries, channel);
            let lanes = active_lanes(s, entries.headers, channel);
            self.route::<S, KIND, N>(part, entries.headers, lanes, value, task, column);
        }
    }

    /// Sends the values of some lanes to the gate, or keeps them for the blend.
    #[inline(always)]
    pub(super) fn route<S: Simd, const KIND: usize, const N: usize>(
        &mut self,
        part: usize,
        headers: &Headers,
        mut lanes: u8,
        value: Wide<S, N>,
        task: &mut Task,
        column: &mut Column,
    ) {
        let s = value.0[0].simd();
        if self.batch.set & !task.sole != 0 {
            self.waiting[part] = lanes & self.batch.lanes_in(s, task.blended);
            value.store(&mut self.values[part].0);
            lanes &= self.batch.lanes_in(s, task.sole);
        }
        if lanes != 0 {
            let value = self.over_base(task.channel::<KIND>().algebra(), headers, lanes, value, column);
            admit(s, task, column, &self.batch, lanes, value);
        }
    }

    /// The result of the entries in some lanes, each alone over its base.
    #[inline(always)]
    fn over_base<S: Simd, const N: usize>(
        &self,
        algebra: Algebra,
        headers: &Headers,
        lanes: u8,
        value: Wide<S, N>,
        column: &mut Column,
    ) -> Wide<S, N> {
        let s = value.0[0].simd();
        // The base stays out of the cache where the layer replaces it.
        if lanes & !self.replacing == 0 && algebra != Algebra::Switch {
            return value;
        }
        column.reads_bases = true;
        let base = column.bases.gather::<S, N>(s, self.batch);
        if lanes & !self.adding == 0 && algebra != Algebra::Switch {
            return add(algebra, base, value);
        }
        let (mut own, mut result) = (Block::<4>::ZERO, Block::<N>::ZERO);
        value.store(&mut own.0);
        base.store(&mut result.0);
        blend_alone(s, algebra, headers, lanes, &own, &mut result);
        Wide::load(s, &result.0)
    }
}

/// Blends the `values` of some lanes over the bases in `result`, by any blend and at any weight.
#[inline(never)]
fn blend_alone<S: Simd, const N: usize>(
    s: S,
    algebra: Algebra,
    headers: &Headers,
    lanes: u8,
    values: &Block<4>,
    result: &mut Block<N>,
) {
    outline!(s, {
        let (mut sample, bases) =
            (Sample { value: *values, roles: roles_of(s, &headers.flags), ..Sample::default() }, *result);
        sample.weigh(lanes, F::load(s, blend_weights(headers)), None);
        blend::<S, N>(s, algebra, &[sample], Pass::Result, &bases.0, &mut result.0);
    });
}
