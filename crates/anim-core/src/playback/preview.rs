//! A copy that plays on for the spawned instances alone.

use alloc::vec::Vec;

use super::stacks::Stacks;
use super::state::{Playback, Scratch};

impl Playback {
    /// A copy that is good for one advance and one pose. It leaves out the host's targets, which are most of the
    /// memory of a large scene, and the layers that play on them.
    pub(crate) fn copy_for_posing(&self) -> Self {
        let mut stacks = Stacks::new(self.layers.tag());
        stacks.instances = self.stacks.instances.clone();
        let mut copy = Self {
            level: self.level,
            clocks: self.clocks.clone(),
            signals: self.signals.clone(),
            events: Default::default(),
            stacks,
            layers: self.layers.clone(),
            tags: Vec::new(),
            schedule: self.schedule.clone(),
            plays: self.plays,
            hidden_count: self.hidden_count,
            watch: self.watch.clone(),
            committing: Vec::new(),
            stale_commits: 0,
            refreshes: Default::default(),
            scratch: Scratch::default(),
        };
        for slot in 0..self.layers.extent() as u32 {
            if self.layers.get(slot).is_some_and(|layer| self.stacks.spawned(layer.owner).is_none()) {
                copy.schedule.cancel(slot);
                copy.layers.remove(slot);
            }
        }
        copy.watch.end_unless(|owner| self.stacks.spawned(owner).is_some());
        copy
    }
}
