//! What edits the local poses of a batch before its matrices are made, in this order: the host's overrides,
//! feet, IK, and spring bones.
//!
//! The instances are in the lanes. Those that have equal solvers run them together, and the other lanes keep
//! their bits. A solver asks the [`skeleton`] for the few matrices that it needs and writes local transforms,
//! so the rest of the rig is multiplied out once, as it is without solvers.

mod aim;
mod chain;
mod colliders;
mod controls;
mod feet;
mod goal;
mod group;
mod limits;
mod overrides;
mod skeleton;
mod spring_state;
mod springs;
mod stage;
#[cfg(feature = "save")]
mod stored;
mod two_bones;

pub(crate) use controls::{ActiveSolver, Controls};
pub(super) use spring_state::Moment;
pub(super) use stage::{SolverBatch, SolverStage};
