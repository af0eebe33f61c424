//! Deciding what to write.

use super::column::{Column, Storage};
use super::kernel::Task;
use super::page::{blocks_of, each_block, lanes_of};
use super::resolve::Values;
use crate::simd::{LANES, Mask, Simd, Wide};

/// Under Hold and Correct, a position or scale this near to the live one counts as the same.
const EPSILON: f32 = 1e-5;

/// Compares the values with the last applied and the live ones, hands the task those to write, and
/// moves the latches.
#[inline(always)]
pub(super) fn gate<S: Simd, const N: usize>(
    s: S,
    values: &Values,
    column: &mut Column,
    ahead: Storage<'_>,
    task: &mut Task,
) {
    let usable = task.rows & !task.unusable;
    let (mut finite, mut unmoved) = (0, 0);
    let [last, _] = column.blocks_mut::<N>();
    for block in each_block(blocks_of(usable)) {
        ahead.prefetch_last(block, N);
        let (value, previous) = (Wide::<S, N>::load(s, &values[block]), Wide::load(s, &last[block]));
        let is_finite = value.is_finite().lanes();
        finite |= u64::from(is_finite) << (block * LANES);
        unmoved |= u64::from(value.same_bits(previous).lanes()) << (block * LANES);
        let lanes = lanes_of(usable, block) & is_finite;
        if lanes == u8::MAX { value } else { value.or(Mask::of(s, lanes), previous) }.store(&mut last[block]);
    }

    let driven = column.carried | column.changed;
    let correcting = if N == 3 { column.reading & !column.yielding } else { 0 };
    let ending = correcting & (column.exact | !driven & (column.latch | column.commits));
    // Where neither side has moved, a difference from the live value is the host's own rounding.
    let mut write = usable & finite & (!unmoved | task.outside | ending);
    if let Some(record) = column.record.as_ref().filter(|_| write & column.reading != 0) {
        let (mut same, mut near, lenient) = (0, 0, correcting & !ending);
        for block in each_block(blocks_of(write & column.reading)) {
            let (value, live) =
                (Wide::<S, N>::load(s, &values[block]), Wide::from_rows(s, record.block(block)).resize());
            same |= u64::from(value.same_bits(live).lanes()) << (block * LANES);
            if N == 3 && lenient != 0 {
                near |= u64::from((value - live).dot(value - live).below(EPSILON * EPSILON).lanes()) << (block * LANES);
            }
        }
        write &= !(same & column.reading | near & lenient);
    }
    for block in each_block(blocks_of(write)) {
        *task.values.block_mut(block) = Wide::<S, N>::load(s, &values[block]).resize().to_rows();
    }

    (column.written, task.spoilt) = (write, usable & !finite);
    let owed = task.unusable & (column.latch | column.commits);
    column.latch = column.latch & !task.rows | task.rows & (driven | owed);
    column.exact &= !usable;
}
