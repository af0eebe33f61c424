//! Small tools that every folder may use.

mod arena;
mod in_place;
mod jobs;
mod lookup;

pub(crate) use arena::Arena;
pub(crate) use in_place::clone_in_place;
pub(crate) use jobs::{JOB_ROWS, share};
pub(crate) use lookup::{any, find, grown};
