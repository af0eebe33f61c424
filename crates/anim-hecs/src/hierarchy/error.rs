//! Why an edit of the hierarchy was refused.

use std::fmt;

use anim_core::Error;
use hecs::Entity;

/// Why a call on a [`SceneGraph`](super::SceneGraph) was refused. A refused call has changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum HierarchyError {
    /// The entity does not exist.
    NoSuchEntity(Entity),
    /// The entity did not take part in the last update.
    NotInScene(Entity),
    /// The entity has no local transform that could keep its world pose.
    NoLocal(Entity),
    /// The edit itself is bad, as with [`Error::Cycle`] and [`Error::SingularParent`].
    Core(Error),
}

impl From<Error> for HierarchyError {
    fn from(error: Error) -> Self {
        Self::Core(error)
    }
}

impl fmt::Display for HierarchyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchEntity(entity) => write!(f, "entity {entity:?} does not exist"),
            Self::NotInScene(entity) => write!(f, "entity {entity:?} is not in the scene graph"),
            Self::NoLocal(entity) => write!(f, "entity {entity:?} has no local transform to keep its world pose"),
            Self::Core(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for HierarchyError {}
