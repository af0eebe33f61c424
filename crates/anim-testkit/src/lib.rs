//! Seeded scenes, baselines and the naive reference model for tests, benchmarks and examples.
