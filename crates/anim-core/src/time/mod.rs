//! Clocks, fades, markers, update rates, the schedule and the queue of events.
//!
//! Between two boundaries a layer's value is a function of its clock that the kernels evaluate alone,
//! so most layers cost nothing here on most ticks.

mod clocks;
mod crossings;
mod event;
mod event_queue;
mod fade;
mod ramp;
mod schedule;
mod signal_loop;
mod signals;
#[cfg(feature = "save")]
mod stored;
mod update_rate;
#[cfg(feature = "validate")]
mod validate;

pub(crate) use clocks::{Clock, Clocks};
pub(crate) use crossings::{Crossing, Marked, Stretch, crossings};
pub(crate) use event::Uncompared;
pub use event::{Event, EventKind};
pub(crate) use event_queue::EventQueue;
pub(crate) use fade::Fade;
pub(crate) use ramp::{EPOCH, Ramp};
pub(crate) use schedule::{EARLY, Schedule};
pub(crate) use signals::Signals;
pub use update_rate::UpdateRate;
pub(crate) use update_rate::{PhaseAllocator, Ticks, UpdatePhase};
