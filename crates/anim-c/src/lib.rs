//! The C interface of `anim`: a static and a shared library, with the header `include/anim.h`.
//!
//! The header is made from this source by cbindgen, and its opening comment has the rules for every call. The Rust
//! items are public for the benchmark alone, and are no API: Rust programs use `anim-core`.

#![expect(unsafe_code, reason = "C lends its memory by pointer")]
#![expect(clippy::missing_safety_doc, reason = "all calls share one contract, which opens the header")]
#![warn(clippy::undocumented_unsafe_blocks)]

// The header lists the functions in the order of these modules.
pub mod boundary;

pub mod animator;

pub mod targets;

pub mod playback;

pub mod assets;

pub mod characters;

pub mod hierarchy;
