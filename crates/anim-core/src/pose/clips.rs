//! The short way through a stack of whole clips: one layer at a time, over all joints.
//!
//! Without masks a layer has one weight for all joints, so the bookkeeping of a blend is done once
//! for the instance and not for each block. The formulas are those of [`blend`](crate::blend).

use alloc::vec::Vec;

use super::instance::Instance;
use crate::asset::{ClipData, JointBlocks};
use crate::channel::Channel;
use crate::eval::{Frame, SpanCache, add, between, mix_mean, mix_shares, mix_term, sample_group, scaled};
use crate::layer::{ACTIVE, ADDITIVE, Body, Header, MIX};
use crate::simd::{F, LANES, Lanes, Mask, Simd, Wide, outline};

/// Runs the body for each transform group of a clip, with its channel and width as constants.
macro_rules! each_group {
    ($clip:expr, $group:ident, $channel:ident, $n:ident => $body:expr) => {
        for $group in &$clip.groups {
            each_group!($group, $channel, $n, $body, Position 3, Rotation 4, Scale 3);
        }
    };
    ($group:ident, $channel:ident, $n:ident, $body:expr, $($name:ident $width:literal),*) => {
        match $group.channel() {
            $(Channel::$name => {
                const $n: usize = $width;
                let $channel = Channel::$name;
                $body
            })*
            _ => {}
        }
    };
}

/// One instance's part of the batch's local transforms.
pub(super) struct Locals<'a> {
    pub(super) blocks: &'a mut [[Local; LANES]],
    pub(super) lane: usize,
}

impl Locals<'_> {
    #[inline(always)]
    fn at(&mut self, block: usize, channel: Channel) -> &mut [Lanes] {
        &mut self.blocks[block][self.lane % LANES][JointBlocks::offset(channel)..]
    }
}

/// Appends the time and the first key search of each entry of a stack. One such search is a long
/// wait, so a batch does all of them together before it samples.
#[inline(always)]
pub(super) fn find_keys(instance: &Instance, frame: &Frame<'_>, caches: &mut Vec<SpanCache>) {
    for entry in &instance.stack.0 {
        let mut cache = SpanCache::default();
        if let Body::Clip(clip, None) = &entry.body {
            cache = SpanCache::at(frame.layers[entry.header.layer].time(frame.clocks));
            cache.warm(&clip.0, 0);
        }
        caches.push(cache);
    }
}

/// Writes the local transforms if every layer is a keyed clip without a mask and the Mix layers
/// animate the same channels, and says whether that was so.
#[inline(always)]
pub(super) fn blend_clips<S: Simd>(
    s: S,
    instance: &Instance,
    caches: &[SpanCache],
    locals: &mut Locals<'_>,
    sums: &mut [Local],
) -> bool {
    let (mut heaviest, mut total): (Option<(&Header, &ClipData, &SpanCache)>, f32) = (None, 0.0);
    for (entry, cache) in instance.stack.0.iter().zip(caches) {
        let (header, Body::Clip(clip, None)) = (&entry.header, &entry.body) else { return false };
        if clip.0.coverage.is_none() {
            return false;
        }
        if header.flags & (ACTIVE | MIX) == ACTIVE | MIX {
            if heaviest.is_some_and(|(_, other, _)| other.coverage != clip.0.coverage) {
                return false;
            }
            heaviest = heaviest.filter(|(other, ..)| other.weight >= header.weight).or(Some((header, &clip.0, cache)));
            total += header.weight;
        }
    }
    let clips = instance.stack.0.iter().zip(caches).filter_map(|(entry, cache)| match &entry.body {
        Body::Clip(clip, _) if entry.header.has(ACTIVE) => Some((&entry.header, &*clip.0, *cache)),
        _ => None,
    });

    let base = instance.base();
    let covered = heaviest.and_then(|(_, clip, _)| clip.coverage).map_or(0, |coverage| coverage.count);
    let whole = covered == 3 * instance.rig.joint_count();
    if !whole {
        for block in 0..base.len() {
            locals
                .at(block, Channel::Position)
                .copy_from_slice(&base.block(block)[..size_of::<Local>() / size_of::<Lanes>()]);
        }
    }
    if let Some((first, clip, cache)) = heaviest {
        replace(s, clip, *cache, whole, locals);
        if total != first.weight || total < 1.0 {
            let (scale, rest) = mix_shares(F::splat(s, total));
            let (scale, rest) = (scale.store()[0], rest.store()[0]);
            sums[..base.len()].fill([Lanes::ZERO; 10]);
            for (header, clip, cache) in clips.clone().filter(|(header, ..)| header.has(MIX)) {
                let cache = (header.layer != first.layer).then_some(cache);
                sum(s, clip, cache, scale * header.weight, locals, sums);
            }
            average(s, clip, rest, base, locals, sums);
        }
    }
    for (header, clip, cache) in clips.filter(|(header, ..)| !header.has(MIX)) {
        lay_over(s, clip, cache, header, locals, sums);
    }
    true
}

/// `whole` says that the lanes without a track stand for no joint.
#[inline(never)]
fn replace<S: Simd>(s: S, clip: &ClipData, mut cache: SpanCache, whole: bool, locals: &mut Locals<'_>) {
    outline!(s, {
        each_group!(clip, group, channel, N => {
            let (value, place) = (sample_group::<S, N, true>(s, clip, group, channel, &mut cache), locals.at(group.block(), channel));
            value.store_where(if whole { u8::MAX } else { group.lanes }, place);
        });
    });
}

/// Adds one Mix layer to the sums. The locals hold the heaviest, which comes without a cache.
#[inline(never)]
fn sum<S: Simd>(
    s: S,
    clip: &ClipData,
    mut cache: Option<SpanCache>,
    share: f32,
    locals: &mut Locals<'_>,
    sums: &mut [Local],
) {
    outline!(s, {
        let share = F::splat(s, share);
        each_group!(clip, group, channel, N => {
            // The heaviest differs from itself by nothing.
            if cache.is_some() || channel == Channel::Rotation {
                let heaviest = Wide::<S, N>::load(s, locals.at(group.block(), channel));
                let value = match &mut cache {
                    Some(cache) => sample_group::<S, N, true>(s, clip, group, channel, cache),
                    None => heaviest,
                };
                let sum = &mut sums[group.block()][JointBlocks::offset(channel)..];
                (Wide::load(s, sum) + mix_term(channel.algebra(), value, heaviest, share)).store(sum);
            }
        });
    });
}

#[inline(never)]
fn average<S: Simd>(s: S, clip: &ClipData, rest: f32, base: &JointBlocks, locals: &mut Locals<'_>, sums: &[Local]) {
    outline!(s, {
        let rest = F::splat(s, rest);
        each_group!(clip, group, channel, N => {
            let (place, base) = (locals.at(group.block(), channel), Wide::<S, N>::load(s, base.channel(group.block(), channel)));
            let sum = Wide::load(s, &sums[group.block()][JointBlocks::offset(channel)..]);
            let mean = mix_mean(channel.algebra(), sum, Wide::load(s, place), base, rest);
            if group.lanes == u8::MAX { mean } else { mean.or(Mask::of(s, group.lanes), base) }.store(place);
        });
    });
}

/// Puts an Override or an Additive layer on top.
#[inline(never)]
fn lay_over<S: Simd>(
    s: S,
    clip: &ClipData,
    mut cache: SpanCache,
    header: &Header,
    locals: &mut Locals<'_>,
    room: &mut [Local],
) {
    outline!(s, {
        let (weight, full) = (F::splat(s, header.weight), header.weight == 1.0);
        // A part of a turn is so long a chain of results that it is done in steps, each for all blocks.
        let in_steps = header.has(ADDITIVE) && !full;
        each_group!(clip, group, channel, N => {
            let (value, place) = (sample_group::<S, N, true>(s, clip, group, channel, &mut cache), locals.at(group.block(), channel));
            if in_steps && channel == Channel::Rotation {
                value.store(&mut room[group.block()]);
                continue;
            }
            let (algebra, below) = (channel.algebra(), Wide::<S, N>::load(s, place));
            let result = match (header.has(ADDITIVE), full) {
                (true, true) => add(algebra, below, value),
                (true, false) => add(algebra, below, scaled(s, algebra, value, weight)),
                (false, true) => value,
                (false, false) => between(algebra, below, value, weight.at_most(1.0)),
            };
            if group.lanes == u8::MAX { result } else { result.or(Mask::of(s, group.lanes), below) }.store(place);
        });
        let turns = clip.groups.iter().filter(|group| in_steps && group.channel() == Channel::Rotation);
        for group in turns.clone() {
            let room = &mut room[group.block()];
            Wide::<S, 4>::load(s, room).polar().store(room);
        }
        for group in turns.clone() {
            let room = &mut room[group.block()];
            Wide::about(Wide::load(s, room), F::load(s, &room[3]) * weight).store(room);
        }
        for group in turns {
            let place = locals.at(group.block(), Channel::Rotation);
            Wide::load(s, place).compose(Wide::load(s, &room[group.block()])).store_where(group.lanes, place);
        }
    });
}

/// Position, rotation and scale, in the order of [`JointBlocks`].
pub(super) type Local = [Lanes; 10];
