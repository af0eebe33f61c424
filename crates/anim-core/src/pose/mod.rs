//! Spawned rig instances: from their stacks to world matrices and skin palettes.
//!
//! Up to eight instances of one rig go through these stages together, each of which reads what the one
//! before it has left:
//!
//! | stage | leaves | SIMD across |
//! |---|---|---|
//! | [`plan`]: the active layers and their keys | a list for each instance | |
//! | [`evaluate`]: sample and blend | a [local pose](local) for each instance | joints |
//! | [`solvers`]: transpose, and then overrides, feet, IK and spring bones | the local poses side by side | instances |
//! | [`matrices`]: parents under the placement | a matrix for each joint | instances |
//! | [`output`]: skins, and what has changed | world matrices and palettes | instances |
//!
//! What changes the local pose of one instance belongs before the transpose.

mod attributes;
mod batch;
mod changes;
mod clip;
mod dirty;
mod evaluate;
mod gaps;
mod history;
mod instance;
mod instances;
mod jobs;
mod key_prefetch;
mod local;
mod lod;
mod matrices;
mod members;
mod memory;
mod mixing;
mod outfits;
mod output;
mod parts;
mod plan;
mod prefetch;
mod reading;
mod sample;
mod settings;
mod skins;
mod slot;
mod solvers;
mod space;
mod steering;
#[cfg(feature = "save")]
mod stored;
#[cfg(feature = "validate")]
mod validate;
mod velocities;

pub(crate) use changes::Changes;
pub(crate) use instances::{Bound, Instances, Storage};
pub(crate) use reading::Reading;
pub(crate) use solvers::ActiveSolver;
pub use space::Space;
