//! Last applied values that are worked out again instead of being stored.
//!
//! An Exclusive row that tweens a whole transform, and does nothing else, has ten last applied floats
//! that all follow from its eased progress. While a row is in [`Page::direct`], its last rotation holds a
//! [`Digest`] instead, its last position and scale are out of date, and it [coasts](super::coast).
//!
//! They must be [spelt out](Page::end_direct) before anything uses them, adds or removes a lane, or changes the
//! lane's words. Retiming the lane and moving the row need not.

use super::column::Column;
use super::page::{Page, blocks_of, each_block, lanes_of};
use crate::channel::Channel;
use crate::eval::{Frame, ease_entries, progress_of, share, tween, tween_weights};
use crate::layer::EntryBlock;
use crate::simd::{F, Lanes, Simd, SimdLevel, Wide, dispatch};

/// The [sum](Wide::sum) of the position, of the rotation and of the scale, and then the eased progress.
/// Another sum proves another value, so the old one is seldom needed.
pub(super) type Digest = [Lanes; 4];

/// The column whose last values hold the digests.
pub(super) const DIGESTS: usize = Channel::Rotation.code();

/// The value that a digest stands for.
#[inline(always)]
fn recompute<S: Simd, const N: usize>(
    s: S,
    entries: &EntryBlock,
    [.., eased]: &Digest,
    channel: Channel,
) -> Wide<S, N> {
    let weights = if N == 4 { tween_weights(s, entries, eased) } else { Wide::splat(s, [0.0; 4]) };
    tween(s, entries, eased, weights, channel)
}

/// The sum of a value. Sets `unmoved` if any of the `lanes` may have the value that a digest stands for.
#[inline(always)]
pub(super) fn compare<S: Simd, const N: usize>(
    s: S,
    (entries, lanes): (&EntryBlock, u8),
    digest: &Digest,
    (channel, value): (Channel, Wide<S, N>),
    unmoved: &mut u8,
) -> F<S> {
    let sum = value.sum();
    if lanes & sum.same_bits(F::load(s, &digest[channel.code()])).lanes() != 0 {
        *unmoved = value.same_bits(recompute(s, entries, digest, channel)).lanes();
    }
    sum
}

impl Page {
    /// The rows that need nothing but their tween.
    #[inline(always)]
    pub(super) fn can_go_direct(&self) -> u64 {
        let Some((transform, others)) = self.columns.split_first_chunk::<3>() else { return 0 };
        let own = |column: &Column| column.registered & !(column.reading | column.changed);
        let idle = |column: &Column| !(column.changed | column.latch | column.holding());
        transform.iter().map(own).chain(others.iter().map(idle)).fold(self.sole_tweens, |all, rows| all & rows)
    }

    /// Replaces the last values of some can_go_direct rows, which this frame has set, by their digests.
    #[inline(never)]
    pub(super) fn digest(&mut self, rows: u64, frame: &Frame<'_>) {
        self.direct |= rows;
        dispatch!(frame.level, s => for block in each_block(blocks_of(rows)) {
            let (entries, lanes) = (self.stacks.lowest(block), lanes_of(rows, block));
            let digest = Wide([
                Wide::<_, 3>::load(s, &self.columns[0].last::<3>()[block]).sum(),
                Wide::<_, 4>::load(s, &self.columns[1].last::<4>()[block]).sum(),
                Wide::<_, 3>::load(s, &self.columns[2].last::<3>()[block]).sum(),
                ease_entries(s, entries, lanes, &share(progress_of(s, entries, frame).0).store(), frame),
            ]);
            store(&mut self.columns[DIGESTS], block, lanes, digest);
        });
    }

    /// Stores the last applied values of those of some rows that are direct.
    #[inline]
    pub(super) fn end_direct(&mut self, rows: u64) {
        if self.direct & rows != 0 {
            self.store_recomputed(self.direct & rows);
        }
    }

    #[inline(never)]
    fn store_recomputed(&mut self, rows: u64) {
        self.direct &= !rows;
        dispatch!(SimdLevel::baseline(), s => for block in each_block(blocks_of(rows)) {
            let (entries, digest) = (self.stacks.lowest(block), self.columns[DIGESTS].last::<4>()[block]);
            let lanes = lanes_of(rows, block);
            store(&mut self.columns[0], block, lanes, recompute::<_, 3>(s, entries, &digest, Channel::Position));
            store(&mut self.columns[1], block, lanes, recompute::<_, 4>(s, entries, &digest, Channel::Rotation));
            store(&mut self.columns[2], block, lanes, recompute::<_, 3>(s, entries, &digest, Channel::Scale));
        });
    }
}

#[inline(always)]
fn store<S: Simd, const N: usize>(column: &mut Column, block: usize, lanes: u8, value: Wide<S, N>) {
    value.store_where(lanes, &mut column.blocks_mut::<N>()[0][block]);
}
