//! Layers that take their time from a signal.

use super::state::Playback;
use crate::asset::SignalMask;
use crate::layer::{Layer, state};
use crate::support::{Flicks, Handle};

impl Playback {
    /// Makes a new layer a lamp, at the end that its signal asks for.
    pub(super) fn start_lamp(&self, layer: &mut Layer, signal: u32, mask: SignalMask) {
        let (on, now) = (self.signals.slab[signal].shown.intersects(mask), self.clocks.now(layer.clock));
        layer.set(state::LAMP, true);
        layer.restart(now, if on { layer.duration } else { Flicks::ZERO }, if on { 1.0 } else { -1.0 });
    }

    /// A lamp moves toward the mask at the end of the tick, for the whole of the tick.
    pub(super) fn switch_lamps(&mut self) {
        let mut switches = core::mem::take(&mut self.scratch.switches);
        self.signals.advance(self.level, &self.clocks, |lamp, on| switches.push((lamp, on)));
        switches.iter().for_each(|(lamp, _)| self.layers.prefetch(lamp.slot()));
        for (index, &(lamp, on)) in switches.iter().enumerate() {
            self.prefetch_entries(&switches, index, |(lamp, _)| lamp.slot());
            if let Ok(slot) = self.layers.find(lamp) {
                let layer = &mut self.layers[slot];
                let before = self.clocks[layer.clock].before;
                layer.restart(before, layer.position_at(before), if on { 1.0 } else { -1.0 });
                self.refresh(slot);
            }
        }
        switches.clear();
        self.scratch.switches = switches;
    }
}
