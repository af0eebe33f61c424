//! The traits that read and write the host's own types.

mod columns;
mod properties;

pub use columns::{Columns, Segment, SplitColumns};
pub use properties::Properties;
pub(crate) use properties::{read, write};
