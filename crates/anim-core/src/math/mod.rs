//! The scalar maths types. They give the same bits on every machine, and the same as the wide types.

mod bounds;
mod color;
mod decompose;
mod global_transform;
pub(crate) mod quat;
mod root_motion;
mod rotation;
mod transform;

pub use bounds::Bounds;
pub use color::Color;
pub use global_transform::GlobalTransform;
pub use root_motion::RootMotion;
pub(crate) use rotation::Rotation;
pub use transform::Transform;
