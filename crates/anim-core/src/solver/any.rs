//! Any of the solvers.

use glam::Vec3;

use super::aim::Aim;
use super::chain::Chain;
use super::checks::depth;
use super::feet::Feet;
use super::goal::Goal;
use super::spring_bones::SpringBones;
use super::two_bones::{STRAIGHT, TwoBones};
use crate::asset::{JointLod, Rig};
use crate::error::{MisfitKind, Result};

/// What [`SolversMut::add`](crate::SolversMut::add) takes: a [`TwoBones`], an [`Aim`], a [`Chain`], [`Feet`] or
/// [`SpringBones`]. Each converts to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Solver(pub(crate) Definition);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Definition {
    Feet(Feet),
    TwoBones(TwoBones),
    Aim(Aim),
    Chain(Chain),
    SpringBones(SpringBones),
}

macro_rules! into_solver {
    ($($Kind:ident)*) => {$(
        impl From<$Kind> for Solver {
            fn from(solver: $Kind) -> Self {
                Self(Definition::$Kind(solver))
            }
        }
    )*};
}
into_solver!(Feet TwoBones Aim Chain SpringBones);

impl Definition {
    pub(crate) fn check(&mut self, rig: &Rig) -> Result<()> {
        match self {
            Self::Feet(feet) => feet.check(rig),
            Self::TwoBones(limb) => limb.check(rig),
            Self::Aim(aim) => aim.check(rig),
            Self::Chain(chain) => chain.check(rig),
            Self::SpringBones(strand) => strand.check(rig),
        }
    }

    /// Solvers run by rising rank, and within one in the order added: feet, IK, and then spring bones, parents first.
    pub(crate) fn rank(&self, rig: &Rig) -> usize {
        match self {
            Self::Feet(_) => 0,
            Self::TwoBones(_) | Self::Aim(_) | Self::Chain(_) => 1,
            Self::SpringBones(strand) => 2 + depth(rig, strand.joints[0]),
        }
    }

    /// Whether a level of detail keeps all joints that it needs. A level keeps the ancestors of its joints.
    pub(crate) fn is_kept_by(&self, lod: &JointLod) -> bool {
        match self {
            Self::Feet(feet) => feet.legs.iter().all(|leg| lod.keeps(leg.end)),
            Self::TwoBones(limb) => lod.keeps(limb.end),
            Self::Aim(aim) => lod.keeps(aim.joint),
            Self::Chain(chain) => lod.keeps(chain.end),
            Self::SpringBones(strand) => {
                let others = strand.colliders.iter().filter_map(|collider| collider.joint).chain(strand.center);
                strand.joints.iter().copied().chain(others).all(|joint| lod.keeps(joint))
            }
        }
    }

    /// Refuses a goal that is not finite, or that asks for something which this solver cannot do.
    #[inline]
    pub(crate) fn checked_goal(&self, goal: Goal) -> Result<Goal> {
        let has_no_up = |aim: &Aim| Vec3::from(aim.up).cross(aim.forward.into()).length() < STRAIGHT;
        let why = match self {
            Self::Feet(_) | Self::SpringBones(_) => "feet and spring bones take no goal",
            Self::Chain(_) if goal.pole.is_some() => "the goal of a chain cannot have a pole",
            Self::Aim(_) if goal.rotation.is_some() => "the goal of an aim cannot have a rotation",
            Self::Aim(aim) if goal.pole.is_some() && has_no_up(aim) => {
                "the goal has a pole, but the up axis of the aim lies along its forward axis"
            }
            _ => return goal.checked(),
        };
        Err(MisfitKind::Solver.error(why))
    }
}
