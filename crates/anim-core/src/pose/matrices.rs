//! From local transforms to world matrices and palettes, for eight instances of one rig at once.

use super::clips::Local;
use crate::asset::{JointBlocks, RigData};
use crate::channel::{Channel, pad};
use crate::math::GlobalTransform;
use crate::simd::{LANES, Lanes, Simd, Wide, WideAffine, outline};
use crate::support::ones;

/// The rows of one joint's world matrix.
pub(super) type Matrix = [Lanes; 12];

pub(super) struct Batch<'a> {
    pub(super) rig: &'a RigData,
    /// How many lanes have an instance of their own.
    pub(super) members: usize,
    pub(super) placements: [&'a GlobalTransform; LANES],
}

/// A buffer, and where each lane's matrices start in it.
pub(super) struct Output<'a> {
    pub(super) buffer: &'a mut [GlobalTransform],
    pub(super) starts: [usize; LANES],
}

/// A bit for each lane.
pub(super) struct Outcome {
    pub(super) changed: u8,
    /// Some matrix overflowed, and the one before it was left standing.
    pub(super) non_finite: u8,
}

/// `locals` comes as [`write_locals`](super::locals::write_locals) leaves it. `changed` has the lanes that are known to have changed.
#[inline(never)]
pub(super) fn propagate<S: Simd>(
    s: S,
    batch: &Batch<'_>,
    locals: &mut [Local],
    matrices: &mut [Matrix],
    [mut world, mut palettes]: [Output<'_>; 2],
    changed: u8,
) -> Outcome {
    outline!(s, {
        let rig = batch.rig;
        for block in &mut locals.as_chunks_mut::<LANES>().0[..rig.rest.len()] {
            transpose(s, block, batch.members);
        }
        let mut placement = WideAffine::splat(s, GlobalTransform::IDENTITY.rows());
        for row in 0..3 {
            placement.0[row] = Wide::gather(s, batch.placements.map(|placement| &placement.rows()[row]));
        }
        placement.store(&mut matrices[rig.joints.len()]);

        let spare = (0xFF00u16 >> (LANES - batch.members)) as u8;
        let mut outcome = Outcome { changed: changed | spare, non_finite: 0 };
        for link in &rig.order {
            let (joint, local) = (link.joint as usize, &locals[link.joint as usize]);
            let position = Wide::load(s, &local[JointBlocks::offset(Channel::Position)..]);
            let rotation = Wide::load(s, &local[JointBlocks::offset(Channel::Rotation)..]);
            let scale = Wide::load(s, &local[JointBlocks::offset(Channel::Scale)..]);
            let mut local = WideAffine::from_parts(position, rotation, scale);
            if link.has_matrix
                && let Some(matrix) = &rig.joints[joint].matrix
            {
                let (at, facing, size) = rig.joints[joint].rest_transform().to_arrays();
                let at_rest = position.same_bits(Wide::splat(s, pad(at)))
                    & rotation.same_bits(Wide::splat(s, facing))
                    & scale.same_bits(Wide::splat(s, pad(size)));
                local = WideAffine::splat(s, matrix.rows()).or(at_rest, local);
            }
            let matrix = WideAffine::load(s, &matrices[link.parent as usize]) * local;
            matrix.store(&mut matrices[joint]);
            world.put(joint, matrix, &mut outcome);
        }

        for (skin, &first) in rig.skins.iter().zip(&rig.palette_starts) {
            for (entry, (&joint, bind)) in skin.joints().iter().zip(skin.inverse_binds()).enumerate() {
                palettes.put(
                    first + entry,
                    WideAffine::load(s, &matrices[joint]) * WideAffine::splat(s, bind.rows()),
                    &mut outcome,
                );
            }
        }
        outcome
    })
}

/// From a joint in each lane and an entry for each instance, to the other way round.
#[inline(always)]
fn transpose<S: Simd>(s: S, block: &mut [Local; LANES], members: usize) {
    for spare in members..LANES {
        block[spare] = block[members - 1];
    }
    for part in 0..block[0].len() {
        let half = |half: usize| block.each_ref().map(|local| &local[part].0.as_chunks::<4>().0[half]);
        let (low, high) = (Wide::gather(s, half(0)), Wide::gather(s, half(1)));
        for joint in 0..4 {
            (block[joint][part], block[joint + 4][part]) = (low.0[joint].store(), high.0[joint].store());
        }
    }
}

impl Output<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, index: usize, matrix: WideAffine<S>, outcome: &mut Outcome) {
        let finite = matrix.is_finite().lanes();
        if finite & outcome.changed == u8::MAX {
            let places = self.starts.map(|start| start + index);
            for row in 0..3 {
                let rows = matrix.0[row].to_rows();
                for lane in 0..LANES {
                    bytemuck::cast_mut::<_, [[f32; 4]; 3]>(&mut self.buffer[places[lane]])[row] = rows[lane];
                }
            }
        } else {
            self.put_with_care(
                index,
                &[matrix.0[0].to_rows(), matrix.0[1].to_rows(), matrix.0[2].to_rows()],
                finite,
                outcome,
            );
        }
    }

    /// Compares before it stacks, until every lane has shown a change.
    #[inline(never)]
    fn put_with_care(&mut self, index: usize, rows: &[[[f32; 4]; LANES]; 3], finite: u8, outcome: &mut Outcome) {
        outcome.non_finite |= !finite;
        for lane in ones(finite) {
            let matrix = GlobalTransform::from_rows([rows[0][lane], rows[1][lane], rows[2][lane]]);
            let place = &mut self.buffer[self.starts[lane] + index];
            outcome.changed |= u8::from(place.as_bytes() != matrix.as_bytes()) << lane;
            *place = matrix;
        }
    }
}
