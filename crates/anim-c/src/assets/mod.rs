//! What does not change, and is shared by any number of animators.

pub mod rigs;

pub mod masks;

pub mod clips;

pub mod derived_clips;

pub mod models;

pub mod libraries;
