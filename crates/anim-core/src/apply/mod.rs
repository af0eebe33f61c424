//! The fourth stage of a frame: the ownership gates, and the write to the host.
//!
//! Targets live in pages whose rows mirror the order in which the host lends them. A page is taken
//! through read, sample, blend, gate and write in one go, while it is in the first-level cache.
//! Its rows that [coast] go first, and need only be sampled and written.

mod adopt;
mod coast;
mod column;
mod delta;
mod exchange;
mod gate;
mod groups;
mod hand_in;
mod job;
mod kernel;
mod lent;
mod mirror;
mod notice;
mod operations;
mod ownership;
mod page;
mod report;
mod resolve;
mod targets;
mod trace;
mod tweens;
mod workers;

pub use delta::Delta;
pub(crate) use exchange::Pass;
pub use ownership::{Ownership, Policy};
pub use report::{Fault, FaultKind, Report};
pub(crate) use targets::Targets;
pub(crate) use workers::{Worker, Workers};
