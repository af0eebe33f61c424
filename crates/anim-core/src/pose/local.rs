//! The local poses of a batch: positions, rotations and scales relative to the parents.

use alloc::vec::Vec;

use crate::asset::{LocalBlock, Strided, local_offset};
use crate::channel::Channel;
use crate::simd::{LANES, Lanes, Simd, Wide, outline};

/// At first, entry `block * LANES + i` has one block of joints of instance `i`. After
/// [`transpose`](Self::transpose), entry `j` has joint `j` of all the instances.
#[derive(Debug, Default)]
pub(super) struct LocalPoses(Vec<LocalBlock>);

/// One joint of each instance.
pub(super) struct WideLocal<S: Simd> {
    pub(super) position: Wide<S, 3>,
    pub(super) rotation: Wide<S, 4>,
    pub(super) scale: Wide<S, 3>,
}

impl LocalPoses {
    /// Makes room for a rig of this many blocks.
    #[inline(always)]
    pub(super) fn reserve(&mut self, blocks: usize) {
        if self.0.len() < blocks * LANES {
            self.0.resize(blocks * LANES, [Lanes::ZERO; 10]);
        }
    }

    /// One channel of one instance, before the transpose.
    #[inline(always)]
    pub(super) fn channel_mut(&mut self, instance: usize, channel: Channel) -> Strided<&mut [Lanes]> {
        const ROWS: usize = size_of::<LocalBlock>() / size_of::<Lanes>();
        let lanes = self.0.as_flattened_mut().get_mut(instance * ROWS + local_offset(channel)..).unwrap_or_default();
        Strided { lanes, first: 0, stride: LANES * ROWS }
    }

    /// Lanes without an instance of their own repeat the last of the `members`.
    #[inline(never)]
    pub(super) fn transpose<S: Simd>(&mut self, s: S, blocks: usize, members: usize) {
        outline!(s, {
            for block in &mut self.0.as_chunks_mut::<LANES>().0[..blocks] {
                for spare in members..LANES {
                    block[spare] = block[members - 1];
                }
                for row in 0..block[0].len() {
                    let half = |half: usize| block.each_ref().map(|local| &local[row].0.as_chunks::<4>().0[half]);
                    let (low, high) = (Wide::gather(s, half(0)), Wide::gather(s, half(1)));
                    for joint in 0..4 {
                        (block[joint][row], block[joint + 4][row]) = (low.0[joint].store(), high.0[joint].store());
                    }
                }
            }
        });
    }

    /// One joint of all the instances, after the transpose.
    #[inline(always)]
    pub(super) fn joint<S: Simd>(&self, s: S, joint: usize) -> WideLocal<S> {
        let local = &self.0[joint];
        WideLocal {
            position: Wide::load(s, &local[local_offset(Channel::Position)..]),
            rotation: Wide::load(s, &local[local_offset(Channel::Rotation)..]),
            scale: Wide::load(s, &local[local_offset(Channel::Scale)..]),
        }
    }
}
