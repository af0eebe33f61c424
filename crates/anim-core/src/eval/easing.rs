//! The easings, a different one in each lane.

use crate::error::Result;
use crate::layer::{EASE_IN, EASE_OUT, FAMILY, ease_flags, family};
use crate::motion::Ease;
use crate::simd::{F, LANES, Lanes, Mask, Simd, SimdLevel, Wide, WideFlags, dispatch, outline};
use crate::support::ones;

/// How far a Back easing overshoots, for one that eases one way and for one that eases both.
const BACK: [f32; 2] = [1.70158, 1.70158 * 1.525];

/// Eases progress from 0 to 1 in the given lanes. `bezier` gives the control points of a lane.
///
/// Each family is written as its easing in. Easing out mirrors it, and easing both ways does one in
/// each half.
#[inline(always)]
pub(super) fn ease<S: Simd>(
    s: S,
    words: &[u32; LANES],
    lanes: u8,
    u: F<S>,
    bezier: &dyn Fn(usize) -> [f32; 4],
) -> F<S> {
    let flags = WideFlags::load(s, words);
    let both = flags.all(EASE_IN | EASE_OUT);
    let mirrored = flags.all(EASE_OUT) & !(both & u.below(0.5));
    let x = mirrored.select(1.0 - u, u);
    let x = x + both.keep(x);

    let (square, odd) = (x * x, flags.all(family::QUAD));
    let low = odd.select(square, x) * flags.all(family::CUBIC).select(square, x.constant(1.0));
    if flags.any(family::QUINT | family::COSTLY).lanes() == 0 {
        return unfold(both, mirrored, low);
    }
    let overshoot = x + both.select(x.constant(BACK[1]), x.constant(BACK[0])) * (x - 1.0);
    let high = square * odd.select(overshoot, square * x);
    let y = flags.all(family::QUINT).select(high, low);
    let rare = flags.all(family::COSTLY).lanes() & lanes;
    if rare == 0 {
        return unfold(both, mirrored, y);
    }
    let mut values = x.store();
    ease_rare(s, words, rare, &mut values, bezier);
    let y = unfold(both, mirrored, Mask::of(s, rare).select(F::load(s, &values), y));
    // The polynomials are exact at the ends by themselves.
    (Mask::of(s, rare) & (u.equals(0.0) | u.equals(1.0))).select(u, y)
}

/// From the easing in to the lane's own.
#[inline(always)]
fn unfold<S: Simd>(both: Mask<S>, mirrored: Mask<S>, y: F<S>) -> F<S> {
    let y = both.select(y * 0.5, y);
    // Adding zero rids the start of a Back easing of its minus sign.
    mirrored.select(1.0 - y, y + 0.0)
}

#[inline(never)]
fn ease_rare<S: Simd>(s: S, words: &[u32; LANES], lanes: u8, values: &mut Lanes, bezier: &dyn Fn(usize) -> [f32; 4]) {
    outline!(s, {
        let (flags, x) = (WideFlags::load(s, words), F::load(s, values));
        let (sine, sines) = (1.0 - ((1.0 - x) * 0.5).sin_pi_near(), flags.are(FAMILY, family::SINE));
        if lanes & !sines.lanes() == 0 {
            return *values = sine.store();
        }
        let growth = (x * 10.0 - 10.0).exp2();
        let mut y = flags.are(FAMILY, family::CIRC).select(1.0 - ((1.0 - x) * (1.0 + x)).at_least(0.0).sqrt(), growth);

        let half_turns = flags.all(EASE_IN | EASE_OUT).select(x.constant(20.0 / 4.5), x.constant(20.0 / 3.0));
        y = flags.are(FAMILY, family::ELASTIC).select(growth * ((x - 1.0) * half_turns).cos_pi(), y);

        // Four parabolas, each a quarter as high as the one before.
        let fall = (1.0 - x) * 2.75;
        let mut height = 1.0 - fall * fall;
        for (from, middle, top) in [(1.0, 1.5, 0.25), (2.0, 2.25, 0.0625), (2.5, 2.625, 0.015625)] {
            height = fall.below(from).select(height, top - (fall - middle) * (fall - middle));
        }
        y = flags.are(FAMILY, family::BOUNCE).select(height, y);

        let curved = flags.are(FAMILY, family::BEZIER).lanes() & lanes;
        if curved != 0 {
            let mut points = [[0.0; 4]; LANES];
            ones(curved).for_each(|lane| points[lane] = bezier(lane));
            y = Mask::of(s, curved).select(bezier_at(Wide::from_rows(s, &points), x), y);
        }
        *values = sines.select(sine, y).store();
    });
}

/// Bisects for the parameter, one bit of it a round, which cannot fail where the curve is steep or flat.
#[inline(always)]
fn bezier_at<S: Simd>(Wide([x1, y1, x2, y2]): Wide<S, 4>, x: F<S>) -> F<S> {
    #[inline(always)]
    fn coordinate<S: Simd>(first: F<S>, second: F<S>, t: F<S>) -> F<S> {
        let rest = 1.0 - t;
        (rest * first + t * second) * (rest * t * 3.0) + t * t * t
    }
    let (mut t, mut step) = (x.constant(0.0), 0.5);
    for _ in 0..24 {
        t = x.lt(coordinate(x1, x2, t + step)).select(t, t + step);
        step *= 0.5;
    }
    coordinate(y1, y2, t)
}

impl Ease {
    /// The eased progress at `t`, which is clamped to run from 0 to 1. It is what a tween uses, bit
    /// for bit, and an error only for a bad Bezier. NaN counts as 0.
    ///
    /// ```
    /// assert_eq!(anim_core::Ease::InQuad.sample(0.5)?, 0.25);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn sample(self, t: f32) -> Result<f32> {
        let (bits, points) = (ease_flags(self.checked()?), self.control_points());
        let t = if t > 0.0 { t.min(1.0) } else { 0.0 };
        Ok(dispatch!(SimdLevel::baseline(), s => ease(s, &[bits; LANES], 1, F::splat(s, t), &|_| points).store()[0]))
    }
}
