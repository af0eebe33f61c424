//! The last stage of a pose: world matrices and palettes go to their buffers, and changes are noted.

use core::cell::Cell;
use core::hint::black_box;

use bytemuck::cast_slice_mut;

use super::matrices::{JointMatrices, row_of, whole};
use crate::asset::RigData;
use crate::math::GlobalTransform;
use crate::simd::{LANES, Simd, Wide, WideAffine, outline};
use crate::support::{Lookahead, cold_path};

type Rows = [[f32; 4]; 3];

/// A buffer, and where the matrices of each lane start in it. Spare lanes repeat the last instance, and store what it stores.
pub(super) struct Destinations<'a> {
    pub(super) buffer: &'a mut [GlobalTransform],
    pub(super) starts: [usize; LANES],
}

/// As many matrices for each lane.
struct Lists<'a>([&'a [Cell<Rows>]; LANES]);

/// One matrix of each lane.
#[derive(Clone, Copy)]
struct Places<'a>([&'a Cell<Rows>; LANES]);

/// A bit for each lane.
pub(super) struct Outcome {
    pub(super) changed: u8,
    /// Some matrix overflowed, and the one before it was left standing.
    pub(super) non_finite: u8,
}

impl Destinations<'_> {
    #[inline(always)]
    pub(super) fn fill_spare_lanes(&mut self, members: usize) {
        let last = self.starts[members - 1];
        self.starts.iter_mut().skip(members).for_each(|start| *start = last);
    }

    /// `len` matrices of each lane, from its `first` on.
    #[inline(always)]
    fn lists(&mut self, first: usize, len: usize) -> Lists<'_> {
        let cells = Cell::from_mut(cast_slice_mut::<_, Rows>(&mut self.buffer[first..])).as_slice_of_cells();
        let mut lists = [&cells[..len]; LANES];
        for (list, start) in lists.iter_mut().zip(self.starts) {
            *list = &cells[start..][..len];
        }
        Lists(lists)
    }
}

impl<'a> Lists<'a> {
    #[inline(always)]
    fn at(&self, index: usize) -> Places<'a> {
        // Seeing the index count up, the compiler would keep more pointers than there are registers.
        let index = black_box(index);
        let mut places = [&self.0[0][index]; LANES];
        for (place, list) in places.iter_mut().zip(self.0) {
            *place = &list[index];
        }
        Places(places)
    }
}

impl Places<'_> {
    #[inline(always)]
    fn put_row<S: Simd>(self, row: usize, values: Wide<S, 4>) {
        for (place, values) in self.0.iter().zip(&values.to_rows()) {
            place.as_array_of_cells()[row].set(*values);
        }
    }

    /// Lane by lane, since stores that follow each other into one cache line take half the time.
    #[inline(always)]
    fn put<S: Simd>(self, WideAffine([a, b, c]): WideAffine<S>) {
        let rows = [a.to_rows(), b.to_rows(), c.to_rows()];
        for (lane, place) in self.0.iter().enumerate() {
            for (place, row) in place.as_array_of_cells().iter().zip(&rows) {
                place.set(row[lane]);
            }
        }
    }

    /// Stores the finite lanes, and notes those that differ from what was there.
    #[inline(always)]
    fn compare_and_put<S: Simd>(self, s: S, matrix: WideAffine<S>, outcome: &mut Outcome) {
        let (finite, mut same) = (matrix.is_finite(), u8::MAX);
        for (row, new) in matrix.0.into_iter().enumerate() {
            let mut old = [[0.0; 4]; LANES];
            for (old, place) in old.iter_mut().zip(self.0) {
                *old = place.as_array_of_cells()[row].get();
            }
            let old = Wide::from_rows(s, &old);
            same &= new.same_bits(old).lanes();
            self.put_row(row, new.or(finite, old));
        }
        outcome.changed |= finite.lanes() & !same;
        outcome.non_finite |= !finite.lanes();
    }
}

impl Outcome {
    /// Matrices are compared only until every lane has shown a change.
    #[inline(always)]
    fn is_known(&self, matrices: &JointMatrices) -> bool {
        matrices.are_safe && self.changed == u8::MAX
    }
}

/// Takes the transposed poses to matrices under these roots, and writes them.
#[inline(never)]
pub(super) fn write_world<S: Simd>(
    s: S,
    rig: &RigData,
    roots: [&GlobalTransform; LANES],
    matrices: &mut JointMatrices,
    world: &mut Destinations<'_>,
    outcome: &mut Outcome,
    ahead: &mut Lookahead,
) {
    outline!(s, {
        let (world, mut changed) = (world.lists(0, rig.joints.len()), outcome.changed);
        matrices.compute(
            s,
            rig,
            roots,
            ahead,
            #[inline(always)]
            |joint, matrix, safe_lanes| {
                if safe_lanes & changed == u8::MAX {
                    world.at(joint).put(whole(s, matrix));
                } else {
                    cold_path();
                    world.at(joint).compare_and_put(s, whole(s, matrix), outcome);
                    changed = outcome.changed;
                }
            },
        );
    });
}

#[inline(never)]
pub(super) fn write_palettes<S: Simd>(
    s: S,
    rig: &RigData,
    matrices: &JointMatrices,
    palettes: &mut Destinations<'_>,
    outcome: &mut Outcome,
    ahead: &mut Lookahead,
) {
    outline!(s, {
        for (skin, &start) in rig.skins.iter().zip(&rig.palette_starts) {
            let (joints, palette) = (skin.joints(), palettes.lists(start, skin.joints().len()));
            let (binds, worlds, mut first) = (&skin.inverse_binds()[..joints.len()], matrices.all(), 0);
            while first < joints.len() && !outcome.is_known(matrices) {
                let matrix = whole(s, &worlds[joints[first]]) * WideAffine::splat(s, binds[first].rows());
                palette.at(first).compare_and_put(s, matrix, outcome);
                first += 1;
            }
            let mut cursor = ahead.cursor();
            for entry in first..joints.len() {
                cursor.fetch(3);
                let (places, world) = (palette.at(entry), &worlds[joints[entry]]);
                let bind = WideAffine::splat(s, binds[entry].rows());
                for row in 0..3 {
                    places.put_row(row, bind.row_of_product(row_of(s, world, row)));
                }
            }
        }
    });
}
