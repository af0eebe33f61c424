//! The local values of one instance: its stack blended over its bases.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::clips::{Local, Locals, blend_clips, find_keys};
use super::instance::Instance;
use crate::asset::JointBlocks;
use crate::channel::{Channel, by_width};
use crate::eval::{Frame, JointSampler, Pass, SpanCache, blend, commit};
use crate::report::{Fault, FaultKind};
use crate::simd::{Block, LANES, Lanes, Simd, Wide, dispatch, outline};

/// What working out local transforms needs room for.
#[derive(Clone, Debug, Default)]
pub(super) struct Room {
    pub(super) sampler: JointSampler,
    sums: Vec<Local>,
    /// For each entry of each stack in the batch, and how many have been used.
    caches: Vec<SpanCache>,
    used: usize,
}

impl Room {
    /// Starts a batch, whose instances then come to [`write_locals`] in this order.
    #[inline(always)]
    pub(super) fn begin<'a>(&mut self, instances: impl Iterator<Item = &'a Instance>, frame: &Frame<'_>) {
        self.caches.clear();
        self.used = 0;
        for instance in instances {
            find_keys(instance, frame, &mut self.caches);
        }
    }
}

/// Writes the transforms of block `b` to `locals[b * LANES + lane]`.
#[inline(always)]
pub(super) fn write_locals<S: Simd>(
    s: S,
    instance: &Instance,
    lane: usize,
    locals: &mut [Local],
    room: &mut Room,
    frame: &Frame<'_>,
    faults: &mut Vec<Fault>,
) {
    let count = instance.base().len();
    if room.sums.len() < count {
        room.sums.resize(count, [Lanes::ZERO; 10]);
    }
    let mut locals = Locals { blocks: &mut locals.as_chunks_mut::<LANES>().0[..count], lane };
    let caches = &room.caches[room.used..];
    room.used += instance.stack.0.len();
    if !blend_clips(s, instance, caches, &mut locals, &mut room.sums) {
        any_stack(s, instance, locals, &mut room.sampler, frame, faults);
    }
}

#[inline(never)]
fn any_stack<S: Simd>(
    s: S,
    instance: &Instance,
    locals: Locals<'_>,
    sampler: &mut JointSampler,
    frame: &Frame<'_>,
    faults: &mut Vec<Fault>,
) {
    let (stack, base, mut non_finite) = (&instance.stack, instance.base(), [false; 3]);
    sampler.begin(stack, 0, frame);
    for (block, all) in locals.blocks.iter_mut().enumerate() {
        sampler.enter(s, stack, block, frame);
        for (channel, non_finite) in Channel::TRANSFORM.into_iter().zip(&mut non_finite) {
            let out = &mut all[locals.lane][JointBlocks::offset(channel)..];
            *non_finite |= by_width!(channel, N => {
                sampler.sample::<S, N>(s, stack, block, channel, frame);
                settle::<S, N>(s, sampler, base, block, channel, out)
            });
        }
    }
    for (channel, _) in Channel::TRANSFORM.into_iter().zip(non_finite).filter(|(_, non_finite)| *non_finite) {
        faults.push(Fault { kind: FaultKind::NotFinite, subject: instance.id.into(), channel: Some(channel) });
    }
}

/// Blends the samples in hand. A joint whose result is not finite gets its base, and that is reported.
#[inline(never)]
fn settle<S: Simd, const N: usize>(
    s: S,
    sampler: &JointSampler,
    base: &JointBlocks,
    block: usize,
    channel: Channel,
    out: &mut [Lanes],
) -> bool {
    outline!(s, {
        let base = base.channel(block, channel);
        blend::<S, N>(s, channel.algebra(), sampler.samples.as_slice(), Pass::Result, base, out);
        let value = Wide::<S, N>::load(s, out);
        let non_finite = value.is_finite().lanes() != u8::MAX;
        if non_finite {
            value.or(value.is_finite(), Wide::load(s, base)).store(out);
        }
        non_finite
    })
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
    let Some(mut attributes) = instance.attributes.take() else { return false };
    let (rig, stack, base, mut changed) = (&*instance.rig.0, &instance.stack, instance.base(), false);
    sampler.begin(stack, 0, frame);
    for (block, joints) in rig.joints.chunks(LANES).enumerate() {
        sampler.enter(s, stack, block, frame);
        let channels = (Channel::Color.code()..base.channel_count(block)).map(Channel::of_code);
        for channel in channels.filter(|&channel| attributes.channels.contains(channel)) {
            let mut values = Block::<4>::ZERO;
            let non_finite = by_width!(channel, N => {
                sampler.sample::<S, N>(s, stack, block, channel, frame);
                settle::<S, N>(s, sampler, base, block, channel, &mut values.0)
            });
            if non_finite {
                faults.push(Fault { kind: FaultKind::NotFinite, subject: instance.id.into(), channel: Some(channel) });
            }
            for (lane, joint) in (block * LANES..).take(joints.len()).enumerate() {
                let value = values.lane(lane);
                changed |= match channel {
                    Channel::Float(index) if usize::from(index) >= joints[lane].floats.len() => false,
                    Channel::Float(index) => {
                        replace(&mut attributes.floats[rig.float_starts[joint] + usize::from(index)], value[0])
                    }
                    Channel::Visibility => replace(&mut attributes.visible[joint], value[0] >= 0.5),
                    _ => replace(&mut attributes.colors[joint], value.into()),
                };
            }
        }
    }
    for link in rig.order.iter().filter(|_| changed && attributes.channels.contains(Channel::Visibility)) {
        let inherited = attributes.shown.get(link.parent as usize).is_none_or(|&shown| shown);
        attributes.shown[link.joint as usize] = attributes.visible[link.joint as usize] && inherited;
    }
    instance.attributes = Some(attributes);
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
                        sampler.sample::<_, N>(s, &self.stack, block, channel, frame);
                        commit::<_, N>(s, channel.algebra(), sampler.samples.as_slice(), u8::MAX, base.channel_mut(block, channel));
                    });
                }
            }
        });
    }
}
