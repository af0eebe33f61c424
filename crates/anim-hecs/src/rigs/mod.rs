//! Entities that carry a rig, and entities that are attached to its joints.

mod attachments;
mod entities;
mod followers;
mod nodes;
mod pose;
#[cfg(feature = "save")]
mod stored;

pub(crate) use attachments::attach;
pub(crate) use entities::RigEntities;
pub(crate) use followers::Followers;
pub(crate) use nodes::{bind_rig, spawn_nodes};
pub(crate) use pose::Poser;
