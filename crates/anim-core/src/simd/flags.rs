//! Tests on integers, eight at a time.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x8};

use super::float::{LANES, Mask};

/// A word of flags for each lane.
#[derive(Clone, Copy)]
pub(crate) struct WideFlags<S: Simd>(u32x8<S>);

impl<S: Simd> WideFlags<S> {
    #[inline(always)]
    pub(crate) fn load(s: S, flags: &[u32; LANES]) -> Self {
        Self(u32x8::load_array_ref(s, flags))
    }

    /// Where the bits of `field` are those of `value`.
    #[inline(always)]
    pub(crate) fn are(self, field: u32, value: u32) -> Mask<S> {
        Mask((self.0 & field).simd_eq(value))
    }

    #[inline(always)]
    pub(crate) fn all(self, bits: u32) -> Mask<S> {
        self.are(bits, bits)
    }

    #[inline(always)]
    pub(crate) fn any(self, bits: u32) -> Mask<S> {
        !self.are(bits, 0)
    }
}

/// A bit for each of the wrapping times that `now` is at or past.
#[inline(always)]
pub(crate) fn reached<S: Simd>(s: S, times: &[u32; 64], now: u32) -> u64 {
    let mut ahead = 0;
    for (block, times) in times.as_chunks::<LANES>().0.iter().enumerate() {
        let since = i32x8::splat(s, now as i32) - i32x8::load_array(s, bytemuck::cast(*times));
        ahead |= since.simd_lt(0).to_bitmask() << (block * LANES);
    }
    !ahead
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2 {
    #[cfg(target_arch = "x86")]
    use core::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64::*;

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn lanes_in_set(_avx2: Avx2, indices: i64, set: [u64; 4]) -> u8 {
            let indices = _mm256_cvtepu8_epi32(_mm_set_epi64x(0, indices));
            let words = _mm256_permutevar8x32_epi32(bytemuck::cast(set), _mm256_srli_epi32::<5>(indices));
            let signs = _mm256_sllv_epi32(words, _mm256_andnot_si256(indices, _mm256_set1_epi32(31)));
            _mm256_movemask_ps(_mm256_castsi256_ps(signs)) as u8
        }
    );
}

/// The lanes whose index names a set bit, out of 256.
#[inline(always)]
pub(crate) fn lanes_in_set<S: Simd>(s: S, indices: &[u8; LANES], set: &[u64; 4]) -> u8 {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = s.level().as_avx2() {
        return avx2::lanes_in_set(avx2, i64::from_le_bytes(*indices), *set);
    }
    let _ = s;
    indices.iter().rev().fold(0, |lanes, &index| lanes << 1 | (set[usize::from(index) / 64] >> (index % 64) & 1) as u8)
}
