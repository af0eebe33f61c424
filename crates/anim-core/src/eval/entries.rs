//! Sampling a block of procedural entries. They are of one shape, and each has its own clock and easing.

use super::displace::displace;
use super::easing::ease;
use super::frame::Frame;
use super::samples::{Roles, Sample};
use crate::channel::{Channel, Channels};
use crate::layer::{ACTIVE, EASE_OUT, Entries, EntryBlock, FAMILY, Headers, Kind, Shape};
use crate::simd::{Block, F, LANES, Lanes, Simd, Wide, WideFlags, outline};

/// What the channels of a block share: how far each lane has come.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    /// In the unit of the kind. For tweens and turns it is eased.
    at: Lanes,
    /// How much has come since the origin of the timing, before easing.
    gained: Lanes,
    /// For tweens of a rotation: the weights of their two ends.
    slerp: [Lanes; 2],
}

impl Progress {
    pub(crate) const NONE: Self = Self { at: Lanes::ZERO, gained: Lanes::ZERO, slerp: [Lanes::ZERO; 2] };

    /// The first of three steps: reads the clocks. Each step is one long chain of results, so a loop
    /// over many blocks does best to take them in turn.
    #[inline(always)]
    pub(crate) fn time<S: Simd>(&mut self, s: S, headers: &Headers, frame: &Frame<'_>) {
        let now = if headers.clock == [0; LANES] {
            [frame.main_time; LANES]
        } else if headers.clock == [headers.clock[0]; LANES] {
            [frame.clocks.now(headers.clock[0]).0 as i32; LANES]
        } else {
            headers.clock.map(|clock| frame.clocks.now(clock).0 as i32)
        };
        let gained = F::difference(s, &now, &headers.origin) / F::load(s, &headers.span);
        (self.at, self.gained) = ((F::load(s, &headers.progress) + gained).store(), gained.store());
    }

    /// The second step: eases the progress of the kinds that have an easing.
    #[inline(always)]
    pub(crate) fn ease<S: Simd>(&mut self, s: S, headers: &Headers, frame: &Frame<'_>) {
        if !matches!(headers.shape.kind, Kind::Tween | Kind::Turn) {
            return;
        }
        let (flags, at) = (WideFlags::load(s, &headers.flags), F::load(s, &self.at));
        let share = at.above(0.0).keep(at).at_most(1.0);
        let curved = flags.any(EASE_OUT | FAMILY).lanes();
        let bezier = |lane: usize| frame.layers[headers.layer[lane]].bezier(headers.step[lane]);
        self.at = if curved == 0 { share } else { ease(s, &headers.flags, curved, share, &bezier) }.store();
    }

    /// The third step: weighs the ends of tweens that have a rotation.
    #[inline(always)]
    pub(crate) fn weigh_ends<S: Simd>(&mut self, s: S, entries: Entries<'_>) {
        let shape = entries.headers.shape;
        if shape.kind == Kind::Tween && shape.has(Channel::Rotation) {
            Wide::slerp_weights(F::load(s, &entries.params[shape.arc()]), F::load(s, &self.at)).store(&mut self.slerp);
        }
    }

    /// All three steps, for a block of a rig.
    #[inline(always)]
    pub(crate) fn measure<S: Simd>(&mut self, s: S, block: &EntryBlock, frame: &Frame<'_>) {
        self.measure_entries(s, block.entries(), frame);
    }

    #[inline(never)]
    pub(super) fn measure_entries<S: Simd>(&mut self, s: S, entries: Entries<'_>, frame: &Frame<'_>) {
        outline!(s, {
            self.time(s, entries.headers, frame);
            self.ease(s, entries.headers, frame);
            self.weigh_ends(s, entries);
        });
    }

    /// The values of a block that has this channel.
    #[inline(always)]
    pub(crate) fn value<S: Simd, const N: usize>(&self, s: S, entries: Entries<'_>, channel: Channel) -> Wide<S, N> {
        self.value_in(s, entries.headers.shape, entries, channel)
    }

    /// The same, for a caller that knows the shape.
    #[inline(always)]
    pub(crate) fn value_in<S: Simd, const N: usize>(
        &self,
        s: S,
        shape: Shape,
        entries: Entries<'_>,
        channel: Channel,
    ) -> Wide<S, N> {
        let params = entries.params;
        if shape.kind != Kind::Tween {
            let mut value = Block::<N>::ZERO;
            displace(s, entries, channel.algebra(), &self.at, &self.gained, &mut value);
            return Wide::load(s, &value.0);
        }
        let is_rotation = N == 4 && channel == Channel::Rotation;
        let (params, t) =
            (&params[shape.ends(channel)[0].at..][..2 * N + usize::from(is_rotation)], F::load(s, &self.at));
        let (from, to) = (Wide::<S, N>::load(s, params), Wide::<S, N>::load(s, &params[N..]));
        if is_rotation {
            let arc = F::load(s, &params[2 * N]);
            from.resize().slerp_with(to.resize(), arc, t, Wide::load(s, &self.slerp)).resize()
        } else {
            from.lerp(to, t)
        }
    }
}

/// The active lanes that have the flag of a channel.
#[inline(always)]
pub(crate) fn active_lanes<S: Simd>(s: S, headers: &Headers, channel: Channel) -> u8 {
    WideFlags::load(s, &headers.flags).all(ACTIVE | u32::from(Channels::from(channel).0)).lanes()
}

/// The active lanes of a block of a rig that carry a channel.
#[inline(always)]
pub(crate) fn carrying<S: Simd>(s: S, block: &EntryBlock, channel: Channel) -> u8 {
    if block.headers.shape.has(channel) { active_lanes(s, &block.headers, channel) } else { 0 }
}

/// Makes a sample of some lanes of a block of a rig.
#[inline(always)]
pub(super) fn sample_procedural<S: Simd, const N: usize>(
    s: S,
    block: &EntryBlock,
    progress: &Progress,
    channel: Channel,
    lanes: u8,
    sample: &mut Sample,
) {
    progress.value::<S, N>(s, block.entries(), channel).store(&mut sample.value.0);
    sample.weigh(lanes, F::load(s, blend_weights(&block.headers)), None);
    sample.roles = roles_of(s, &block.headers.flags);
}

/// The weights with which the entries of a block blend. That of a spin is in its angle already.
#[inline(always)]
pub(crate) fn blend_weights(headers: &Headers) -> &Lanes {
    if matches!(headers.shape.kind, Kind::Spin | Kind::Turn) { &Lanes([1.0; LANES]) } else { &headers.weight }
}

#[inline(always)]
pub(crate) fn roles_of<S: Simd>(s: S, flags: &[u32; LANES]) -> Roles {
    let flags = WideFlags::load(s, flags);
    Roles::of(
        #[inline(always)]
        |field, value| flags.are(field, value).lanes(),
    )
}
