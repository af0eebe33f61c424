//! Adding a layer, alone or with a cross-fade.

use super::check::{Checked, Destination};
use super::state::Playback;
use crate::error::{MisfitKind, Result};
use crate::layer::{CAPTURES, Header, INCOMING, Layer, MEMBER, OUTGOING, TAKES_OVER, Wrap, blend_of, state};
use crate::motion::{Blend, Excerpt, Motion};
use crate::support::{Flicks, Handle, LayerId, Subject};
use crate::time::Fade;

impl Playback {
    #[inline]
    pub(crate) fn destination(&self, subject: Subject) -> Result<Destination> {
        let owner = self.stacks.owner(subject)?;
        // What adding a layer will touch is on its way while the motion is checked.
        if !owner.is_instance() {
            self.stacks.targets.prefetch_page(owner.slot());
        }
        self.layers.prefetch_next();
        Ok(Destination { owner, group: None })
    }

    pub(crate) fn play_on(&mut self, subject: Subject, motion: &mut Motion) -> Result<LayerId> {
        self.play(self.destination(subject)?, motion)
    }

    pub(crate) fn play(&mut self, to: Destination, motion: &mut Motion) -> Result<LayerId> {
        let checked = self.check(to, motion)?;
        match self.already_playing(to, &checked) {
            Some(layer) => Ok(layer),
            None => self.add_hosts_layer(checked),
        }
    }

    pub(crate) fn cross_fade(&mut self, to: Destination, motion: &mut Motion, seconds: f64) -> Result<LayerId> {
        let adds = motion.is_additive() && !self.is_additive_group(to.group);
        if adds || motion.options.blend.is_some_and(|blend| blend != Blend::Mix) {
            return Err(MisfitKind::Blend.error(
                "a cross-fade is between Mix layers: fade other layers in and out one by one, or use a layer group",
            ));
        }
        (motion.options.blend, motion.options.fade_in) = (Some(Blend::Mix), Some(seconds));
        let mut checked = self.check(to, motion)?;
        if let Some(layer) = self.already_playing(to, &checked) {
            return Ok(layer);
        }
        let (layer, length) = (&checked.layer, checked.fade_in.unwrap_or_default());
        let (clock, start) = (layer.clock, self.clocks.now(layer.clock) - layer.elapsed(self.clocks.now(layer.clock)));
        self.fade_out_mix_layers(to, clock, start, length);
        checked.entry.header.set(INCOMING, true);
        self.add_hosts_layer(checked)
    }

    /// The old side of a cross-fade.
    pub(super) fn fade_out_mix_layers(&mut self, to: Destination, clock: u16, start: Flicks, length: Flicks) {
        let is_old = |header: &Header, layer: &Layer| layer.mixes(header) && layer.group() == to.group;
        self.for_each_own(to.owner, is_old, |this, old| {
            let (layer, fade) = (&this.layers[old], Fade { from: 0.0, out: true, clock, start, end: start + length });
            let from = layer.fade_factor(&this.clocks);
            if layer.fade().is_some_and(|own| Fade { from: 0.0, ..*own } == fade) {
                // It is fading out in this very way already.
            } else if from < Fade::NEGLIGIBLE {
                return this.interrupt_soon(old, this.clocks.real);
            } else {
                this.set_fade(old, Some(Fade { from, ..fade }));
                this.refresh_soon(old);
            }
            this.edit_sequence(old, |sequence| sequence.flags |= OUTGOING);
        });
        self.stacks.flag_all(to.owner, OUTGOING, |header| {
            let layer = &self.layers[header.layer];
            layer.owner == to.owner && !layer.is(state::COMMITTING) && is_old(header, layer)
        });
    }

    #[inline(always)]
    fn add_hosts_layer(&mut self, checked: Checked) -> Result<LayerId> {
        let Checked { layer, .. } = &checked;
        if layer.excerpt().is_some_and(|excerpt| excerpt.clip.0.root.is_some()) {
            self.watch.begin(layer.owner);
        }
        self.watch.edit(layer.owner);
        self.add_layer(checked)
    }

    /// The layer that makes a motion needless, if that is to be played unless it is playing.
    #[inline]
    fn already_playing(&self, to: Destination, new: &Checked) -> Option<LayerId> {
        let excerpt = new.layer.excerpt().filter(|_| new.unless_playing)?;
        let is_same = |header: &Header| {
            let layer = &self.layers[header.layer];
            layer.excerpt().is_some_and(|own| own.is_same(excerpt))
                && (layer.group(), blend_of(header.flags), layer.mask())
                    == (to.group, blend_of(new.entry.header.flags), new.layer.mask())
                && layer.fade().is_none_or(|fade| !fade.out)
        };
        self.own_headers(to.owner).filter(is_same).last().map(|header| self.layers.handle(header.layer))
    }

    /// Stops the layers that a new one restarts, if it was played to.
    #[inline]
    fn stop_restarted(&mut self, new: &Layer, tag: u64) {
        let footprint = |layer: &Layer| layer.details.as_ref()?.footprint;
        if footprint(new).is_none() {
            return;
        }
        let is_same = |_: &Header, old: &Layer| {
            (footprint(old), old.group(), old.mask()) == (footprint(new), new.group(), new.mask())
        };
        self.for_each_own(new.owner, is_same, |this, old| {
            if this.tag(old) == tag {
                this.interrupt_soon(old, this.clocks.real);
            }
        });
    }

    #[inline(always)]
    pub(super) fn add_layer(&mut self, checked: Checked) -> Result<LayerId> {
        let Checked { mut layer, mut entry, tag, fade_in, lamp, resumed, .. } = checked;
        if !layer.owner.is_instance() {
            self.stacks.targets.prefetch_start(layer.owner.slot(), &entry);
        }
        self.stop_restarted(&layer, tag);
        entry.header.set(MEMBER, layer.group().is_some());
        layer.set(state::PENDING, entry.header.has(TAKES_OVER | CAPTURES));
        let (clock, now) = (layer.clock, self.clocks.now(layer.clock));
        let start = now - layer.elapsed(now);
        let is_hidden = layer.is_hidden();
        let id = self.layers.insert(layer)?;
        self.hidden_count += usize::from(is_hidden);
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

        if let Some(sequence) = self.layers[slot].sequence_mut() {
            sequence.flags = entry.header.flags;
            self.add_sequence(slot);
        } else {
            let layer = &self.layers[slot];
            let step = if layer.excerpt().is_none_or(Excerpt::is_whole) { Header::WHOLE } else { 0 };
            entry.header = Header { layer: slot, clock, step, ..entry.header };
            let is_lone = resumed.is_none() && self.stacks.is_lone(layer.owner);
            if is_lone {
                self.start_on_the_way_in(&mut entry);
            }
            let layer = &self.layers[slot];
            let begun = (is_lone && fade_in.is_none()).then(|| Wrap::begin(layer, now, &mut entry.header)).flatten();
            self.stacks.insert(layer, &entry);
            if let Some(leg) = begun {
                self.schedule.set(slot, &self.clocks, clock, leg.due());
                return Ok(id);
            }
        }
        if let Some(length) = fade_in {
            self.set_fade(slot, Some(Fade { from: 0.0, out: false, clock, start, end: start + length }));
        }
        if let Some((signal, mask)) = lamp {
            self.signals.attach(signal, id, mask, |lamp| self.layers.find(lamp).is_ok());
        }
        match resumed {
            Some(state) => self.settle_resumed(slot, &state),
            None => self.settle(slot),
        }
        Ok(id)
    }
}
