//! Eight values as they lie in an array of structs. Comparing, adding and multiplying them takes no transposing.

use core::cell::Cell;
use core::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::float::{F, LANES, Lanes, Mask};
use super::transpose::{pair, transpose_halves};
use super::vector::Wide;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2 {
    #[cfg(target_arch = "x86")]
    use core::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64::*;

    type Masks = [[f32; 8]; 4];

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn in_all_axes(_avx2: Avx2, masks: Masks) -> u8 {
            let [a, b, c, d]: [__m256i; 4] = bytemuck::cast(masks);
            let bytes = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(bytes, _mm256_set1_epi32(-1)))) as u8
        }
    );
}

/// One value of `N` floats for each lane. Register `i` holds four floats of lane `i` and four of lane
/// `i + 4`, padded with zeros. Single floats lie side by side, and each register has them all.
#[derive(Clone, Copy)]
pub(crate) struct Packed<S: Simd, const N: usize>(pub(crate) Wide<S, 4>);

impl<S: Simd, const N: usize> Packed<S, N> {
    #[inline(always)]
    pub(crate) fn of(value: Wide<S, N>) -> Self {
        Self(Wide(if N == 1 { [value.0[0]; 4] } else { transpose_halves(value.resize().0) }))
    }

    #[inline(always)]
    pub(crate) fn to_wide(self) -> Wide<S, N> {
        if N == 1 { self.0.resize() } else { Wide(transpose_halves(self.0.0)).resize() }
    }

    /// Lane `i` takes the floats of `values[i]`.
    #[inline(always)]
    pub(crate) fn from_values(s: S, [a, b, c, d, e, f, g, h]: [&[f32; 4]; LANES]) -> Self {
        Self(Wide([pair(s, a, e), pair(s, b, f), pair(s, c, g), pair(s, d, h)]))
    }

    /// Lane `i` takes the floats at `stride * indices[i]`. At a stride of three, a fourth must follow the last value.
    #[inline(always)]
    pub(crate) fn gather(s: S, floats: &[f32], stride: usize, indices: &[u8; LANES]) -> Self {
        if N == 1 {
            let mut lanes = Lanes::ZERO;
            for lane in 0..LANES {
                lanes[lane] = floats[stride * usize::from(indices[lane])];
            }
            return Self(Wide([F::load(s, &lanes); 4]));
        }
        let mut values = [&[0.0; 4]; LANES];
        for (value, &index) in values.iter_mut().zip(indices) {
            *value = floats[stride * usize::from(index)..][..4].try_into().expect("the slice has four floats");
        }
        let packed = Self::from_values(s, values);
        if stride == 3 { Self(packed.0.only(Mask::of(s, 0b0111_0111))) } else { packed }
    }

    /// Stores lane `i` in `values[indices[i]]` if its bit is set, and gives what all lanes had there.
    #[inline(always)]
    pub(crate) fn exchange<const STRIDE: usize>(
        self,
        lanes: u8,
        values: &mut [[f32; STRIDE]; 256],
        indices: &[u8; LANES],
    ) -> Self {
        let (s, spare) = (self.0.0[0].simd(), Cell::new([0.0; STRIDE]));
        let values = Cell::from_mut(&mut values[..]).as_slice_of_cells();
        let (mut places, mut old, mut new) = ([&spare; LANES], [[0.0; 4]; LANES], [[0.0; 4]; LANES]);
        for lane in 0..LANES {
            places[lane] = &values[usize::from(indices[lane])];
            old[lane][..STRIDE].copy_from_slice(&places[lane].get());
        }
        let old = if N == 1 {
            new = self.0.0[0].store().0.map(|float| [float; 4]);
            Self(Wide([F::load(s, &Lanes(old.map(|value| value[0]))); 4]))
        } else {
            for (lane, pair) in self.0.0.into_iter().enumerate() {
                let (low, high) = pair.0.split();
                (new[lane], new[lane + 4]) = (low.to_array(), high.to_array());
            }
            Self::from_values(s, old.each_ref())
        };
        if lanes != u8::MAX {
            // A branch for each lane would often be mispredicted.
            for (lane, place) in places.iter_mut().enumerate() {
                *place = select_unpredictable(lanes >> lane & 1 == 1, *place, &spare);
            }
        }
        for (place, new) in places.into_iter().zip(new) {
            place.set(core::array::from_fn(|axis| new[axis]));
        }
        old
    }

    /// The lanes in which a test holds for all four floats, given its results for each register.
    #[inline(always)]
    fn in_all_axes(s: S, [a, b, c, d]: [Mask<S>; 4]) -> u8 {
        if N == 1 {
            return a.lanes();
        }
        let ones = F::splat(s, f32::from_bits(u32::MAX));
        let masks = [a.keep(ones), b.keep(ones), c.keep(ones), d.keep(ones)];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = s.level().as_avx2() {
            let [a, b, c, d] = masks;
            return avx2::in_all_axes(avx2, [a.store().0, b.store().0, c.store().0, d.store().0]);
        }
        Wide(transpose_halves(masks)).same_bits(Wide([ones; 4])).lanes()
    }

    #[inline(always)]
    pub(crate) fn same_bits(self, other: Self) -> u8 {
        let ([a, b, c, d], [e, f, g, h]) = (self.0.0, other.0.0);
        Self::in_all_axes(a.simd(), [a.same_bits(e), b.same_bits(f), c.same_bits(g), d.same_bits(h)])
    }

    /// The lanes that differ by less than `bound` on each axis.
    #[inline(always)]
    pub(crate) fn is_within(self, bound: f32, other: Self) -> u8 {
        let [a, b, c, d] = (self.0 - other.0).0;
        Self::in_all_axes(
            a.simd(),
            [a.abs().below(bound), b.abs().below(bound), c.abs().below(bound), d.abs().below(bound)],
        )
    }

    #[inline(always)]
    pub(crate) fn is_finite(self) -> u8 {
        // Nearly always all are, which one test tells.
        if N != 1 && self.0.is_finite().lanes() == u8::MAX { u8::MAX } else { self.to_wide().is_finite().lanes() }
    }
}
