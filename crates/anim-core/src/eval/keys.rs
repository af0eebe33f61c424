//! Sampling the keys of clips.

use crate::asset::{ClipData, KeyGroup};
use crate::channel::{Channel, Raw};
use crate::curve::{Interpolation, KeySpan, Track};
use crate::simd::{Block, F, LANES, Lanes, Mask, Simd, Wide, outline};
use crate::support::{Flicks, SECOND, ones};

/// The time at which a clip is sampled, with the latest key search, which the next group usually shares.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SpanCache {
    time: Flicks,
    times: Option<u32>,
    span: KeySpan,
}

impl SpanCache {
    #[inline(always)]
    pub(crate) const fn at(time: Flicks) -> Self {
        Self { time, times: None, span: KeySpan { key: 0, t: 0.0 } }
    }

    pub(super) fn time(&self) -> Flicks {
        self.time
    }

    /// Does the key search of a group ahead of time.
    #[inline(always)]
    pub(crate) fn warm(&mut self, clip: &ClipData, group: usize) {
        if let Some(group) = clip.groups.get(group).filter(|group| !group.frames.is_empty()) {
            self.find(clip, group.times);
        }
    }

    #[inline(always)]
    fn find(&mut self, clip: &ClipData, times: u32) -> KeySpan {
        if self.times != Some(times) {
            (self.times, self.span) = (Some(times), clip.times[times as usize].find(self.time));
        }
        self.span
    }
}

/// The value of one channel of a block of joints. Lanes without a track hold anything, and so do
/// the unpacked ones unless they are asked for.
#[inline(always)]
pub(crate) fn sample_group<S: Simd, const N: usize, const LOOSE: bool>(
    s: S,
    clip: &ClipData,
    group: &KeyGroup,
    channel: Channel,
    cache: &mut SpanCache,
) -> Wide<S, N> {
    let mut value = Wide::splat(s, [0.0; 4]);
    if !group.frames.is_empty() {
        let (span, stride) = (cache.find(clip, group.times), KeyGroup::stride(channel));
        let (from, to) = group.frames[span.key * stride..][..2 * stride].split_at(stride);
        let (a, b, t) = (Wide::<S, N>::load(s, from), Wide::<S, N>::load(s, to), F::splat(s, span.t));
        value = if N == 4 && channel == Channel::Rotation {
            let (angle, scale) = (F::load(s, &from[4]), F::load(s, &from[5]));
            let gone = t * angle;
            let between = a * (((1.0 - t) * angle.abs()).sin_pi_near() * scale) + b * (gone.sin_pi_near() * scale);
            a.or(gone.equals(0.0), between)
        } else {
            a + (b - a) * t
        };
    }
    if LOOSE && group.unpacked != 0 {
        let mut unpacked = Block::ZERO;
        sample_loose(s, clip, group, channel, cache.time, &mut unpacked);
        value = Wide::load(s, &unpacked.0).or(Mask::of(s, group.unpacked), value);
    }
    value
}

#[inline(never)]
fn sample_loose<S: Simd>(s: S, clip: &ClipData, group: &KeyGroup, channel: Channel, time: Flicks, out: &mut Block<4>) {
    let mut tracks = [None; LANES];
    for lane in ones(group.unpacked) {
        tracks[lane] = Some((&clip.tracks[group.tracks[lane] as usize].track, time));
    }
    sample_tracks(s, &tracks, channel, out);
}

/// Samples a track of its own at a time of its own in each lane.
#[inline(never)]
pub(super) fn sample_tracks<S: Simd>(
    s: S,
    tracks: &[Option<(&Track, Flicks)>; LANES],
    channel: Channel,
    out: &mut Block<4>,
) {
    const UNUSED: &Raw = &[0.0, 0.0, 0.0, 1.0];
    outline!(s, {
        let (mut from, mut to, mut leaving, mut arriving) =
            ([UNUSED; LANES], [UNUSED; LANES], [UNUSED; LANES], [UNUSED; LANES]);
        let (mut t, mut seconds, mut cubic, mut closures) = (Lanes::ZERO, Lanes::ZERO, 0u8, 0u8);
        for (lane, track) in tracks.iter().enumerate() {
            let Some((Track::Keys(keys), time)) = track else {
                closures |= u8::from(track.is_some()) << lane;
                continue;
            };
            let (KeySpan { key, t: along }, times) = (keys.times.find(*time), keys.times.as_slice());
            let next = if keys.interpolation == Interpolation::Step { key } else { (key + 1).min(times.len() - 1) };
            (from[lane], to[lane], t[lane]) =
                (&keys.values[key], &keys.values[next], if next == key { 0.0 } else { along });
            if keys.interpolation == Interpolation::Cubic {
                (leaving[lane], arriving[lane]) = (&keys.tangents[key][1], &keys.tangents[next][0]);
                seconds[lane] = (times[next] - times[key]).to_f32() / SECOND.to_f32();
                cubic |= 1 << lane;
            }
        }
        let (a, b, t) = (Wide::gather(s, from), Wide::gather(s, to), F::load(s, &t));
        let mut value = if channel == Channel::Rotation { a.slerp(b, t) } else { a + (b - a) * t };
        if cubic != 0 {
            let (rest, bulge) = (1.0 - t, t * (1.0 - t) * F::load(s, &seconds));
            let slopes = Wide::gather(s, leaving) * (bulge * rest) - Wide::gather(s, arriving) * (bulge * t);
            let mut hermite = a + (b - a) * (t * t * (3.0 - t * 2.0)) + slopes;
            if channel == Channel::Rotation {
                // Keys of opposite sign pass through zero, where the first one is as good as any.
                hermite = a.or(hermite.dot(hermite).below(1e-30), hermite).normalize();
            }
            value = hermite.or(Mask::of(s, cubic), value);
        }
        value.store(&mut out.0);
        for lane in ones(closures) {
            if let Some((track, time)) = tracks[lane] {
                out.set_lane(lane, track.sample(channel, time.seconds()));
            }
        }
    });
}
