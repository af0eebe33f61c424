//! Inertial transitions. The old layers go at once, and the difference of the old pose from the new dies out.
//!
//! That difference is played by a hidden layer for each channel, on top of the stack. So props, spawned rigs and
//! bound rigs need no code of their own for it.

mod offsets;
mod reading;

pub(crate) use reading::PoseReading;
