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

/// The lanes whose index, which is below 64, names a set bit.
#[inline(always)]
pub(crate) fn lanes_in_set<S: Simd>(s: S, indices: [u8; LANES], set: u64) -> u8 {
    let indices = u32x8::load_array(s, indices.map(u32::from));
    let words = (indices & 32).simd_eq(0).select(u32x8::splat(s, set as u32), u32x8::splat(s, (set >> 32) as u32));
    ((words >> (indices & 31)) & 1).simd_eq(1).to_bitmask() as u8
}
