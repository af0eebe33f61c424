//! Steering layers that are playing.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Animator;
use super::sites::Row;
use crate::advance::{Cadence, Fade, Owner, Subject, UpdateRate, state};
use crate::channel::Channels;
use crate::error::{Error, Result, not_negative};
use crate::motion::check_speed;
use crate::propagate::Home;
use crate::stack::Header;
use crate::support::{Handle, LayerId, flicks};

impl Animator {
    /// Removes a layer at once. Its channels return to the base, or to the other layers.
    pub fn stop(&mut self, layer: LayerId) -> Result<()> {
        let slot = self.find_layer(layer)?;
        self.interrupt(slot, self.clocks.real);
        Ok(())
    }

    /// [Stops](Self::stop) every layer of a target or an instance.
    pub fn stop_all(&mut self, subject: impl Into<Subject>) -> Result<()> {
        let owner = self.stores.owner(subject.into())?;
        while let Some(slot) = self.next_of_own(owner, |_, _| true) {
            self.interrupt(slot, self.clocks.real);
        }
        Ok(())
    }

    /// Lowers a layer's weight to 0 over some seconds of its clock, and then removes it.
    pub fn fade_out(&mut self, layer: LayerId, seconds: impl Into<f64>) -> Result<()> {
        let (slot, length) = (self.find_layer(layer)?, flicks::duration("the length of a fade", seconds.into())?);
        let layer = &self.layers[slot];
        let (from, start) = (layer.fade_factor(&self.clocks), self.clocks.now(layer.clock));
        self.set_fade(slot, Some(Fade { from, out: true, clock: layer.clock, start, end: start + length }));
        self.refresh(slot);
        Ok(())
    }

    /// Sets a layer's weight, 0 or more. Fades and masks multiply it.
    pub fn set_weight(&mut self, layer: LayerId, weight: f32) -> Result<()> {
        let slot = self.find_layer(layer)?;
        not_negative("a weight", weight)?;
        if core::mem::replace(&mut self.layers[slot].weight, weight) != weight {
            self.refresh(slot);
        }
        Ok(())
    }

    /// Sets a layer's speed, from where it is now. Reversing a layer that holds its end plays it back.
    pub fn set_speed(&mut self, layer: LayerId, speed: f32) -> Result<()> {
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

    /// Stops or resumes a layer's time, and its delay. It keeps driving its channels, and its fades run on.
    pub fn set_paused(&mut self, layer: LayerId, paused: bool) -> Result<()> {
        let (slot, now) = self.find_timed(layer)?;
        self.layers[slot].freeze(now, state::PAUSED, paused);
        self.refresh(slot);
        Ok(())
    }

    /// Jumps to some seconds from a layer's start, counted across its repeats, and fires nothing on
    /// the way. A time outside a layer that has ends is clamped to them.
    pub fn seek(&mut self, layer: LayerId, seconds: impl Into<f64>) -> Result<()> {
        let ((slot, now), position) = (self.find_timed(layer)?, flicks::instant("the time to seek", seconds.into())?);
        let layer = &mut self.layers[slot];
        layer.restart(now, position, layer.speed);
        layer.set(state::UNPLAYED, false);
        self.settle(slot);
        Ok(())
    }

    /// The time within a layer's motion, in seconds from 0 to its duration.
    pub fn layer_time(&self, layer: LayerId) -> Result<f64> {
        Ok(flicks::to_seconds(self.layers[self.find_layer(layer)?].time(&self.clocks)))
    }

    /// A layer's weight times its fade. Markers fire at any weight, and this tells which to heed.
    pub fn layer_weight(&self, layer: LayerId) -> Result<f32> {
        Ok(self.layers[self.find_layer(layer)?].faded_weight(&self.clocks))
    }

    /// Whether a layer exists and has not come to its end. One that is paused or delayed counts.
    pub fn is_playing(&self, layer: LayerId) -> bool {
        self.find_layer(layer).is_ok_and(|slot| !self.layers[slot].is(state::FINISHED))
    }

    /// The layers of a target or an instance, from the bottom of its stack up.
    pub fn layers(&self, subject: impl Into<Subject>) -> Result<Vec<LayerId>> {
        let (owner, mut layers) = (self.stores.owner(subject.into())?, Vec::new());
        for header in self.stores.stack_of(owner).filter(|header| self.is_own(owner, header)) {
            let id = self.layers.handle(header.layer);
            layers.extend((!layers.contains(&id)).then_some(id));
        }
        Ok(layers)
    }

    /// How many layers there are, on all targets and instances.
    pub fn layer_count(&self) -> usize {
        self.layers.len() + self.stale_commits - self.committing.len()
    }

    /// The channels that a layer carries in vain, because they are Off or a target lacks them.
    /// A colour gets through if any slot of the target's group takes it.
    pub fn masked_channels(&self, layer: LayerId) -> Result<Channels> {
        let (slot, targets) = (self.find_layer(layer)?, &self.stores.targets);
        let (mut masked, mut slot_takes_color) = (Channels::NONE, false);
        for Row { target, is_slot, .. } in self.stores.rows_of(self.layers[slot].owner) {
            let (stacks, at) = targets.stacks(target);
            for plane in stacks.of(at).filter(|plane| plane.layer[at] == slot) {
                let here = targets.masked(target, plane, &self.layers);
                slot_takes_color |= is_slot && here.is_empty();
                masked |= if is_slot { Channels::NONE } else { here };
            }
        }
        Ok(if slot_takes_color { masked & !Channels::COLOR } else { masked })
    }

    /// Evaluates a target or an instance less often. Each pose that it does get is the full-rate one,
    /// and no event is lost. It is cheap to set the same rate again.
    pub fn set_update_rate(&mut self, subject: impl Into<Subject>, rate: UpdateRate) -> Result<()> {
        let owner = self.stores.owner(subject.into())?;
        if let Some(seat) = self.stores.seat(owner) {
            let instance = self.stores.instances.seated_mut(seat);
            instance.cadence = self.spreader.cadence(rate, instance.cadence)?;
        } else {
            let first = self.stores.rows_of(owner).next().map(|row| self.stores.targets.cadence(row.target));
            let cadence = self.spreader.cadence(rate, first.unwrap_or(Cadence::ALWAYS))?;
            self.stores.each_row(owner, |targets, row| targets.set_cadence(row.target, cadence));
            if owner.is_instance()
                && let Home::Bound(bound) = &mut self.stores.instances.homes[owner.slot()]
            {
                bound.cadence = cadence;
            }
        }
        Ok(())
    }

    #[inline]
    fn find_layer(&self, layer: LayerId) -> Result<u32> {
        let slot = self.layers.find(layer)?;
        if self.is_live(slot) { Ok(slot) } else { Err(Error::StaleHandle { what: LayerId::WHAT }) }
    }

    /// A layer whose time the host may set, and the time of its clock.
    fn find_timed(&self, layer: LayerId) -> Result<(u32, i64)> {
        let slot = self.find_layer(layer)?;
        if self.layers[slot].is(state::LAMP) {
            return Err(Error::Misfit { why: "a lamp takes its time from its signal" });
        }
        Ok((slot, self.clocks.now(self.layers[slot].clock)))
    }

    fn is_own(&self, owner: Owner, header: &Header) -> bool {
        self.is_live(header.layer) && self.layers[header.layer].owner == owner
    }

    /// The lowest live layer of an owner that has a lane that is `wanted`.
    pub(super) fn next_of_own(&self, owner: Owner, wanted: impl Fn(&Self, &Header) -> bool) -> Option<u32> {
        self.stores
            .stack_of(owner)
            .find(|header| self.is_own(owner, header) && wanted(self, header))
            .map(|header| header.layer)
    }

    /// Removes every layer of an owner that is going away, without events.
    pub(super) fn discard_all(&mut self, owner: Owner) {
        let next = |this: &Self| this.stores.stack_of(owner).find(|header| this.layers[header.layer].owner == owner);
        while let Some(header) = next(self) {
            self.discard(header.layer);
        }
    }

    pub(super) fn set_fade(&mut self, slot: u32, fade: Option<Fade>) {
        let layer = &mut self.layers[slot];
        if let Some(old) = layer.extra.as_mut().and_then(|extra| extra.fade.take()) {
            self.clocks[old.clock].users -= 1;
        }
        if let Some(fade) = fade {
            self.clocks[fade.clock].users += 1;
            layer.extra.get_or_insert_with(Box::default).fade = Some(fade);
        }
    }
}
