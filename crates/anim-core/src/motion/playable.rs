//! The options that all motions share.

use alloc::boxed::Box;
use core::ops::Range;

use super::cyclic::{Shake, Spin, Wave};
use super::description::Motion;
use super::flipbook::Flipbook;
use super::lamp::Lamp;
use super::layer_state::LayerState;
use super::options::{Blend, End, Options};
use super::sequence::Sequence;
use super::spring::Spring;
use super::tween::Tween;
use crate::asset::{Clip, JointMask};
use crate::support::ClockId;

/// The options that clips, tweens, spins, waves, shakes, springs, flipbooks, sequences and lamps share.
///
/// They come after the options of the motion's own type, such as [`Tween::ease`].
///
/// ```
/// use anim_core::{Ease, Playable, Tween, Value};
///
/// let pulse = Tween::by(Value::uniform_scale(1.2), 0.15).ease(Ease::OutBack).ping_pong().tag(7);
/// ```
pub trait Playable: Into<Motion> {
    /// Repeats without end.
    fn looping(self) -> Motion {
        with(self, |options| options.count = None)
    }

    /// Plays `count` cycles in all. The default is one.
    fn repeat(self, count: u32) -> Motion {
        with(self, |options| options.count = Some(count))
    }

    /// Makes each cycle a round trip, to the end and back. There is one unless
    /// [`repeat`](Self::repeat) or [`looping`](Self::looping) asks for more.
    fn ping_pong(self) -> Motion {
        with(self, |options| options.ping_pong = true)
    }

    /// For [`Tween::by`] and [`Spin::by`]: each cycle starts where the one before has ended. What they
    /// have come to is committed at the end.
    fn build_up(self) -> Motion {
        with(self, |options| options.builds_up = true)
    }

    /// For a clip: plays only these seconds of it, with the markers and windows that lie there.
    /// All other times of the layer count from the start of the range.
    fn range(self, seconds: Range<f32>) -> Motion {
        with(self, |options| options.range = Some(seconds))
    }

    /// Multiplies its time. At a negative speed it starts from its end. The default is 1.
    fn speed(self, speed: f32) -> Motion {
        with(self, |options| options.speed = speed)
    }

    /// Starts part of the way, from 0 to 1, through its first cycle or round trip.
    fn phase(self, phase: f32) -> Motion {
        with(self, |options| options.phase = Some(phase))
    }

    /// Drives nothing for some seconds of its clock, and then starts.
    fn delay(self, seconds: impl Into<f64>) -> Motion {
        with(self, |options| options.delay = seconds.into())
    }

    /// Shows its first value during its [`delay`](Self::delay). So it takes the current value, and
    /// takes its channels over, before the delay and not after.
    fn hold_start(self) -> Motion {
        with(self, |options| options.holds_start = true)
    }

    /// Runs on this clock instead of the main one.
    fn clock(self, clock: ClockId) -> Motion {
        with(self, |options| options.clock = Some(clock))
    }

    /// Sets its weight, 0 or more. The default is 1, and an Override layer counts any more as 1.
    fn weight(self, weight: f32) -> Motion {
        with(self, |options| options.weight = weight)
    }

    /// Sets how it blends. Clips mix unless they are [additive](Clip::additive); springs and tweens
    /// to or from a value override; the other motions add.
    fn blend(self, blend: Blend) -> Motion {
        with(self, |options| options.blend = Some(blend))
    }

    /// Multiplies its weight joint by joint. Without a mask, a clip drives every joint that it has
    /// curves for, and any other motion drives the roots of the rig.
    fn mask(self, mask: &JointMask) -> Motion {
        with(self, |options| options.mask = Some(mask.clone()))
    }

    /// Raises its weight from 0 over its first seconds.
    fn fade_in(self, seconds: impl Into<f64>) -> Motion {
        with(self, |options| options.fade_in = Some(seconds.into()))
    }

    /// Lowers its weight to 0 over the last seconds of its own time, after which it reports `Finished`
    /// and goes away. This makes a one-shot, such as an attack over a run, that needs no further call.
    fn fade_out_at_end(self, seconds: impl Into<f64>) -> Motion {
        with(self, |options| options.fade_out = Some(seconds.into()))
    }

    /// For a clip: if it already plays there, and is not being faded out, the call changes nothing and
    /// returns that layer. So a game can ask for the clip that it wants on every tick.
    ///
    /// A clip that holds its end still counts as playing. Only clones of a clip count as the same clip.
    fn unless_playing(self) -> Motion {
        with(self, |options| options.unless_playing = true)
    }

    /// First stops the subject's other layers that were played with `restart` and have the same channels,
    /// tag, mask and group. So a flash or a pulse starts afresh from the base, however often it is played.
    fn restart(self) -> Motion {
        with(self, |options| options.restarts = true)
    }

    /// Goes on from what [`Animator::layer_state`](crate::Animator::layer_state) has reported of a layer of
    /// this motion. That replaces its speed, phase, delay, weight, fade-in, clock and tag.
    fn resume(self, state: &LayerState) -> Motion {
        with(self, |options| {
            (options.speed, options.weight, options.delay) = (state.speed, state.weight, state.delay);
            (options.clock, options.tag, options.phase, options.fade_in) = (state.clock, state.tag, None, None);
            options.resumed = Some(Box::new(state.clone()));
        })
    }

    /// Sets what it does at its end.
    fn at_end(self, end: End) -> Motion {
        with(self, |options| options.end = Some(end))
    }

    /// Sets the number that its events carry. The default is 0.
    fn tag(self, tag: u64) -> Motion {
        with(self, |options| options.tag = tag)
    }
}

#[inline]
fn with(motion: impl Into<Motion>, change: impl FnOnce(&mut Options)) -> Motion {
    let mut motion = motion.into();
    change(&mut motion.options);
    motion
}

impl Playable for Motion {}
impl Playable for &Clip {}
impl Playable for Tween {}
impl Playable for Spin {}
impl Playable for Wave {}
impl Playable for Shake {}
impl Playable for Spring {}
impl Playable for Flipbook {}
impl Playable for Sequence {}
impl Playable for Lamp {}
