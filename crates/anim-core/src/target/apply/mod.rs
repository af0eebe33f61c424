//! One apply: each page goes through detect, adopt, sample, blend, gate and write while it is in the cache.

mod detect;
mod gate;
mod host_io;
mod jobs;
mod kernel;
mod resolve;
mod route;
mod sample;
mod steps;
mod task;
mod view;

pub(crate) use kernel::{ApplyPass, ApplyScratch};
