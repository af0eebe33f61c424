//! Clips: curves for the joints of a rig, packed for sampling, with markers and windows.
//!
//! The keys of the curves that move are kept once, in [packets](packet) of up to eight curves that copies
//! of a clip share. A clip's own [layout] says which joint each of them drives, and holds the constants.

mod builder;
mod compress;
mod data;
mod derive;
mod foot_markers;
mod lay_out;
mod layout;
mod lineage;
mod marks;
mod pack;
mod packet;
mod quantize;
mod retarget;
mod root_path;
mod root_split;

pub use builder::ClipBuilder;
pub use compress::{Compression, CompressionReport};
pub use data::Clip;
pub(crate) use layout::{BlockCurves, CurveSource, LaidPacket, Layout, Route};
pub(crate) use marks::{Mark, MarkKind};
pub(crate) use packet::{Packet, PacketKeys};
pub(crate) use quantize::{Depth, NARROW_BITS, RANGE_ROWS};
pub use retarget::{Mirror, MirrorBuilder, Retarget, RetargetBuilder, Unpaired};
pub(crate) use root_path::RootPath;
pub use root_split::RootSplit;
