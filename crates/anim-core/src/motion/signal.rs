//! How a signal clip loops.

use crate::asset::SignalClip;
use crate::support::ClockId;

/// How a [`SignalClip`] loops on a clock. [`Animator::add_signal`](crate::Animator::add_signal) starts it.
///
/// ```
/// use anim_core::{Animator, Color, Lamp, Ownership, Segment, Serial, Signal, SignalClip, SignalMask};
///
/// let (green, red) = (SignalMask::from_bits(1), SignalMask::from_bits(2));
/// let cycle = SignalClip::timed([(green, 20.0), (red, 10.0)])?;
///
/// let mut anim = Animator::new();
/// let signal = anim.add_signal(Signal::new(&cycle))?;
/// let mut lens = Color::rgb(0.125, 0.0, 0.0);
/// let id = anim.register(&lens, Ownership::SHARED)?;
/// anim.play(id, Lamp::tint(signal, red, [8.0, 8.0, 8.0, 1.0]))?;
///
/// anim.advance(25.0)?;
/// anim.apply([Segment::one(&id, &mut lens)], &Serial)?;
/// assert_eq!((anim.signal_mask(signal)?, lens.r), (red, 1.0));
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a signal does nothing until it is added to an animator"]
pub struct Signal {
    pub(crate) clip: SignalClip,
    pub(crate) period: Option<f64>,
    pub(crate) phase: f64,
    pub(crate) clock: Option<ClockId>,
}

impl Signal {
    /// Loops the clip at its own pace on the main clock, from its first frame.
    pub fn new(clip: &SignalClip) -> Self {
        Self { clip: clip.clone(), period: None, phase: 0.0, clock: None }
    }

    /// Stretches one loop to this many seconds.
    pub fn period(self, seconds: impl Into<f64>) -> Self {
        Self { period: Some(seconds.into()), ..self }
    }

    /// Starts part of the way, from 0 to 1, through the loop.
    pub fn phase(self, phase: impl Into<f64>) -> Self {
        Self { phase: phase.into(), ..self }
    }

    /// Runs on this clock instead of the main one.
    pub fn clock(self, clock: ClockId) -> Self {
        Self { clock: Some(clock), ..self }
    }
}
