//! The local poses of a batch: positions, rotations and scales relative to the parents.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use crate::asset::{PART_STARTS, TRANSFORM_ROWS, TransformBlock};
use crate::channel::{Channel, Raw};
use crate::math::Transform;
use crate::simd::{LANES, Lanes, Simd, Wide, outline};
use crate::support::Lookahead;

pub(super) const BLANK: TransformBlock = [Lanes::ZERO; TRANSFORM_ROWS];

/// Room for one pose with this many blocks of joints.
pub(super) fn empty_pose(blocks: usize) -> Box<[TransformBlock]> {
    vec![BLANK; blocks].into()
}

/// One joint out of a pose.
#[inline(always)]
pub(super) fn transform_of(pose: &[TransformBlock], joint: usize) -> Transform {
    let [px, py, pz, x, y, z, w, sx, sy, sz] = pose[joint / LANES].each_ref().map(|row| row[joint % LANES]);
    Transform::new([px, py, pz], [x, y, z, w], [sx, sy, sz])
}

/// Sets the position, the rotation or the scale of one joint in a pose. It passes over other channels.
pub(super) fn set_channel(pose: &mut [TransformBlock], joint: usize, channel: Channel, value: Raw) {
    if let Some(&start) = PART_STARTS.get(channel.code()) {
        for (row, value) in pose[joint / LANES][start..start + channel.width()].iter_mut().zip(value) {
            row[joint % LANES] = value;
        }
    }
}

/// Copies the position and the rotation of one lane of a [transposed](LocalPoses::transpose) joint into a pose.
pub(super) fn copy_back(transposed: &[Lanes; 12], lane: usize, pose: &mut [TransformBlock], joint: usize) {
    for (from, to) in transposed.iter().zip(&mut pose[joint / LANES][..PART_STARTS[Channel::Scale.code()]]) {
        to[joint % LANES] = from[lane];
    }
}

/// For each lane, its pose if that lies outside the [`LocalPoses`].
pub(super) type Elsewhere<'a> = [Option<&'a [TransformBlock]>; LANES];

/// One pose for each instance, with its joints in the lanes.
#[derive(Debug, Default)]
pub(super) struct LocalPoses {
    all: Vec<TransformBlock>,
    /// How many blocks each has.
    blocks: usize,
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
        if self.all.len() < members * blocks {
            self.grow(members * blocks);
        }
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.all.resize(len, BLANK);
    }

    /// Exchanges its memory for another list, so that a pose is evaluated where it is to be kept.
    #[inline(always)]
    pub(super) fn swap_room(&mut self, room: &mut Vec<TransformBlock>) {
        core::mem::swap(&mut self.all, room);
    }

    #[inline(always)]
    pub(super) fn of(&mut self, instance: usize) -> &mut [TransformBlock] {
        &mut self.all[instance * self.blocks..][..self.blocks]
    }

    /// Writes each joint with the instances in the lanes, for [`WideLocal::load`]. Lanes without an instance
    /// of their own repeat the last of the `members`. A lane that has a pose in `elsewhere` takes that one.
    ///
    /// It fills `joints` four at a time, as far as that has room.
    #[inline(never)]
    pub(super) fn transpose<S: Simd>(
        &self,
        s: S,
        members: usize,
        elsewhere: &Elsewhere<'_>,
        joints: &mut [[[Lanes; 12]; 4]],
        ahead: &mut Lookahead,
    ) {
        outline!(s, {
            let (len, mut poses) = (self.blocks, [&self.all[..self.blocks]; LANES]);
            for (lane, pose) in poses.iter_mut().enumerate() {
                let member = lane.min(members - 1);
                *pose = &elsewhere[member].unwrap_or_else(|| &self.all[member * len..])[..len];
            }
            for (half, four) in joints.iter_mut().enumerate() {
                ahead.fetch(6);
                let mut blocks = [&BLANK; LANES];
                for lane in 0..LANES {
                    blocks[lane] = &poses[lane][half / 2];
                }
                macro_rules! rows {
                    ($($row:literal)*) => {$(
                        let mut halves = [&[0.0; 4]; LANES];
                        for lane in 0..LANES {
                            halves[lane] = &blocks[lane][$row].0.as_chunks().0[half % 2];
                        }
                        let [a, b, c, d] = Wide::gather(s, halves).0;
                        [four[0][$row], four[1][$row], four[2][$row], four[3][$row]] = [a.store(), b.store(), c.store(), d.store()];
                    )*};
                }
                rows!(0 1 2 3 4 5 6 7 8 9);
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
