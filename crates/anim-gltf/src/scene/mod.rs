//! From the objects of a file to joints, skins and clips.

mod animation;
mod cost;
mod meshes;
mod nodes;
mod pointers;
mod sampler;
mod skin;
mod target;

pub(crate) use animation::{ExtraJoints, read_animations};
pub(crate) use meshes::{Mesh, read_meshes};
pub(crate) use nodes::{Attachments, material_joint, read_nodes};
pub(crate) use pointers::Pointer;
pub(crate) use skin::read_skin;
