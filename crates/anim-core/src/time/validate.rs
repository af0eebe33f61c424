//! The invariants of clocks, signals and schedules.

use alloc::collections::BTreeMap;

use super::clocks::Clocks;
use super::schedule::Schedule;
use super::signals::Signals;
use crate::support::{invariant, ones};

impl Clocks {
    /// `users` names a clock for each layer, fade and signal.
    pub(crate) fn validate(&self, users: impl Iterator<Item = u16>) {
        self.slab.validate();
        let mut counts = BTreeMap::new();
        users.for_each(|clock| *counts.entry(u32::from(clock)).or_insert(0) += 1);
        invariant!(counts.keys().all(|&clock| self.slab.get(clock).is_some()), "a clock in use exists");
        invariant!(self.shown.is_none(), "the clocks show the end of the tick");
        invariant!(self.live.len() == self.slab.len(), "just the clocks that exist are listed");
        for (slot, clock) in self.slab.iter().map(|(slot, ())| (slot, &self[slot as u16])) {
            invariant!(u32::from(self.live[clock.listed_at]) == slot, "a clock knows its place in the list");
            invariant!(clock.users == counts.get(&slot).copied().unwrap_or(0), "a clock counts its users");
            invariant!(
                clock.before <= clock.now && clock.now == clock.at(self.real),
                "a clock shows the end of the tick"
            );
        }
    }
}

impl Schedule {
    /// The slots that wait for something, each with the clock that it waits on.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = (u32, u16)> {
        self.runs.iter().enumerate().flat_map(|(index, run)| {
            ones(run.armed)
                .map(move |at| ((index * run.due.len() + at) as u32, run.shared.unwrap_or_else(|| run.clocks[at])))
        })
    }
}

impl Signals {
    pub(crate) fn validate(&self) {
        self.slab.validate();
        let signals = self.slab.iter().map(|(slot, signal)| (slot, signal.clock));
        invariant!(self.schedule.waiting().eq(signals), "each signal waits on its clock for its next frame");
    }
}
