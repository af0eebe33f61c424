//! The joints of a rig that are the bones of a human body.

mod bone;
mod find;
mod map;
mod vocabulary;

pub(super) use bone::{Bone, Part};
pub use map::Humanoid;
