//! Between arrays of structs and lanes.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x8, u32x8};

use super::float::{F, LANES};
use super::vector::Wide;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx2 {
    #[cfg(target_arch = "x86")]
    use core::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64::*;

    type Rows = [[f32; 8]; 4];

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn permute(_avx2: Avx2, from: [f32; 8], picks: [i32; 8]) -> [f32; 8] {
            bytemuck::cast(_mm256_permutevar8x32_ps(bytemuck::cast(from), bytemuck::cast(picks)))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn widen(_avx2: Avx2, bytes: i64) -> [i32; 8] {
            bytemuck::cast(_mm256_cvtepi8_epi32(_mm_set_epi64x(0, bytes)))
        }
    );

    fearless_simd::kernel!(
        /// The portable shuffles cross the middle of the register, which costs three times as much.
        #[inline(always)]
        pub(super) fn transpose_halves(_avx2: Avx2, rows: Rows) -> Rows {
            let [a, b, c, d]: [__m256; 4] = bytemuck::cast(rows);
            let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            bytemuck::cast([
                _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
                _mm256_shuffle_ps::<0xEE>(ab_low, cd_low),
                _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
                _mm256_shuffle_ps::<0xEE>(ab_high, cd_high),
            ])
        }
    );
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((x, y), (z, w)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [x, y, z, w]
}

/// Transposes the 4×4 matrix in the low halves, and the one in the high halves.
#[inline(always)]
pub(super) fn transpose_halves<S: Simd>([a, b, c, d]: [F<S>; 4]) -> [F<S>; 4] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = a.simd().level().as_avx2() {
        let s = a.simd();
        let [x, y, z, w] = avx2::transpose_halves(avx2, [a.store().0, b.store().0, c.store().0, d.store().0]);
        return [F(x.simd_into(s)), F(y.simd_into(s)), F(z.simd_into(s)), F(w.simd_into(s))];
    }
    let (a, b, c, d) = (a.0.split(), b.0.split(), c.0.split(), d.0.split());
    let (low, high) = (transpose([a.0, b.0, c.0, d.0]), transpose([a.1, b.1, c.1, d.1]));
    [F(low[0].combine(high[0])), F(low[1].combine(high[1])), F(low[2].combine(high[2])), F(low[3].combine(high[3]))]
}

#[inline(always)]
pub(super) fn pair<S: Simd>(s: S, low: &[f32; 4], high: &[f32; 4]) -> F<S> {
    F(f32x4::load_array_ref(s, low).combine(f32x4::load_array_ref(s, high)))
}

/// For each lane, the lane of another value that it takes, if any.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Picks([u8; LANES]);

impl Picks {
    pub(crate) const NONE: Self = Self([0; LANES]);
    const TAKES: u8 = 0x80;

    pub(crate) fn set(&mut self, lane: usize, from: usize) {
        self.0[lane] = Self::TAKES | from as u8;
    }

    /// Negative in the lanes that take one.
    #[inline(always)]
    fn widened<S: Simd>(self, _s: S) -> [i32; LANES] {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = _s.level().as_avx2() {
            return avx2::widen(avx2, i64::from_le_bytes(self.0));
        }
        self.0.map(|pick| (pick as i8).into())
    }

    #[inline(always)]
    pub(crate) fn get(self, lane: usize) -> Option<usize> {
        (self.0[lane] & Self::TAKES != 0).then_some(usize::from(self.0[lane]) % LANES)
    }
}

impl<S: Simd> F<S> {
    /// Each lane takes the one that the lowest three bits of its number name.
    #[inline(always)]
    fn permuted(self, from: [i32; LANES]) -> Self {
        let (s, lanes) = (self.simd(), self.store().0);
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = s.level().as_avx2() {
            return F(avx2::permute(avx2, lanes, from).simd_into(s));
        }
        F(from.map(|from| lanes[from as usize % LANES]).simd_into(s))
    }
}

impl<S: Simd, const N: usize> Wide<S, N> {
    /// Gives the lanes that have a pick those lanes of `from`. All their bits must be 0 before.
    ///
    /// A blend would do without that, but the compiler makes a masked store of it, which is very slow on AMD.
    #[inline(always)]
    pub(crate) fn pick(mut self, from: Self, picks: Picks) -> Self {
        let (s, picks) = (self.0[0].simd(), picks.widened(self.0[0].simd()));
        let taken = (i32x8::load_array(s, picks) >> 31).bitcast::<u32x8<S>>();
        for axis in 0..N {
            let picked = from.0[axis].permuted(picks);
            self.0[axis] = F::of_bits(self.0[axis].bits() | picked.bits() & taken);
        }
        self
    }

    /// Lane `i` takes lane `i + by`, counting round.
    #[inline(always)]
    pub(crate) fn rotate_lanes(mut self, by: usize) -> Self {
        let from = core::array::from_fn(|lane| (lane + by) as i32);
        for axis in &mut self.0 {
            *axis = axis.permuted(from);
        }
        self
    }
}

impl<S: Simd> Wide<S, 4> {
    /// Lane `i` takes the four floats of `rows[i]`.
    #[inline(always)]
    pub(crate) fn gather(s: S, rows: [&[f32; 4]; LANES]) -> Self {
        let [a, b, c, d, e, f, g, h] = rows;
        Self(transpose_halves([pair(s, a, e), pair(s, b, f), pair(s, c, g), pair(s, d, h)]))
    }

    #[inline(always)]
    pub(crate) fn from_rows(s: S, rows: &[[f32; 4]; LANES]) -> Self {
        Self::gather(s, rows.each_ref())
    }

    /// Stores the four floats of lane `i` in `records[indices[i]][field]`.
    #[inline(always)]
    pub(crate) fn scatter<const N: usize>(self, records: &mut [[[f32; 4]; N]], indices: &[u32; LANES], field: usize) {
        for (lane, pair) in transpose_halves(self.0).into_iter().enumerate() {
            let (low, high) = pair.0.split();
            records[indices[lane] as usize][field] = low.to_array();
            records[indices[lane + 4] as usize][field] = high.to_array();
        }
    }

    /// The four floats of each lane.
    #[inline(always)]
    pub(crate) fn to_rows(self) -> [[f32; 4]; LANES] {
        let mut rows = [[[0.0; 4]]; LANES];
        self.scatter(&mut rows, &[0, 1, 2, 3, 4, 5, 6, 7], 0);
        bytemuck::cast(rows)
    }
}
