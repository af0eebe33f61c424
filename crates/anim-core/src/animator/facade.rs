//! The one value that a host keeps.

use core::fmt;

use crate::character::Characters;
use crate::playback::{Playback, PoseReading};
use crate::simd::SimdLevel;
use crate::support::clone_in_place;
use crate::time::{PhaseAllocator, Ticks};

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
pub struct Animator {
    pub(super) playback: Playback,
    pub(super) characters: Characters,
    /// Room for reading the velocities of joints.
    pub(super) motion: PoseReading,
    pub(super) phases: PhaseAllocator,
    /// How many advances there have been.
    pub(super) ticks: u64,
    /// What the latest apply and the latest pose stood for.
    pub(super) applied: Ticks,
    pub(super) posed: Ticks,
}

clone_in_place!(Animator { playback, characters, phases, ticks, applied, posed; motion });

impl Animator {
    /// An animator with nothing in it but the main clock.
    pub fn new() -> Self {
        Self {
            playback: Playback::new(),
            characters: Characters::default(),
            motion: PoseReading::default(),
            phases: PhaseAllocator::default(),
            ticks: 0,
            applied: Ticks::default(),
            posed: Ticks::default(),
        }
    }

    /// The instruction set that the kernels run on.
    pub fn simd_level(&self) -> SimdLevel {
        self.playback.level
    }

    /// Runs the kernels on another instruction set, which changes their speed and nothing else.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.playback.level = level;
    }

    /// Panics if an internal invariant is broken. For this project's own tests.
    #[cfg(feature = "validate")]
    #[doc(hidden)]
    pub fn validate(&self) {
        self.playback.validate();
        self.characters.validate(&self.playback);
    }

    /// How many rows have been moved since the last call. For this project's own tests.
    #[cfg(feature = "validate")]
    #[doc(hidden)]
    pub fn take_moved_rows(&mut self) -> usize {
        self.playback.stacks.targets.swaps.take()
    }

    /// The work done since the last call: blocks of entries sampled, channels of targets that had a sole
    /// layer, channels that were blended, and layers timed anew. For this project's own tests.
    #[cfg(feature = "validate")]
    #[doc(hidden)]
    pub fn take_work_counts(&mut self) -> [usize; 4] {
        let [blocks, sole, blended] = self.playback.stacks.targets.take_counts();
        [blocks, sole, blended, self.playback.refreshes.take()]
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
        animator.field("layers", &self.layer_count()).field("simd_level", &self.playback.level).finish_non_exhaustive()
    }
}
