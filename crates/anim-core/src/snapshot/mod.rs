//! The stored schema, the envelope round it, and what saving and loading share.
//!
//! The schema says what plays, and never how the kernels keep it. Each later folder has a `stored.rs` that describes
//! its state in these terms, and that checks and rebuilds it on loading.

mod assets;
mod budget;
mod envelope;
mod fingerprint;
mod loader;
mod motions;
mod saver;
pub(crate) mod schema;
mod solvers;
mod values;

pub use assets::AssetTable;
pub(crate) use budget::Budget;
pub(crate) use envelope::{decode, encode};
pub use loader::LoadOptions;
pub(crate) use loader::Loader;
pub(crate) use motions::{EASINGS, timeline};
pub(crate) use saver::Saver;
pub(crate) use values::{bits_of, each, fill, flags_of, require, same_variants};
