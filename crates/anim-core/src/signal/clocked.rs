//! A signal clip that loops, in integer time.

use super::clip::positive;
use super::{SignalClip, SignalMask};
use crate::error::{Result, in_range};
use crate::support::{ClockId, flicks};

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
    clip: SignalClip,
    period: Option<f64>,
    phase: f64,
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

    pub(crate) fn start(self, now: i64) -> Result<SignalLoop> {
        in_range("a phase", self.phase, (0.0..=1.0).contains(&self.phase), "from 0 to 1")?;
        let natural = self.clip.ends[self.clip.ends.len() - 1];
        let period = self.period.map_or(Ok(natural), |seconds| positive("the period of a signal", seconds))?;
        Ok(SignalLoop { clip: self.clip, period, origin: now - flicks::round(self.phase * period as f64) })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SignalLoop {
    clip: SignalClip,
    period: i64,
    /// A time of its clock at which a loop began.
    origin: i64,
}

impl SignalLoop {
    /// The frame at a time of its clock, and the time at which that frame ends.
    pub(crate) fn frame_at(&self, now: i64) -> (SignalMask, i64) {
        let ends = &self.clip.ends;
        let time = (now - self.origin).rem_euclid(self.period);
        // Cross-multiplied, so that stretching rounds nothing.
        let (natural, period) = (ends[ends.len() - 1] as u128, self.period as u128);
        let frame = ends.partition_point(|&end| end as u128 * period <= time as u128 * natural);
        let end = if natural == period { ends[frame] } else { (ends[frame] as u128 * period).div_ceil(natural) as i64 };
        (self.clip.frames()[frame], now - time + end)
    }
}
