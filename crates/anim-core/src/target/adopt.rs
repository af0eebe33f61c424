//! Taking a write of the host's into the base.

use super::column::Cell;
use super::ownership::Policy;
use crate::channel::{Algebra, Channel, Raw, by_width, same_bits};
use crate::layer::{EntryMut, EntryRef, FRESH, ON_BASE};
use crate::simd::{Block, Mask, Simd, SimdLevel, Wide, dispatch};

/// `value`, after the host has changed its own from `before` to `live`: by Follow in the lanes of
/// `follow`, and by Adopt in the others.
#[inline(always)]
fn carry<S: Simd, const N: usize>(
    algebra: Algebra,
    follow: Mask<S>,
    value: Wide<S, N>,
    before: Wide<S, N>,
    live: Wide<S, N>,
) -> Wide<S, N> {
    let untouched = live.same_bits(before);
    if N == 4 && algebra == Algebra::Rotation {
        let turned = live.resize().compose(before.resize().conjugate()).compose(value.resize()).normalize();
        return value.or(untouched, turned.resize().or(follow & !value.same_bits(before), live));
    }
    let mut result = live;
    for axis in 0..N {
        let (value, before, live) = (value.0[axis], before.0[axis], live.0[axis]);
        let followed = match algebra {
            Algebra::Offset => value + (live - before),
            Algebra::Factor => before.equals(0.0).select(live, value * (live / before)),
            _ => live,
        };
        let same = live.same_bits(before);
        // Where we had added nothing, the host's value is the answer without a rounding.
        let followed = same.select(value, value.same_bits(before).select(live, followed));
        result.0[axis] = follow.select(followed, if N == 3 { same } else { untouched }.select(value, live));
    }
    result
}

/// The bases once the host has changed its values from `before` to `live`, where that leaves them finite.
#[inline(always)]
pub(super) fn adopted<S: Simd, const N: usize>(
    algebra: Algebra,
    follow: Mask<S>,
    base: Wide<S, N>,
    before: Wide<S, N>,
    live: Wide<S, N>,
) -> Wide<S, N> {
    let new = carry(algebra, follow, base, before, live);
    new.or(new.is_finite(), base)
}

/// What the host has done to one channel of one row.
#[derive(Clone, Copy)]
pub(super) struct HostWrite {
    pub(super) channel: Channel,
    pub(super) follows: bool,
    /// The channel was driven. Otherwise it was idle and gains a drive.
    pub(super) was_driven: bool,
    pub(super) base: Raw,
    pub(super) before: Raw,
    pub(super) live: Raw,
}

impl HostWrite {
    /// `value`, moved as the base is, where that leaves it finite.
    fn carried(&self, value: Raw) -> Raw {
        let mut result = Block::<4>::ZERO;
        dispatch!(SimdLevel::baseline(), s => by_width!(self.channel, N => {
            let follow = Mask::of(s, if self.follows { u8::MAX } else { 0 });
            let (before, live) = (Wide::<_, N>::splat(s, self.before), Wide::splat(s, self.live));
            adopted(self.channel.algebra(), follow, Wide::splat(s, value), before, live).store(&mut result.0);
        }));
        result.lane(0)
    }

    /// Moves what an entry has captured since the last apply along with the base.
    pub(super) fn recapture(&self, mut entry: EntryMut<'_>) {
        let is_fresh = entry.header().has(FRESH) && entry.carries(self.channel);
        let Some(mut whole) = entry.in_block().filter(|_| is_fresh).map(EntryRef::whole) else { return };
        let captured = whole.captured(self.channel);
        if self.was_driven || whole.header.has(ON_BASE) || same_bits(&captured, &self.base, self.channel.width()) {
            whole.capture(self.channel, self.carried(captured));
            entry.set(&whole);
        }
    }
}

impl Cell {
    pub(super) fn adopts(&self) -> bool {
        matches!(self.policy, Policy::Adopt | Policy::Follow)
    }

    /// The base once a write of the host's since the last apply is taken into account.
    pub(super) fn base_given(&self, channel: Channel, live: Raw) -> Raw {
        if !self.adopts() || self.replaced || self.ahead || channel.check_live(live).is_err() {
            return self.base;
        }
        let follows = self.policy == Policy::Follow;
        HostWrite { channel, follows, was_driven: true, base: self.base, before: self.record, live }.carried(self.base)
    }
}
