//! The public calls. Each is documented here, and done by the folders above.

mod color_groups;
mod facade;
mod frame;
mod instances;
mod layer_groups;
mod layers;
mod memory;
mod some_channels;
mod targets;
mod time;

pub use facade::Animator;
pub use layer_groups::LayerGroupMut;
