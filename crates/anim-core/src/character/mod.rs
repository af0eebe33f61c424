//! Running state machines, and summing root motion. They act on layers through playback alone.

mod calls;
mod carry_over;
mod examine;
mod explain;
mod inertia;
mod marks;
mod owner_map;
mod pace;
mod reload;
mod root;
mod runner;
mod smoothing;
mod step;
mod store;
#[cfg(feature = "save")]
mod stored;
mod tick;
mod track;
#[cfg(feature = "validate")]
mod validate;

pub(crate) use store::Characters;
