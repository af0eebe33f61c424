//! A value for every channel of every joint, laid out for the kernels.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::joint::Joint;
use crate::channel::Channel;
use crate::simd::{LANES, Lanes};

/// The position, rotation and scale of each lane.
pub(crate) type LocalBlock = [Lanes; 10];

/// Where position, rotation or scale starts in a [`LocalBlock`].
#[inline(always)]
pub(crate) const fn local_offset(channel: Channel) -> usize {
    match channel {
        Channel::Position => 0,
        Channel::Rotation => 3,
        _ => 7,
    }
}

/// The joints of a rig in blocks of [`LANES`].
#[derive(Clone, Debug)]
pub(crate) struct JointBlocks {
    locals: Vec<LocalBlock>,
    /// Colour, visibility and each float, one after the other, and within each block by block.
    attributes: Vec<Lanes>,
    /// For each of those channels: where it starts, and the blocks from the first to the last that has it.
    extents: Vec<(usize, Range<usize>)>,
}

/// One channel of some blocks. Those of block `b` start at `(b - first) * stride`.
#[derive(Clone, Copy)]
pub(crate) struct Strided<T> {
    pub(crate) lanes: T,
    pub(crate) first: usize,
    pub(crate) stride: usize,
}

impl<'a> Strided<&'a [Lanes]> {
    #[inline(always)]
    pub(crate) fn at(&self, block: usize) -> &'a [Lanes] {
        &self.lanes[(block - self.first) * self.stride..]
    }
}

impl Strided<&mut [Lanes]> {
    #[inline(always)]
    pub(crate) fn at_mut(&mut self, block: usize) -> &mut [Lanes] {
        &mut self.lanes[(block - self.first) * self.stride..]
    }
}

impl JointBlocks {
    pub(super) fn at_rest(joints: &[Joint]) -> Self {
        let count = joints.len().div_ceil(LANES);
        let mut ranges = vec![0..count; Channel::FIXED - Channel::Color.code()];
        for (index, joint) in joints.iter().enumerate() {
            let (block, channels) = (index / LANES, Channel::FIXED - Channel::Color.code() + joint.floats.len());
            ranges.resize(ranges.len().max(channels), block..block);
            ranges[..channels].iter_mut().for_each(|range| range.end = range.end.max(block + 1));
        }
        let mut blocks = Self { locals: vec![[Lanes::ZERO; 10]; count], attributes: Vec::new(), extents: Vec::new() };
        for (range, code) in ranges.into_iter().zip(Channel::Color.code()..) {
            let start = blocks.attributes.len();
            blocks.attributes.resize(start + range.len() * Channel::of_code(code).width(), Lanes::ZERO);
            blocks.extents.push((start, range));
        }
        let padding = Joint::new("");
        for index in 0..count * LANES {
            for (channel, value) in joints.get(index).unwrap_or(&padding).values() {
                for (lanes, value) in blocks.channel_mut(index / LANES, channel).iter_mut().zip(value) {
                    lanes[index % LANES] = value;
                }
            }
        }
        blocks
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.locals.len()
    }

    /// Every channel that some joint has, in order.
    pub(crate) fn channels(&self) -> impl Iterator<Item = Channel> + use<> {
        (0..Channel::Color.code() + self.extents.len()).map(Channel::of_code)
    }

    /// The blocks from the first to the last that has a channel.
    #[inline(always)]
    pub(crate) fn blocks_with(&self, channel: Channel) -> Range<usize> {
        match channel.code().checked_sub(Channel::Color.code()) {
            None => 0..self.len(),
            Some(attribute) => self.extents[attribute].1.clone(),
        }
    }

    #[inline(always)]
    pub(crate) fn channel(&self, channel: Channel) -> Strided<&[Lanes]> {
        match channel.code().checked_sub(Channel::Color.code()) {
            None => {
                let lanes = self.locals.as_flattened().get(local_offset(channel)..).unwrap_or_default();
                Strided { lanes, first: 0, stride: size_of::<LocalBlock>() / size_of::<Lanes>() }
            }
            Some(attribute) => {
                let (start, blocks) = &self.extents[attribute];
                Strided { lanes: &self.attributes[*start..], first: blocks.start, stride: channel.width() }
            }
        }
    }

    pub(crate) fn channel_mut(&mut self, block: usize, channel: Channel) -> &mut [Lanes] {
        let lanes = match channel.code().checked_sub(Channel::Color.code()) {
            None => &mut self.locals[block][local_offset(channel)..],
            Some(attribute) => {
                let (start, blocks) = &self.extents[attribute];
                &mut self.attributes[start + (block - blocks.start) * channel.width()..]
            }
        };
        &mut lanes[..channel.width()]
    }
}
