//! A value for every channel of every joint, laid out for the kernels.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::joint::Joint;
use crate::channel::{Channel, Channels};
use crate::simd::{LANES, Lanes};
use crate::support::clone_in_place;

/// The positions, the rotations and the scales of [`LANES`] joints, one row for each axis.
pub(crate) type TransformBlock = [Lanes; TRANSFORM_ROWS];

pub(crate) const TRANSFORM_ROWS: usize = 10;

/// Where the position, the rotation and the scale start in a [`TransformBlock`].
pub(crate) const PART_STARTS: [usize; 3] = [0, 3, 7];

/// The joints of a rig in blocks of [`LANES`].
#[derive(Debug)]
pub(crate) struct JointBlocks {
    pub(crate) transforms: Vec<TransformBlock>,
    /// The colours of all blocks, and then their visibilities. The floats follow block by block, with as many in each
    /// as its joint that has most.
    attributes: Vec<Lanes>,
    /// Where the floats of each block start, and where those of the last one end.
    float_starts: Vec<usize>,
}

clone_in_place!(JointBlocks { transforms, attributes, float_starts });

impl JointBlocks {
    pub(super) fn at_rest(joints: &[Joint]) -> Self {
        let count = joints.len().div_ceil(LANES);
        let mut float_starts = vec![count * (Channel::Color.width() + 1)];
        for (block, joints) in joints.chunks(LANES).enumerate() {
            float_starts.push(float_starts[block] + joints.iter().map(|joint| joint.floats.len()).max().unwrap_or(0));
        }
        let (transforms, attributes) = (vec![[Lanes::ZERO; _]; count], vec![Lanes::ZERO; float_starts[count]]);
        let (mut blocks, padding) = (Self { transforms, attributes, float_starts }, Joint::new(""));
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
        self.transforms.len()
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

    /// A colour, a visibility or a float of a [run](Self::runs) of blocks.
    #[inline(always)]
    pub(crate) fn attribute(&self, channel: Channel, blocks: Range<usize>) -> &[Lanes] {
        &self.attributes[self.start(channel, blocks.start)..][..blocks.len() * channel.width()]
    }

    /// One channel of one block.
    #[inline(always)]
    pub(crate) fn block(&self, channel: Channel, block: usize) -> &[Lanes] {
        match PART_STARTS.get(channel.code()) {
            Some(&start) => &self.transforms[block][start..][..channel.width()],
            None => self.attribute(channel, block..block + 1),
        }
    }

    pub(crate) fn block_mut(&mut self, channel: Channel, block: usize) -> &mut [Lanes] {
        let (start, rows) = match PART_STARTS.get(channel.code()) {
            Some(&start) => (start, &mut self.transforms[block][..]),
            None => (self.start(channel, block), &mut self.attributes[..]),
        };
        &mut rows[start..][..channel.width()]
    }

    /// Where an attribute of a block starts.
    #[inline(always)]
    fn start(&self, channel: Channel, block: usize) -> usize {
        match channel {
            Channel::Float(index) => self.float_starts[block] + usize::from(index),
            Channel::Visibility => Channel::Color.width() * self.len() + block,
            _ => Channel::Color.width() * block,
        }
    }
}
