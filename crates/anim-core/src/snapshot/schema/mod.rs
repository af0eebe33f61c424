//! Format 1, as the types that postcard reads and writes.
//!
//! Postcard stores no names, so the order of the fields and of the variants *is* the format. Never change these
//! types. A new variant may go at the end of an enum. Anything else needs a new format, beside this one.
//!
//! A *slot* is the index of a handle. A number that names a clip, a mask or the like is an index into [`Tables`].

mod basics;
mod characters;
mod instances;
mod layers;
mod motions;
mod solvers;
mod targets;
mod top;

pub(crate) use basics::*;
pub(crate) use characters::*;
pub(crate) use instances::*;
pub(crate) use layers::*;
pub(crate) use motions::*;
pub(crate) use solvers::*;
pub(crate) use targets::*;
pub(crate) use top::*;
