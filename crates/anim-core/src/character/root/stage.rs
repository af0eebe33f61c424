//! The stretches of time within which a layer neither starts nor ends, and neither starts nor ends a fade.

use crate::layer::{Layer, state};
use crate::motion::End;
use crate::support::Flicks;
use crate::time::Clocks;

/// Which of the things that can happen to a layer without a call have happened by a real time.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stage {
    pub(super) has_begun: bool,
    has_ended: bool,
    is_in_tail: bool,
    /// Its fade has started, and is over.
    fade: [bool; 2],
}

impl Stage {
    /// Whether a layer has any stage left but the one that it is in at a real time.
    #[inline]
    pub(super) fn may_change(layer: &Layer, clocks: &Clocks, real: Flicks) -> bool {
        layer.fade().is_some() || layer.legs != 0 || layer.elapsed(clocks[layer.clock].at(real)).is_negative()
    }

    pub(super) fn is_fading(self) -> bool {
        !self.fade[1] || self.is_in_tail
    }

    pub(super) fn of(layer: &Layer, clocks: &Clocks, real: Flicks) -> Self {
        let now = clocks[layer.clock].at(real);
        let (has_begun, position) = (!layer.elapsed(now).is_negative(), layer.position_at(now));
        let is_at_end = layer.timeline().end(layer.backward()) == Some(position);
        Self {
            has_begun: has_begun || layer.voices().is_some(),
            has_ended: has_begun && is_at_end && !layer.is(state::FROZEN),
            is_in_tail: layer.tail_factor(position).is_some(),
            fade: layer
                .fade()
                .map_or([true; 2], |fade| [fade.start, fade.end].map(|edge| clocks[fade.clock].at(real) >= edge)),
        }
    }

    /// Whether a tick that ended in this stage would have removed the layer.
    pub(super) fn is_gone(self, layer: &Layer) -> bool {
        self.has_ended && layer.end != End::Hold || self.fade[1] && layer.fade().is_some_and(|fade| fade.out)
    }
}

/// The product of a layer's fades at a real time.
pub(super) fn faded(layer: &Layer, clocks: &Clocks, real: Flicks) -> f32 {
    let tail = layer.tail_factor(layer.position_at(clocks[layer.clock].at(real)));
    layer.fade().map_or(1.0, |fade| fade.factor(clocks[fade.clock].at(real))) * tail.unwrap_or(1.0)
}
