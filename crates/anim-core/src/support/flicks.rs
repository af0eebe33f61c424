//! The integer unit of time.

use core::ops::{Add, Mul, Neg, Sub};

use crate::error::{Result, in_range};

/// A time or a length of time, in units of 1/705,600,000 s. That divides the frames of every common
/// rate, from 24 to 240 Hz, so sixty ticks of 1/60 s are exactly one second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Flicks(pub(crate) i64);

pub(crate) const SECOND: Flicks = Flicks(705_600_000);

/// The step in which motion is summed while weights move, and over which velocities are measured.
pub(crate) const GRID_STEP: Flicks = Flicks(SECOND.0 / 120);

/// Later than any time that can be reached, with room left to add to it.
pub(crate) const FOREVER: Flicks = Flicks(1 << 61);

/// The longest stretch of time that an input may name, in seconds: about 31 years.
const MAX_SECONDS: f64 = 1e9;

/// An `f32` that is a whole number of frames at this rate is taken to be exact.
const EXACT_RATE: f64 = 256.0;

/// The frames of 240, 300, 720 and 1,000 Hz, and of 119.88 Hz. Those of every common rate are among them.
const FRAMES: [i64; 5] = [SECOND.0 / 240, SECOND.0 / 300, SECOND.0 / 720, SECOND.0 / 1000, SECOND.0 * 1001 / 120_000];

#[inline]
fn is_whole(number: f64) -> bool {
    number == (number as i64) as f64
}

/// The frame that lies within two `f32` roundings of a time, as `frame as f32 * step` does.
#[inline]
fn nearest_frame(flicks: f64) -> Option<Flicks> {
    FRAMES.into_iter().find_map(|frame| {
        let nearest = Flicks(Flicks::round(flicks * (1.0 / frame as f64)).0.saturating_mul(frame));
        ((nearest.to_f64() - flicks).abs() <= flicks.abs() * f64::from(f32::EPSILON)).then_some(nearest)
    })
}

impl Flicks {
    pub(crate) const ZERO: Self = Self(0);

    /// The nearest whole number, held within [`FOREVER`] of zero. NaN gives zero.
    #[inline]
    pub(crate) fn round(flicks: f64) -> Self {
        Self((flicks + 0.5f64.copysign(flicks)) as i64).clamp(-FOREVER, FOREVER)
    }

    /// A time that has come through an `f32` is put back on the frame that it stands for.
    ///
    /// `1.0 / 24.0` as an `f32` is a flick too long, and the `f32` time of a key may be hundreds off.
    /// Left so, a fixed time step would show some keys twice and others never.
    #[inline]
    pub(crate) fn from_seconds(seconds: f64) -> Self {
        let flicks = seconds * SECOND.to_f64();
        let may_be_rounded = f64::from(seconds as f32) == seconds && !is_whole(seconds * EXACT_RATE);
        may_be_rounded.then(|| nearest_frame(flicks)).flatten().unwrap_or_else(|| Self::round(flicks))
    }

    /// A length of time from the caller.
    #[inline]
    pub(crate) fn duration(what: &'static str, seconds: f64) -> Result<Self> {
        in_range(what, seconds, (0.0..=MAX_SECONDS).contains(&seconds), "from 0 to 1e9 seconds")?;
        Ok(Self::from_seconds(seconds))
    }

    /// A point in time from the caller, which may lie before zero.
    pub(crate) fn instant(what: &'static str, seconds: f64) -> Result<Self> {
        in_range(what, seconds, seconds.abs() <= MAX_SECONDS, "within 1e9 seconds of 0")?;
        Ok(Self::from_seconds(seconds))
    }

    #[inline]
    pub(crate) fn seconds(self) -> f64 {
        self.to_f64() / SECOND.to_f64()
    }

    #[inline(always)]
    pub(crate) fn to_f64(self) -> f64 {
        self.0 as f64
    }

    #[inline(always)]
    pub(crate) fn to_f32(self) -> f32 {
        self.0 as f32
    }

    /// How far something moves in this time at a speed. Callers give the whole time since an anchor, so
    /// that it is rounded once and the split into ticks cannot matter.
    #[inline]
    pub(crate) fn at_speed(self, speed: f64) -> Self {
        if speed == 1.0 { self } else { Self::round(self.to_f64() * speed) }
    }

    /// Itself, or zero if it is negative.
    #[inline]
    pub(crate) fn or_zero(self) -> Self {
        self.max(Self::ZERO)
    }

    #[inline]
    pub(crate) fn is_negative(self) -> bool {
        self.0 < 0
    }

    #[inline]
    pub(crate) fn is_zero(self) -> bool {
        self.0 == 0
    }

    /// Whether it is nearer to zero than [`FOREVER`].
    #[inline]
    pub(crate) fn is_finite(self) -> bool {
        self.0.abs() < FOREVER.0
    }

    /// The first time after `low` at which something holds that goes on holding, or else `high`.
    pub(crate) fn first_where(mut low: Self, mut high: Self, holds: impl Fn(Self) -> bool) -> Self {
        while high.0 - low.0 > 1 {
            let middle = low + Self((high.0 - low.0) / 2);
            if holds(middle) { high = middle } else { low = middle }
        }
        high
    }

    /// The time within a cycle of this length.
    #[inline]
    pub(crate) fn modulo(self, period: Self) -> Self {
        Self(self.0.rem_euclid(period.0))
    }

    /// The time that is the same share of the length `to` as this is of `from`, rounded down. It is 0 if `from` is.
    pub(crate) fn rescaled(self, from: Self, to: Self) -> Self {
        let scaled = (i128::from(self.0) * i128::from(to.0)).checked_div_euclid(from.0.into()).unwrap_or(0);
        Self(scaled.clamp((-FOREVER.0).into(), FOREVER.0.into()) as i64)
    }
}

impl Add for Flicks {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Flicks {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i64> for Flicks {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: i64) -> Self {
        Self(self.0 * count)
    }
}

impl Neg for Flicks {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}
