//! From local transforms to world transforms.

mod hierarchy;
mod rigs;

pub use hierarchy::{Hierarchy, Keep, NodeId};
pub(crate) use rigs::{Bound, Home, Instances};
