//! The public calls. Each is documented here, and done by the folders above.

mod characters;
mod color_groups;
mod facade;
mod frame;
mod instance_view;
mod instances;
mod joints;
mod layer_groups;
mod layers;
mod memory;
mod output;
mod preview;
mod reload;
#[cfg(feature = "save")]
mod saving;
mod solvers;
mod some_channels;
mod targets;
mod time;

pub use characters::CharacterMut;
pub use facade::Animator;
pub use instance_view::InstanceMut;
pub use joints::JointsMut;
pub use layer_groups::LayerGroupMut;
pub use output::InstanceOutput;
pub use preview::Preview;
pub use solvers::SolversMut;
