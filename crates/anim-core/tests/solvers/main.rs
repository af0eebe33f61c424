//! Overrides, IK, feet and spring bones, through the public API.

mod aim;
mod batches;
mod chains;
mod feet;
mod joints;
mod lod;
mod model;
mod ragdolls;
mod random;
mod refusals;
mod springs;
mod support;
mod two_bones;
