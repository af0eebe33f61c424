//! Local transforms to world transforms. It needs no animator.

pub mod tree;

pub mod nodes;
