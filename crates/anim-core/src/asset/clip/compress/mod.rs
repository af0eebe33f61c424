//! Making a clip smaller within a distance in model space.
//!
//! Each curve gets an allowance, and is stored in the fewest bytes that stay within it. The result is then
//! [measured](measure) through the joints. Where it strays too far, the allowances shrink and it is stored again.

mod affine;
mod family;
mod fit;
mod local;
mod measure;
mod probes;
mod search;
mod settings;
mod skeleton;
mod source;

pub use settings::{Compression, CompressionReport};
