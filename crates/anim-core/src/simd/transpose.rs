//! Between arrays of structs and lanes.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::flags::WideFlags;
use super::float::{F, LANES, Lanes};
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
        pub(super) fn rotate_lanes(_avx2: Avx2, lanes: [f32; 8], by: i32) -> [f32; 8] {
            let from = _mm256_add_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(by));
            bytemuck::cast(_mm256_permutevar8x32_ps(bytemuck::cast(lanes), from))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn pick(_avx2: Avx2, from: [f32; 8], picks: i64, rest: [f32; 8]) -> [f32; 8] {
            // The permutation reads the low bits of each pick, and the blend its sign.
            let picks = _mm256_cvtepi8_epi32(_mm_set_epi64x(0, picks));
            let picked = _mm256_permutevar8x32_ps(bytemuck::cast(from), picks);
            bytemuck::cast(_mm256_blendv_ps(bytemuck::cast(rest), picked, _mm256_castsi256_ps(picks)))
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

    #[inline(always)]
    pub(crate) fn get(self, lane: usize) -> Option<usize> {
        (self.0[lane] & Self::TAKES != 0).then_some(usize::from(self.0[lane]) % LANES)
    }
}

impl<S: Simd, const N: usize> Wide<S, N> {
    /// Replaces the lanes that have a pick by those lanes of `from`.
    #[inline(always)]
    pub(crate) fn pick(mut self, from: Self, picks: Picks) -> Self {
        let s = self.0[0].simd();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = s.level().as_avx2() {
            for axis in 0..N {
                let (from, rest) = (from.0[axis].store().0, self.0[axis].store().0);
                self.0[axis] = F(avx2::pick(avx2, from, i64::from_le_bytes(picks.0), rest).simd_into(s));
            }
            return self;
        }
        let taken = WideFlags::load(s, &picks.0.map(u32::from)).all(Picks::TAKES.into());
        for axis in 0..N {
            let from = from.0[axis].store();
            let picked = Lanes(picks.0.map(|pick| from[usize::from(pick) % LANES]));
            self.0[axis] = taken.select(F::load(s, &picked), self.0[axis]);
        }
        self
    }

    /// Lane `i` takes lane `i + by`, counting round.
    #[inline(always)]
    pub(crate) fn rotate_lanes(mut self, by: usize) -> Self {
        for axis in &mut self.0 {
            let (s, lanes) = (axis.simd(), axis.store().0);
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if let Some(avx2) = s.level().as_avx2() {
                *axis = F(avx2::rotate_lanes(avx2, lanes, by as i32).simd_into(s));
                continue;
            }
            *axis = F(core::array::from_fn::<f32, LANES, _>(|lane| lanes[(lane + by) % LANES]).simd_into(s));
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
