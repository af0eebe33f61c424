//! The integer unit of time.
//!
//! A flick is 1/705,600,000 s. It divides the frames of every common rate, from 24 to 240 Hz, so
//! sixty ticks of 1/60 s are exactly one second.

use crate::error::{Result, in_range};

pub(crate) const SECOND: i64 = 705_600_000;

/// The longest stretch of time that an input may name, in seconds: about 31 years.
pub(crate) const MAX_SECONDS: f64 = 1e9;

/// Later than any time that can be reached, with room left to add to it.
pub(crate) const FOREVER: i64 = 1 << 61;

/// The nearest whole number, held within [`FOREVER`] of zero. NaN gives zero.
#[inline]
pub(crate) fn round(flicks: f64) -> i64 {
    ((flicks + 0.5f64.copysign(flicks)) as i64).clamp(-FOREVER, FOREVER)
}

#[inline]
pub(crate) fn from_seconds(seconds: f64) -> i64 {
    round(seconds * SECOND as f64)
}

#[inline]
pub(crate) fn to_seconds(flicks: i64) -> f64 {
    flicks as f64 / SECOND as f64
}

/// A length of time from the caller.
#[inline]
pub(crate) fn duration(what: &'static str, seconds: f64) -> Result<i64> {
    in_range(what, seconds, (0.0..=MAX_SECONDS).contains(&seconds), "from 0 to 1e9 seconds")?;
    Ok(from_seconds(seconds))
}

/// A point in time from the caller, which may lie before zero.
pub(crate) fn instant(what: &'static str, seconds: f64) -> Result<i64> {
    in_range(what, seconds, seconds.abs() <= MAX_SECONDS, "within 1e9 seconds of 0")?;
    Ok(from_seconds(seconds))
}
