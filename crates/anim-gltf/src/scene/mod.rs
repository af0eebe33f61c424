//! From the objects of a file to joints, skins and clips.

mod animation;
mod cost;
mod meshes;
mod nodes;
mod sampler;
mod skin;
mod target;

pub(crate) use animation::read_animations;
pub(crate) use meshes::{Mesh, read_meshes};
pub(crate) use nodes::{Attachments, material_joint, read_nodes};
pub(crate) use skin::read_skin;
