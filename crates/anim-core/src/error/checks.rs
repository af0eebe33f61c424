//! The checks of input that many calls share.

use super::refusal::{Error, Result};

/// Refuses NaN and infinities.
#[inline]
pub(crate) fn finite(what: &'static str, values: &[f32]) -> Result<()> {
    // Adding to the exponent carries into the sign bit just for those, which the compiler can do several at a time.
    let carries = values.iter().fold(0, |any, value| any | (value.abs().to_bits() + f32::MIN_POSITIVE.to_bits()));
    if carries >> 31 == 0 { Ok(()) } else { Err(Error::NotFinite { what }) }
}

/// Refuses a number that is not finite or fails its range check.
pub(crate) fn in_range(what: &'static str, value: f64, holds: bool, allowed: &'static str) -> Result<()> {
    if !value.is_finite() {
        Err(Error::NotFinite { what })
    } else if holds {
        Ok(())
    } else {
        Err(Error::OutOfRange { what, allowed })
    }
}

/// Refuses a number that is negative or not finite.
pub(crate) fn not_negative(what: &'static str, value: f32) -> Result<()> {
    in_range(what, value.into(), value >= 0.0, "0 or more")
}

/// Refuses an index past the end of its list.
pub(crate) fn index_below(what: &'static str, index: usize, count: usize) -> Result<()> {
    if index < count { Ok(()) } else { Err(Error::NoSuchIndex { what, index, count }) }
}

/// Refuses a list of the wrong length.
pub(crate) fn same_length(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::LengthMismatch { what, expected, found }) }
}

/// Refuses a count above its limit.
pub(crate) fn at_most(what: &'static str, count: usize, limit: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::LimitExceeded { what, limit: limit as u64 }) }
}
