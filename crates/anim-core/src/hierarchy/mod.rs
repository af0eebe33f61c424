//! A scene hierarchy that works without an animator.
//!
//! Links and locals are stored by slot, which follows the order of insertion and so the host's own
//! order. World transforms are stored by depth, so that the jobs of one depth write disjoint slices
//! while they all read the depth above. An edit changes links only. The next pass moves the rows.

mod batches;
mod changes;
mod edit;
mod kernel;
mod level;
mod level_rows;
mod links;
mod locals;
mod memory;
mod offsets;
mod pass;
mod sizes;
mod tree;
#[cfg(feature = "validate")]
mod validate;

pub use edit::Keep;
pub use links::NodeId;
pub use tree::Hierarchy;
