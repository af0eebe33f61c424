//! Making the clip of one rig for another, or for the other side of the same rig.
//!
//! Both [pair](pairs) joints and then [transfer](transfer) each one's change from a reference pose. A mirror is a
//! transfer from a rig to itself, through a reflection.

mod apply;
mod builder;
mod floats;
mod followers;
mod ground;
mod mirror;
mod mirror_builder;
mod pairs;
mod reference;
mod report;
mod resample;
mod tracks;
mod transfer;

pub use apply::Retarget;
pub use builder::RetargetBuilder;
pub use mirror::Mirror;
pub use mirror_builder::MirrorBuilder;
pub use report::Unpaired;
