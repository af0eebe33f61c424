//! Evaluating one channel of one target or joint between frames, with the kernels of a frame.

use super::sites::{Site, Stores};
use crate::blend::{Pass, Sample, blend, commit};
use crate::channel::{Channel, Raw, by_width};
use crate::sample::{Frame, JointSampler, Progress, sample_plane};
use crate::simd::{Block, LANES, dispatch};

/// One channel at one site.
pub(super) struct Probe<'a> {
    pub(super) samples: &'a [Sample],
    /// The site's lane in the samples.
    pub(super) lane: usize,
    /// With the commits that wait for an apply.
    pub(super) base: Raw,
    pub(super) value: Raw,
}

impl Stores {
    pub(super) fn probe<'a>(
        &self,
        site: Site,
        channel: Channel,
        pass: Pass,
        sampler: &'a mut JointSampler,
        frame: &Frame<'_>,
    ) -> Probe<'a> {
        dispatch!(frame.level, s => {
            let (mut base, lane) = match site {
                Site::Target(target) => {
                    let (stacks, lane) = self.targets.stacks(target);
                    let mut progress = Progress::NONE;
                    sampler.samples.reset(stacks.0.len());
                    for (level, plane) in stacks.of(lane).enumerate().filter(|(_, plane)| plane.is_active(lane, channel)) {
                        progress.measure(s, plane, frame);
                        by_width!(channel, N => sample_plane::<_, N>(s, (level, plane, &progress), channel, frame, &mut sampler.samples));
                    }
                    (Block::<4>::splat(self.targets.standing(target, channel).base), lane)
                }
                Site::Joint { seat, joint } => {
                    let (instance, block) = (self.instances.seated(seat), joint / LANES);
                    sampler.begin(&instance.stack, block, frame);
                    sampler.enter(s, &instance.stack, block, frame);
                    by_width!(channel, N => sampler.sample::<_, N>(s, &instance.stack, block, channel, frame));
                    let mut base = Block::ZERO;
                    base.0[..channel.width()].copy_from_slice(instance.base().channel(block, channel));
                    (base, joint % LANES)
                }
            };
            let samples = sampler.samples.as_slice();
            by_width!(channel, N => commit::<_, N>(s, channel.algebra(), samples, 1 << lane, &mut base.0));
            let mut result = Block::<4>::ZERO;
            by_width!(channel, N => blend::<_, N>(s, channel.algebra(), samples, pass, &base.0, &mut result.0));
            Probe { samples, lane, base: base.lane(lane), value: result.lane(lane) }
        })
    }
}
