//! Giving back the memory that a larger scene has left.

use super::state::{Playback, Scratch};

impl Playback {
    pub(crate) fn shrink_to_fit(&mut self) {
        self.sweep_commits();
        self.committing.shrink_to_fit();
        self.stacks.targets.shrink_to_fit();
        self.stacks.instances.shrink_to_fit();
        self.layers.shrink_to_fit();
        self.tags.truncate(self.layers.extent());
        self.tags.shrink_to_fit();
        self.schedule.shrink_to(self.layers.extent());
        self.signals.shrink_to_fit(|lamp| self.layers.find(lamp).is_ok());
        self.watch.shrink_to_fit();
        self.events.shrink_to_fit();
        self.scratch = Scratch::default();
    }
}
