//! Taking a write of the host's into the base.

use super::column::Cell;
use super::ownership::Policy;
use crate::channel::{Algebra, Channel, Channels, Raw, by_width};
use crate::layer::{EntryBlock, FRESH, ON_BASE, param};
use crate::simd::{Block, LANES, Lanes, Mask, Simd, SimdLevel, Wide, dispatch, outline};
use crate::support::ones;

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

/// What the host has done to one channel of a block.
pub(super) struct HostWrites<'a> {
    pub(super) channel: Channel,
    /// The lanes that were driven and written to, and those that were idle and gain a drive.
    pub(super) written: u8,
    pub(super) gained: u8,
    pub(super) follow: u8,
    /// The record before, for the written lanes, and the live values.
    pub(super) before: &'a [Raw; LANES],
    pub(super) live: &'a [Raw; LANES],
}

/// Moves the bases, and with them what the lanes of `unseen` have captured since the last apply.
#[inline(never)]
pub(super) fn adopt<S: Simd, const N: usize>(
    s: S,
    host_written: &HostWrites<'_>,
    base: &mut [Lanes],
    levels: &mut [EntryBlock],
    unseen: u8,
) {
    outline!(s, {
        let (channel, algebra) = (host_written.channel, host_written.channel.algebra());
        let (old, live) = (Wide::<S, N>::load(s, base), Wide::from_rows(s, host_written.live).resize());
        let (gained, moved) = (Mask::of(s, host_written.gained), host_written.written | host_written.gained);
        // To a value that was derived from a stale base, the step to the live one is a change to follow.
        let before = old.or(gained, Wide::from_rows(s, host_written.before).resize());
        let follow = Mask::of(s, host_written.follow) | gained;
        let new = carry(algebra, follow, old, before, live);
        let new = new.or(Mask::of(s, moved) & new.is_finite(), old);
        new.store(base);

        for entries in levels.iter_mut().filter(|_| unseen & moved != 0) {
            let wanted = FRESH | u32::from(Channels::from(channel).0);
            for at in ones(unseen & moved) {
                let float = Channel::Float(entries.params[param::FLOAT][at] as u16);
                if entries.flags[at] & wanted != wanted || matches!(channel, Channel::Float(_)) && channel != float {
                    continue;
                }
                let mut lane = entries.entry(at);
                let captured = Wide::<S, N>::splat(s, lane.captured(channel));
                let carried = carry(algebra, follow, captured, before, live);
                let depends = Mask::of(s, if lane.header.has(ON_BASE) { u8::MAX } else { host_written.written });
                let mut result = Block::<N>::ZERO;
                new.or(captured.same_bits(old), carried.or(depends & carried.is_finite(), captured))
                    .store(&mut result.0);
                lane.capture(channel, result.lane(at));
                entries.set_entry(at, &lane);
            }
        }
    });
}

impl Cell {
    /// The base once a write of the host's since the last apply is taken into account.
    pub(super) fn base_given(&self, channel: Channel, live: Raw) -> Raw {
        if !matches!(self.policy, Policy::Adopt | Policy::Follow) || channel.check_live(live).is_err() {
            return self.base;
        }
        let follow = u8::from(self.policy == Policy::Follow);
        let host_written =
            HostWrites { channel, written: 1, gained: 0, follow, before: &[self.record; LANES], live: &[live; LANES] };
        let mut base = Block::<4>::splat(self.base);
        dispatch!(SimdLevel::baseline(), s => by_width!(channel, N => adopt::<_, N>(s, &host_written, &mut base.0, &mut [], 0)));
        base.lane(0)
    }
}
