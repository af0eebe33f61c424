//! Last applied values that are worked out again instead of being stored.
//!
//! An Exclusive row that tweens a whole transform, and does nothing else, has ten last applied floats
//! that all follow from its eased progress. While a row is in [`Page::implied`], its last rotation holds a
//! [`Trace`] instead, and its last position and scale are out of date. Large scenes wait for memory,
//! and this spares them a quarter of their traffic.
//!
//! Whatever changes such a row's stack or looks at its last values must [spell them out](Page::spell_out) first.

use super::column::Column;
use super::page::{Page, blocks_of, each_block, lanes_of};
use crate::channel::Channel;
use crate::sample::{tween, tween_weights};
use crate::simd::{F, Lanes, Mask, Simd, SimdLevel, Wide, dispatch};
use crate::stack::Plane;

/// The [sum](Wide::sum) of the position, of the rotation and of the scale, and then the eased progress.
/// Another sum proves another value, so the old one is seldom needed.
pub(super) type Trace = [Lanes; 4];

/// The column whose last values hold the traces.
pub(super) const TRACES: usize = Channel::Rotation.code();

/// The value that a trace stands for.
#[inline(always)]
fn traced<S: Simd, const N: usize>(s: S, plane: &Plane, [.., eased]: &Trace, channel: Channel) -> Wide<S, N> {
    let weights = if N == 4 { tween_weights(s, plane, eased) } else { Wide::splat(s, [0.0; 4]) };
    tween(s, plane, eased, weights, channel)
}

/// The sum of a value, and those of the `lanes` in which it is the value that a trace stands for.
#[inline(always)]
pub(super) fn compare<S: Simd, const N: usize>(
    s: S,
    (plane, lanes): (&Plane, u8),
    trace: &Trace,
    channel: Channel,
    value: Wide<S, N>,
) -> (F<S>, u8) {
    let sum = value.sum();
    let mut same = lanes & sum.same_bits(F::load(s, &trace[channel.code()])).lanes();
    if same != 0 {
        same &= value.same_bits(traced(s, plane, trace, channel)).lanes();
    }
    (sum, same)
}

impl Page {
    /// Stores the last applied values of those of some rows that are implied.
    #[inline]
    pub(super) fn spell_out(&mut self, rows: u64) {
        if self.implied & rows != 0 {
            self.store_implied(self.implied & rows);
        }
    }

    #[inline(never)]
    fn store_implied(&mut self, rows: u64) {
        self.implied &= !rows;
        dispatch!(SimdLevel::baseline(), s => for block in each_block(blocks_of(rows)) {
            let (plane, trace) = (self.stacks.lowest(block), self.columns[TRACES].last::<4>()[block]);
            let lanes = Mask::of(s, lanes_of(rows, block));
            store(&mut self.columns[0], block, lanes, traced::<_, 3>(s, plane, &trace, Channel::Position));
            store(&mut self.columns[1], block, lanes, traced::<_, 4>(s, plane, &trace, Channel::Rotation));
            store(&mut self.columns[2], block, lanes, traced::<_, 3>(s, plane, &trace, Channel::Scale));
        });
    }
}

#[inline(always)]
fn store<S: Simd, const N: usize>(column: &mut Column, block: usize, lanes: Mask<S>, value: Wide<S, N>) {
    value.store_where(lanes, &mut column.blocks_mut::<N>()[0][block]);
}
