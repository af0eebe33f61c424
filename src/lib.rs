//! The unpublished home of the examples, the benchmarks and the tests that span crates.
