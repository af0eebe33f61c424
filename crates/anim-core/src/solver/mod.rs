//! Descriptions of what edits a pose after its layers: overrides, IK, feet and spring bones.
//!
//! They are plain data, checked against a rig when they are added. The kernels are in `pose/solvers`.

mod aim;
mod any;
mod chain;
mod checks;
mod collider;
mod feet;
mod goal;
mod id;
mod joint_override;
mod shared;
mod spring_bones;
mod two_bones;

pub use aim::Aim;
pub(crate) use any::Definition;
pub use any::Solver;
pub use chain::Chain;
pub(crate) use chain::Limit;
pub(crate) use checks::{depth, share};
pub use collider::Collider;
pub use feet::{Feet, Ground};
pub use goal::Goal;
pub use id::SolverId;
pub(crate) use id::SolverIds;
pub use joint_override::{JointOverride, JointVelocity};
pub(crate) use shared::SharedDefinitions;
pub use spring_bones::{SpringBones, SpringSettings};
pub(crate) use two_bones::STRAIGHT;
pub use two_bones::TwoBones;
