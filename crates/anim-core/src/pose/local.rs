//! The local poses of a batch: positions, rotations and scales relative to the parents.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::evaluate::room;
use super::sample::ChannelRows;
use crate::channel::{Channel, Raw};
use crate::math::Transform;
use crate::simd::{LANES, Lanes, Simd, Wide, outline};
use crate::support::Lookahead;

/// The rows of a position, a rotation and a scale.
pub(super) const ROWS: usize = 10;

/// Room for the [rows](LocalPoses::rows_of) of one pose with this many blocks of joints.
pub(super) fn empty_pose(blocks: usize) -> Box<[Lanes]> {
    vec![Lanes::ZERO; ROWS * blocks].into()
}

/// The rows that hold the position, the rotation and the scale of a joint, among the `len` of a pose.
#[inline(always)]
fn rows_of_joint(len: usize, joint: usize) -> [usize; 3] {
    let (blocks, block) = (len / ROWS, joint / LANES);
    [3 * block, 3 * blocks + 4 * block, 7 * blocks + 3 * block]
}

/// One joint out of the [rows](LocalPoses::rows_of) of a pose.
#[inline(always)]
pub(super) fn transform_of(rows: &[Lanes], joint: usize) -> Transform {
    #[inline(always)]
    fn part<const N: usize>(rows: &[Lanes], joint: usize) -> [f32; N] {
        let rows = &rows[..N];
        core::array::from_fn(|axis| rows[axis][joint % LANES])
    }
    let [position, rotation, scale] = rows_of_joint(rows.len(), joint).map(|start| &rows[start..]);
    Transform::new(part::<3>(position, joint), part::<4>(rotation, joint), part::<3>(scale, joint))
}

/// Sets the position, the rotation or the scale of one joint in the rows of a pose. It passes over other channels.
pub(super) fn set_channel(rows: &mut [Lanes], joint: usize, channel: Channel, value: Raw) {
    if let Some(part) = Channel::TRANSFORM.iter().position(|&own| own == channel) {
        let start = rows_of_joint(rows.len(), joint)[part];
        for (row, value) in rows[start..start + channel.width()].iter_mut().zip(value) {
            row[joint % LANES] = value;
        }
    }
}

/// Copies the position and the rotation of one lane of a [transposed](LocalPoses::transpose) joint into a pose.
pub(super) fn copy_back(transposed: &[Lanes; 12], lane: usize, rows: &mut [Lanes], joint: usize) {
    let [position, rotation, _] = rows_of_joint(rows.len(), joint);
    for (from, to) in transposed.iter().zip((position..position + 3).chain(rotation..rotation + 4)) {
        rows[to][joint % LANES] = from[lane];
    }
}

/// For each lane, the rows of its pose if they lie outside the [`LocalPoses`].
pub(super) type Elsewhere<'a> = [Option<&'a [Lanes]>; LANES];

/// One pose for each instance, with its joints in the lanes.
#[derive(Debug, Default)]
pub(super) struct LocalPoses {
    rows: Vec<Lanes>,
    blocks: usize,
}

/// The pose of one instance, by block.
pub(super) struct LocalPose<'a> {
    pub(super) positions: &'a mut ChannelRows<3>,
    pub(super) rotations: &'a mut ChannelRows<4>,
    pub(super) scales: &'a mut ChannelRows<3>,
}

/// One joint of each instance.
pub(super) struct WideLocal<S: Simd> {
    pub(super) position: Wide<S, 3>,
    pub(super) rotation: Wide<S, 4>,
    pub(super) scale: Wide<S, 3>,
}

impl LocalPoses {
    /// Starts a batch of at most `members` instances of a rig with this many blocks of joints.
    #[inline(always)]
    pub(super) fn begin(&mut self, blocks: usize, members: usize) {
        self.blocks = blocks;
        room(&mut self.rows, 0, members * ROWS * blocks);
    }

    /// Exchanges its memory for other rows, so that a pose is evaluated where it is to be kept.
    #[inline(always)]
    pub(super) fn swap_rows(&mut self, rows: &mut Vec<Lanes>) {
        core::mem::swap(&mut self.rows, rows);
    }

    #[inline(always)]
    pub(super) fn rows_of(&mut self, instance: usize) -> &mut [Lanes] {
        &mut self.rows[instance * ROWS * self.blocks..][..ROWS * self.blocks]
    }

    #[inline(always)]
    pub(super) fn of(&mut self, instance: usize) -> LocalPose<'_> {
        let blocks = self.blocks;
        let (positions, rest) = self.rows_of(instance).split_at_mut(3 * blocks);
        let (rotations, scales) = rest.split_at_mut(4 * blocks);
        LocalPose {
            positions: positions.as_chunks_mut().0,
            rotations: rotations.as_chunks_mut().0,
            scales: scales.as_chunks_mut().0,
        }
    }

    /// Writes each joint with the instances in the lanes, for [`WideLocal::load`]. Lanes without an instance
    /// of their own repeat the last of the `members`. There is room for whole blocks. A lane that has a pose in
    /// `elsewhere` takes that one.
    #[inline(never)]
    pub(super) fn transpose<S: Simd>(
        &self,
        s: S,
        members: usize,
        elsewhere: &Elsewhere<'_>,
        joints: &mut [[Lanes; 12]],
        ahead: &mut Lookahead,
    ) {
        outline!(s, {
            let len = ROWS * self.blocks;
            let mut poses = [&self.rows[..len]; LANES];
            for (lane, pose) in poses.iter_mut().enumerate() {
                let member = lane.min(members - 1);
                *pose = &elsewhere[member].unwrap_or_else(|| &self.rows[member * len..])[..len];
            }
            let mut rows = 0..len;
            for part in [0..3, 3..7, 7..10] {
                for block in &mut joints.as_chunks_mut::<LANES>().0[..self.blocks] {
                    for (to, from) in part.clone().zip(&mut rows) {
                        ahead.fetch(2);
                        let mut halves = [[&[0.0; 4]; LANES]; 2];
                        for lane in 0..LANES {
                            let row = poses[lane][from].0.as_chunks().0;
                            (halves[0][lane], halves[1][lane]) = (&row[0], &row[1]);
                        }
                        let (low, high) = (Wide::gather(s, halves[0]), Wide::gather(s, halves[1]));
                        for joint in 0..4 {
                            (block[joint][to], block[joint + 4][to]) = (low.0[joint].store(), high.0[joint].store());
                        }
                    }
                }
            }
        });
    }
}

impl<S: Simd> WideLocal<S> {
    #[inline(always)]
    pub(super) fn load(s: S, rows: &[Lanes; 12]) -> Self {
        Self { position: Wide::load(s, rows), rotation: Wide::load(s, &rows[3..]), scale: Wide::load(s, &rows[7..]) }
    }
}
