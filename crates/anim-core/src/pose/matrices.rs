//! From the local poses of a batch to a matrix for each joint, from the roots down.

use alloc::vec::Vec;
use core::cell::Cell;
use core::hint::black_box;

use super::local::{Elsewhere, LocalPoses, WideLocal};
use crate::asset::{Joint, PART_STARTS, RigData};
use crate::channel::pad;
use crate::math::GlobalTransform;
use crate::simd::{F, LANES, Lanes, Simd, Wide, WideAffine};
use crate::support::{Lookahead, cold_path};

/// Where each column of a matrix lies among its rows of lanes. The translation takes the place of the local position.
const COLUMN_STARTS: [usize; 4] = [3, 6, 9, 0];

#[derive(Debug, Default)]
pub(super) struct JointMatrices {
    /// Those of each joint, and after them those that the roots hang under.
    matrices: Vec<[Lanes; 12]>,
    /// They are so far from overflow that neither they nor their palettes need be checked.
    pub(super) are_safe: bool,
}

impl JointMatrices {
    /// Starts a batch with its local poses. Each joint's matrix will take the place of its local transform, to
    /// spare the cache.
    #[inline(always)]
    pub(super) fn load<S: Simd>(
        &mut self,
        s: S,
        rig: &RigData,
        locals: &LocalPoses,
        members: usize,
        elsewhere: &Elsewhere<'_>,
        ahead: &mut Lookahead,
    ) {
        if self.matrices.len() <= rig.rest.len() * LANES {
            self.matrices.resize(rig.rest.len() * LANES + 1, [Lanes::ZERO; 12]);
        }
        let joints = &mut self.matrices.as_chunks_mut().0[..rig.joints.len().div_ceil(4)];
        locals.transpose(s, members, elsewhere, joints, ahead);
    }

    /// The local transforms, between [`load`](Self::load) and [`compute`](Self::compute).
    #[inline(always)]
    pub(super) fn locals(&mut self) -> &mut [[Lanes; 12]] {
        &mut self.matrices
    }

    /// Under the placements the matrices are in world space, which saves a product for each joint.
    /// Under the identity they are in model space.
    ///
    /// Each goes to `finish` with its joint, and with the lanes in which all so far [are safe](Self::are_safe). This loop keeps the
    /// multipliers busy and little else, so shuffles and stores cost far less in here than in a loop of their own.
    #[inline(always)]
    pub(super) fn compute<S: Simd>(
        &mut self,
        s: S,
        rig: &RigData,
        roots: [&GlobalTransform; LANES],
        ahead: &mut Lookahead,
        mut finish: impl FnMut(usize, &[Lanes; 12], u8),
    ) {
        let root = WideAffine::gather(s, roots.map(GlobalTransform::rows));
        let matrices = Cell::from_mut(&mut self.matrices[..]).as_slice_of_cells();
        let above_roots = Place::of(&matrices[rig.joints.len()]);
        for (column, start) in COLUMN_STARTS.into_iter().enumerate() {
            above_roots.set(start, root.column(column));
        }
        let (mut size, mut cursor) = (F::splat(s, 0.0), ahead.cursor());
        let safe_size = rig.safe_size;
        for link in &rig.order {
            cursor.fetch(6);
            let (own, parent) = (Place::of(&matrices[link.joint as usize]), Place::of(&matrices[link.parent as usize]));
            if link.has_matrix {
                cold_path();
                let local = as_written(s, &rig.joints[link.joint as usize], &WideLocal::load(s, &own.rows()));
                for column in 0..4 {
                    own.set_product(parent, column, local.column(column), &mut size);
                }
            } else {
                // In this order each column replaces only what has been read, and few values are in registers at once.
                let [position, rotation, scale] = PART_STARTS;
                own.set_product(parent, 3, own.get(s, position), &mut size);
                let rotation = own.get::<S, 4>(s, rotation);
                let [x, y] = own.get(s, scale).0;
                own.set_product(parent, 0, rotation.axis(0) * x, &mut size);
                own.set_product(parent, 1, rotation.axis(1) * y, &mut size);
                own.set_product(parent, 2, rotation.axis(2) * own.get::<S, 1>(s, scale + 2).0[0], &mut size);
            }
            let matrix = Place(black_box(own.0)).rows();
            finish(link.joint as usize, &matrix, size.below(safe_size).lanes());
        }
        self.are_safe = size.below(safe_size).lanes() == u8::MAX;
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[[Lanes; 12]] {
        &self.matrices
    }
}

/// One row of a matrix that [`JointMatrices::compute`] has left.
#[inline(always)]
pub(super) fn row_of<S: Simd>(s: S, matrix: &[Lanes; 12], row: usize) -> Wide<S, 4> {
    let [a, b, c, d] = COLUMN_STARTS;
    Wide::load(s, &[matrix[a + row], matrix[b + row], matrix[c + row], matrix[d + row]])
}

#[inline(always)]
pub(super) fn whole<S: Simd>(s: S, matrix: &[Lanes; 12]) -> WideAffine<S> {
    WideAffine([row_of(s, matrix, 0), row_of(s, matrix, 1), row_of(s, matrix, 2)])
}

/// The local transform of a joint, or later its matrix.
#[derive(Clone, Copy)]
struct Place<'a>(&'a [Cell<Lanes>; 12]);

impl<'a> Place<'a> {
    #[inline(always)]
    fn of(rows: &'a Cell<[Lanes; 12]>) -> Self {
        Self(rows.as_array_of_cells())
    }

    #[inline(always)]
    fn rows(self) -> [Lanes; 12] {
        self.0.each_ref().map(Cell::get)
    }

    #[inline(always)]
    fn get<S: Simd, const N: usize>(self, s: S, start: usize) -> Wide<S, N> {
        let mut value = Wide::splat(s, [0.0; 4]);
        for axis in 0..N {
            value.0[axis] = F::load(s, &self.0[start + axis].get());
        }
        value
    }

    #[inline(always)]
    fn set<S: Simd>(self, start: usize, value: Wide<S, 3>) {
        for axis in 0..3 {
            self.0[start + axis].set(value.0[axis].store());
        }
    }

    /// Sets one column of `parent * local` from that of `local`, and adds its squares to `size`.
    #[inline(always)]
    fn set_product<S: Simd>(self, parent: Self, column: usize, local: Wide<S, 3>, size: &mut F<S>) {
        let ([x, y, z], [a, b, c, translation]) = (local.0, COLUMN_STARTS);
        // Read again for each column, the parent needs no registers, and nothing has to be put aside on the stack.
        let (s, parent) = (x.simd(), Self(black_box(parent.0)));
        let turned = parent.get(s, a) * x + parent.get(s, b) * y + parent.get(s, c) * z;
        let product = if column == 3 { turned + parent.get(s, translation) } else { turned };
        self.set(COLUMN_STARTS[column], product);
        // Starting from 1, the sum is never subnormal, which would be slow.
        let [x, y, z] = product.0;
        *size = *size + x.constant(1.0).roughly_plus_square(x).roughly_plus_square(y).roughly_plus_square(z);
    }
}

/// The joint's own matrix, shear included, in the lanes where it is at rest.
#[inline(always)]
pub(super) fn as_written<S: Simd>(s: S, joint: &Joint, local: &WideLocal<S>) -> WideAffine<S> {
    let moved = WideAffine::from_parts(local.position, local.rotation, local.scale);
    let Some(matrix) = &joint.matrix else { return moved };
    let (position, rotation, scale) = joint.rest_transform().to_arrays();
    let at_rest = local.position.same_bits(Wide::splat(s, pad(position)))
        & local.rotation.same_bits(Wide::splat(s, rotation))
        & local.scale.same_bits(Wide::splat(s, pad(scale)));
    WideAffine::splat(s, matrix.rows()).or(at_rest, moved)
}
