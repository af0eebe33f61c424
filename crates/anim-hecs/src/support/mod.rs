//! Small tools that every folder may use.

mod arena;
mod jobs;
mod lookup;

pub(crate) use arena::Arena;
pub(crate) use jobs::{JOB_ROWS, share};
pub(crate) use lookup::{any, find, grown};
