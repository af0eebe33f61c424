//! Immutable data that many instances share: rigs, clips and masks, with their validating builders.

mod clip;
mod clip_builder;
mod groups;
mod joint_blocks;
mod mask;
mod pose;
mod rig;
mod rig_builder;

pub use clip::Clip;
pub(crate) use clip::{ClipData, JointTrack};
pub use clip_builder::ClipBuilder;
pub(crate) use groups::Group;
pub(crate) use joint_blocks::JointBlocks;
pub use mask::JointMask;
pub use pose::Pose;
pub use rig::Rig;
pub(crate) use rig::{Link, RigData};
pub use rig_builder::{Joint, RigBuilder, Skin};

/// The most joints that a rig, a clip or a mask can have.
const MAX_JOINTS: usize = 1 << 20;
/// The most floats that a joint or a target can have.
pub(crate) const MAX_FLOATS: usize = 1 << 16;
