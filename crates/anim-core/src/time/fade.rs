//! Factors on a weight that change over time.

use super::clocks::Clocks;
use crate::support::Flicks;

/// A factor on the weight that runs to 1, or to 0 and ends the layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fade {
    pub(crate) from: f32,
    pub(crate) out: bool,
    /// Not always the layer's: both sides of a cross-fade run on the clock of the new layer.
    pub(crate) clock: u16,
    pub(crate) start: Flicks,
    pub(crate) end: Flicks,
}

impl Fade {
    pub(crate) fn is_over(&self, clocks: &Clocks) -> bool {
        clocks.now(self.clock) >= self.end
    }

    pub(crate) fn factor(&self, clocks: &Clocks) -> f32 {
        let (from, to) = (f64::from(self.from), f64::from(!self.out));
        let elapsed = clocks.now(self.clock) - self.start;
        if self.is_over(clocks) {
            to as f32
        } else if elapsed <= Flicks::ZERO {
            self.from
        } else {
            (from + (to - from) * (elapsed.to_f64() / (self.end - self.start).to_f64())) as f32
        }
    }
}
