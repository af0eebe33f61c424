//! Sampling an entry block, whose lanes may each be of another kind, on another clock.

use super::clip_runs::{ClipRuns, LatestLayer};
use super::displace::{displace, spins};
use super::easing::ease;
use super::frame::Frame;
use super::packet_cache::PacketCache;
use super::samples::{Roles, Sample, Samples};
use crate::channel::{Channel, Channels};
use crate::layer::{ACTIVE, ADDITIVE, COMMIT, DISPLACING, EntryBlock, KIND, Kind, param};
use crate::simd::{Block, F, LANES, Lanes, Simd, Wide, WideFlags, outline};

/// What the channels of an entry block share: how far each lane has come.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Progress {
    /// Whether every active lane is a tween that replaces the value outright.
    pub(crate) plain: bool,
    /// Whether every active lane is a clip that does.
    pub(crate) plain_clips: bool,
    /// The active lanes that are not clips.
    timed: u8,
    /// For tweens: the eased progress.
    pub(crate) eased: Lanes,
    /// The progress before easing, and how much of it has come since the origin of the timing.
    raw: Lanes,
    gained: Lanes,
    /// For the displacing kinds: the value.
    displaced: Block<4>,
    clips: ClipRuns,
}

impl Progress {
    pub(crate) const NONE: Self = Self {
        plain: false,
        plain_clips: false,
        timed: 0,
        eased: Lanes::ZERO,
        raw: Lanes::ZERO,
        gained: Lanes::ZERO,
        displaced: Block::ZERO,
        clips: ClipRuns::NONE,
    };

    /// Reads the clocks. Each of the two halves of a measurement is one long chain of results, so a
    /// loop over many levels does best to take them in turn.
    #[inline(always)]
    pub(crate) fn time<S: Simd>(&mut self, s: S, entries: &EntryBlock, latest: &mut LatestLayer, frame: &Frame<'_>) {
        let flags = WideFlags::load(s, &entries.flags);
        let active = flags.all(ACTIVE).lanes();
        self.plain = active & !plain_lanes(s, entries, Kind::Tween) == 0;
        self.plain_clips = !self.plain && active & !plain_lanes(s, entries, Kind::Clip) == 0;
        let clips = if self.plain { 0 } else { Kind::Clip.among(flags).lanes() & active };
        self.timed = active & !clips;
        if clips != 0 {
            self.clips.find(s, entries, clips, latest, frame);
        }
        if self.timed != 0 {
            let (u, gained) = progress_of(s, entries, frame);
            (self.raw, self.gained, self.eased) = (u.store(), gained.store(), share(u).store());
        }
    }

    /// Turns the times into eased progress and displacements.
    #[inline(always)]
    pub(crate) fn shape<S: Simd>(&mut self, s: S, entries: &EntryBlock, frame: &Frame<'_>) {
        if self.timed == 0 {
            return;
        }
        let eased = ease_entries(s, entries, self.timed, &self.eased, frame);
        self.eased = eased.store();

        let flags = WideFlags::load(s, &entries.flags);
        let displacing = if self.plain { 0 } else { flags.any(DISPLACING).lanes() & self.timed };
        if displacing != 0 {
            let progress = Kind::Turn.among(flags).select(eased, F::load(s, &self.raw)).store();
            displace(s, entries, displacing, &progress, &self.gained, &mut self.displaced);
        }
    }

    /// Samples one channel of some lanes that are clips.
    #[inline(always)]
    pub(crate) fn sample_clips<S: Simd, const N: usize>(
        &self,
        s: S,
        lanes: u8,
        channel: Channel,
        frame: &Frame<'_>,
        cache: &mut PacketCache,
        out: &mut Block<4>,
    ) {
        self.clips.sample::<S, N>(s, lanes, channel, frame, cache, out);
    }

    /// Both halves, for one entry block.
    #[inline(never)]
    pub(crate) fn measure<S: Simd>(&mut self, s: S, entries: &EntryBlock, frame: &Frame<'_>) {
        outline!(s, {
            self.time(s, entries, &mut LatestLayer::default(), frame);
            self.shape(s, entries, frame);
        });
    }
}

/// The lanes of one kind that replace the value outright.
#[inline(always)]
pub(crate) fn plain_lanes<S: Simd>(s: S, entries: &EntryBlock, kind: Kind) -> u8 {
    (WideFlags::load(s, &entries.flags).are(KIND | ADDITIVE | COMMIT, kind as u32)
        & F::load(s, &entries.weight).equals(1.0))
    .lanes()
}

/// The progress of each lane, and how much of it has come since the origin of its timing.
#[inline(always)]
pub(crate) fn progress_of<S: Simd>(s: S, entries: &EntryBlock, frame: &Frame<'_>) -> (F<S>, F<S>) {
    let now = if entries.clock == [0; LANES] {
        [frame.main_time; LANES]
    } else if entries.clock == [entries.clock[0]; LANES] {
        [frame.clocks.now(entries.clock[0]).0 as i32; LANES]
    } else {
        entries.clock.map(|clock| frame.clocks.now(clock).0 as i32)
    };
    let gained = F::difference(s, &now, &entries.origin) / F::load(s, &entries.span);
    (F::load(s, &entries.progress) + gained, gained)
}

/// A progress that is a share of a duration, held from 0 to 1.
#[inline(always)]
pub(crate) fn share<S: Simd>(progress: F<S>) -> F<S> {
    progress.above(0.0).keep(progress).at_most(1.0)
}

#[inline(always)]
pub(crate) fn ease_entries<S: Simd>(s: S, entries: &EntryBlock, lanes: u8, shares: &Lanes, frame: &Frame<'_>) -> F<S> {
    let bezier = |lane: usize| frame.layers[entries.layer[lane]].bezier(entries.step[lane]);
    ease(s, &entries.flags, lanes, F::load(s, shares), &bezier)
}

/// The slerp weights of the entry block's tweens.
#[inline(always)]
pub(crate) fn tween_weights<S: Simd>(s: S, entries: &EntryBlock, eased: &Lanes) -> Wide<S, 2> {
    Wide::slerp_weights(F::load(s, &entries.params[param::ARC]), F::load(s, eased))
}

/// One channel of the entry block's tweens. Only a rotation needs the `weights`.
#[inline(always)]
pub(crate) fn tween<S: Simd, const N: usize>(
    s: S,
    entries: &EntryBlock,
    eased: &Lanes,
    weights: Wide<S, 2>,
    channel: Channel,
) -> Wide<S, N> {
    let ([from, to], t) = (param::ends(channel), F::load(s, eased));
    let (from, to) = (Wide::<S, N>::load(s, &entries.params[from..]), Wide::<S, N>::load(s, &entries.params[to..]));
    if N == 4 && channel == Channel::Rotation {
        from.resize().slerp_with(to.resize(), F::load(s, &entries.params[param::ARC]), t, weights).resize()
    } else {
        from.lerp(to, t)
    }
}

/// Appends what an entry block contributes to one channel, if anything.
#[inline(never)]
pub(crate) fn sample_entries<S: Simd, const N: usize>(
    s: S,
    level: usize,
    entries: &EntryBlock,
    progress: &Progress,
    channel: Channel,
    frame: &Frame<'_>,
    samples: &mut Samples,
) {
    outline!(s, {
        let lanes = carrying(s, entries, channel);
        if lanes != 0 {
            let (sample, cache) = samples.push(level);
            let clips = lanes & Kind::Clip.among(WideFlags::load(s, &entries.flags)).lanes();
            sample_procedural::<S, N>(s, entries, progress, channel, lanes & !clips, sample);
            if clips != 0 {
                let lanes =
                    lanes & !clips | progress.clips.sample::<S, N>(s, clips, channel, frame, cache, &mut sample.value);
                sample.weigh(lanes, weights(s, entries), None);
            }
        }
    });
}

/// The active lanes that carry a channel. A group carries whatever its members do.
#[inline(always)]
pub(crate) fn carrying<S: Simd>(s: S, entries: &EntryBlock, channel: Channel) -> u8 {
    let flags = WideFlags::load(s, &entries.flags);
    let mut carrying = flags.all(Channels::from(channel).0.into());
    if let Channel::Float(index) = channel {
        carrying =
            carrying & (Kind::Clip.among(flags) | F::load(s, &entries.params[param::FLOAT]).equals(index.into()));
    }
    ((carrying | Kind::Group.among(flags)) & flags.all(ACTIVE)).lanes()
}

/// Makes a sample of some lanes that are not clips.
#[inline(always)]
pub(crate) fn sample_procedural<S: Simd, const N: usize>(
    s: S,
    entries: &EntryBlock,
    progress: &Progress,
    channel: Channel,
    lanes: u8,
    sample: &mut Sample,
) {
    let flags = WideFlags::load(s, &entries.flags);
    let mut value = Wide::<S, N>::load(s, &progress.displaced.0);
    if lanes & Kind::Tween.among(flags).lanes() != 0 {
        let rotation = N == 4 && channel == Channel::Rotation;
        let weights = if rotation { tween_weights(s, entries, &progress.eased) } else { value.resize() };
        value = tween(s, entries, &progress.eased, weights, channel).or(Kind::Tween.among(flags), value);
    }
    value.store(&mut sample.value.0);
    sample.weigh(lanes, weights(s, entries), None);
    sample.roles = Roles::of(
        #[inline(always)]
        |field, value| flags.are(field, value).lanes(),
    );
}

/// The weight of a spin is in its angle.
#[inline(always)]
fn weights<S: Simd>(s: S, entries: &EntryBlock) -> F<S> {
    spins(WideFlags::load(s, &entries.flags)).select(F::splat(s, 1.0), F::load(s, &entries.weight))
}
