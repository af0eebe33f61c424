//! Steering layers that are playing.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::stacks::Row;
use super::state::Playback;
use crate::channel::Channels;
use crate::error::{Error, MisfitKind, Result, not_negative};
use crate::layer::{Header, Layer, Owner, state};
use crate::motion::check_speed;
use crate::support::{Flicks, Handle, LayerId, Subject};
use crate::time::Fade;

impl Playback {
    pub(crate) fn stop(&mut self, layer: LayerId) -> Result<()> {
        let slot = self.find_layer(layer)?;
        self.stop_soon(slot);
        self.flush();
        Ok(())
    }

    /// Its entries may stay until the next [`flush`](Self::flush).
    pub(super) fn stop_soon(&mut self, slot: u32) {
        self.watch.edit(self.layers[slot].owner);
        self.interrupt_soon(slot, self.clocks.real);
    }

    pub(crate) fn stop_all(&mut self, subject: Subject) -> Result<()> {
        let owner = self.stacks.owner(subject)?;
        self.for_each_own(owner, |_, _| true, Self::stop_soon);
        self.discard_offsets(owner);
        Ok(())
    }

    pub(crate) fn fade_out(&mut self, layer: LayerId, seconds: f64) -> Result<()> {
        let (slot, length) = (self.find_layer(layer)?, Flicks::duration("the length of a fade", seconds)?);
        self.start_fade_out(slot, length);
        self.flush();
        Ok(())
    }

    /// Its entries show the fade after the next [`flush`](Self::flush).
    pub(super) fn start_fade_out(&mut self, slot: u32, length: Flicks) {
        let layer = &self.layers[slot];
        let (from, start) = (layer.fade_factor(&self.clocks), self.clocks.now(layer.clock));
        self.watch.edit(layer.owner);
        self.set_fade(slot, Some(Fade { from, out: true, clock: layer.clock, start, end: start + length }));
        self.refresh_soon(slot);
    }

    pub(crate) fn set_weight(&mut self, layer: LayerId, weight: f32) -> Result<()> {
        let slot = self.find_layer(layer)?;
        not_negative("a weight", weight)?;
        let layer = &mut self.layers[slot];
        if core::mem::replace(&mut layer.weight, weight) != weight {
            self.watch.edit(layer.owner);
            self.reweigh(slot);
        }
        Ok(())
    }

    pub(crate) fn set_speed(&mut self, layer: LayerId, speed: f32) -> Result<()> {
        let (slot, now) = self.find_timed(layer)?;
        check_speed(speed)?;
        let layer = &mut self.layers[slot];
        if speed < 0.0 && layer.voices().is_some() {
            return Err(MisfitKind::WrongKindOfLayer
                .error("a state machine cannot run backward: give a state a negative speed"));
        }
        if speed != if layer.is(state::HALTED) { 0.0 } else { layer.speed } {
            self.watch.edit(layer.owner);
        }
        layer.freeze(now, state::HALTED, speed == 0.0);
        if speed != 0.0 && speed != layer.speed {
            layer.restart(now, layer.position_at(now), speed);
        }
        self.settle(slot);
        self.sync_windows(slot, self.clocks.now(self.layers[slot].clock), self.clocks.real);
        Ok(())
    }

    pub(crate) fn set_paused(&mut self, layer: LayerId, paused: bool) -> Result<()> {
        let (slot, now) = self.find_timed(layer)?;
        if self.layers[slot].is(state::PAUSED) != paused {
            self.watch.edit(self.layers[slot].owner);
        }
        self.layers[slot].freeze(now, state::PAUSED, paused);
        self.refresh(slot);
        Ok(())
    }

    pub(crate) fn seek(&mut self, layer: LayerId, seconds: f64) -> Result<()> {
        let ((slot, now), position) = (self.find_timed(layer)?, Flicks::instant("the time to seek", seconds)?);
        let layer = &mut self.layers[slot];
        if layer.voices().is_some() {
            return Err(MisfitKind::WrongKindOfLayer.error("a state machine cannot seek: force a state at a phase"));
        }
        self.watch.edit(layer.owner);
        layer.restart(now, position, layer.speed);
        layer.set(state::UNPLAYED, false);
        self.settle(slot);
        self.sync_windows(slot, self.clocks.now(self.layers[slot].clock), self.clocks.real);
        Ok(())
    }

    pub(crate) fn layer_time(&self, layer: LayerId) -> Result<f64> {
        Ok(self.layers[self.find_layer(layer)?].time(&self.clocks).seconds())
    }

    pub(crate) fn layer_weight(&self, layer: LayerId) -> Result<f32> {
        Ok(self.layers[self.find_layer(layer)?].faded_weight(&self.clocks))
    }

    pub(crate) fn is_playing(&self, layer: LayerId) -> bool {
        self.find_layer(layer).is_ok_and(|slot| !self.layers[slot].is(state::FINISHED))
    }

    pub(crate) fn layers(&self, subject: Subject) -> Result<Vec<LayerId>> {
        Ok(self.list(self.stacks.owner(subject)?, |_| true))
    }

    /// The layers of an owner that are `wanted`, from the bottom up.
    pub(super) fn list(&self, owner: Owner, wanted: impl Fn(&Layer) -> bool) -> Vec<LayerId> {
        let mut slots = Vec::new();
        self.choose(owner, |_, layer| wanted(layer), &mut slots);
        slots.into_iter().map(|slot| self.layers.handle(slot)).collect()
    }

    /// The clock of the layer that was played last on an owner, or else the main one.
    pub(crate) fn newest_clock(&self, owner: Owner) -> u16 {
        let layers = self.own_headers(owner).map(|header| &self.layers[header.layer]);
        layers.reduce(|a, b| if a.is_older_than(b.serial) { b } else { a }).map_or(0, |layer| layer.clock)
    }

    pub(crate) fn layer_count(&self) -> usize {
        self.layers.len() + self.stale_commits - self.committing.len() - self.hidden_count
    }

    pub(crate) fn masked_channels(&self, layer: LayerId) -> Result<Channels> {
        let (slot, targets) = (self.find_layer(layer)?, &self.stacks.targets);
        let (mut masked, mut slot_takes_color) = (Channels::NONE, false);
        for Row { target, is_slot, .. } in self.stacks.rows_of(self.layers[slot].owner) {
            for entry in targets.stack(target).filter(|entry| entry.header().layer == slot) {
                let here = targets.masked(target, entry, &self.layers);
                slot_takes_color |= is_slot && here.is_empty();
                masked |= if is_slot { Channels::NONE } else { here };
            }
        }
        Ok(if slot_takes_color { masked & !Channels::COLOR } else { masked })
    }

    #[inline]
    pub(crate) fn find_layer(&self, layer: LayerId) -> Result<u32> {
        let slot = self.layers.find(layer)?;
        if self.is_listed(slot) { Ok(slot) } else { Err(Error::StaleHandle { what: LayerId::WHAT }) }
    }

    /// A layer whose time the host may set, and the time of its clock.
    pub(super) fn find_timed(&self, layer: LayerId) -> Result<(u32, Flicks)> {
        let slot = self.find_layer(layer)?;
        if self.layers[slot].is(state::LAMP) {
            return Err(MisfitKind::WrongKindOfLayer.error("a lamp takes its time from its signal"));
        }
        Ok((slot, self.clocks.now(self.layers[slot].clock)))
    }

    /// Whether a slot holds a live layer that the host has a handle for.
    #[inline]
    fn is_listed(&self, slot: u32) -> bool {
        self.is_live(slot) && !self.layers[slot].is_hidden()
    }

    /// The headers in an owner's stack that are of its own layers, as the host sees those.
    pub(super) fn own_headers(&self, owner: Owner) -> impl Iterator<Item = Header> {
        self.stacks
            .stack_of(owner)
            .filter(move |header| self.is_listed(header.layer) && self.layers[header.layer].owner == owner)
    }

    /// Lists the layers of an owner that have an entry that is `wanted`, each once and from the bottom up.
    fn choose(&self, owner: Owner, wanted: impl Fn(&Header, &Layer) -> bool, slots: &mut Vec<u32>) {
        for header in self.own_headers(owner) {
            let layer = &self.layers[header.layer];
            // The entries of a sequence lie together, in up to two places.
            let is_known = layer.sequence().is_some_and(|sequence| {
                slots.last() == Some(&header.layer)
                    || sequence.is_on_top(header.step) && !sequence.is_on_top(sequence.score.anchors[0])
            });
            let is_voice = layer.voices().is_some() && header.step != Header::WHOLE;
            if !is_known && !is_voice && wanted(&header, layer) {
                slots.push(header.layer);
            }
        }
    }

    /// Visits what [`choose`](Self::choose) lists. Each visit may remove its layer, and leave work to a flush.
    pub(super) fn for_each_own(
        &mut self,
        owner: Owner,
        wanted: impl Fn(&Header, &Layer) -> bool,
        mut visit: impl FnMut(&mut Self, u32),
    ) {
        let mut slots = core::mem::take(&mut self.scratch.chosen);
        self.choose(owner, wanted, &mut slots);
        slots.drain(..).for_each(|slot| visit(self, slot));
        self.scratch.chosen = slots;
        self.flush();
    }

    /// Removes every layer of an owner that is going away, with no event but for its open windows.
    pub(super) fn discard_all(&mut self, owner: Owner) {
        self.watch.end(owner);
        let mut slots = core::mem::take(&mut self.scratch.chosen);
        self.stacks.stack_of(owner).for_each(|header| slots.push(header.layer));
        for slot in slots.drain(..) {
            if self.layers.get(slot).is_some_and(|layer| layer.owner == owner) {
                self.close_windows(slot, self.clocks.real);
                self.discard_soon(slot);
            }
        }
        self.scratch.chosen = slots;
        self.flush();
    }

    #[inline]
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
