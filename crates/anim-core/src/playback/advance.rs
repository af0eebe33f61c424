//! A tick: the clocks move, and the layers that have come to a boundary are brought up to date.

use super::sequences::Showing;
use super::stacks::Row;
use super::state::{BATCH, Playback};
use crate::error::Result;
use crate::layer::{Kind, Timing, Wake, Wrap, state};
use crate::support::{FOREVER, prefetch, prefetch_whole};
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
        for (index, &slot) in due.iter().enumerate() {
            self.prefetch_cues(&due, index);
            if let Some(change) = self.next_change(slot) {
                self.scratch.agenda.push(change);
            }
        }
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

    /// Reports what a layer that is due has passed, and brings it to the end of the tick.
    #[inline]
    fn catch_up(&mut self, slot: u32) {
        let (layer, clocks) = (&self.layers[slot], &self.clocks);
        let (now, fade) = (clocks.now(layer.clock), layer.fade());
        let is_over = fade.is_some_and(|fade| fade.is_over(clocks));
        // A layer that fades is due on every tick, mostly for its weight alone, and even in a pause.
        if !is_over && layer.details.as_ref().is_some_and(|details| now < details.quiet_until) {
            let runs = |clock: u16| clocks[clock].now != clocks[clock].before;
            let (clock, has_changed) = (layer.clock, runs(layer.clock) || fade.is_some_and(|fade| runs(fade.clock)));
            self.schedule.set(slot, clocks, clock, -FOREVER);
            if has_changed && !self.postpone_refresh(slot) {
                self.reweigh(slot);
            }
            return;
        }
        self.report(slot, None);
        if is_over {
            self.set_fade(slot, None);
        }
        self.refresh_soon(slot);
    }

    /// Prefetches what [`next_change`](Self::next_change) will read of the layers after `index`. It follows a chain of
    /// pointers, and goes further along it for the layers that come sooner.
    #[inline]
    fn prefetch_cues(&self, due: &[u32], index: usize) {
        let ahead = |depth: usize| due.get(index + depth * BATCH / 4).copied();
        let details = |depth: usize| self.layers.get(ahead(depth)?)?.details.as_deref();
        let sequence = |depth: usize| self.layers.get(ahead(depth)?)?.sequence();
        if let Some(slot) = ahead(8) {
            self.layers.prefetch(slot);
        }
        if let Some(details) = details(4) {
            prefetch_whole(details);
        }
        if let Some(sequence) = sequence(3) {
            prefetch_whole(sequence);
        }
        if let Some(sequence) = sequence(2) {
            prefetch_whole(&*sequence.score);
        }
        if let Some(sequence) = sequence(1) {
            prefetch(&sequence.score.cues, sequence.cues_played.into());
        }
    }

    /// Asks for the memory of a list of layers, a batch ahead of a walk over it that has come to `index`.
    #[inline]
    pub(super) fn prefetch_entries<T>(&self, layers: &[T], index: usize, slot_of: impl Fn(&T) -> u32) {
        if index.is_multiple_of(BATCH) {
            let (mut targets, mut count) = ([0; BATCH], 0);
            let (mut detailed, mut detailed_count) = ([0; BATCH], 0);
            for slot in layers.iter().skip(index + BATCH).take(BATCH).map(slot_of) {
                self.layers.prefetch_handle(slot);
                if let Some(layer) = self.layers.get(slot).filter(|layer| !layer.owner.is_instance()) {
                    (targets[count], count) = (layer.owner.slot(), count + 1);
                    if let Some(details) = &layer.details {
                        prefetch_whole(&**details);
                        (detailed[detailed_count], detailed_count) = (slot, detailed_count + 1);
                    }
                }
            }
            self.stacks.targets.prefetch_stacks(&targets[..count]);
            if detailed_count > 0 {
                self.prefetch_sequences(&detailed[..detailed_count]);
            }
        }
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
    #[inline]
    pub(super) fn reweigh(&mut self, slot: u32) {
        let (layer, mut is_done) = (&self.layers[slot], true);
        let faded = layer.faded_weight(&self.clocks);
        let hides_anew = layer.sequence().is_some_and(|sequence| sequence.is_opaque != sequence.is_opaque_at(faded));
        if hides_anew || layer.voices().is_some() {
            return self.refresh(slot);
        }
        self.stacks.edit_entries(layer.owner, slot, |place, mut entry| {
            let header = entry.header();
            let weight = layer.entry_weight(faded, header.step, place.map(|(_, joint)| joint));
            // An entry that gains or loses all its weight changes its flags, and a spin its rate.
            is_done &= (weight > 0.0) == (header.weight > 0.0) && !header.is(Kind::Spin);
            entry.set_weight(weight);
        });
        if !is_done {
            self.refresh(slot);
        }
    }
}
