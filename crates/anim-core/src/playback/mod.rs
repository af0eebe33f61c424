//! The life of a layer: starting, taking over, advancing and finishing.

mod advance;
mod agenda;
mod bases;
mod batch;
mod check;
mod color_groups;
mod control;
mod ending;
mod explain;
mod lamps;
mod layer_groups;
mod play;
mod preview;
mod removal;
mod reporting;
mod resuming;
mod sequences;
mod shrink;
mod stacks;
mod starting;
mod state;
mod take_over;
#[cfg(feature = "validate")]
mod validate;

pub use explain::{Contribution, Explanation};
pub(crate) use state::Playback;
