//! The local values of one instance: its stack blended over its bases.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Instance;
use crate::apply::{Fault, FaultKind};
use crate::asset::{ClipData, JointBlocks};
use crate::blend::{Pass, combine, commit};
use crate::channel::{Channel, by_width};
use crate::sample::{Cursor, Frame, JointSampler};
use crate::simd::{Block, LANES, Lanes, Mask, Simd, Wide, dispatch, outline};
use crate::stack::{ACTIVE, ADDITIVE, Body, Entry};

/// Position, rotation and scale, in the order of [`JointBlocks`].
pub(super) type Local = [Lanes; 10];

/// Writes the transforms of block `b` to `locals[b * LANES + lane]`.
#[inline(always)]
pub(super) fn write_locals<S: Simd>(
    s: S,
    instance: &Instance,
    lane: usize,
    locals: &mut [Local],
    sampler: &mut JointSampler,
    frame: &Frame<'_>,
    faults: &mut Vec<Fault>,
) {
    let locals = &mut locals.as_chunks_mut::<LANES>().0[..instance.base().len()];
    let spoilt = match &instance.stack.0[..] {
        [Entry { header, body: Body::Clip(clip, None) }]
            if header.flags & (ACTIVE | ADDITIVE) == ACTIVE && header.weight == 1.0 =>
        {
            let time = frame.layers[header.layer].time(frame.clocks);
            one_clip(s, &clip.0, time, instance.base(), lane, locals)
        }
        _ => any_stack(s, instance, lane, locals, sampler, frame),
    };
    for (channel, _) in Channel::TRANSFORM.into_iter().zip(spoilt).filter(|(_, spoilt)| *spoilt) {
        faults.push(Fault { kind: FaultKind::NotFinite, subject: instance.id.into(), channel: Some(channel) });
    }
}

/// A clip that plays alone at full weight needs no blending. Says which channels were not finite.
#[inline(never)]
fn one_clip<S: Simd>(
    s: S,
    clip: &ClipData,
    time: i64,
    base: &JointBlocks,
    lane: usize,
    locals: &mut [[Local; LANES]],
) -> [bool; 3] {
    #[inline(always)]
    fn one<S: Simd, const N: usize>(
        s: S,
        (clip, cursor): (&ClipData, &mut Cursor),
        (base, block): (&JointBlocks, usize),
        channel: Channel,
        out: &mut Local,
    ) -> bool {
        let out = &mut out[JointBlocks::offset(channel)..];
        let Some((group, value)) = cursor.sample::<S, N>(s, clip, block, channel) else {
            Wide::<S, N>::load(s, base.channel(block, channel)).store(out);
            return false;
        };
        let usable = group.lanes & value.is_finite().lanes();
        if usable == u8::MAX {
            value
        } else {
            value.or(Mask::of(s, usable), Wide::load(s, base.channel(block, channel)))
        }
        .store(out);
        usable != group.lanes
    }
    outline!(s, {
        let (mut cursor, mut spoilt) = (Cursor::new(time, 0), [false; 3]);
        for (block, locals) in locals.iter_mut().enumerate() {
            let out = &mut locals[lane % LANES];
            spoilt[0] |= one::<S, 3>(s, (clip, &mut cursor), (base, block), Channel::Position, out);
            spoilt[1] |= one::<S, 4>(s, (clip, &mut cursor), (base, block), Channel::Rotation, out);
            spoilt[2] |= one::<S, 3>(s, (clip, &mut cursor), (base, block), Channel::Scale, out);
        }
        spoilt
    })
}

#[inline(never)]
fn any_stack<S: Simd>(
    s: S,
    instance: &Instance,
    lane: usize,
    locals: &mut [[Local; LANES]],
    sampler: &mut JointSampler,
    frame: &Frame<'_>,
) -> [bool; 3] {
    outline!(s, {
        let (stack, base, mut spoilt) = (&instance.stack, instance.base(), [false; 3]);
        sampler.begin(stack, 0, frame);
        for (block, locals) in locals.iter_mut().enumerate() {
            let out = &mut locals[lane % LANES];
            sampler.enter(s, stack, block, frame);
            sampler.sample::<S, 3>(s, stack, block, Channel::Position, frame);
            spoilt[0] |= settle::<S, 3>(
                s,
                sampler,
                base,
                block,
                Channel::Position,
                &mut out[JointBlocks::offset(Channel::Position)..],
            );
            sampler.sample::<S, 4>(s, stack, block, Channel::Rotation, frame);
            spoilt[1] |= settle::<S, 4>(
                s,
                sampler,
                base,
                block,
                Channel::Rotation,
                &mut out[JointBlocks::offset(Channel::Rotation)..],
            );
            sampler.sample::<S, 3>(s, stack, block, Channel::Scale, frame);
            spoilt[2] |= settle::<S, 3>(
                s,
                sampler,
                base,
                block,
                Channel::Scale,
                &mut out[JointBlocks::offset(Channel::Scale)..],
            );
        }
        spoilt
    })
}

/// Blends the samples in hand. A joint whose result is not finite gets its base, and that is reported.
#[inline(always)]
fn settle<S: Simd, const N: usize>(
    s: S,
    sampler: &JointSampler,
    base: &JointBlocks,
    block: usize,
    channel: Channel,
    out: &mut [Lanes],
) -> bool {
    let base = base.channel(block, channel);
    let value = combine::<S, N>(s, channel.algebra(), sampler.samples.as_slice(), Pass::Result, Wide::load(s, base));
    let spoilt = value.is_finite().lanes() != u8::MAX;
    if spoilt { value.or(value.is_finite(), Wide::load(s, base)) } else { value }.store(out);
    spoilt
}

/// Evaluates colours, visibility and floats, and says whether any has changed.
#[inline(never)]
pub(super) fn update_looks<S: Simd>(
    s: S,
    instance: &mut Instance,
    sampler: &mut JointSampler,
    frame: &Frame<'_>,
    faults: &mut Vec<Fault>,
) -> bool {
    fn replace<T: PartialEq>(place: &mut T, value: T) -> bool {
        core::mem::replace(place, value) != *place
    }
    let Some(mut looks) = instance.looks.take() else { return false };
    let (rig, stack, base, mut changed) = (&*instance.rig.0, &instance.stack, instance.base(), false);
    sampler.begin(stack, 0, frame);
    for (block, joints) in rig.joints.chunks(LANES).enumerate() {
        sampler.enter(s, stack, block, frame);
        let channels = (Channel::Color.code()..base.channel_count(block)).map(Channel::of_code);
        for channel in channels.filter(|&channel| looks.channels.contains(channel)) {
            let mut values = Block::<4>::ZERO;
            let spoilt = by_width!(channel, N => {
                sampler.sample_apart::<S, N>(s, stack, block, channel, frame);
                outline!(s, settle::<S, N>(s, sampler, base, block, channel, &mut values.0))
            });
            if spoilt {
                faults.push(Fault { kind: FaultKind::NotFinite, subject: instance.id.into(), channel: Some(channel) });
            }
            for (lane, joint) in (block * LANES..).take(joints.len()).enumerate() {
                let value = values.lane(lane);
                changed |= match channel {
                    Channel::Float(index) if usize::from(index) >= joints[lane].floats.len() => false,
                    Channel::Float(index) => {
                        replace(&mut looks.floats[rig.float_starts[joint] + usize::from(index)], value[0])
                    }
                    Channel::Visibility => replace(&mut looks.visible[joint], value[0] >= 0.5),
                    _ => replace(&mut looks.colors[joint], value.into()),
                };
            }
        }
    }
    for link in rig.order.iter().filter(|_| changed && looks.channels.contains(Channel::Visibility)) {
        let inherited = looks.shown.get(link.parent as usize).is_none_or(|&shown| shown);
        looks.shown[link.joint as usize] = looks.visible[link.joint as usize] && inherited;
    }
    instance.looks = Some(looks);
    changed
}

impl Instance {
    /// Folds the lanes that are marked to commit into the bases. No host writes those, so it need not wait.
    pub(crate) fn commit(&mut self, sampler: &mut JointSampler, frame: &Frame<'_>) {
        let base = self.base.get_or_insert_with(|| Box::new(self.rig.0.rest.clone()));
        sampler.begin(&self.stack, 0, frame);
        dispatch!(frame.level, s => {
            for block in 0..base.len() {
                sampler.enter(s, &self.stack, block, frame);
                for channel in (0..base.channel_count(block)).map(Channel::of_code) {
                    by_width!(channel, N => {
                        sampler.sample_apart::<_, N>(s, &self.stack, block, channel, frame);
                        commit::<_, N>(s, channel.algebra(), sampler.samples.as_slice(), u8::MAX, base.channel_mut(block, channel));
                    });
                }
            }
        });
    }
}
