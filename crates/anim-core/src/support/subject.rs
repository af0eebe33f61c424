//! The handle of a target or of an instance.

use super::handle::{InstanceId, TargetId};

/// What a layer plays on. Calls that take one also take either handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// A registered value of the host's.
    Target(TargetId),
    /// A copy of a rig.
    Instance(InstanceId),
}

impl From<TargetId> for Subject {
    fn from(id: TargetId) -> Self {
        Self::Target(id)
    }
}

impl From<InstanceId> for Subject {
    fn from(id: InstanceId) -> Self {
        Self::Instance(id)
    }
}
