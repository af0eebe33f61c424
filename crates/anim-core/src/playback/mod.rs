//! The life of a layer: starting, taking over, advancing and finishing.

mod advance;
mod check;
mod color_groups;
mod control;
mod ending;
mod explain;
mod lamps;
mod layer_groups;
mod play;
mod removal;
mod reporting;
mod stacks;
mod starting;
mod state;
#[cfg(feature = "validate")]
mod validate;

pub use explain::{Contribution, Explanation};
pub(crate) use state::Playback;
