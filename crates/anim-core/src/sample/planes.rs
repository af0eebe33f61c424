//! Sampling a plane, whose lanes may each be of another kind, on another clock.

use super::Frame;
use super::clip_runs::{ClipRuns, LatestLayer};
use super::displace::displace;
use super::easing::ease;
use crate::blend::Samples;
use crate::channel::{Channel, Channels};
use crate::simd::{Block, F, Flags, LANES, Lanes, Simd, Wide, outline};
use crate::stack::{ACTIVE, ADDITIVE, CHAINED, CLIP, COMMIT, DISPLACING, MIX, Plane, SETTLED, SPIN, TURN, TWEEN, word};

/// What the channels of a plane share: how far each lane has come.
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
    /// loop over many planes does best to take them in turn.
    #[inline(always)]
    pub(crate) fn time<S: Simd>(&mut self, s: S, plane: &Plane, latest: &mut LatestLayer, frame: &Frame<'_>) {
        let flags = Flags::load(s, &plane.flags);
        let active = flags.all(ACTIVE).lanes();
        self.plain = active & !plain_lanes(s, plane, TWEEN) == 0;
        self.plain_clips = !self.plain && active & !plain_lanes(s, plane, CLIP) == 0;
        let clips = if self.plain { 0 } else { flags.all(CLIP).lanes() & active };
        self.timed = active & !clips;
        if clips != 0 {
            self.clips.find(s, plane, clips, latest, frame);
        }
        if self.timed != 0 {
            let (u, gained) = progress_of(s, plane, frame);
            (self.raw, self.gained, self.eased) = (u.store(), gained.store(), share(u).store());
        }
    }

    /// Turns the times into eased progress and displacements.
    #[inline(always)]
    pub(crate) fn shape<S: Simd>(&mut self, s: S, plane: &Plane, frame: &Frame<'_>) {
        if self.timed == 0 {
            return;
        }
        let eased = ease_plane(s, plane, self.timed, &self.eased, frame);
        self.eased = eased.store();

        let flags = Flags::load(s, &plane.flags);
        let displacing = if self.plain { 0 } else { flags.any(DISPLACING).lanes() & self.timed };
        if displacing != 0 {
            let progress = flags.all(TURN).select(eased, F::load(s, &self.raw)).store();
            displace(s, plane, displacing, &progress, &self.gained, &mut self.displaced);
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
        out: &mut Block<4>,
    ) {
        self.clips.sample::<S, N>(s, lanes, channel, frame, out);
    }

    /// Both halves, for one plane.
    #[inline(never)]
    pub(crate) fn measure<S: Simd>(&mut self, s: S, plane: &Plane, frame: &Frame<'_>) {
        outline!(s, {
            self.time(s, plane, &mut LatestLayer::default(), frame);
            self.shape(s, plane, frame);
        });
    }
}

/// The lanes of one kind that replace the value outright.
#[inline(always)]
pub(crate) fn plain_lanes<S: Simd>(s: S, plane: &Plane, kind: u32) -> u8 {
    (Flags::load(s, &plane.flags).are(kind | ADDITIVE | COMMIT, kind) & F::load(s, &plane.weight).equals(1.0)).lanes()
}

/// The progress of each lane, and how much of it has come since the origin of its timing.
#[inline(always)]
pub(crate) fn progress_of<S: Simd>(s: S, plane: &Plane, frame: &Frame<'_>) -> (F<S>, F<S>) {
    let now = if plane.clock == [0; LANES] {
        [frame.main_time; LANES]
    } else if plane.clock == [plane.clock[0]; LANES] {
        [frame.clocks.now(plane.clock[0]) as i32; LANES]
    } else {
        plane.clock.map(|clock| frame.clocks.now(clock) as i32)
    };
    let gained = F::difference(s, &now, &plane.origin) / F::load(s, &plane.span);
    (F::load(s, &plane.progress) + gained, gained)
}

/// A progress that is a share of a duration, held from 0 to 1.
#[inline(always)]
pub(crate) fn share<S: Simd>(progress: F<S>) -> F<S> {
    progress.above(0.0).keep(progress).at_most(1.0)
}

#[inline(always)]
pub(crate) fn ease_plane<S: Simd>(s: S, plane: &Plane, lanes: u8, shares: &Lanes, frame: &Frame<'_>) -> F<S> {
    let bezier = |lane: usize| frame.layers[plane.layer[lane]].bezier(plane.step[lane]);
    ease(s, &plane.flags, lanes, F::load(s, shares), &bezier)
}

/// The slerp weights of the plane's tweens.
#[inline(always)]
pub(crate) fn tween_weights<S: Simd>(s: S, plane: &Plane, eased: &Lanes) -> Wide<S, 2> {
    Wide::slerp_weights(F::load(s, &plane.words[word::ARC]), F::load(s, eased))
}

/// One channel of the plane's tweens. Only a rotation needs the `weights`.
#[inline(always)]
pub(crate) fn tween<S: Simd, const N: usize>(
    s: S,
    plane: &Plane,
    eased: &Lanes,
    weights: Wide<S, 2>,
    channel: Channel,
) -> Wide<S, N> {
    let ([from, to], t) = (word::ends(channel), F::load(s, eased));
    let (from, to) = (Wide::<S, N>::load(s, &plane.words[from..]), Wide::<S, N>::load(s, &plane.words[to..]));
    if N == 4 && channel == Channel::Rotation {
        from.resize().slerp_with(to.resize(), F::load(s, &plane.words[word::ARC]), t, weights).resize()
    } else {
        from.lerp(to, t)
    }
}

/// Appends what a plane contributes to one channel, if anything.
#[inline(never)]
pub(crate) fn sample_plane<S: Simd, const N: usize>(
    s: S,
    (level, plane, progress): (usize, &Plane, &Progress),
    channel: Channel,
    frame: &Frame<'_>,
    samples: &mut Samples,
) {
    outline!(s, {
        let flags = Flags::load(s, &plane.flags);
        let mut carrying = flags.all(ACTIVE | u32::from(Channels::from(channel).0));
        if let Channel::Float(index) = channel {
            carrying = carrying & (flags.all(CLIP) | F::load(s, &plane.words[word::FLOAT]).equals(index.into()));
        }
        let mut lanes = carrying.lanes();
        if lanes == 0 {
            return;
        }
        let sample = samples.push();
        let clips = lanes & flags.all(CLIP).lanes();
        if clips != lanes {
            let mut value = Wide::<S, N>::load(s, &progress.displaced.0);
            if lanes & flags.all(TWEEN).lanes() != 0 {
                let rotation = N == 4 && channel == Channel::Rotation;
                let weights = if rotation { tween_weights(s, plane, &progress.eased) } else { value.resize() };
                value = tween(s, plane, &progress.eased, weights, channel).or(flags.all(TWEEN), value);
            }
            value.store(&mut sample.value.0);
        }
        if clips != 0 {
            lanes = lanes & !clips | progress.clips.sample::<S, N>(s, clips, channel, frame, &mut sample.value);
        }
        // The weight of a spin is in its angle.
        sample.weight = flags.any(SPIN | TURN).select(F::splat(s, 1.0), F::load(s, &plane.weight)).store();
        sample.lanes = lanes;
        sample.mix = flags.all(MIX).lanes();
        sample.additive = flags.all(ADDITIVE).lanes();
        sample.commit = flags.all(COMMIT).lanes();
        sample.chained = flags.all(CHAINED | SETTLED).lanes();
        sample.level = level as u32;
    });
}
