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
pub(crate) use groups::{Coverage, Group};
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

/// The FNV-1a hash.
fn fnv(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3))
}
