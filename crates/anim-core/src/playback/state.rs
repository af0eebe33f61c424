//! All that plays, and the stacks that it plays in.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::change::PendingChange;
use super::stacks::{StackRef, Stacks, StepScratch};
use super::watch::Watch;
use crate::error::Result;
use crate::eval::{Frame, Samples};
use crate::layer::{LayerEntry, Layers, Owner, Wake};
use crate::pose::Instances;
use crate::report::Report;
use crate::simd::SimdLevel;
use crate::support::{Counter, Executor, LayerId, Tag, clone_in_place};
use crate::target::Targets;
use crate::time::{Clocks, EventQueue, Schedule, Signals, Ticks};

/// How many layers are asked for from memory at once.
pub(super) const BATCH: usize = 16;

/// Owns the clocks, the layers and the events. Whatever starts, changes or ends a layer goes through it.
#[derive(Debug)]
pub(crate) struct Playback {
    pub(crate) level: SimdLevel,
    pub(crate) clocks: Clocks,
    pub(crate) signals: Signals,
    pub(crate) events: EventQueue,
    pub(crate) stacks: Stacks,
    pub(crate) layers: Layers,
    /// By the slot of a layer, as far as the last one that has had a tag.
    pub(super) tags: Vec<u64>,
    pub(super) schedule: Schedule,
    /// How many layers have been played.
    pub(super) plays: u32,
    /// How many of the layers the host does not see.
    pub(super) hidden_count: usize,
    pub(crate) watch: Watch,
    /// The finished layers whose entries wait for an apply.
    pub(super) committing: Vec<LayerId>,
    /// How many of those have gone with their targets.
    pub(super) stale_commits: usize,
    /// How often the general timing has been worked out.
    pub(crate) refreshes: Counter,
    pub(super) scratch: Scratch,
}

clone_in_place!(Playback {
    level, clocks, signals, events, stacks, layers, tags, schedule, plays, hidden_count, watch, committing,
    stale_commits, refreshes; scratch
});

/// Lists that keep their room from one use to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub(super) due: Vec<u32>,
    /// The first change that each layer makes in a tick.
    pub(super) agenda: Vec<PendingChange>,
    /// The next change of each layer that has made one.
    pub(super) follow_ups: BinaryHeap<Reverse<PendingChange>>,
    pub(super) switches: Vec<(LayerId, bool)>,
    /// Layers that were brought to an instant within the tick, and must go on to its end.
    pub(super) rewound: Vec<u32>,
    pub(super) starts: Vec<(StackRef, LayerEntry)>,
    /// The layers that a start within a tick meets, each with the one target at which it does, if that is known.
    pub(super) neighbours: Vec<(u32, Option<u32>)>,
    pub(super) losers: Vec<u32>,
    /// The layers of deep stacks whose entries have yet to be brought up to date.
    pub(super) stale: Vec<u32>,
    pub(super) wakes: Vec<Wake>,
    /// The owners of deep stacks that still have entries of layers which are gone.
    pub(super) littered: Vec<Owner>,
    pub(super) leaves: Vec<u16>,
    pub(super) steps: StepScratch,
    /// The layers that one call acts on.
    pub(super) chosen: Vec<u32>,
    pub(super) samples: Samples,
}

/// What the kernels read, borrowed field by field so that the stacks stay free.
macro_rules! frame_of {
    ($playback:expr) => {
        $crate::eval::Frame::new($playback.level, &$playback.clocks, &$playback.layers)
    };
}
pub(super) use frame_of;

impl Playback {
    pub(crate) fn new() -> Self {
        Self::with_tag(Tag::fresh())
    }

    pub(super) fn with_tag(tag: Tag) -> Self {
        Self {
            level: SimdLevel::best(),
            clocks: Clocks::new(tag),
            signals: Signals::new(tag),
            events: EventQueue::default(),
            stacks: Stacks::new(tag),
            layers: Layers::new(tag),
            tags: Vec::new(),
            schedule: Schedule::default(),
            plays: 0,
            hidden_count: 0,
            watch: Watch::default(),
            committing: Vec::new(),
            stale_commits: 0,
            refreshes: Counter::default(),
            scratch: Scratch::default(),
        }
    }

    /// Runs one apply, and then removes the layers that it has committed.
    #[inline]
    pub(crate) fn apply(&mut self, run: impl FnOnce(&mut Targets, Frame<'_>) -> Result<Report>) -> Result<Report> {
        let report = run(&mut self.stacks.targets, frame_of!(self))?;
        self.sweep_commits();
        Ok(report)
    }

    #[inline]
    pub(crate) fn instances_in_frame(&mut self) -> (&mut Instances, Frame<'_>) {
        (&mut self.stacks.instances, frame_of!(self))
    }

    pub(crate) fn pose(&mut self, ticks: Ticks, executor: &dyn Executor) -> Report {
        self.stacks.instances.pose(&frame_of!(self), ticks, executor)
    }
}
