//! Putting the joints that a level of detail drops back at rest.

use super::local::LocalPose;
use super::sample::ChannelRows;
use crate::asset::{JointBlocks, JointLod};
use crate::channel::Channel;
use crate::simd::{Mask, Simd, Wide, outline};

/// Gives each dropped joint its local transform at rest. Sampling has left it with any value.
#[inline(never)]
pub(super) fn rest_dropped_joints<S: Simd>(s: S, lod: &JointLod, rest: &JointBlocks, pose: LocalPose<'_>) {
    outline!(s, {
        let (kept, all) = (&lod.0.lanes[..], 0..rest.len());
        rest_channel(s, kept, rest.rows(Channel::Position, all.clone()).as_chunks().0, pose.positions);
        rest_channel(s, kept, rest.rows(Channel::Rotation, all.clone()).as_chunks().0, pose.rotations);
        rest_channel(s, kept, rest.rows(Channel::Scale, all).as_chunks().0, pose.scales);
    });
}

#[inline(always)]
fn rest_channel<S: Simd, const N: usize>(s: S, kept: &[u8], rest: &ChannelRows<N>, pose: &mut ChannelRows<N>) {
    for ((&kept, rest), place) in kept.iter().zip(rest).zip(pose) {
        match kept {
            u8::MAX => {}
            0 => *place = *rest,
            _ => Wide::<S, N>::load(s, place).or(Mask::of(s, kept), Wide::load(s, rest)).store(place),
        }
    }
}
