//! Steering layers that are playing.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::stacks::Row;
use super::state::Playback;
use crate::channel::Channels;
use crate::error::{Error, Result, not_negative};
use crate::layer::{Header, Owner, state};
use crate::motion::check_speed;
use crate::support::{Flicks, Handle, LayerId, Subject};
use crate::time::Fade;

impl Playback {
    pub(crate) fn stop(&mut self, layer: LayerId) -> Result<()> {
        let slot = self.find_layer(layer)?;
        self.interrupt(slot, self.clocks.real);
        Ok(())
    }

    pub(crate) fn stop_all(&mut self, subject: Subject) -> Result<()> {
        let owner = self.stacks.owner(subject)?;
        while let Some(slot) = self.next_of_own(owner, |_, _| true) {
            self.interrupt(slot, self.clocks.real);
        }
        Ok(())
    }

    pub(crate) fn fade_out(&mut self, layer: LayerId, seconds: f64) -> Result<()> {
        let (slot, length) = (self.find_layer(layer)?, Flicks::duration("the length of a fade", seconds)?);
        let layer = &self.layers[slot];
        let (from, start) = (layer.fade_factor(&self.clocks), self.clocks.now(layer.clock));
        self.set_fade(slot, Some(Fade { from, out: true, clock: layer.clock, start, end: start + length }));
        self.refresh(slot);
        Ok(())
    }

    pub(crate) fn set_weight(&mut self, layer: LayerId, weight: f32) -> Result<()> {
        let slot = self.find_layer(layer)?;
        not_negative("a weight", weight)?;
        if core::mem::replace(&mut self.layers[slot].weight, weight) != weight {
            self.refresh(slot);
        }
        Ok(())
    }

    pub(crate) fn set_speed(&mut self, layer: LayerId, speed: f32) -> Result<()> {
        let (slot, now) = self.find_timed(layer)?;
        check_speed(speed)?;
        let layer = &mut self.layers[slot];
        layer.freeze(now, state::HALTED, speed == 0.0);
        if speed != 0.0 && speed != layer.speed {
            layer.restart(now, layer.position_at(now), speed);
        }
        self.settle(slot);
        Ok(())
    }

    pub(crate) fn set_paused(&mut self, layer: LayerId, paused: bool) -> Result<()> {
        let (slot, now) = self.find_timed(layer)?;
        self.layers[slot].freeze(now, state::PAUSED, paused);
        self.refresh(slot);
        Ok(())
    }

    pub(crate) fn seek(&mut self, layer: LayerId, seconds: f64) -> Result<()> {
        let ((slot, now), position) = (self.find_timed(layer)?, Flicks::instant("the time to seek", seconds)?);
        let layer = &mut self.layers[slot];
        layer.restart(now, position, layer.speed);
        layer.set(state::UNPLAYED, false);
        self.settle(slot);
        Ok(())
    }

    pub(crate) fn layer_time(&self, layer: LayerId) -> Result<f64> {
        Ok((self.layers[self.find_layer(layer)?].time(&self.clocks)).seconds())
    }

    pub(crate) fn layer_weight(&self, layer: LayerId) -> Result<f32> {
        Ok(self.layers[self.find_layer(layer)?].faded_weight(&self.clocks))
    }

    pub(crate) fn is_playing(&self, layer: LayerId) -> bool {
        self.find_layer(layer).is_ok_and(|slot| !self.layers[slot].is(state::FINISHED))
    }

    pub(crate) fn layers(&self, subject: Subject) -> Result<Vec<LayerId>> {
        let (owner, mut layers) = (self.stacks.owner(subject)?, Vec::new());
        for header in self.stacks.stack_of(owner).filter(|header| self.is_own(owner, header)) {
            let id = self.layers.handle(header.layer);
            layers.extend((!layers.contains(&id)).then_some(id));
        }
        Ok(layers)
    }

    pub(crate) fn layer_count(&self) -> usize {
        self.layers.len() + self.stale_commits - self.committing.len()
    }

    pub(crate) fn masked_channels(&self, layer: LayerId) -> Result<Channels> {
        let (slot, targets) = (self.find_layer(layer)?, &self.stacks.targets);
        let (mut masked, mut slot_takes_color) = (Channels::NONE, false);
        for Row { target, is_slot, .. } in self.stacks.rows_of(self.layers[slot].owner) {
            let (stacks, at) = targets.stacks(target);
            for entries in stacks.of(at).filter(|entries| entries.layer[at] == slot) {
                let here = targets.masked(target, entries, &self.layers);
                slot_takes_color |= is_slot && here.is_empty();
                masked |= if is_slot { Channels::NONE } else { here };
            }
        }
        Ok(if slot_takes_color { masked & !Channels::COLOR } else { masked })
    }

    #[inline]
    fn find_layer(&self, layer: LayerId) -> Result<u32> {
        let slot = self.layers.find(layer)?;
        if self.is_live(slot) { Ok(slot) } else { Err(Error::StaleHandle { what: LayerId::WHAT }) }
    }

    /// A layer whose time the host may set, and the time of its clock.
    fn find_timed(&self, layer: LayerId) -> Result<(u32, Flicks)> {
        let slot = self.find_layer(layer)?;
        if self.layers[slot].is(state::LAMP) {
            return Err(Error::Misfit { why: "a lamp takes its time from its signal" });
        }
        Ok((slot, self.clocks.now(self.layers[slot].clock)))
    }

    fn is_own(&self, owner: Owner, header: &Header) -> bool {
        self.is_live(header.layer) && self.layers[header.layer].owner == owner
    }

    /// The lowest live layer of an owner that has an entry that is `wanted`.
    pub(super) fn next_of_own(&self, owner: Owner, wanted: impl Fn(&Self, &Header) -> bool) -> Option<u32> {
        self.stacks
            .stack_of(owner)
            .find(|header| self.is_own(owner, header) && wanted(self, header))
            .map(|header| header.layer)
    }

    /// Removes every layer of an owner that is going away, without events.
    pub(super) fn discard_all(&mut self, owner: Owner) {
        let next = |this: &Self| this.stacks.stack_of(owner).find(|header| this.layers[header.layer].owner == owner);
        while let Some(header) = next(self) {
            self.discard(header.layer);
        }
    }

    pub(super) fn set_fade(&mut self, slot: u32, fade: Option<Fade>) {
        let layer = &mut self.layers[slot];
        if let Some(old) = layer.details.as_mut().and_then(|details| details.fade.take()) {
            self.clocks[old.clock].users -= 1;
        }
        if let Some(fade) = fade {
            self.clocks[fade.clock].users += 1;
            layer.details.get_or_insert_with(Box::default).fade = Some(fade);
        }
    }
}
