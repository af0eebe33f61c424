//! Wide affine matrices.

use core::ops::Mul;

use fearless_simd::Simd;

use super::float::{Lanes, Mask};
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
        let [a, b, c] = [rotation.axis(0) * scale.0[0], rotation.axis(1) * scale.0[1], rotation.axis(2) * scale.0[2]];
        Self::from_columns([a, b, c, position])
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
    #[inline(always)]
    pub(crate) fn store_under(&self, s: S, parent: &[Lanes; 12], out: &mut [Lanes; 12]) {
        for (left, out) in parent.as_chunks::<4>().0.iter().zip(out.as_chunks_mut::<4>().0) {
            self.row_of_product(Wide::load(s, left)).store(out);
        }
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

impl<S: Simd> Wide<S, 4> {
    /// Where a rotation takes the x, the y or the z axis. That is a column of its matrix.
    #[inline(always)]
    pub(crate) fn axis(self, index: usize) -> Wide<S, 3> {
        let [x, y, z, w] = self.0;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        Wide(match index {
            0 => [1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2],
            1 => [x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2],
            _ => [x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2)],
        })
    }
}

impl<S: Simd> Mul for WideAffine<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, local: Self) -> Self {
        Self([local.row_of_product(self.0[0]), local.row_of_product(self.0[1]), local.row_of_product(self.0[2])])
    }
}
