//! Events, and the ways in which a layer ends.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Animator, frame_of};
use crate::advance::{Event, EventKind, Layer, crossings, state};
use crate::motion::End;
use crate::stack::{ACTIVE, COMMIT, Header, Lane, PlanesMut};

impl Animator {
    pub(super) fn tag(&self, slot: u32) -> u64 {
        self.tags.get(slot as usize).copied().unwrap_or(0)
    }

    /// A single event of a layer, without a marker.
    #[inline]
    pub(super) fn event(&self, kind: EventKind, slot: u32) -> Event {
        let subject = self.stores.subject(self.layers[slot].owner);
        Event { kind, subject, layer: self.layers.handle(slot), tag: self.tag(slot), count: 1, marker: None }
    }

    /// Reports what a layer has passed from the start of the tick to the time that its clock shows,
    /// or to its `end` if it is known to have come there.
    #[inline]
    pub(super) fn report(&mut self, slot: u32, end: Option<i64>) {
        let layer = &self.layers[slot];
        let clock = &self.clocks[layer.clock];
        if layer.is(state::LAMP | state::FROZEN | state::FINISHED) || end.is_none() && layer.elapsed(clock.now) < 0 {
            return;
        }
        let (timeline, backward) = (layer.timeline(), layer.backward());
        let (from, to) = (layer.position_at(clock.before), end.unwrap_or_else(|| layer.position_at(clock.now)));
        let own = self.event(EventKind::Looped, slot);
        let mut tell = |kind, position, marker: Option<&Arc<str>>, count| {
            let event = Event { kind, count, marker: marker.cloned(), ..own };
            self.journal.tell(self.clocks.instant(layer.clock, layer.time_of_reaching(position)), layer.serial, event);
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
    pub(super) fn interrupt(&mut self, slot: u32, instant: i64) {
        let layer = &self.layers[slot];
        if !layer.is(state::FINISHED | state::LAMP) {
            let event = self.event(EventKind::Interrupted, slot);
            self.journal.tell(instant, layer.serial, event);
        }
        self.discard(slot);
    }

    /// Removes a layer and its lanes without a word.
    pub(super) fn discard(&mut self, slot: u32) {
        self.stores.remove_lanes(self.layers[slot].owner, slot);
        self.set_fade(slot, None);
        self.schedule.cancel(slot);
        if let Some(layer) = self.layers.remove(slot) {
            self.clocks[layer.clock].users -= 1;
            self.stale_commits += usize::from(layer.is(state::COMMITTING));
        }
    }

    /// Releases or commits a layer that has come to its end.
    pub(super) fn finish(&mut self, slot: u32, end: i64) {
        self.report(slot, Some(end));
        if self.layers[slot].end == End::Release {
            return self.discard(slot);
        }
        self.refresh(slot);
        let layer = &self.layers[slot];
        if let Some(seat) = self.stores.seat(layer.owner) {
            let instance = self.stores.instances.seated_mut(seat);
            for entry in instance.edit().0.iter_mut().filter(|entry| entry.header.layer == slot) {
                entry.edit_lanes(|_, mut lane| {
                    let mut header = lane.header();
                    header.set(COMMIT, commits(layer, &header));
                    lane.set_header(&header);
                });
            }
            instance.commit(&mut self.scratch.sampler, &frame_of!(self));
            return self.discard(slot);
        }
        // The base of a target must first take in what the host has written, so this waits for an apply.
        let lanes = &mut self.scratch.lanes;
        self.stores.each_row(layer.owner, |targets, row| {
            targets.edit_stack(row.target, |stacks, at| sink(stacks, at, slot, layer, lanes));
        });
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
            let owner = self.layers[slot].owner;
            let waiting = self.stores.rows_of(owner).any(|row| {
                let (stacks, at) = self.stores.targets.stacks(row.target);
                stacks.of(at).any(|plane| plane.layer[at] == slot && plane.flags[at] & ACTIVE != 0)
            });
            if !waiting {
                self.discard(slot);
            }
            waiting
        });
        (self.committing, self.stale_commits) = (committing, 0);
    }
}

fn commits(layer: &Layer, header: &Header) -> bool {
    header.has(ACTIVE) && layer.steps().get(usize::from(header.step)).is_none_or(|step| step.part.end != End::Release)
}

/// Moves the lanes of a finished layer down to the commits, which are made in the order in which they finished.
fn sink(stacks: &mut PlanesMut<'_>, at: usize, slot: u32, layer: &Layer, lanes: &mut Vec<Lane>) -> bool {
    lanes.clear();
    lanes.extend(stacks.of(at).filter(|plane| plane.layer[at] == slot).map(|plane| plane.lane(at)));
    stacks.retain(at, |plane| plane.layer[at] != slot);
    for lane in lanes.iter_mut() {
        // A lane that does not commit stays too, inactive, so that its owner knows of the layer to the last.
        lane.header.set(ACTIVE, commits(layer, &lane.header));
        lane.header.set(COMMIT, true);
        stacks.insert(at, lane);
    }
    !lanes.is_empty()
}
