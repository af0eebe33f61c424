//! Adding a layer, alone or with a cross-fade.

use alloc::vec::Vec;

use super::check::Checked;
use super::state::Playback;
use crate::error::{Error, Result};
use crate::layer::{CAPTURES, LayerEntry, MIX, PENDING, TAKES_OVER, state};
use crate::motion::{Blend, Motion, PartKind};
use crate::support::{Handle, LayerId, Subject};
use crate::time::Fade;

/// A fade that has fallen this low is dropped when it is interrupted, so that cross-fading on every tick stays bounded.
const NEGLIGIBLE: f32 = 1e-7;

impl Playback {
    pub(crate) fn play(&mut self, subject: Subject, motion: Motion) -> Result<LayerId> {
        let checked = self.check(subject, motion)?;
        self.add_layer(checked)
    }

    pub(crate) fn cross_fade(&mut self, subject: Subject, mut motion: Motion, seconds: f64) -> Result<LayerId> {
        if motion.options.blend.is_some_and(|blend| blend != Blend::Mix) || motion.is_additive() {
            return Err(Error::Misfit {
                why: "a cross-fade is between Mix layers: fade other layers in and out one by one",
            });
        }
        (motion.options.blend, motion.options.fade_in) = (Some(Blend::Mix), Some(seconds));
        let checked = self.check(subject, motion)?;
        let (layer, length) = (&checked.layer, checked.fade_in.unwrap_or_default());
        let (clock, start) = (layer.clock, self.clocks.now(layer.clock) - layer.elapsed(self.clocks.now(layer.clock)));
        while let Some(old) = self.next_of_own(layer.owner, |this, header| {
            let fade = this.layers[header.layer].fade();
            header.has(MIX)
                && fade.is_none_or(|fade| {
                    (fade.out, fade.clock, fade.start, fade.end) != (true, clock, start, start + length)
                })
        }) {
            let from = self.layers[old].fade_factor(&self.clocks);
            if from < NEGLIGIBLE {
                self.interrupt(old, self.clocks.real);
            } else {
                self.set_fade(old, Some(Fade { from, out: true, clock, start, end: start + length }));
                self.refresh(old);
            }
        }
        self.add_layer(checked)
    }

    fn add_layer(&mut self, Checked { layer, entry, tag, fade_in, lamp }: Checked) -> Result<LayerId> {
        let (clock, now) = (layer.clock, self.clocks.now(layer.clock));
        let start = now - layer.elapsed(now);
        let id = self.layers.insert(layer)?;
        let slot = id.slot();
        self.plays = self.plays.wrapping_add(1);
        if tag != 0 && self.tags.len() <= id.index() {
            self.tags.resize(id.index() + 1, 0);
        }
        if let Some(own) = self.tags.get_mut(id.index()) {
            *own = tag;
        }
        self.clocks[clock].users += 1;
        self.schedule.make_room(slot, clock);

        let steps = self.layers[slot].steps();
        if steps.is_empty() {
            self.add_entry(slot, 0, entry);
        } else {
            let mut order: Vec<usize> =
                (0..steps.len()).filter(|&step| !matches!(steps[step].part.kind, PartKind::Wait)).collect();
            order.sort_by_key(|&step| steps[step].rank());
            // Even a sequence of waits has an entry, by which its owner knows of it.
            order.resize(order.len().max(1), 0);
            for step in order {
                self.add_entry(slot, step as u16, LayerEntry::of_step(&self.layers[slot].steps()[step]));
            }
        }
        if let Some(length) = fade_in {
            self.set_fade(slot, Some(Fade { from: 0.0, out: false, clock, start, end: start + length }));
        }
        if let Some((signal, mask)) = lamp {
            self.signals.attach(signal, id, mask, |lamp| self.layers.find(lamp).is_ok());
        }
        self.settle(slot);
        Ok(id)
    }

    fn add_entry(&mut self, slot: u32, step: u16, mut entry: LayerEntry) {
        let layer = &mut self.layers[slot];
        (entry.header.layer, entry.header.clock, entry.header.step) = (slot, layer.clock, step);
        if entry.header.has(TAKES_OVER | CAPTURES) {
            entry.header.set(PENDING, true);
            layer.set(state::PENDING, true);
        }
        self.stacks.insert(layer, &entry);
    }
}
