//! The last stage of a pose: world matrices and palettes go to their buffers, and changes are noted.

use core::cell::Cell;

use bytemuck::{cast, cast_slice_mut};

use super::matrices::JointMatrices;
use crate::asset::RigData;
use crate::math::GlobalTransform;
use crate::simd::{LANES, Simd, Wide, WideAffine, outline};
use crate::support::{Lookahead, ones};

type Rows = [[f32; 4]; 3];

/// Where the matrices of each lane go. Spare lanes repeat the last instance, and store what it stores.
pub(super) struct Destinations<'a>([&'a [Cell<Rows>]; LANES]);

/// A bit for each lane.
pub(super) struct Outcome {
    pub(super) changed: u8,
    /// Some matrix overflowed, and the one before it was left standing.
    pub(super) non_finite: u8,
}

impl<'a> Destinations<'a> {
    /// `len` matrices from each of some places in a buffer.
    #[inline(always)]
    pub(super) fn new(buffer: &'a mut [GlobalTransform], starts: [usize; LANES], len: usize) -> Self {
        let cells = Cell::from_mut(cast_slice_mut::<_, Rows>(buffer)).as_slice_of_cells();
        Self(starts.map(|start| &cells[start..][..len]))
    }

    /// The first `len` from `start` on.
    #[inline(always)]
    fn part(&self, start: usize, len: usize) -> Self {
        let mut part = self.0;
        for lane in &mut part {
            *lane = &lane[start..][..len];
        }
        Self(part)
    }

    #[inline(always)]
    fn put_row<S: Simd>(&self, index: usize, row: usize, values: Wide<S, 4>) {
        for (lane, values) in self.0.iter().zip(&values.to_rows()) {
            lane[index].as_array_of_cells()[row].set(*values);
        }
    }

    /// Stores the finite lanes, and notes those that differ from what was there.
    #[inline(always)]
    fn compare_and_put<S: Simd>(&self, index: usize, matrix: WideAffine<S>, outcome: &mut Outcome) {
        let (rows, finite) =
            ([matrix.0[0].to_rows(), matrix.0[1].to_rows(), matrix.0[2].to_rows()], matrix.is_finite().lanes());
        for lane in ones(finite).map(|lane| lane % LANES) {
            let new = [rows[0][lane], rows[1][lane], rows[2][lane]];
            let [old, new] = [self.0[lane][index].replace(new), new].map(cast::<_, [u64; 6]>);
            outcome.changed |= u8::from(old.iter().zip(new).fold(0, |any, (old, new)| any | old ^ new) != 0) << lane;
        }
        outcome.non_finite |= !finite;
    }
}

impl Outcome {
    /// Matrices are compared only until every lane has shown a change.
    #[inline(always)]
    fn is_known(&self, matrices: &JointMatrices) -> bool {
        matrices.are_safe && self.changed == u8::MAX
    }
}

#[inline(never)]
pub(super) fn write_world<S: Simd>(
    s: S,
    rig: &RigData,
    matrices: &JointMatrices,
    world: &Destinations<'_>,
    outcome: &mut Outcome,
    ahead: &mut Lookahead,
) {
    outline!(s, {
        let (world, joints, mut first) = (world.part(0, rig.joints.len()), &matrices.all()[..rig.joints.len()], 0);
        while first < joints.len() && !outcome.is_known(matrices) {
            world.compare_and_put(first, WideAffine::load(s, &joints[first]), outcome);
            first += 1;
        }
        for (joint, matrix) in (first..joints.len()).zip(&joints[first..]) {
            ahead.fetch(6);
            for (row, values) in matrix.as_chunks::<4>().0.iter().enumerate() {
                world.put_row(joint, row, Wide::load(s, values));
            }
        }
    });
}

#[inline(never)]
pub(super) fn write_palettes<S: Simd>(
    s: S,
    rig: &RigData,
    matrices: &JointMatrices,
    palettes: &Destinations<'_>,
    outcome: &mut Outcome,
) {
    outline!(s, {
        for (skin, &start) in rig.skins.iter().zip(&rig.palette_starts) {
            let (joints, palette) = (skin.joints(), palettes.part(start, skin.joints().len()));
            let (binds, worlds, mut first) = (&skin.inverse_binds()[..joints.len()], matrices.all(), 0);
            while first < joints.len() && !outcome.is_known(matrices) {
                let matrix = WideAffine::load(s, &worlds[joints[first]]) * WideAffine::splat(s, binds[first].rows());
                palette.compare_and_put(first, matrix, outcome);
                first += 1;
            }
            for entry in first..joints.len() {
                let bind = WideAffine::splat(s, binds[entry].rows());
                for (row, values) in worlds[joints[entry]].as_chunks::<4>().0.iter().enumerate() {
                    palette.put_row(entry, row, bind.row_of_product(Wide::load(s, values)));
                }
            }
        }
    });
}
