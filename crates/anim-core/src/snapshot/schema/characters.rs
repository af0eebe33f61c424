//! Running state machines, and root motion.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::basics::{Fade, Matrix, Owner, Time};

#[derive(Serialize, Deserialize)]
pub(crate) struct Characters {
    /// Those of one subject come oldest first.
    pub(crate) machines: Vec<Machine>,
    /// The subjects whose machines the next advance looks at first.
    pub(crate) listed: Vec<Owner>,
    pub(crate) roots: Vec<Root>,
    /// The speed or the pause of a clock has been set since the latest advance.
    pub(crate) have_clocks_changed: bool,
}

/// Its times are those of its layer.
#[derive(Serialize, Deserialize)]
pub(crate) struct Machine {
    pub(crate) layer: u32,
    pub(crate) machine: u32,
    /// One for each parameter.
    pub(crate) values: Vec<f64>,
    /// The triggers that are set, each with the last time at which it counts.
    pub(crate) triggers: Vec<(u32, Time)>,
    /// The states that play, with the current one last. The voices of the layer are theirs, in this order.
    pub(crate) tracks: Vec<Track>,
    pub(crate) latest_track_id: u32,
    /// The time of the calls that no advance has acted on.
    pub(crate) called_at: Time,
    pub(crate) forced: Option<Transition>,
    pub(crate) is_new: bool,
    pub(crate) fade_end: Time,
    pub(crate) is_interruptible: bool,
    /// The start and the end of the present step of the grid.
    pub(crate) grid: [Time; 2],
    /// The progress up to which exit times have passed, and the time and the progress of the next.
    pub(crate) passed: Time,
    pub(crate) exit: [Time; 2],
    /// When it entered its state, from which, and by which transition.
    pub(crate) arrival: (Time, Option<u32>, Option<u32>),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Transition {
    pub(crate) to: u32,
    pub(crate) length: Time,
    pub(crate) is_inertial: bool,
    pub(crate) start: Start,
    pub(crate) is_interruptible: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Start {
    At(f64),
    Synced,
    SyncedByPhase,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Track {
    pub(crate) state: u32,
    pub(crate) id: u32,
    pub(crate) sync_group: u32,
    pub(crate) is_synced_by_phase: bool,
    /// The clip whose length is the state's.
    pub(crate) lead: u32,
    /// At `anchor` it is `share` of the way through `reach` segments from `segment` on. They last `length` in all,
    /// and end at `until`.
    pub(crate) segment: i64,
    pub(crate) share: f64,
    pub(crate) anchor: Time,
    pub(crate) length: f64,
    pub(crate) until: Time,
    pub(crate) reach: i64,
    pub(crate) fade: Option<Fade>,
    /// Its place in its blend space: what is asked for, the goal, the offset from that, and the velocity.
    pub(crate) place: [[f64; 2]; 4],
    pub(crate) place_anchor: Time,
    pub(crate) rests_at: Time,
    /// The clip that raises its marks, and the progress up to which it has.
    pub(crate) told: Option<(u32, Time)>,
    pub(crate) is_unplayed: bool,
}

/// Travel, turn and up axis.
pub(crate) type RootMotion = [f64; 7];

#[derive(Serialize, Deserialize)]
pub(crate) struct Root {
    pub(crate) owner: Owner,
    /// The total at a real time on the grid.
    pub(crate) stored: RootMotion,
    pub(crate) stored_at: Time,
    /// The totals at the end and at the start of the latest tick.
    pub(crate) shown: RootMotion,
    pub(crate) before: RootMotion,
    /// A velocity that dies out: its size, the bits of its clock, its start and its length.
    pub(crate) easing: Option<([f64; 4], u64, Time, Time)>,
    /// If the placement follows: one that it had, the total then, and the one that was written last.
    pub(crate) follower: Option<(Matrix, RootMotion, Matrix)>,
    pub(crate) is_idle: bool,
}
