//! The third stage of a frame: the samples of a stack and a base become one value.
//!
//! Props, rigs, captures and explanations all come through here, one channel of eight lanes at a time.

mod combine;
mod samples;

pub(crate) use combine::{Pass, add, between, blend, commit, mix_mean, mix_shares, mix_term, scaled};
pub(crate) use samples::{Sample, Samples};
