//! The whole of a save, its tables, and what has to do with time.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::basics::{Floats, Owner, Pool, Time};
use super::characters::Characters;
use super::instances::Instances;
use super::layers::Layer;
use super::motions::Score;
use super::solvers::Solver;
use super::targets::Targets;

#[derive(Serialize, Deserialize)]
pub(crate) struct Save<'a> {
    /// The version of the library that wrote it.
    pub(crate) release: &'a str,
    /// The part of each handle that tells its animator from others.
    pub(crate) tag: u16,
    #[serde(borrow)]
    pub(crate) tables: Tables<'a>,
    pub(crate) ticks: u64,
    /// The first and the last tick that the latest apply stood for, and the same for the latest pose.
    pub(crate) applied: [u64; 2],
    pub(crate) posed: [u64; 2],
    /// For each period of an update rate, the phase that was dealt last.
    pub(crate) dealt_phases: Vec<(u16, u16)>,
    #[serde(borrow)]
    pub(crate) playback: Playback<'a>,
    pub(crate) characters: Characters,
}

/// What many things share.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tables<'a> {
    #[serde(borrow)]
    pub(crate) clips: Vec<ClipSource<'a>>,
    #[serde(borrow)]
    pub(crate) machines: Vec<MachineSource<'a>>,
    #[serde(borrow)]
    pub(crate) rigs: Vec<Rig<'a>>,
    /// A weight for each joint.
    #[serde(borrow)]
    pub(crate) masks: Vec<Floats<'a>>,
    pub(crate) lods: Vec<Lod>,
    /// The mask and the length of each frame.
    pub(crate) signal_clips: Vec<Vec<(u64, Time)>>,
    /// Each comes after those that it has as steps.
    pub(crate) scores: Vec<Score>,
    pub(crate) solvers: Vec<Solver>,
}

/// A name in the host's table, with two checksums of what it stood for.
#[derive(Serialize, Deserialize)]
pub(crate) struct Asset<'a> {
    pub(crate) name: &'a str,
    pub(crate) shape: u32,
    pub(crate) values: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ClipSource<'a> {
    Named(#[serde(borrow)] Asset<'a>),
    /// The machine is a named one. Its clips are counted through all its states.
    OfMachine {
        machine: u32,
        clip: u32,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum MachineSource<'a> {
    Named(#[serde(borrow)] Asset<'a>),
    /// A named machine in which a reload has replaced clips, with the clip that now stands for each of its own.
    Reloaded {
        machine: u32,
        clips: Vec<u32>,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Rig<'a> {
    #[serde(borrow)]
    pub(crate) asset: Asset<'a>,
    /// The joints and the inverse bind matrices of each skin, if skins have been added or removed.
    #[serde(borrow)]
    pub(crate) skins: Option<Vec<(Vec<u32>, Floats<'a>)>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Lod {
    pub(crate) rig: u32,
    pub(crate) kept: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Playback<'a> {
    pub(crate) clocks: Clocks,
    pub(crate) signal_pool: Pool,
    pub(crate) signals: Vec<Signal>,
    /// Those of the latest advance, and those of the calls since.
    #[serde(borrow)]
    pub(crate) published: Vec<Event<'a>>,
    #[serde(borrow)]
    pub(crate) unpublished: Vec<Event<'a>>,
    pub(crate) layer_pool: Pool,
    #[serde(borrow)]
    pub(crate) layers: Vec<Layer<'a>>,
    /// How many layers have been played.
    pub(crate) plays: u32,
    /// The finished layers that wait for an apply, in the order in which they finished.
    pub(crate) committing: Vec<u32>,
    pub(crate) targets: Targets,
    #[serde(borrow)]
    pub(crate) instances: Instances<'a>,
    /// The subjects that have had a machine or root motion.
    pub(crate) watched: Vec<Owner>,
    /// Those that need a look, last first, each with whether a call has changed its layers.
    pub(crate) news: Vec<(Owner, bool)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Clocks {
    /// The sum of all dt, now and at the start of the latest tick.
    pub(crate) real: Time,
    pub(crate) real_before: Time,
    pub(crate) pool: Pool,
    pub(crate) list: Vec<Clock>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Clock {
    pub(crate) slot: u32,
    pub(crate) speed: f64,
    pub(crate) is_paused: bool,
    /// Real time and its own time when its speed was last set.
    pub(crate) anchor: [Time; 2],
    /// Its time at the start of the latest tick.
    pub(crate) before: Time,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Signal {
    pub(crate) slot: u32,
    pub(crate) clip: u32,
    pub(crate) period: Time,
    /// A time of its clock at which a loop began.
    pub(crate) origin: Time,
    pub(crate) clock: u16,
    pub(crate) forced: Option<u64>,
    pub(crate) shown: u64,
    /// The layer and the mask of each lamp.
    pub(crate) lamps: Vec<(u32, u64)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Event<'a> {
    pub(crate) kind: EventKind,
    pub(crate) is_of_instance: bool,
    /// The bits of two handles, which may be stale.
    pub(crate) subject: u64,
    pub(crate) layer: u64,
    pub(crate) tag: u64,
    pub(crate) count: u64,
    #[serde(borrow)]
    pub(crate) name: Option<&'a str>,
    pub(crate) time: Time,
    pub(crate) weight: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum EventKind {
    Marker,
    Looped,
    Finished,
    Interrupted,
    Opened,
    Closed,
    Exited,
    Entered,
    TransitionCycle,
}
