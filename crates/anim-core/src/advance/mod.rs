//! The first stage of a frame: clocks move, and the layers that have come to a boundary are brought up to date.
//!
//! Between boundaries a layer's value is a function of its clock that the kernels evaluate alone,
//! so most layers cost nothing here on most ticks.

mod clocks;
mod crossings;
mod event;
mod journal;
mod layer;
mod ramp;
mod retime;
mod schedule;
mod signals;
mod update_rate;
mod wrap;

pub(crate) use clocks::Clocks;
pub(crate) use crossings::crossings;
pub use event::{Event, EventKind, Subject};
pub(crate) use journal::Journal;
pub(crate) use layer::{Extra, Fade, Layer, Layers, Owner, state};
pub(crate) use retime::Timing;
pub(crate) use schedule::Schedule;
pub(crate) use signals::Signals;
pub use update_rate::UpdateRate;
pub(crate) use update_rate::{Cadence, Spreader, Ticks};
pub(crate) use wrap::Wrap;
