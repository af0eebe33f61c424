//! Why a call is refused.

mod checks;
mod misfit;
mod refusal;

pub(crate) use checks::{at_most, finite, in_range, index_below, not_negative, same_length};
pub use misfit::MisfitKind;
pub use refusal::Error;
pub(crate) use refusal::Result;
