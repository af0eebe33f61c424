//! A pointer to a property that plays as floats.

use std::fmt;

use super::table::{self, Owner, Row};
use crate::data::Shape;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pointer {
    pub(super) owner: Owner,
    /// The owner's index in its list. It is not checked yet.
    pub(super) index: usize,
    /// For a texture transform, the texture that it belongs to.
    texture: Option<&'static str>,
    /// The index into [`Self::rows`].
    row: usize,
}

impl Pointer {
    /// `None` unless the text names a property of the table.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('/');
        let (owner, rest) = Owner::ALL.into_iter().find_map(|owner| Some((owner, below(owner.list(), text)?)))?;
        let (index, path) = rest.split_once('/')?;
        let index = index.parse().ok()?;
        let find = |texture, path| {
            let row = Self::rows(owner, texture).iter().position(|&(known, _)| known == path)?;
            Some(Self { owner, index, texture, row })
        };
        let textures = if owner == Owner::Material { table::TEXTURES } else { &[] };
        find(None, path).or_else(|| textures.iter().find_map(|&texture| find(Some(texture), below(texture, path)?)))
    }

    fn rows(owner: Owner, texture: Option<&str>) -> &'static [Row] {
        if texture.is_some() { table::TEXTURE_TRANSFORM } else { owner.properties() }
    }

    fn row(self) -> Row {
        Self::rows(self.owner, self.texture)[self.row]
    }

    /// The names of the fields that lead from the owner to the property.
    pub(super) fn steps(self) -> impl Iterator<Item = &'static str> {
        self.texture.into_iter().chain([self.row().0]).flat_map(|path| path.split('/'))
    }

    pub(super) fn default_value(self) -> Option<&'static [f32]> {
        Some(self.row().1).filter(|&default| default != table::NO_DEFAULT)
    }

    pub fn shape(self) -> Shape {
        table::shape(self.row().1)
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}/{}", self.owner.list(), self.index)?;
        self.steps().try_for_each(|step| write!(f, "/{step}"))
    }
}

/// What follows `parent` and a slash.
fn below<'a>(parent: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(parent)?.strip_prefix('/')
}
