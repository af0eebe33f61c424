//! Seeded scenes, baselines and the naive reference model for tests, benchmarks and examples.

pub mod executors;
mod rng;

pub use rng::Rng;
