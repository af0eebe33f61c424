//! Spawned rig instances: from their stacks to world matrices and skin palettes.
//!
//! Up to eight instances of one rig go through these stages together, each of which reads what the one
//! before it has left:
//!
//! | stage | leaves | SIMD across |
//! |---|---|---|
//! | [`plan`]: the active layers and their keys | a list for each instance | |
//! | [`evaluate`]: sample and blend | a [local pose](local) for each instance | joints |
//! | [`matrices`]: transpose, and parents under the placement | a matrix for each joint | instances |
//! | [`output`]: skins, and what has changed | world matrices and palettes | instances |
//!
//! What changes the local pose of one instance belongs before the matrices. A solver belongs after
//! the matrices, where it has both poses and can recompute the joints below it.

mod attributes;
mod batch;
mod changes;
mod dirty;
mod evaluate;
mod gaps;
mod history;
mod instance;
mod instances;
mod jobs;
mod local;
mod lod;
mod matrices;
mod memory;
mod outfits;
mod output;
mod plan;
mod sample;
mod settings;
mod skins;
mod slot;
mod space;
#[cfg(feature = "validate")]
mod validate;

pub(crate) use changes::Changes;
pub(crate) use instances::{Bound, Instances, Storage};
pub use space::Space;
