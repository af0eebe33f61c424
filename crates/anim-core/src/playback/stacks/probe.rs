//! Evaluating one channel of one target or joint between frames, with the kernels of a frame.

use super::find::{StackRef, Stacks};
use crate::channel::{Channel, Raw, by_width};
use crate::eval::{Frame, Pass, Sample, Samples, blend, commit, sample_joints, sample_stack};
use crate::layer::{ACTIVE, ADDITIVE, COMMIT, EntryRef, Header, Kind};
use crate::simd::{Block, LANES, dispatch};

/// One channel at one stack.
pub(crate) struct Probe<'a> {
    pub(crate) samples: &'a [Sample],
    /// The stack's lane in the samples.
    pub(crate) lane: usize,
    /// With the commits that wait for an apply.
    pub(crate) base: Raw,
    pub(crate) value: Raw,
}

impl Stacks {
    /// The result of all that plays.
    pub(crate) fn probe<'a>(
        &self,
        stack: StackRef,
        channel: Channel,
        samples: &'a mut Samples,
        frame: &Frame<'_>,
    ) -> Probe<'a> {
        self.evaluate(stack, channel, None, samples, frame)
    }

    /// The value that a tween starts from. Of the additive layers it has only the steps that `count`.
    #[inline]
    pub(crate) fn probe_current<'a>(
        &self,
        stack: StackRef,
        channel: Channel,
        counts: &dyn Fn(&Header) -> bool,
        samples: &'a mut Samples,
        frame: &Frame<'_>,
    ) -> Probe<'a> {
        // Most tweens start where nothing else drives their channel.
        if let StackRef::Target(target) = stack
            && !self.targets.stack(target).any(|entry| entry.header().has(ACTIVE) && entry.carries(channel))
        {
            let base = self.targets.base_of(target, channel);
            return Probe { samples: &[], lane: 0, base, value: base };
        }
        self.evaluate(stack, channel, Some(counts), samples, frame)
    }

    /// The results of all that plays on one block of joints of a spawned rig.
    pub(crate) fn probe_block(
        &self,
        index: u32,
        block: usize,
        channel: Channel,
        samples: &mut Samples,
        frame: &Frame<'_>,
    ) -> Block<4> {
        let (instance, mut result) = (self.instances.instance(index), Block::<4>::ZERO);
        let base = instance.base().block(channel, block);
        samples.packets.clear();
        dispatch!(frame.level, s => by_width!(channel, N => {
            sample_joints::<_, N>(s, &instance.stack, |_| true, block, channel, frame, samples);
            blend::<_, N>(s, channel.algebra(), samples.as_slice(), Pass::Result, base, &mut result.0);
        }));
        result
    }

    fn evaluate<'a>(
        &self,
        stack: StackRef,
        channel: Channel,
        counts: Option<&dyn Fn(&Header) -> bool>,
        samples: &'a mut Samples,
        frame: &Frame<'_>,
    ) -> Probe<'a> {
        let pass = if counts.is_some() { Pass::Current } else { Pass::Result };
        let is_wanted = |header: &Header| {
            !header.has(ADDITIVE) || header.is(Kind::Group) || counts.is_none_or(|counts| counts(header))
        };
        samples.packets.clear();
        dispatch!(frame.level, s => {
            let (mut base, lane) = match stack {
                StackRef::Target(target) => {
                    let stack = self.targets.stack(target);
                    // An explanation lists every layer. A capture needs none of those beneath an opaque one.
                    let hidden = if pass == Pass::Current { hidden_levels(stack.clone(), channel) } else { 0 };
                    let wanted = |level, header: &Header| header.has(COMMIT) || level >= hidden && is_wanted(header);
                    by_width!(channel, N => sample_stack::<_, N>(s, stack, wanted, channel, frame, samples));
                    (Block::<4>::splat(self.targets.base_of(target, channel)), 0)
                }
                StackRef::Joint { index, joint } => {
                    let (instance, block) = (self.instances.instance(index), joint / LANES);
                    by_width!(channel, N => {
                        sample_joints::<_, N>(s, &instance.stack, is_wanted, block, channel, frame, samples);
                    });
                    let mut base = Block::ZERO;
                    base.0[..channel.width()].copy_from_slice(instance.base().block(channel, block));
                    (base, joint % LANES)
                }
            };
            let samples = samples.as_slice();
            by_width!(channel, N => commit::<_, N>(s, channel.algebra(), samples, 1 << lane, &mut base.0));
            let mut result = Block::<4>::ZERO;
            by_width!(channel, N => blend::<_, N>(s, channel.algebra(), samples, pass, &base.0, &mut result.0));
            Probe { samples, lane, base: base.lane(lane), value: result.lane(lane) }
        })
    }
}

/// How many entries lie beneath the topmost procedural one that replaces a channel outright.
fn hidden_levels<'a>(stack: impl Iterator<Item = EntryRef<'a>>, channel: Channel) -> usize {
    let hides =
        |entry: EntryRef<'_>| entry.header().is_opaque() && !entry.header().is(Kind::Clip) && entry.carries(channel);
    stack.enumerate().filter(|&(_, entry)| hides(entry)).last().map_or(0, |(level, _)| level)
}
