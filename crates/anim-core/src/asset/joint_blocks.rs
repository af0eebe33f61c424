//! A value for every channel of every joint, laid out for the kernels.

use alloc::vec::Vec;

use super::joint::Joint;
use crate::channel::Channel;
use crate::simd::{LANES, Lanes};

/// Each block holds the channels of [`LANES`] joints, in order, with as many floats as the joint
/// that has most.
#[derive(Clone, Debug)]
pub(crate) struct JointBlocks {
    lanes: Vec<Lanes>,
    /// Where each block starts in `lanes`, and where the last one ends.
    starts: Vec<usize>,
}

impl JointBlocks {
    /// Where a channel starts in its block.
    #[inline(always)]
    pub(crate) const fn offset(channel: Channel) -> usize {
        match channel {
            Channel::Position => 0,
            Channel::Rotation => 3,
            Channel::Scale => 7,
            Channel::Color => 10,
            Channel::Visibility => 14,
            Channel::Float(index) => 15 + index as usize,
        }
    }

    pub(super) fn at_rest(joints: &[Joint]) -> Self {
        let mut blocks = Self { lanes: Vec::new(), starts: alloc::vec![0] };
        let padding = Joint::new("");
        for (block, joints) in joints.chunks(LANES).enumerate() {
            let floats = joints.iter().map(|joint| joint.floats.len()).max().unwrap_or(0);
            blocks.lanes.resize(blocks.lanes.len() + Self::offset(Channel::Float(0)) + floats, Lanes::ZERO);
            blocks.starts.push(blocks.lanes.len());
            for lane in 0..LANES {
                for (channel, value) in joints.get(lane).unwrap_or(&padding).values() {
                    for (lanes, value) in blocks.channel_mut(block, channel).iter_mut().zip(value) {
                        lanes[lane] = value;
                    }
                }
            }
        }
        blocks
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub(crate) fn block(&self, block: usize) -> &[Lanes] {
        &self.lanes[self.starts[block]..self.starts[block + 1]]
    }

    /// One more than the code of the last channel of a block.
    #[inline(always)]
    pub(crate) fn channel_count(&self, block: usize) -> usize {
        self.block(block).len() - Self::offset(Channel::Float(0)) + Channel::FIXED
    }

    #[inline(always)]
    pub(crate) fn channel(&self, block: usize, channel: Channel) -> &[Lanes] {
        &self.block(block)[Self::offset(channel)..][..channel.width()]
    }

    pub(crate) fn channel_mut(&mut self, block: usize, channel: Channel) -> &mut [Lanes] {
        &mut self.lanes[self.starts[block] + Self::offset(channel)..][..channel.width()]
    }
}
