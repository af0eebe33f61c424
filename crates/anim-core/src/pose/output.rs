//! The last stage of a pose: world matrices and palettes go to their buffers, and changes are noted.

use core::cell::Cell;

use bytemuck::{cast, cast_slice_mut};

use super::matrices::JointMatrices;
use crate::asset::RigData;
use crate::math::GlobalTransform;
use crate::simd::{LANES, Simd, WideAffine, outline};
use crate::support::ones;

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
    fn put<S: Simd>(&self, index: usize, matrix: WideAffine<S>, outcome: &mut Outcome) {
        let finite = matrix.is_finite().lanes();
        if finite & outcome.changed == u8::MAX {
            for row in 0..3 {
                let rows = matrix.0[row].to_rows();
                for lane in 0..LANES {
                    self.0[lane][index].as_array_of_cells()[row].set(rows[lane]);
                }
            }
        } else {
            let rows = [matrix.0[0].to_rows(), matrix.0[1].to_rows(), matrix.0[2].to_rows()];
            outcome.changed |= compare_and_put(self.0.map(|lane| &lane[index]), &rows, finite);
            outcome.non_finite |= !finite;
        }
    }
}

/// Stores the finite lanes, and gives those that differ from what was there. It is needed only until
/// every lane has shown a change.
#[inline(never)]
fn compare_and_put(places: [&Cell<Rows>; LANES], rows: &[[[f32; 4]; LANES]; 3], finite: u8) -> u8 {
    let mut changed = 0;
    for lane in ones(finite).map(|lane| lane % LANES) {
        let new = [rows[0][lane], rows[1][lane], rows[2][lane]];
        let [old, new] = [places[lane].replace(new), new].map(cast::<_, [u64; 6]>);
        changed |= u8::from(old.iter().zip(new).fold(0, |any, (old, new)| any | old ^ new) != 0) << lane;
    }
    changed
}

#[inline(never)]
pub(super) fn write_world<S: Simd>(
    s: S,
    rig: &RigData,
    matrices: &JointMatrices,
    world: &Destinations<'_>,
    outcome: &mut Outcome,
) {
    outline!(s, {
        let world = world.part(0, rig.joints.len());
        for joint in 0..rig.joints.len() {
            world.put(joint, matrices.joint(s, joint), outcome);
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
        for (skin, &first) in rig.skins.iter().zip(&rig.palette_starts) {
            let (joints, palette) = (skin.joints(), palettes.part(first, skin.joints().len()));
            let binds = &skin.inverse_binds()[..joints.len()];
            for entry in 0..joints.len() {
                palette.put(
                    entry,
                    matrices.joint(s, joints[entry]) * WideAffine::splat(s, binds[entry].rows()),
                    outcome,
                );
            }
        }
    });
}
