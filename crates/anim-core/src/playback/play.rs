//! Adding a layer, alone or with a cross-fade.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::check::{Checked, Destination};
use super::state::Playback;
use crate::error::{Error, Result};
use crate::layer::{
    CAPTURES, Header, INCOMING, Layer, LayerEntry, MEMBER, MIX, OUTGOING, PENDING, TAKES_OVER, blend_of, state,
};
use crate::motion::{Blend, Motion, PartKind};
use crate::support::{Handle, LayerId, Subject};
use crate::time::Fade;

/// A fade that has fallen this low is dropped when it is interrupted, so that cross-fading on every tick stays bounded.
const NEGLIGIBLE: f32 = 1e-7;

impl Playback {
    #[inline]
    pub(crate) fn destination(&self, subject: Subject) -> Result<Destination> {
        Ok(Destination { owner: self.stacks.owner(subject)?, group: None })
    }

    pub(crate) fn play(&mut self, to: Destination, motion: Motion) -> Result<LayerId> {
        let checked = self.check(to, motion)?;
        match self.already_playing(to, &checked) {
            Some(layer) => Ok(layer),
            None => self.add_layer(checked),
        }
    }

    pub(crate) fn cross_fade(&mut self, to: Destination, mut motion: Motion, seconds: f64) -> Result<LayerId> {
        let adds = motion.is_additive() && !self.is_additive_group(to.group);
        if adds || motion.options.blend.is_some_and(|blend| blend != Blend::Mix) {
            return Err(Error::Misfit {
                why: "a cross-fade is between Mix layers: fade other layers in and out one by one, or use a layer group",
            });
        }
        (motion.options.blend, motion.options.fade_in) = (Some(Blend::Mix), Some(seconds));
        let mut checked = self.check(to, motion)?;
        if let Some(layer) = self.already_playing(to, &checked) {
            return Ok(layer);
        }
        let (layer, length) = (&checked.layer, checked.fade_in.unwrap_or_default());
        let (clock, start) = (layer.clock, self.clocks.now(layer.clock) - layer.elapsed(self.clocks.now(layer.clock)));
        let is_old = |header: &Header, layer: &Layer| header.has(MIX) && layer.group() == to.group;
        self.for_each_own(to.owner, is_old, |this, old| {
            let (layer, fade) = (&this.layers[old], Fade { from: 0.0, out: true, clock, start, end: start + length });
            let from = layer.fade_factor(&this.clocks);
            if layer.fade().is_some_and(|own| Fade { from: 0.0, ..*own } == fade) {
                // It is fading out in this very way already.
            } else if from < NEGLIGIBLE {
                return this.interrupt(old, this.clocks.real);
            } else {
                this.set_fade(old, Some(Fade { from, ..fade }));
                this.refresh(old);
            }
            this.stacks.edit_entries(to.owner, old, |_, mut entry| {
                let header = entry.header();
                entry.set_header(&Header { flags: header.flags | OUTGOING, ..header });
            });
        });
        checked.entry.header.set(INCOMING, true);
        self.add_layer(checked)
    }

    /// The layer that makes a motion needless, if that is to be played unless it is playing.
    #[inline]
    fn already_playing(&self, to: Destination, new: &Checked) -> Option<LayerId> {
        let clip = new.layer.clip().filter(|_| new.unless_playing)?;
        let is_same = |header: &Header| {
            let layer = &self.layers[header.layer];
            layer.clip().is_some_and(|own| Arc::ptr_eq(&own.0, &clip.0))
                && (layer.group(), blend_of(header.flags), layer.mask())
                    == (to.group, blend_of(new.entry.header.flags), new.layer.mask())
                && layer.fade().is_none_or(|fade| !fade.out)
        };
        self.own_headers(to.owner).filter(is_same).last().map(|header| self.layers.handle(header.layer))
    }

    pub(super) fn add_layer(&mut self, Checked { layer, entry, tag, fade_in, lamp, .. }: Checked) -> Result<LayerId> {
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
                let mut own = LayerEntry::of_step(&self.layers[slot].steps()[step]);
                own.header.flags |= entry.header.flags;
                self.add_entry(slot, step as u16, own);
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
        entry.header.set(MEMBER, layer.group().is_some());
        if entry.header.has(TAKES_OVER | CAPTURES) {
            entry.header.set(PENDING, true);
            layer.set(state::PENDING, true);
        }
        self.stacks.insert(layer, &entry);
    }
}
