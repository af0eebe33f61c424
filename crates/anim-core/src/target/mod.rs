//! The host's values: their pages, bases and ownership, their deltas and their colour groups.

mod adopt;
mod apply;
mod changes;
mod color_groups;
mod column;
mod commits;
mod delta;
mod group_records;
mod group_tints;
mod lookahead;
mod mirror;
mod operations;
mod ownership;
mod page;
mod pending_deltas;
mod prefetch;
mod register;
mod rows;
mod shrink;
mod stacks;
mod store;
#[cfg(feature = "save")]
mod stored;
mod summary;
mod swap;
#[cfg(feature = "validate")]
mod validate;
mod values;

pub(crate) use apply::ApplyPass;
pub use delta::Delta;
pub use ownership::{Ownership, Policy};
pub(crate) use store::Targets;
