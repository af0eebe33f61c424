//! Seeded scenes, baselines and the naive reference model for tests, benchmarks and examples.
//!
//! A [`Scenario`] makes one of the [`scenes`]. [`plain`] and [`ours`] each load it as an [`Engine`], and
//! a [`race`] checks that engines agree and times them.

mod body;
mod engine;
pub mod executors;
pub mod medley;
pub mod ours;
pub mod plain;
pub mod puppets;
pub mod race;
pub mod random;
pub mod reference;
mod rng;
mod scenario;
pub mod scenes;
pub mod stray;

pub use body::Body;
pub use engine::{Engine, Fallible, TOLERANCE, agree, exit_code};
pub use rng::Rng;
pub use scenario::Scenario;
