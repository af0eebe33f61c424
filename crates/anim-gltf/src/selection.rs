//! Which animations of a file become clips.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use crate::error::Result;
use crate::names::no_clip_named;

type Filter<'a> = dyn Fn(usize, &str) -> bool + Send + Sync + 'a;

#[derive(Clone, Default)]
pub(crate) enum Selection<'a> {
    #[default]
    All,
    Named(BTreeSet<String>),
    Filtered(Arc<Filter<'a>>),
}

impl Selection<'_> {
    pub fn includes(&self, index: usize, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Named(names) => names.contains(name),
            Self::Filtered(filter) => filter(index, name),
        }
    }

    /// Refuses a chosen name that no animation of the file has.
    pub fn check(&self, in_file: &[String]) -> Result<()> {
        let Self::Named(chosen) = self else { return Ok(()) };
        let present: BTreeSet<_> = in_file.iter().collect();
        chosen.iter().find(|name| !present.contains(name)).map_or(Ok(()), |name| Err(no_clip_named(name, in_file)))
    }
}

impl fmt::Debug for Selection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::Named(names) => names.fmt(f),
            Self::Filtered(_) => f.write_str("filtered"),
        }
    }
}
