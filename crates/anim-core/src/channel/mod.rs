//! What can be animated: the kinds of channel, their values and how those combine.

mod algebra;
mod axes;
mod kinds;
mod value;

pub(crate) use algebra::{Algebra, by_width};
pub use axes::Axes;
pub use kinds::{Channel, Channels};
pub use value::Value;
pub(crate) use value::{Raw, pad, same_bits, unit_rotation};
