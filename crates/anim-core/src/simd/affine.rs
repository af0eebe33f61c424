//! Wide affine matrices.

use core::ops::Mul;

use fearless_simd::Simd;

use super::float::{F, Lanes, Mask};
use super::vector::Wide;

/// The three rows of a 3×4 matrix for each lane. The last column is the translation.
#[derive(Clone, Copy)]
pub(crate) struct WideAffine<S: Simd>(pub(crate) [Wide<S, 4>; 3]);

impl<S: Simd> WideAffine<S> {
    #[inline(always)]
    pub(crate) fn splat(s: S, rows: &[[f32; 4]; 3]) -> Self {
        Self([Wide::splat(s, rows[0]), Wide::splat(s, rows[1]), Wide::splat(s, rows[2])])
    }

    #[inline(always)]
    pub(crate) fn load(s: S, lanes: &[Lanes; 12]) -> Self {
        Self([Wide::load(s, lanes), Wide::load(s, &lanes[4..]), Wide::load(s, &lanes[8..])])
    }

    #[inline(always)]
    pub(crate) fn store(self, lanes: &mut [Lanes; 12]) {
        self.0[0].store(lanes);
        self.0[1].store(&mut lanes[4..]);
        self.0[2].store(&mut lanes[8..]);
    }

    /// Scales, then rotates, then translates.
    #[inline(always)]
    pub(crate) fn from_parts(position: Wide<S, 3>, rotation: Wide<S, 4>, scale: Wide<S, 3>) -> Self {
        let ([px, py, pz], [x, y, z, w], [sx, sy, sz]) = (position.0, rotation.0, scale.0);
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, xy, xz, yy, yz, zz) = (x * x2, x * y2, x * z2, y * y2, y * z2, z * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Self([
            Wide([(1.0 - (yy + zz)) * sx, (xy - wz) * sy, (xz + wy) * sz, px]),
            Wide([(xy + wz) * sx, (1.0 - (xx + zz)) * sy, (yz - wx) * sz, py]),
            Wide([(xz - wy) * sx, (yz + wx) * sy, (1.0 - (xx + yy)) * sz, pz]),
        ])
    }

    /// `self` where the mask is true, and `other` elsewhere.
    #[inline(always)]
    pub(crate) fn or(self, mask: Mask<S>, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([a.or(mask, x), b.or(mask, y), c.or(mask, z)])
    }

    /// Whether the sum of the entries is finite, which also fails for entries near the f32 limit.
    #[inline(always)]
    pub(crate) fn is_finite(self) -> Mask<S> {
        let [x, y, z, w] = (self.0[0] + self.0[1] + self.0[2]).0;
        ((x + y) + (z + w)).abs().below(f32::INFINITY)
    }

    /// Stores `parent * self` row by row, which needs fewer registers than the whole product.
    /// Gives `size` plus the absolute value of each entry.
    #[inline(always)]
    pub(crate) fn store_under(&self, parent: &[Lanes; 12], out: &mut [Lanes; 12], mut size: F<S>) -> F<S> {
        for (left, out) in parent.as_chunks::<4>().0.iter().zip(out.as_chunks_mut::<4>().0) {
            let row = self.row_of_product(Wide::load(size.simd(), left));
            row.store(out);
            size = size + ((row.0[0].abs() + row.0[1].abs()) + (row.0[2].abs() + row.0[3].abs()));
        }
        size
    }

    /// One row of `left * self`.
    #[inline(always)]
    pub(crate) fn row_of_product(&self, left: Wide<S, 4>) -> Wide<S, 4> {
        let [x, y, z, translation] = left.0;
        let mut row = self.0[0] * x + self.0[1] * y + self.0[2] * z;
        row.0[3] = row.0[3] + translation;
        row
    }
}

impl<S: Simd> Mul for WideAffine<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, local: Self) -> Self {
        Self([local.row_of_product(self.0[0]), local.row_of_product(self.0[1]), local.row_of_product(self.0[2])])
    }
}
