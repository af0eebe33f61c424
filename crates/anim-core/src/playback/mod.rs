//! The life of a layer: starting, taking over, advancing and finishing.

mod advance;
mod agenda;
mod bases;
mod batch;
mod change;
mod check;
mod color_groups;
mod control;
mod ending;
mod explain;
mod explain_machine;
mod inertia;
mod lamps;
mod layer_groups;
mod play;
mod prefetch;
mod preview;
mod ragdoll;
mod reload;
mod removal;
mod reporting;
mod resuming;
mod sequences;
mod shrink;
mod stacks;
mod starting;
mod state;
#[cfg(feature = "save")]
mod stored;
mod take_over;
#[cfg(feature = "validate")]
mod validate;
mod voices;
mod watch;

pub use explain::{Contribution, Explanation};
pub use explain_machine::{MachineExplanation, PlayingClip};
pub(crate) use inertia::PoseReading;
pub(crate) use state::Playback;
pub(crate) use voices::{VoiceEvent, VoicesOptions};
pub(crate) use watch::News;
