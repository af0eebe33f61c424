//! The starts and ends within a tick. They are played in the order of their instants, so one long tick equals many short ones.

use core::cmp::Reverse;

use super::change::{Cause, PendingChange};
use super::state::Playback;
use crate::layer::{Owner, state};
use crate::motion::End;
use crate::support::Flicks;

impl Playback {
    /// The next change that a layer makes to its stack in this tick, if any.
    #[inline]
    pub(super) fn next_change(&self, slot: u32) -> Option<PendingChange> {
        let (layer, clocks) = (&self.layers[slot], &self.clocks);
        if !layer.is(state::PENDING) && (layer.legs == 0 || layer.end == End::Hold) && layer.fade().is_none() {
            return None;
        }
        let mut first: Option<PendingChange> = None;
        let mut offer = |clock, time, cause| {
            let instant = clocks.instant(clock, time);
            if first.is_none_or(|first| instant < first.instant()) {
                first = Some(PendingChange::new(instant, cause, layer.serial, slot));
            }
        };
        if let Some(time) = self.next_start(slot) {
            offer(layer.clock, time, Cause::Started);
        }
        if let Some(end) = layer.reached_end(clocks.now(layer.clock)).filter(|_| layer.end != End::Hold) {
            offer(layer.clock, layer.time_of_reaching(end), Cause::Finished);
        }
        if let Some(fade) = layer.fade().filter(|fade| fade.out && fade.is_over(clocks)) {
            offer(fade.clock, fade.end, Cause::Faded);
        }
        first
    }

    pub(super) fn play_agenda(&mut self) {
        let mut agenda = core::mem::take(&mut self.scratch.agenda);
        agenda.sort_unstable();
        for (index, change) in agenda.iter().enumerate() {
            self.prefetch_entries(&agenda, index, |change| change.slot());
            self.prefetch_finish(&agenda, index);
            self.play_follow_ups(Some(change));
            self.play_change(change);
        }
        self.play_follow_ups(None);
        self.flush();
        agenda.clear();
        self.scratch.agenda = agenda;
    }

    /// Plays those that come before a change, or else all.
    #[inline]
    fn play_follow_ups(&mut self, until: Option<&PendingChange>) {
        while let Some(&Reverse(change)) = self.scratch.follow_ups.peek()
            && until.is_none_or(|until| change < *until)
        {
            self.scratch.follow_ups.pop();
            self.play_change(&change);
        }
    }

    fn play_change(&mut self, change: &PendingChange) {
        if !self.is_live(change.slot()) {
            return;
        }
        self.make_change(change);
        if change.cause() == Cause::Started
            && let Some(next) = self.next_change(change.slot())
        {
            self.scratch.follow_ups.push(Reverse(next));
        }
    }

    /// Plays the changes that the layers in the stack of one owner make up to an instant, ahead of the agenda.
    pub(crate) fn play_changes_of(&mut self, owner: Owner, until: Flicks) {
        loop {
            let slots = self.stacks.stack_of(owner).map(|header| header.layer).filter(|&slot| self.is_live(slot));
            let Some(first) = slots.filter_map(|slot| self.next_change(slot)).min() else { return };
            if first.instant() > until {
                return;
            }
            self.make_change(&first);
            if first.cause() == Cause::Started {
                self.show_started(first.slot(), first.instant());
            }
            self.flush();
            self.scratch.rewound.push(first.slot());
        }
    }

    fn make_change(&mut self, change: &PendingChange) {
        let (instant, slot) = (change.instant(), change.slot());
        self.clocks.show(instant);
        let layer = &self.layers[slot];
        if change.cause() == Cause::Started {
            self.flush();
            self.start_step(slot, Some(instant));
        } else if let Some(end) = layer.timeline().end(layer.backward()).filter(|_| change.cause() == Cause::Finished) {
            self.finish(slot, end);
        } else {
            self.report(slot, None);
            self.interrupt_soon(slot, instant);
        }
        self.clocks.show(self.clocks.real);
    }
}
