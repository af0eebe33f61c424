//! The weights of points on one axis.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

/// On an axis that wraps, points that are nearer than this share of its length are in one place.
const SAME: f64 = 1e-6;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Line {
    /// Places with their indices, rising. If it wraps, the first comes again one period on.
    points: Box<[(f64, usize)]>,
    pub(super) period: Option<f64>,
}

/// What `value` has more than a whole number of periods.
pub(super) fn wrapped(value: f64, period: f64) -> f64 {
    let rest = libm::fmod(value, period);
    if rest < 0.0 { rest + period } else { rest }
}

impl Line {
    /// The error has two points that are in one place.
    pub(super) fn new(places: impl Iterator<Item = f32>, wrap: Option<Range<f32>>) -> Result<Self, [usize; 2]> {
        let period = wrap.map(|range| f64::from(range.end) - f64::from(range.start));
        let on_axis = |place: f32| period.map_or(place.into(), |period| wrapped(place.into(), period));
        let mut points: Vec<_> = places.map(on_axis).zip(0..).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((period, &(first, index))) = period.zip(points.first()) {
            points.push((first + period, index));
        }
        match points.windows(2).find(|pair| pair[1].0 - pair[0].0 <= SAME * period.unwrap_or(0.0)) {
            Some(pair) => Err([pair[0].1, pair[1].1]),
            None => Ok(Self { points: points.into(), period }),
        }
    }

    /// Adds to weights that are 0.
    #[inline]
    pub(super) fn weigh(&self, at: f64, weights: &mut [f32]) {
        let first = self.points[0].0;
        let at = self.period.map_or(at, |period| first + wrapped(at - first, period));
        let above = self.points.partition_point(|&(place, _)| place <= at);
        let (low, high) = (self.points[above.saturating_sub(1)], self.points[above.min(self.points.len() - 1)]);
        let share = if low.1 == high.1 { 0.0 } else { (at - low.0) / (high.0 - low.0) };
        weights[low.1] += (1.0 - share) as f32;
        weights[high.1] += share as f32;
    }
}
