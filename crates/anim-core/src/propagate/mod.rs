//! From local transforms to world transforms.

mod hierarchy;

pub use hierarchy::{Hierarchy, Keep, NodeId};
