//! Overrides, solvers and spring bones.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::basics::{Matrix, Time};

#[derive(Serialize, Deserialize)]
pub(crate) struct Solver {
    pub(crate) rig: u32,
    pub(crate) kind: SolverKind,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum SolverKind {
    Feet { pelvis: u32, legs: Vec<Limb> },
    TwoBones(Limb),
    Aim { joint: u32, helpers: Vec<(u32, f32)>, forward: [f32; 3], eye: [f32; 3], up: [f32; 3], cone: f32 },
    Chain { root: u32, end: u32, limits: Vec<(u32, Limit)> },
    SpringBones { joints: Vec<u32>, tip: Option<[f32; 3]>, center: Option<u32>, colliders: Vec<Collider> },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Limb {
    pub(crate) joints: [u32; 3],
    pub(crate) hinge: Option<[f32; 3]>,
    pub(crate) softness: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Limit {
    Cone(f32),
    Hinge { axis: [f32; 3], min: f32, max: f32 },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Collider {
    pub(crate) joint: Option<u32>,
    pub(crate) point: [f32; 3],
    /// To the other end of a capsule, or the normal of a plane.
    pub(crate) axis: [f32; 3],
    /// A plane has none.
    pub(crate) radius: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Override {
    pub(crate) joint: u32,
    pub(crate) position: [f32; 3],
    pub(crate) rotation: [f32; 4],
    pub(crate) weight: f32,
    /// Linear and angular.
    pub(crate) velocity: [[f32; 3]; 2],
    pub(crate) is_in_world: bool,
    pub(crate) moves: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ActiveSolver {
    /// The bits of its handle.
    pub(crate) id: u64,
    pub(crate) solver: u32,
    pub(crate) weight: f32,
    pub(crate) goal: Option<Goal>,
    /// One for each leg.
    pub(crate) grounds: Vec<Option<Ground>>,
    pub(crate) spring: Option<Spring>,
    pub(crate) miss: Option<f32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub(crate) target: [f32; 3],
    pub(crate) pole: Option<[f32; 3]>,
    pub(crate) pole_is_point: bool,
    pub(crate) rotation: Option<[f32; 4]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Spring {
    /// For each joint: stiffness, drag, gravity and radius.
    pub(crate) settings: Vec<(f32, f32, [f32; 3], f32)>,
    /// Before and after the latest pose.
    pub(crate) swings: [Swing; 2],
    /// The tick of that pose, while it may be run again.
    pub(crate) open_tick: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Swing {
    pub(crate) posed_at: Time,
    /// The time since the last whole step.
    pub(crate) leftover: Time,
    pub(crate) origin: [f32; 4],
    /// The spaces of the strand's parent and of its centre.
    pub(crate) anchor: Matrix,
    pub(crate) center: Matrix,
    /// The point and the axis of each.
    pub(crate) colliders: Vec<[[f32; 4]; 2]>,
    /// Each after the last step, after the one before, and as it is shown.
    pub(crate) tails: Vec<[[f32; 4]; 3]>,
    /// How the next tick begins.
    pub(crate) onset: Onset,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Onset {
    Continues,
    Teleported,
    AtRest(Option<Time>),
}

/// A point, a height above that, and a normal.
pub(crate) type Ground = ([f32; 3], f32, [f32; 3]);
