//! Rig instances: from their stacks to world matrices and skin palettes.
//!
//! A local pose is sampled with the joints of one instance in the lanes. Eight instances of a rig
//! are then transposed, so that the walk from parents to children has an instance in each lane.

mod clips;
mod instance;
mod instances;
mod jobs;
mod locals;
mod matrices;
mod turn;
#[cfg(feature = "validate")]
mod validate;

pub(crate) use instances::{Bound, Instances, Storage};
