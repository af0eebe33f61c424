//! Sampling the keys of clips: a whole packet at one time, or a curve and a time for each lane.
//!
//! Both give the same bits.

use bytemuck::cast_slice;

use crate::asset::{CurveSource, Depth, LaidPacket, Layout, NARROW_BITS, Packet, PacketKeys, RANGE_ROWS};
use crate::channel::Channel;
use crate::curve::{Interpolation, KeySpan};
use crate::math::quat;
use crate::simd::{Block, F, LANES, Lanes, Mask, NearSlerp, Simd, Wide, outline};
use crate::support::{Flicks, SECOND, cold_path};

/// The value of each curve of a packet. The other lanes hold anything.
///
/// Only a rotation needs `slerp`, which is for the `t` of the span.
#[inline(always)]
pub(crate) fn sample_packet<S: Simd, const N: usize>(
    s: S,
    packet: &Packet,
    channel: Channel,
    (time, span): (Flicks, &KeySpan),
    slerp: &NearSlerp<S>,
) -> Wide<S, N> {
    if let Some(values) = sample_straight_packet(s, packet, channel, span, slerp) {
        return values;
    }
    let PacketKeys::Cubic(floats) = &packet.keys else {
        let mut values = Block::ZERO;
        call_closures(packet, channel, time, &mut values);
        return Wide::load(s, &values.0);
    };
    let (count, key, next) = (usize::from(packet.curves), span.key as usize, span.next as usize);
    let ends = [vector(s, floats, count, 3 * key), vector(s, floats, count, 3 * next)];
    let slopes = [vector(s, floats, count, 3 * key + 2), vector(s, floats, count, 3 * next + 1)];
    hermite(channel, ends, slopes, F::splat(s, span.t), F::splat(s, span.length))
}

/// [`sample_packet`] for linear keys and steps, which most are. A loop that leaves the others to a call keeps its values
/// in registers.
#[inline(always)]
pub(crate) fn sample_straight_packet<S: Simd, const N: usize>(
    s: S,
    packet: &Packet,
    channel: Channel,
    span: &KeySpan,
    slerp: &NearSlerp<S>,
) -> Option<Wide<S, N>> {
    let (count, key, next) = (usize::from(packet.curves), span.key as usize, span.next as usize);
    let (from, to) = if let PacketKeys::Linear(floats) = &packet.keys {
        (vector::<S, N>(s, floats, count, key), vector(s, floats, count, next))
    } else {
        cold_path();
        match &packet.keys {
            PacketKeys::Quantized(depth, words) if N >= 3 => dequantize_pair(s, *depth, words, count, [key, next]),
            PacketKeys::Step(floats) => return Some(vector(s, floats, count, key)),
            _ => return None,
        }
    };
    Some(if N == 4 && channel == Channel::Rotation {
        slerp.between(from.resize(), to.resize(), 1_u32.wrapping_shl(count as u32).wrapping_sub(1) as u8).resize()
    } else {
        from + (to - from) * F::splat(s, span.t)
    })
}

/// The constants of a block, and its straight lines at a place between their two keys. It is given the rows at each, and
/// their difference.
#[inline(always)]
pub(crate) fn sample_lines<S: Simd, const N: usize>(
    s: S,
    [start, end, step]: [&[Lanes]; 3],
    line: &KeySpan,
) -> Wide<S, N> {
    let (from, step) = if line.key == 0 { (start, step) } else { (end, &[Lanes::ZERO; 4][..]) };
    Wide::load(s, from) + Wide::load(s, step) * F::splat(s, line.t)
}

/// The rows of one value in a packet of `count` curves.
#[inline(always)]
fn vector<S: Simd, const N: usize>(s: S, floats: &[f32], count: usize, index: usize) -> Wide<S, N> {
    // With its bounds known, one check serves all the rows.
    let (start, count) = (index * N * count, count.min(LANES));
    let rows = &floats[start..start + N * LANES];
    let mut value = Wide::splat(s, [0.0; 4]);
    for axis in 0..N {
        value.0[axis] = F::read(s, row(rows, axis * count));
    }
    value
}

#[inline(always)]
fn row<T>(list: &[T], start: usize) -> &[T; LANES] {
    list[start..start + LANES].try_into().expect("the slice has that length")
}

/// Two keys of a quantized packet. Four axes are a rotation.
#[inline(always)]
fn dequantize_pair<S: Simd, const N: usize>(
    s: S,
    depth: Depth,
    words: &[u32],
    count: usize,
    keys: [usize; 2],
) -> (Wide<S, N>, Wide<S, N>) {
    let (lows, steps) =
        (vector::<S, 3>(s, cast_slice(words), count, 0), vector::<S, 3>(s, cast_slice(words), count, 1));
    let (frames, mut pair) = (&words[RANGE_ROWS * count + LANES - count..], [lows; 2]);
    for side in 0..2 {
        for (axis, bits) in NARROW_BITS.into_iter().enumerate() {
            pair[side].0[axis] = match depth {
                Depth::Narrow => {
                    F::from_bit_field(s, row(frames, keys[side] * count), axis as u32 * NARROW_BITS[0], bits)
                }
                Depth::Wide => F::from_halves(s, row(cast_slice(frames), (3 * keys[side] + axis) * count)),
            };
        }
    }
    let (from, to) = (pair[0] * steps + lows, pair[1] * steps + lows);
    if N == 4 { (unproject(from).resize(), unproject(to).resize()) } else { (from.resize(), to.resize()) }
}

/// The unit quaternion with this stereographic projection.
#[inline(always)]
fn unproject<S: Simd>(point: Wide<S, 3>) -> Wide<S, 4> {
    let factor = 2.0 / (point.dot(point) + 1.0);
    let [x, y, z] = (point * factor).0;
    Wide([x, y, z, factor - 1.0])
}

/// `slopes` are per second, and `length` is in flicks.
#[inline(always)]
fn hermite<S: Simd, const N: usize>(
    channel: Channel,
    [a, b]: [Wide<S, N>; 2],
    [leaving, arriving]: [Wide<S, N>; 2],
    t: F<S>,
    length: F<S>,
) -> Wide<S, N> {
    let (rest, bulge) = (1.0 - t, t * (1.0 - t) * (length / SECOND.to_f32()));
    let value = a + (b - a) * (t * t * (3.0 - t * 2.0)) + (leaving * (bulge * rest) - arriving * (bulge * t));
    if N != 4 || channel != Channel::Rotation {
        return value;
    }
    // Keys of opposite sign pass through zero, where a key beside it is as good as any.
    let is_zero = value.dot(value).below(1e-30);
    if is_zero.lanes() == 0 { value } else { b.or(a.dot(a).below(1e-30), a).or(is_zero, value) }.normalize()
}

#[inline(never)]
fn call_closures(packet: &Packet, channel: Channel, time: Flicks, out: &mut Block<4>) {
    for (lane, closure) in (0..packet.curves.into()).filter_map(|lane| Some((lane, packet.closure(lane)?))) {
        out.set_lane(lane, closure.sample(channel, time.seconds()));
    }
}

/// For clips of one joint: samples a curve of its own at a time of its own in each lane that has one.
#[inline(never)]
pub(super) fn sample_curves<S: Simd, const N: usize>(
    s: S,
    curves: &[Option<(&Layout, CurveSource, Flicks)>; LANES],
    channel: Channel,
    out: &mut Block<4>,
) {
    outline!(s, {
        let [mut from, mut to, mut leaving, mut arriving] = [[quat::IDENTITY; LANES]; 4];
        let (mut t, mut length, mut linear, mut cubic) = (Lanes::ZERO, Lanes::ZERO, 0u8, 0u8);
        for (lane, curve) in curves.iter().enumerate() {
            let (layout, index, own, time) = match *curve {
                Some((layout, CurveSource::Packed(index, own), time)) => (layout, index, own, time),
                Some((_, CurveSource::Constant(value), _)) => {
                    from[lane] = value;
                    continue;
                }
                Some((_, CurveSource::Line(..), _)) => unreachable!("the clip of a prop keeps no lines"),
                None => continue,
            };
            let LaidPacket { packet, times, .. } = &layout.packets[index];
            if let Some(closure) = packet.closure(own) {
                from[lane] = closure.sample(channel, time.seconds());
                continue;
            }
            let span = layout.times[*times as usize].find(time);
            let (key, next) = (span.key as usize, span.next as usize);
            (from[lane], to[lane], t[lane]) =
                (packet.value(channel, key, own), packet.value(channel, next, own), span.t);
            linear |= u8::from(packet.interpolation() == Interpolation::Linear) << lane;
            if packet.interpolation() == Interpolation::Cubic {
                (leaving[lane], arriving[lane]) =
                    (packet.tangents(channel, key, own)[1], packet.tangents(channel, next, own)[0]);
                (length[lane], cubic) = (span.length, cubic | 1 << lane);
            }
        }
        let (a, b, t) = (Wide::from_rows(s, &from), Wide::from_rows(s, &to), F::load(s, &t));
        let straight = if N == 4 && channel == Channel::Rotation {
            NearSlerp::new(t).between(a, b, linear)
        } else {
            a + (b - a) * t
        };
        let mut value = straight.or(Mask::of(s, linear), a).resize::<N>();
        if cubic != 0 {
            let slopes = [Wide::from_rows(s, &leaving).resize(), Wide::from_rows(s, &arriving).resize()];
            value = hermite(channel, [a.resize(), b.resize()], slopes, t, F::load(s, &length))
                .or(Mask::of(s, cubic), value);
        }
        value.store(&mut out.0);
    });
}
