//! The public face of a frame, and the control of layers across targets and instances.

mod control;
mod ending;
mod explain;
mod frame;
mod instances;
mod play;
mod probe;
mod sites;
mod starting;
mod targets;
mod time;

use alloc::vec::Vec;
use core::fmt;

pub use explain::{Contribution, Explanation};

use crate::advance::{Clocks, Journal, Layers, Schedule, Signals, Spreader, Ticks};
use crate::apply::Targets;
use crate::propagate::Instances;
use crate::simd::SimdLevel;
use crate::support::{LayerId, Tag};

/// Everything that plays: clocks, layers, signals, the host's targets and rig instances.
///
/// A frame is [`advance`](Self::advance), then [`apply`](Self::apply) for the values that the host
/// keeps and [`pose`](Self::pose) for the rigs that the animator keeps. Each part costs nothing
/// while it is not used: a host that only hands in [deltas](crate::Delta) only ever applies.
///
/// A clone is a snapshot, and shares its handles with the original. See [`resync`](Self::resync).
///
/// ```
/// use anim_core::{Animator, Ownership, Playable, Segment, Serial, Transform, Tween, Value};
///
/// let mut anim = Animator::new();
/// let mut coins = vec![Transform::IDENTITY; 100];
/// let ids = coins.iter().map(|coin| anim.register(coin, Ownership::SHARED)).collect::<Result<Vec<_>, _>>()?;
///
/// anim.play(ids[3], Tween::by(Value::uniform_scale(2.0), 0.25).ping_pong())?;
/// for expected in [2.0, 1.0] {
///     anim.advance(0.25)?;
///     anim.apply([Segment::new(&ids, &mut coins[..])], &Serial)?;
///     assert_eq!(coins[3].scale.x, expected);
///     assert_eq!(anim.changes().count(), 1);
/// }
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Animator {
    level: SimdLevel,
    clocks: Clocks,
    layers: Layers,
    /// By the slot of a layer, as far as the last one that has had a tag.
    tags: Vec<u64>,
    schedule: Schedule,
    signals: Signals,
    stores: sites::Stores,
    spreader: Spreader,
    /// How many advances and how many plays there have been.
    ticks: u64,
    plays: u32,
    /// What the latest apply and the latest pose stood for.
    applied: Ticks,
    posed: Ticks,
    journal: Journal,
    /// The finished layers whose lanes wait for an apply.
    committing: Vec<LayerId>,
    /// How many of those have gone with their targets.
    stale_commits: usize,
    scratch: frame::Scratch,
}

impl Animator {
    /// An animator with nothing in it but the main clock.
    pub fn new() -> Self {
        let tag = Tag::fresh();
        Self {
            level: SimdLevel::best(),
            clocks: Clocks::new(tag),
            layers: Layers::new(tag),
            tags: Vec::new(),
            schedule: Schedule::default(),
            signals: Signals::new(tag),
            stores: sites::Stores { targets: Targets::new(tag), instances: Instances::new(tag), rows: Vec::new() },
            spreader: Spreader::default(),
            ticks: 0,
            plays: 0,
            applied: Ticks::default(),
            posed: Ticks::default(),
            journal: Journal::default(),
            committing: Vec::new(),
            stale_commits: 0,
            scratch: frame::Scratch::default(),
        }
    }

    /// The instruction set that the kernels run on.
    pub fn simd_level(&self) -> SimdLevel {
        self.level
    }

    /// Runs the kernels on another instruction set, which changes their speed and nothing else.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.level = level;
    }
}

impl Default for Animator {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Animator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut animator = f.debug_struct("Animator");
        animator.field("targets", &self.target_count()).field("instances", &self.instance_count());
        animator.field("layers", &self.layer_count()).field("simd_level", &self.level).finish_non_exhaustive()
    }
}

/// What the kernels read of an animator, borrowed field by field so that the stores stay free.
macro_rules! frame_of {
    ($animator:expr) => {
        $crate::sample::Frame::new($animator.level, &$animator.clocks, &$animator.layers)
    };
}
use frame_of;
