//! Immutable data that many instances share: rigs, clips and masks, with their validating builders.

mod clip;
mod humanoid;
mod joint;
mod joint_blocks;
mod limits;
mod lod;
mod mask;
mod pose;
mod prune;
mod rebind;
mod rig;
mod rig_builder;
mod signal_clip;
mod skin;
mod stance;
mod words;

pub(crate) use clip::{
    BlockCurves, CurveSource, Depth, LaidPacket, Layout, Mark, MarkKind, NARROW_BITS, Packet, PacketKeys, RANGE_ROWS,
    RootPath, Route,
};
pub use clip::{Clip, ClipBuilder, Compression, CompressionReport, RootSplit};
pub use clip::{Mirror, MirrorBuilder, Retarget, RetargetBuilder, Unpaired};
pub use humanoid::Humanoid;
pub use joint::Joint;
pub(crate) use joint_blocks::{JointBlocks, PART_STARTS, TRANSFORM_ROWS, TransformBlock};
pub(crate) use limits::MAX_FLOATS;
pub use lod::JointLod;
pub use mask::JointMask;
pub(crate) use mask::{block_bit, joints_reached, reaches};
pub use pose::Pose;
pub use prune::PrunedRig;
pub use rig::Rig;
pub(crate) use rig::RigData;
pub use rig_builder::RigBuilder;
pub(crate) use signal_clip::positive_duration;
pub use signal_clip::{SignalClip, SignalMask};
pub use skin::Skin;
