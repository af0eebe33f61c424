//! Deciding what to write.

use super::task::Task;
use crate::layer::BLOCKS;
use crate::simd::{LANES, Lanes, Mask, Simd, Wide};
use crate::target::column::{Column, Rows};
use crate::target::page::{blocks_of, each_block};

/// Under Hold and Correct, a position or scale this near to the live one counts as the same.
const EPSILON: f32 = 1e-5;

/// What the values of one channel have turned out to be, with a bit for each row of each block.
#[derive(Clone, Copy, Default)]
pub(super) struct Gate {
    finite: [u8; BLOCKS],
    unmoved: [u8; BLOCKS],
}

impl Gate {
    /// Makes the values of the `usable` lanes of a block the last applied ones, and lays them out for the host.
    #[inline(always)]
    pub(super) fn admit<S: Simd, const N: usize>(
        &mut self,
        s: S,
        block: usize,
        usable: Mask<S>,
        value: Wide<S, N>,
        last: &mut [Lanes; N],
        out: &mut Rows,
    ) {
        let (previous, finite) = (Wide::load(s, last), value.is_finite());
        (self.unmoved[block], self.finite[block]) = (value.same_bits(previous).lanes(), finite.lanes());
        value.or(usable & finite, previous).store(last);
        *out.block_mut(block) = value.resize().to_rows();
    }

    /// Once all blocks are admitted: chooses the rows to write, and moves the latches.
    #[inline(always)]
    pub(super) fn decide<S: Simd, const N: usize>(self, s: S, column: &mut Column, task: &mut Task) {
        let (finite, unmoved) = (u64::from_le_bytes(self.finite), u64::from_le_bytes(self.unmoved));
        let (usable, driven) = (task.usable(), column.carried | column.changed);
        let correcting = column.uses_epsilon(N);
        let ending = correcting & (column.exact | !driven & (column.latch | column.commits));
        // Where neither side has moved, a difference from the live value is the host's own rounding.
        let mut write = usable & finite & (!unmoved | task.host_written | ending);
        if let Some(record) = column.record.as_ref().filter(|_| write & column.recorded != 0) {
            let (mut same, mut near, uses_epsilon, last) = (0, 0, correcting & !ending, column.last::<N>());
            for block in each_block(blocks_of(write & column.recorded)) {
                let (value, live) =
                    (Wide::<S, N>::load(s, &last[block]), Wide::from_rows(s, record.block(block)).resize());
                same |= u64::from(value.same_bits(live).lanes()) << (block * LANES);
                if N == 3 && uses_epsilon != 0 {
                    near |=
                        u64::from((value - live).dot(value - live).below(EPSILON * EPSILON).lanes()) << (block * LANES);
                }
            }
            write &= !(same & column.recorded | near & uses_epsilon);
        }

        (column.written, task.non_finite) = (write, usable & !finite);
        let owed = task.unusable & (column.latch | column.commits);
        column.latch = column.latch & !task.rows | task.rows & (driven | owed);
        column.exact &= !usable;
    }
}
