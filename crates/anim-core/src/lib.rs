//! ECS-agnostic SIMD animation.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod error;
mod math;
mod propagate;
mod simd;
mod support;

pub use error::Error;
pub use glam;
pub use math::{Color, GlobalTransform, Transform};
pub use propagate::{Hierarchy, Keep, NodeId};
pub use simd::SimdLevel;
pub use support::{ClockId, Executor, InstanceId, LayerId, Serial, SignalId, TargetId};
