//! From accessors to numbers. Only the buffers that are asked for are ever opened or decoded.

mod accessor;
mod component;
mod compressed;
mod files;
mod store;
mod uri;

pub(crate) use accessor::{Accessor, Numbers, Shape};
pub(crate) use files::{Files, Resolver, read_file};
pub(crate) use store::Store;
