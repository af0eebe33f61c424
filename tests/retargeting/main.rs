//! Clips that are made for another rig, or for the other side of their own.

mod bodies;
mod cases;
mod floats;
mod mirroring;
mod model;
mod names;
mod refusals;
mod support;
