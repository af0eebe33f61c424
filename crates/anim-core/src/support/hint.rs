//! Telling the compiler what is rare.

/// Marks the branch that calls it as unlikely. `core::hint::cold_path` needs a newer Rust than the crate asks for.
#[cold]
#[inline(always)]
pub(crate) fn cold_path() {}
