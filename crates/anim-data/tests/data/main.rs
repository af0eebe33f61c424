//! Data files, through the public API.

mod format;
mod limits;
mod mistakes;
mod mutation;
mod reloading;
mod serialization;
mod support;
mod text;
