//! A signal clip that loops on a clock, in integer time.

use crate::asset::{SignalClip, SignalMask, positive_duration};
use crate::error::{Result, in_range};
use crate::motion::Signal;
use crate::support::Flicks;

#[derive(Clone, Debug)]
pub(crate) struct SignalLoop {
    pub(super) clip: SignalClip,
    pub(super) period: Flicks,
    /// A time of its clock at which a loop began.
    pub(super) origin: Flicks,
}

impl SignalLoop {
    pub(crate) fn start(signal: Signal, now: Flicks) -> Result<Self> {
        in_range("a phase", signal.phase, (0.0..=1.0).contains(&signal.phase), "from 0 to 1")?;
        let natural = signal.clip.ends[signal.clip.ends.len() - 1];
        let period =
            signal.period.map_or(Ok(natural), |seconds| positive_duration("the period of a signal", seconds))?;
        Ok(Self { clip: signal.clip, period, origin: now - Flicks::round(signal.phase * period.to_f64()) })
    }

    /// The frame at a time of its clock, and the time at which that frame ends.
    pub(crate) fn frame_at(&self, now: Flicks) -> (SignalMask, Flicks) {
        let ends = &self.clip.ends;
        let time = (now - self.origin).modulo(self.period);
        // Cross-multiplied, so that stretching rounds nothing.
        let (natural, period) = (ends[ends.len() - 1].0 as u128, self.period.0 as u128);
        let frame = ends.partition_point(|&end| end.0 as u128 * period <= time.0 as u128 * natural);
        let end = if natural == period {
            ends[frame]
        } else {
            Flicks((ends[frame].0 as u128 * period).div_ceil(natural) as i64)
        };
        (self.clip.frames()[frame], now - time + end)
    }
}
