//! Root motion: the steps of the clips that play on a subject, blended and summed.

mod course;
mod stage;
#[cfg(feature = "save")]
mod stored;
mod terms;
mod total;

pub(super) use terms::{Terms, TermsRoom};
pub(super) use total::Root;
