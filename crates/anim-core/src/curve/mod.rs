//! Curves: values over time that can be sampled alone.

mod bake;
mod key_times;
mod keyable;
mod track;
mod typed;

pub(crate) use key_times::{KeySpan, KeyTimes};
pub use keyable::Keyable;
pub(crate) use track::{Interpolation, Keys, Piece, Track, arc_between, interpolate, sample_time};
pub use typed::Curve;
