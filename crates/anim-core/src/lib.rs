//! ECS-agnostic SIMD animation.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod asset;
mod channel;
mod curve;
mod error;
mod host;
mod math;
mod propagate;
mod simd;
mod support;

pub use asset::{Clip, ClipBuilder, Joint, JointMask, Pose, Rig, RigBuilder, Skin};
pub use channel::{Channel, Channels, Value};
pub use curve::{Curve, Keyable};
pub use error::Error;
pub use glam;
pub use host::{Columns, Properties, Segment, SplitColumns};
pub use math::{Color, GlobalTransform, Transform};
pub use propagate::{Hierarchy, Keep, NodeId};
pub use simd::SimdLevel;
pub use support::{ClockId, Executor, InstanceId, LayerId, Serial, SignalId, TargetId};
