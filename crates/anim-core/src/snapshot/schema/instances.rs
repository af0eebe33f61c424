//! The copies of rigs.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::basics::{Channel, Floats, Matrix, Pool, Rate, Value};
use super::layers::{Entry, Role};
use super::solvers::{ActiveSolver, Override};

#[derive(Serialize, Deserialize)]
pub(crate) struct Instances<'a> {
    pub(crate) pool: Pool,
    /// In the order of their palettes.
    #[serde(borrow)]
    pub(crate) spawned: Vec<Spawned<'a>>,
    pub(crate) bound: Vec<Bound>,
    /// The tick of the latest pose.
    pub(crate) posed_on: u64,
    /// How many solvers have been added.
    pub(crate) solvers_issued: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Bound {
    pub(crate) slot: u32,
    pub(crate) rig: u32,
    /// The bits of a handle for each joint. They may be stale.
    pub(crate) targets: Vec<u64>,
    /// From the bottom up.
    pub(crate) layers: Vec<Role>,
    pub(crate) rate: Rate,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Spawned<'a> {
    pub(crate) slot: u32,
    pub(crate) rig: u32,
    pub(crate) placement: Matrix,
    pub(crate) rate: Rate,
    pub(crate) lod: Option<u32>,
    pub(crate) is_in_model_space: bool,
    /// From the bottom up. A procedural motion comes with its entry on each joint that it reaches.
    pub(crate) stack: Vec<(Role, Vec<(u32, Entry)>)>,
    /// Joint by joint: position, rotation, scale, colour, visibility and floats. Without any it is the rest pose.
    #[serde(borrow)]
    pub(crate) bases: Option<Floats<'a>>,
    #[serde(borrow)]
    pub(crate) attributes: Option<Box<Attributes<'a>>>,
    pub(crate) overrides: Vec<Override>,
    /// In the order in which they run.
    pub(crate) solvers: Vec<ActiveSolver>,
    /// What it shows. At a reduced rate that is older than its layers.
    #[serde(borrow)]
    pub(crate) matrices: Floats<'a>,
    #[serde(borrow)]
    pub(crate) palettes: Floats<'a>,
    /// Joint by joint: the position, rotation and scale that follow the placement until its next turn.
    #[serde(borrow)]
    pub(crate) held_pose: Option<Floats<'a>>,
    #[serde(borrow)]
    pub(crate) history: Option<Box<History<'a>>>,
    pub(crate) is_new: bool,
    /// The host has changed something since the latest pose.
    pub(crate) is_touched: bool,
    /// Its local pose is out of date.
    pub(crate) is_stale: bool,
    /// Its matrices are not under its placement.
    pub(crate) has_moved: bool,
    /// It has a turn in the next pose, and in further poses of the same tick as the latest.
    pub(crate) is_forced: bool,
    pub(crate) was_forced: bool,
}

/// What the joints show beside their matrices.
#[derive(Serialize, Deserialize)]
pub(crate) struct Attributes<'a> {
    /// The kinds of channel that the next pose evaluates.
    pub(crate) driven: u8,
    #[serde(borrow)]
    pub(crate) colors: Floats<'a>,
    pub(crate) visible: Vec<bool>,
    #[serde(borrow)]
    pub(crate) floats: Floats<'a>,
    /// What the host shows on a joint, whatever the layers give.
    pub(crate) held: Vec<(Channel, u32, Value)>,
}

/// What an instance showed a frame ago, with the ticks on which that was replaced.
#[derive(Serialize, Deserialize)]
pub(crate) struct History<'a> {
    #[serde(borrow)]
    pub(crate) palettes: Floats<'a>,
    pub(crate) palettes_replaced_on: Option<u64>,
    pub(crate) placement: Matrix,
    pub(crate) old_placement: Matrix,
    pub(crate) placement_replaced_on: Option<u64>,
    pub(crate) is_cut_pending: bool,
    pub(crate) cut_on: Option<u64>,
}
