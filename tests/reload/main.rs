//! Replacing clips and machines while they play.

mod clips;
mod machines;
mod random;
mod saves;
mod support;
