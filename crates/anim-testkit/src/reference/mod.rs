//! Naive models that share no arithmetic with the kernels.

pub mod applier;
pub mod motions;
pub mod tree;
