//! Factors on a weight that change over time.

use super::clocks::Clocks;
use crate::support::Flicks;

/// A factor on the weight that runs to 1, or to 0 and ends the layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fade {
    pub(crate) from: f32,
    pub(crate) out: bool,
    /// Not always the layer's: both sides of a cross-fade run on the clock of the new layer.
    pub(crate) clock: u16,
    pub(crate) start: Flicks,
    pub(crate) end: Flicks,
}

impl Fade {
    /// One that has fallen this low is dropped when it is interrupted, so that cross-fading on every tick stays bounded.
    pub(crate) const NEGLIGIBLE: f32 = 1e-7;

    pub(crate) fn is_over(&self, clocks: &Clocks) -> bool {
        clocks.now(self.clock) >= self.end
    }

    /// The factor when its clock shows `time`.
    #[inline]
    pub(crate) fn factor(&self, time: Flicks) -> f32 {
        let (from, to) = (f64::from(self.from), f64::from(!self.out));
        if time >= self.end {
            to as f32
        } else if time <= self.start {
            self.from
        } else {
            (from + (to - from) * ((time - self.start).to_f64() / (self.end - self.start).to_f64())) as f32
        }
    }
}
