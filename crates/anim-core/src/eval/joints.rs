//! The samples of one block of a rig's stack, for the calls that look at a single joint or a single layer.

use super::entries::{Progress, carrying, sample_procedural};
use super::frame::Frame;
use super::samples::{Roles, Samples};
use crate::channel::Channel;
use crate::layer::{ACTIVE, Body, Header, Kind, MEMBER, RigEntry, RigStack};
use crate::simd::{F, Simd, Wide};

/// Fills `samples` from the entries that are `wanted`.
#[inline(always)]
pub(crate) fn sample_joints<S: Simd, const N: usize>(
    s: S,
    stack: &RigStack,
    wanted: impl Fn(&Header) -> bool,
    block: usize,
    channel: Channel,
    frame: &Frame<'_>,
    samples: &mut Samples,
) {
    samples.reset(stack.0.len());
    // A member counts only in the lanes that its group reaches, or it would pass for one of an earlier group.
    let mut group_lanes = 0;
    for (level, entry @ RigEntry { header, body }) in
        stack.0.iter().enumerate().filter(|(_, entry)| wanted(&entry.header))
    {
        let reached = if header.has(MEMBER) { group_lanes } else { u8::MAX };
        if header.is(Kind::Group) {
            group_lanes = 0;
        }
        match body {
            Body::Joints(blocks) => {
                if let Some((_, entries)) = entry.block_index(block).map(|index| &blocks[index]) {
                    let mut progress = Progress::NONE;
                    progress.measure(s, entries, frame);
                    let lanes = carrying(s, entries, channel) & reached;
                    if lanes != 0 {
                        sample_procedural::<S, N>(s, entries, &progress, channel, lanes, samples.push(level).0);
                    }
                }
            }
            _ if !header.has(ACTIVE) => {}
            Body::Clip(_, mask) | Body::Group(mask) => {
                let ((sample, cache), mut lanes) = (samples.push(level), u8::MAX);
                if let Body::Clip(clip, _) = body {
                    let time =
                        ((header.layer, header.step), frame.layers[header.layer].clip_time(header.step, frame.clocks));
                    let (value, found) = cache
                        .sample_block(s, time, &clip.0.layout, block, channel)
                        .unwrap_or((Wide::<S, N>::splat(s, [0.0; 4]), 0));
                    value.store(&mut sample.value.0);
                    lanes = found;
                }
                sample.weigh(
                    lanes & reached,
                    F::splat(s, header.weight),
                    mask.as_ref().map(|mask| &mask.blocks[block]),
                );
                sample.roles = Roles::everywhere(header.flags);
                if header.is(Kind::Group) {
                    group_lanes = sample.lanes;
                }
            }
        }
    }
}
