//! One apply: each page goes through read, detect, adopt, sample, blend, gate and write while it is in
//! the first-level cache. Rows that can be [written directly](direct) go first, and need only be sampled.

mod detect;
mod direct;
mod gate;
mod host_io;
mod jobs;
mod kernel;
mod resolve;
mod steps;
mod task;
mod tweens;

pub(crate) use kernel::ApplyScratch;
pub(crate) use steps::ApplyPass;
