//! One block of the page in hand, from its values to the gate or to the blend.
//!
//! The value of an entry that is alone on its channel goes straight on to the gate, whatever its kind and its
//! blend. The others wait to be [blended](super::resolve).

use super::gate::admit;
use super::task::Task;
use crate::channel::{Algebra, Channel, Channels};
use crate::eval::{Pass, Sample, add, blend, blend_weights, roles_of};
use crate::layer::{ADDITIVE, BlockInfo, Headers, Kind, PARTIAL, Shape};
use crate::simd::{Block, F, Packed, Simd, Wide, WideFlags, outline};
use crate::target::column::Column;

/// The values of one channel of one block that wait to be blended.
#[derive(Clone, Debug, Default)]
pub(super) struct Kept {
    pub(super) values: Block<4>,
    pub(super) lanes: u8,
}

/// Tells apart the channels of a tween of a whole transform. Any other block has one channel in hand at a time.
#[inline(always)]
pub(super) fn part_of(shape: Shape, channel: Channel) -> usize {
    if shape.channels == Channels::TRANSFORM { channel.code() % 3 } else { 0 }
}

/// What the channels of one block share on their way.
#[derive(Clone, Copy)]
pub(super) struct Router<'a> {
    info: &'a BlockInfo,
    headers: &'a Headers,
    /// The lanes at full weight that replace the value beneath them, and those that add to it.
    replacing: u8,
    adding: u8,
}

impl<'a> Router<'a> {
    #[inline(always)]
    pub(super) fn new<S: Simd>(s: S, info: &'a BlockInfo, headers: &'a Headers) -> Self {
        let full = F::load(s, blend_weights(headers)).equals(1.0).lanes();
        let flags = WideFlags::load(s, &headers.flags);
        let (additive, shows_beneath) = (flags.all(ADDITIVE).lanes(), flags.any(ADDITIVE | PARTIAL).lanes());
        let additive = if headers.shape.kind == Kind::Offset { 0 } else { additive };
        // Seeing where these come from, the compiler would redo each test of them on whole registers.
        let [replacing, adding] = core::hint::black_box([full & !shows_beneath, full & additive]);
        Self { info, headers, replacing, adding }
    }

    /// Sends the values of some lanes to the gate, or keeps them for the blend.
    #[inline(always)]
    pub(super) fn route<S: Simd, const KIND: usize, const N: usize>(
        &self,
        lanes: u8,
        value: Wide<S, N>,
        task: &mut Task,
        column: &mut Column,
        kept: &mut [[Kept; 3]],
    ) {
        let (s, channel) = (value.0[0].simd(), task.channel::<KIND>());
        if task.has_blended {
            let kept = &mut kept[self.info.block as usize][part_of(self.headers.shape, channel)];
            kept.lanes = lanes;
            value.store(&mut kept.values.0);
        }
        let sole = lanes & task.sole.lanes_of(s, &self.info.rows);
        if sole != 0 {
            let value = self.over_base(channel.algebra(), sole, value, column);
            admit(task, column, &self.info.rows, sole, value);
        }
    }

    /// The result of the entries in some lanes, each alone over its base.
    #[inline(always)]
    fn over_base<S: Simd, const N: usize>(
        &self,
        algebra: Algebra,
        lanes: u8,
        value: Wide<S, N>,
        column: &mut Column,
    ) -> Packed<S, N> {
        let s = value.0[0].simd();
        // The base stays out of the cache where the layer replaces it.
        if lanes & !self.replacing == 0 && algebra != Algebra::Switch {
            return Packed::of(value);
        }
        column.reads_bases = true;
        let base = column.bases.gather::<S, N>(s, &self.info.rows);
        if lanes & !self.adding == 0 && algebra != Algebra::Switch {
            return add_wide(algebra, base, value);
        }
        let (mut own, mut result) = (Block::<4>::ZERO, Block::<N>::ZERO);
        value.store(&mut own.0);
        base.to_wide().store(&mut result.0);
        blend_alone(s, algebra, self.headers, lanes, &own, &mut result);
        Packed::of(Wide::load(s, &result.0))
    }
}

/// [`add`] on a packed value. Only a rotation needs its axes apart.
#[inline(always)]
fn add_wide<S: Simd, const N: usize>(algebra: Algebra, x: Packed<S, N>, change: Wide<S, N>) -> Packed<S, N> {
    match algebra {
        Algebra::Rotation => Packed::of(add(algebra, x.to_wide(), change)),
        _ => Packed(add(algebra, x.0, Packed::of(change).0)),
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
