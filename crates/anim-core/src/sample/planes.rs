//! Sampling a plane, whose lanes may each be of another kind, on another clock.

use super::displace::displace;
use super::easing::ease;
use super::keys::sample_tracks;
use super::{Frame, SpanCache, sample_group};
use crate::asset::{ClipData, Group};
use crate::blend::Samples;
use crate::channel::{Channel, Channels};
use crate::simd::{Block, F, Flags, LANES, Lanes, Mask, Simd, Wide, outline};
use crate::stack::{ACTIVE, ADDITIVE, CHAINED, CLIP, COMMIT, DISPLACING, MIX, Plane, SETTLED, SPIN, TURN, TWEEN, word};
use crate::support::ones;

/// What the channels of a plane share: how far each lane has come.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Progress {
    /// Whether every active lane is a tween that replaces the value outright.
    pub(crate) plain: bool,
    /// The active lanes that are not clips.
    timed: u8,
    /// For tweens: the eased progress.
    pub(crate) eased: Lanes,
    /// The progress before easing, and how much of it has come since the origin of the timing.
    raw: Lanes,
    gained: Lanes,
    /// For the displacing kinds: the value.
    displaced: Block<4>,
    /// For clips: the time.
    times: [i64; LANES],
}

impl Progress {
    pub(crate) const NONE: Self = Self {
        plain: false,
        timed: 0,
        eased: Lanes::ZERO,
        raw: Lanes::ZERO,
        gained: Lanes::ZERO,
        displaced: Block::ZERO,
        times: [0; LANES],
    };

    /// Reads the clocks. Each of the two halves of a measurement is one long chain of results, so a
    /// loop over many planes does best to take them in turn.
    #[inline(always)]
    pub(crate) fn time<S: Simd>(&mut self, s: S, plane: &Plane, frame: &Frame<'_>) {
        let flags = Flags::load(s, &plane.flags);
        let active = flags.all(ACTIVE).lanes();
        let whole = flags.are(TWEEN | ADDITIVE | COMMIT, TWEEN) & F::load(s, &plane.weight).equals(1.0);
        self.plain = active & !whole.lanes() == 0;
        let clips = if self.plain { 0 } else { flags.all(CLIP).lanes() & active };
        self.timed = active & !clips;
        if clips != 0 {
            self.time_clips(plane, clips, frame);
        }
        let now = if plane.clock == [plane.clock[0]; LANES] {
            [frame.clocks.now(plane.clock[0]) as i32; LANES]
        } else {
            plane.clock.map(|clock| frame.clocks.now(clock) as i32)
        };
        let gained = F::difference(s, &now, &plane.origin) / F::load(s, &plane.span);
        let u = F::load(s, &plane.progress) + gained;
        (self.raw, self.gained, self.eased) = (u.store(), gained.store(), u.above(0.0).keep(u).at_most(1.0).store());
    }

    /// Turns the times into eased progress and displacements.
    #[inline(always)]
    pub(crate) fn shape<S: Simd>(&mut self, s: S, plane: &Plane, frame: &Frame<'_>) {
        if self.timed == 0 {
            return;
        }
        let bezier = |lane: usize| frame.layers[plane.layer[lane]].bezier(plane.step[lane]);
        let eased = ease(s, &plane.flags, self.timed, F::load(s, &self.eased), &bezier);
        self.eased = eased.store();

        let flags = Flags::load(s, &plane.flags);
        let displacing = if self.plain { 0 } else { flags.any(DISPLACING).lanes() & self.timed };
        if displacing != 0 {
            let progress = flags.all(TURN).select(eased, F::load(s, &self.raw)).store();
            displace(s, plane, displacing, &progress, &self.gained, &mut self.displaced);
        }
    }

    /// Both halves, for one plane.
    #[inline(never)]
    pub(crate) fn measure<S: Simd>(&mut self, s: S, plane: &Plane, frame: &Frame<'_>) {
        outline!(s, {
            self.time(s, plane, frame);
            self.shape(s, plane, frame);
        });
    }

    #[inline(never)]
    fn time_clips(&mut self, plane: &Plane, lanes: u8, frame: &Frame<'_>) {
        let mut latest = None;
        for lane in ones(lanes) {
            let layer = plane.layer[lane];
            self.times[lane] = match latest {
                Some((same, time)) if same == layer => time,
                _ => frame.layers[layer].time(frame.clocks),
            };
            latest = Some((layer, self.times[lane]));
        }
    }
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
            lanes = lanes & !clips
                | sample_clips::<S, N>(s, plane, clips, &progress.times, channel, frame, &mut sample.value);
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

/// Samples the lanes that play one joint of a clip each into `out`, and gives those that have the channel.
///
/// Neighbours that play neighbouring joints of one layer, as the nodes of a rig do, are sampled
/// as one group and slid into place. The others are gathered.
#[inline(always)]
fn sample_clips<S: Simd, const N: usize>(
    s: S,
    plane: &Plane,
    mut left: u8,
    times: &[i64; LANES],
    channel: Channel,
    frame: &Frame<'_>,
    out: &mut Block<4>,
) -> u8 {
    const LANE_NUMBERS: Lanes = Lanes([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    let mut value = Wide::<S, N>::load(s, &out.0);
    let (mut tracks, mut gathered, mut found) = ([None; LANES], 0, 0);
    while let Some(lane) = ones(left).next() {
        let clip = frame.layers[plane.layer[lane]].clip().map(|clip| &*clip.0);
        let joint = plane.words[word::JOINT][lane] as usize;
        let hint = plane.words[word::GROUP][lane] as usize;
        let group = clip.and_then(|clip| Some((clip, find_group(clip, hint, joint / LANES, channel)?)));
        let Some((clip, group)) = group.filter(|(_, group)| group.lanes >> (joint % LANES) & 1 == 1) else {
            left &= left - 1;
            continue;
        };
        if group.loose >> (joint % LANES) & 1 == 1 {
            tracks[lane] = Some((&clip.tracks[group.tracks[joint % LANES] as usize].track, times[lane]));
            (gathered, left) = (gathered | 1 << lane, left & (left - 1));
            continue;
        }
        // Lane `i` of the plane takes lane `i + slide - LANES` of the group.
        let slide = joint % LANES + LANES - lane;
        let in_step =
            (F::load(s, &plane.words[word::JOINT]) - F::load(s, &LANE_NUMBERS)).equals(joint as f32 - lane as f32);
        let same_layer = Flags::load(s, &plane.layer).are(u32::MAX, plane.layer[lane]);
        let run = left & (in_step & same_layer).lanes() & (u32::from(group.lanes) << LANES >> slide) as u8;
        let sampled = sample_group::<S, N>(s, clip, group, channel, &mut SpanCache::at(times[lane]));
        value = sampled.rotate_lanes(slide % LANES).or(Mask::of(s, run), value);
        (found, left) = (found | run, left & !run);
    }
    if gathered != 0 {
        sample_tracks(s, &tracks, channel, out);
        value = Wide::load(s, &out.0).or(Mask::of(s, gathered), value);
    }
    value.store(&mut out.0);
    found | gathered
}

/// `first` is the first group of the block, which a block with every channel has in order after it.
#[inline(always)]
fn find_group(clip: &ClipData, first: usize, block: usize, channel: Channel) -> Option<&Group> {
    let at = |index: usize| clip.groups.get(index).filter(|group| group.key == Group::key(block, channel));
    at(first + channel.code()).or_else(|| at(clip.group_from(block, channel)))
}
