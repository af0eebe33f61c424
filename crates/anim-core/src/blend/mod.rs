//! The third stage of a frame: the samples of a stack and a base become one value.
//!
//! Props, rigs, captures and explanations all come through here, one channel of eight lanes at a time.

mod combine;
mod samples;

pub(crate) use combine::{Pass, add, blend, combine, commit};
pub(crate) use samples::{Sample, Samples};
