//! A tick: the clocks move, and the layers that have come to a boundary are brought up to date.

use super::sequences::Showing;
use super::stacks::Row;
use super::state::Playback;
use crate::error::Result;
use crate::layer::{Kind, Timing, Wake, Wrap, state};
use crate::support::FOREVER;
use crate::time::{EARLY, EventKind};

impl Playback {
    /// `steer` runs once the clocks have moved, while each layer still is as it was at the start of the tick.
    pub(crate) fn advance(&mut self, seconds: f64, steer: impl FnOnce(&mut Self)) -> Result<()> {
        let moved = self.clocks.advance(seconds)?;
        self.stacks.targets.clocks_moved |= moved;
        self.stacks.instances.clocks_moved |= moved;
        self.stacks.instances.faults.clear();
        let earlier = self.events.open();

        self.switch_lamps();
        steer(self);
        let mut due = core::mem::take(&mut self.scratch.due);
        due.clear();
        self.schedule.collect(self.level, &self.clocks, &mut due);
        let mut busy = 0;
        for index in 0..due.len() {
            self.prefetch_cues(&due, index);
            let slot = due[index];
            if !self.just_fades(slot) {
                self.scratch.agenda.extend(self.next_change(slot));
                (due[busy], busy) = (slot, busy + 1);
            }
        }
        due.truncate(busy);
        self.flush();
        if !self.scratch.agenda.is_empty() {
            self.play_agenda();
            due.retain(|&slot| self.is_live(slot));
        }
        for (index, &slot) in due.iter().enumerate() {
            self.prefetch_entries(&due, index, |&slot| slot);
            if !self.wrap(slot) {
                self.catch_up(slot);
            }
        }
        self.scratch.due = due;
        self.flush();
        self.scratch.rewound.sort_unstable();
        self.scratch.rewound.dedup();
        while let Some(slot) = self.scratch.rewound.pop() {
            if self.is_live(slot) {
                self.refresh_soon(slot);
            }
        }
        self.flush();

        self.events.publish(earlier, self.clocks.real_before);
        Ok(())
    }

    /// Brings a layer to the end of the tick if it is due for its weight alone, and says whether it is. One that fades is
    /// due on every tick, even in a pause.
    #[inline]
    fn just_fades(&mut self, slot: u32) -> bool {
        let (layer, clocks) = (&self.layers[slot], &self.clocks);
        let Some(details) = layer.details.as_ref().filter(|details| details.quiet_until != -FOREVER) else {
            return false;
        };
        let own = &clocks[layer.clock];
        let (fading, end) = details.fade.map_or((own, FOREVER), |fade| (&clocks[fade.clock], fade.end));
        if own.now >= details.quiet_until || fading.now >= end {
            return false;
        }
        self.schedule.keep_due(slot, own.now);
        if (own.now != own.before || fading.now != fading.before) && !self.postpone_refresh(slot) {
            self.reweigh(slot);
        }
        true
    }

    /// Reports what a layer that is due has passed, and brings it to the end of the tick.
    #[inline]
    fn catch_up(&mut self, slot: u32) {
        let is_over = self.layers[slot].fade().is_some_and(|fade| fade.is_over(&self.clocks));
        self.report(slot, None);
        if is_over {
            self.set_fade(slot, None);
        }
        self.refresh_soon(slot);
    }

    /// Whether a slot holds a layer that plays, and does not just wait for its commit.
    #[inline]
    pub(super) fn is_live(&self, slot: u32) -> bool {
        self.layers.get(slot).is_some_and(|layer| !layer.is(state::COMMITTING))
    }

    /// Reports and refreshes a lone tween that has come to a [`Wrap`], and says whether it was one.
    #[inline]
    fn wrap(&mut self, slot: u32) -> bool {
        let layer = &self.layers[slot];
        let Some(wrap) = Wrap::of(layer, &self.clocks).filter(|_| !layer.owner.is_instance()) else { return false };
        let Some((entries, lane)) = self.stacks.targets.lone_tween(layer.owner.slot(), slot) else { return false };
        wrap.write(entries, lane);
        self.schedule.set(slot, &self.clocks, layer.clock, wrap.due());
        if !wrap.mirrored {
            self.tell(
                slot,
                EventKind::Looped,
                None,
                1,
                self.moment(slot, wrap.time, self.clocks.instant(layer.clock, wrap.time)),
            );
        }
        self.layers[slot].set(state::UNPLAYED, false);
        true
    }

    /// Brings the entries of a layer to the time of its clock, and notes when that is next needed.
    pub(super) fn refresh(&mut self, slot: u32) {
        let wake = self.write_entries(slot, None);
        self.reschedule(slot, wake);
    }

    /// Brings the entries of a layer to the time of its clock, in all its stacks or `only` one.
    #[inline]
    pub(super) fn write_entries(&mut self, slot: u32, only: Option<Row>) -> Wake {
        self.refreshes.add(1);
        if self.layers[slot].sequence().is_some()
            && let Some(wake) = self.show_sequence(slot, Showing::Now, only)
        {
            return wake;
        }
        let layer = &self.layers[slot];
        let mut timing = Timing::new(layer, &self.clocks);
        match only {
            Some(row) => {
                self.stacks.targets.edit_entries(row.target, slot, |entry| timing.write(Some(row.joint), entry))
            }
            None => self.stacks.edit_entries(layer.owner, slot, |place, entry| {
                timing.write(place.map(|(_, joint)| joint), entry);
            }),
        }
        timing.wake()
    }

    #[inline]
    pub(super) fn reschedule(&mut self, slot: u32, Wake { boundary, is_fading }: Wake) {
        let clock = self.layers[slot].clock;
        if let Some(details) = &mut self.layers[slot].details {
            details.quiet_until = if is_fading { boundary.map_or(FOREVER, |time| time - EARLY) } else { -FOREVER };
        }
        if is_fading {
            self.schedule.set(slot, &self.clocks, clock, -FOREVER);
        } else if let Some(time) = boundary {
            self.schedule.set(slot, &self.clocks, clock, time);
        } else {
            self.schedule.cancel(slot);
        }
    }

    /// [`refresh`](Self::refresh) for a layer of which only the weight has changed.
    #[inline(always)]
    pub(super) fn reweigh(&mut self, slot: u32) {
        let (layer, mut is_done) = (&self.layers[slot], true);
        let faded = layer.faded_weight(&self.clocks);
        let hides_anew = layer.sequence().is_some_and(|sequence| sequence.is_opaque != sequence.is_opaque_at(faded));
        if hides_anew || layer.voices().is_some() {
            return self.refresh(slot);
        }
        self.stacks.edit_entries(
            layer.owner,
            slot,
            #[inline(always)]
            |place, mut entry| {
                let header = entry.header();
                let weight = layer.entry_weight(faded, header.step, place.map(|(_, joint)| joint));
                // An entry that gains or loses all its weight changes its flags, and a spin its rate.
                is_done &= (weight > 0.0) == (header.weight > 0.0) && !header.is(Kind::Spin);
                entry.set_weight(weight);
            },
        );
        if !is_done {
            self.refresh(slot);
        }
    }
}
