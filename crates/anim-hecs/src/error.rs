//! Refused calls, and trouble that a frame went past.

use std::fmt;

use anim_core::{Error, Fault};
use hecs::Entity;

/// Why a call on a [`SceneGraph`](crate::SceneGraph) was refused. A refused call has changed nothing.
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

/// Why a call on a [`WorldAnimator`](crate::WorldAnimator) was refused. A refused call has changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldError {
    /// The entity does not exist.
    NoSuchEntity(Entity),
    /// The entity is not a target.
    NotRegistered(Entity),
    /// The entity carries no rig.
    NoRig(Entity),
    /// The entity has no such joint.
    NoSuchJoint(Entity, usize),
    /// The entity's [`Floats`](crate::Floats) hold more than 65,536 values.
    TooManyFloats(Entity),
    /// The scene graph refused for a reason of its own.
    Hierarchy(HierarchyError),
    /// The core refused, as for a bad number or a clip that does not fit.
    Core(Error),
}

pub(crate) type Result<T> = std::result::Result<T, WorldError>;

impl From<Error> for WorldError {
    fn from(error: Error) -> Self {
        Self::Core(error)
    }
}

impl From<HierarchyError> for WorldError {
    fn from(error: HierarchyError) -> Self {
        match error {
            HierarchyError::NoSuchEntity(entity) => Self::NoSuchEntity(entity),
            HierarchyError::Core(error) => Self::Core(error),
            other => Self::Hierarchy(other),
        }
    }
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchEntity(entity) => write!(f, "entity {entity:?} does not exist"),
            Self::NotRegistered(entity) => write!(f, "entity {entity:?} is not registered"),
            Self::NoRig(entity) => write!(f, "entity {entity:?} carries no rig"),
            Self::NoSuchJoint(entity, joint) => write!(f, "entity {entity:?} has no joint {joint}"),
            Self::TooManyFloats(entity) => write!(f, "entity {entity:?} has too many floats: the limit is 65536"),
            Self::Hierarchy(error) => error.fmt(f),
            Self::Core(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for WorldError {}

/// What was wrong with one entity, while the rest of the frame went on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EntityFault {
    /// A value of the host's or of a layer was bad, and its channel was left alone.
    Animation(Fault),
    /// It held a `TargetId` or an `InstanceId` that is not its own, which has been removed.
    CopiedId,
    /// A component of its could not be taken in, such as a new colour that is not finite or an
    /// [`OnJoint`](crate::OnJoint) that names no joint. The next frame tries again.
    Refused(WorldError),
    /// One of the [faults of the scene graph](crate::SceneGraph::faults).
    Scene(Error),
}

impl fmt::Display for EntityFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Animation(fault) => fault.fmt(f),
            Self::CopiedId => f.write_str("it held an id that is not its own"),
            Self::Refused(error) => error.fmt(f),
            Self::Scene(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for EntityFault {}
