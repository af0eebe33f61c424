//! Naive models that share no arithmetic with the kernels.

pub mod algebra;
pub mod applier;
pub mod blend;
pub mod keys;
pub mod motions;
pub mod plan;
pub mod playback;
pub mod rig;
pub mod tree;
