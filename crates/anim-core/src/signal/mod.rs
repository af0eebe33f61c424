//! Signals: frames of bit masks, sampled alone or looping on a clock.

mod clip;
mod clocked;

pub use clip::{SignalClip, SignalMask};
pub use clocked::Signal;
pub(crate) use clocked::SignalLoop;
