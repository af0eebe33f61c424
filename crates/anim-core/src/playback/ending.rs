//! The ways in which a layer ends.

use super::state::{Playback, frame_of};
use crate::layer::state;
use crate::motion::End;
use crate::support::Flicks;
use crate::time::EventKind;

impl Playback {
    /// Ends a layer before its time, and says so unless it has finished already. Its entries may stay until the
    /// next [`flush`](Self::flush).
    pub(super) fn interrupt_soon(&mut self, slot: u32, instant: Flicks) {
        self.close_windows(slot, instant);
        if !self.layers[slot].is(state::FINISHED | state::LAMP) {
            self.tell(slot, EventKind::Interrupted, None, 1, self.moment_now(slot, instant));
        }
        self.discard_soon(slot);
    }

    /// Removes a layer and its entries without a word.
    pub(super) fn discard(&mut self, slot: u32) {
        self.stacks.remove_entries(self.layers[slot].owner, |header| header.layer == slot);
        self.forget(slot);
    }

    /// Removes the record of a layer. Its entries are the caller's affair.
    pub(super) fn forget(&mut self, slot: u32) {
        self.set_fade(slot, None);
        self.schedule.cancel(slot);
        let Some(layer) = self.layers.get(slot) else { return };
        self.clocks[layer.clock].users -= 1;
        self.hidden_count -= usize::from(layer.is_hidden());
        if layer.voices().is_some() {
            self.watch.wake(layer.owner);
        }
        self.stale_commits += usize::from(layer.is(state::COMMITTING));
        self.layers.remove(slot);
    }

    /// Releases or commits a layer that has come to its end.
    pub(super) fn finish(&mut self, slot: u32, end: Flicks) {
        self.report(slot, Some(end));
        if self.layers[slot].end == End::Release {
            return self.discard_soon(slot);
        }
        self.flush();
        let layer = &self.layers[slot];
        if self.stacks.is_lone(layer.owner)
            && layer.ends_on_its_goal(end, &self.clocks)
            && self.stacks.targets.commit_ahead(layer.owner.slot(), slot)
        {
            return self.discard(slot);
        }
        self.limit_waiting_commits(layer.owner);
        self.write_entries(slot, None);
        if self.stacks.commit(slot, &mut self.scratch.samples, &frame_of!(self)) {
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
        let mut waiting = 0;
        for index in 0..committing.len() {
            self.prefetch_removals(&committing, index);
            let id = committing[index];
            let Ok(slot) = self.layers.find(id) else { continue };
            if self.stacks.awaits_commit(self.layers[slot].owner, slot) {
                (committing[waiting], waiting) = (id, waiting + 1);
            } else {
                self.discard(slot);
            }
        }
        committing.truncate(waiting);
        (self.committing, self.stale_commits) = (committing, 0);
    }
}
