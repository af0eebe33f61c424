//! Events, and the ways in which a layer ends.

use alloc::sync::Arc;

use super::state::{Playback, frame_of};
use crate::layer::state;
use crate::motion::End;
use crate::support::Flicks;
use crate::time::{Event, EventKind, crossings};

impl Playback {
    pub(super) fn tag(&self, slot: u32) -> u64 {
        self.tags.get(slot as usize).copied().unwrap_or(0)
    }

    /// A single event of a layer, without a marker.
    #[inline]
    pub(super) fn event(&self, kind: EventKind, slot: u32) -> Event {
        let subject = self.stacks.subject(self.layers[slot].owner);
        Event { kind, subject, layer: self.layers.handle(slot), tag: self.tag(slot), count: 1, marker: None }
    }

    /// Reports what a layer has passed from the start of the tick to the time that its clock shows,
    /// or to its `end` if it is known to have come there.
    #[inline]
    pub(super) fn report(&mut self, slot: u32, end: Option<Flicks>) {
        let layer = &self.layers[slot];
        let clock = &self.clocks[layer.clock];
        if layer.is(state::LAMP | state::FROZEN | state::FINISHED)
            || end.is_none() && layer.elapsed(clock.now).is_negative()
        {
            return;
        }
        let (timeline, backward) = (layer.timeline(), layer.backward());
        let (from, to) = (layer.position_at(clock.before), end.unwrap_or_else(|| layer.position_at(clock.now)));
        let own = self.event(EventKind::Looped, slot);
        let mut tell = |kind, position, marker: Option<&Arc<str>>, count| {
            let event = Event { kind, count, marker: marker.cloned(), ..own };
            self.events.tell(self.clocks.instant(layer.clock, layer.time_of_reaching(position)), layer.serial, event);
        };
        crossings(
            &timeline,
            layer.markers(),
            (from, to),
            backward,
            layer.is(state::UNPLAYED),
            |position, marker, count| {
                tell(if marker.is_some() { EventKind::Marker } else { EventKind::Looped }, position, marker, count);
            },
        );
        let finished = timeline.end(backward) == Some(to);
        if finished {
            tell(EventKind::Finished, to, None, 1);
        }
        let layer = &mut self.layers[slot];
        layer.set(state::UNPLAYED, false);
        layer.set(state::FINISHED, finished);
    }

    /// Ends a layer before its time, and says so unless it has finished already.
    pub(super) fn interrupt(&mut self, slot: u32, instant: Flicks) {
        let layer = &self.layers[slot];
        if !layer.is(state::FINISHED | state::LAMP) {
            let event = self.event(EventKind::Interrupted, slot);
            self.events.tell(instant, layer.serial, event);
        }
        self.discard(slot);
    }

    /// Removes a layer and its entries without a word.
    pub(super) fn discard(&mut self, slot: u32) {
        self.stacks.remove_entries(self.layers[slot].owner, slot);
        self.set_fade(slot, None);
        self.schedule.cancel(slot);
        if let Some(layer) = self.layers.remove(slot) {
            self.clocks[layer.clock].users -= 1;
            self.stale_commits += usize::from(layer.is(state::COMMITTING));
        }
    }

    /// Releases or commits a layer that has come to its end.
    pub(super) fn finish(&mut self, slot: u32, end: Flicks) {
        self.report(slot, Some(end));
        if self.layers[slot].end == End::Release {
            return self.discard(slot);
        }
        self.refresh(slot);
        if self.stacks.commit(slot, &mut self.scratch.sampler, &frame_of!(self)) {
            return self.discard(slot);
        }
        self.set_fade(slot, None);
        self.schedule.cancel(slot);
        self.layers[slot].set(state::COMMITTING, true);
        // Its time stands still from here on, and the host can no longer stop it to free its clock.
        let clock = core::mem::take(&mut self.layers[slot].clock);
        self.clocks[clock].users -= 1;
        self.clocks[0].users += 1;
        self.committing.push(self.layers.handle(slot));
    }

    /// Removes the layers that the latest apply has committed.
    pub(super) fn sweep_commits(&mut self) {
        let mut committing = core::mem::take(&mut self.committing);
        committing.retain(|&id| {
            let Ok(slot) = self.layers.find(id) else { return false };
            let waiting = self.stacks.awaits_commit(self.layers[slot].owner, slot);
            if !waiting {
                self.discard(slot);
            }
            waiting
        });
        (self.committing, self.stale_commits) = (committing, 0);
    }
}
