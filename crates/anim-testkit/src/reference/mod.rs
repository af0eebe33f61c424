//! Naive models in f64 that share no arithmetic with the kernels.

pub mod motions;
pub mod tree;
