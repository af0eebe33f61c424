//! How the host lends its own types.

mod columns;
mod properties;

pub use columns::{Columns, Segment, SplitColumns};
pub use properties::Properties;
pub(crate) use properties::{read, write};
