//! A value for every channel of every joint, laid out for the kernels.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::joint::Joint;
use crate::channel::{Channel, Channels};
use crate::simd::{LANES, Lanes};
use crate::support::clone_in_place;

/// The joints of a rig in blocks of [`LANES`]. Each fixed channel has all its blocks in a row. The floats
/// follow block by block, with as many in each as its joint that has most.
#[derive(Debug)]
pub(crate) struct JointBlocks {
    lanes: Vec<Lanes>,
    /// Where the floats of each block start, and where those of the last one end.
    float_starts: Vec<usize>,
}

clone_in_place!(JointBlocks { lanes, float_starts });

/// How many rows a block has before each fixed channel, and before the floats.
const ROWS_BEFORE: [usize; Channel::FIXED + 1] = [0, 3, 7, 10, 14, 15];

impl JointBlocks {
    pub(super) fn at_rest(joints: &[Joint]) -> Self {
        let count = joints.len().div_ceil(LANES);
        let mut float_starts = vec![count * ROWS_BEFORE[Channel::FIXED]];
        for (block, joints) in joints.chunks(LANES).enumerate() {
            float_starts.push(float_starts[block] + joints.iter().map(|joint| joint.floats.len()).max().unwrap_or(0));
        }
        let (mut blocks, padding) =
            (Self { lanes: vec![Lanes::ZERO; float_starts[count]], float_starts }, Joint::new(""));
        for index in 0..count * LANES {
            for (channel, value) in joints.get(index).unwrap_or(&padding).values() {
                for (lanes, value) in blocks.block_mut(channel, index / LANES).iter_mut().zip(value) {
                    lanes[index % LANES] = value;
                }
            }
        }
        blocks
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.float_starts.len() - 1
    }

    /// Each channel of these kinds, with the blocks that have it in a row: all of them, or for a float one.
    pub(crate) fn runs(&self, kinds: Channels) -> impl Iterator<Item = (Channel, Range<usize>)> {
        let fixed = (0..Channel::FIXED).map(|code| (Channel::of_code(code), 0..self.len()));
        let floats = self.float_starts.windows(2).enumerate().flat_map(|(block, pair)| {
            (0..pair[1] - pair[0]).map(move |index| (Channel::Float(index as u16), block..block + 1))
        });
        fixed
            .chain(floats.take_while(move |_| kinds.contains(Channels::FLOATS)))
            .filter(move |run| kinds.contains(run.0))
    }

    /// One channel of a [run](Self::runs) of blocks, or of a part of one.
    #[inline(always)]
    pub(crate) fn rows(&self, channel: Channel, blocks: Range<usize>) -> &[Lanes] {
        &self.lanes[self.start(channel, blocks.start)..][..blocks.len() * channel.width()]
    }

    pub(crate) fn block_mut(&mut self, channel: Channel, block: usize) -> &mut [Lanes] {
        let start = self.start(channel, block);
        &mut self.lanes[start..][..channel.width()]
    }

    #[inline(always)]
    fn start(&self, channel: Channel, block: usize) -> usize {
        match channel {
            Channel::Float(index) => self.float_starts[block] + usize::from(index),
            _ => ROWS_BEFORE[channel.code()] * self.len() + block * channel.width(),
        }
    }
}
