//! The invariants that tie machines to their layers.

use alloc::collections::BTreeSet;

use super::store::Characters;
use crate::playback::Playback;
use crate::support::{FOREVER, invariant};

impl Characters {
    pub(crate) fn validate(&self, playback: &Playback) {
        let (waiting, mut running): (BTreeSet<_>, _) = (self.schedule.waiting().map(|(slot, _)| slot).collect(), 0);
        for item in &self.machines.items {
            invariant!(!item.value.is_listed || self.listed.contains(&item.owner), "a subject that is due is listed");
            for runner in item.value.runners.iter().filter(|runner| playback.layers.find(runner.layer).is_ok()) {
                let (layer, states) = (&playback.layers[runner.slot()], &runner.machine.0.states);
                let voices = layer.voices().expect("the layer of a machine has voices");
                let time = playback.time_at(runner.slot(), playback.clocks.real);
                running += 1;
                invariant!(layer.owner == item.owner, "a machine is kept with its subject");
                let mut next = 0;
                for track in &runner.tracks {
                    let count = states[track.state].mixture.clips.len();
                    invariant!(track.voices == (next..next + count), "the voices lie in the order of their tracks");
                    invariant!(time < track.until, "a segment that has ended has been left");
                    invariant!(runner.tracks.len() == 1 || track.fade.is_some(), "several states play only in a fade");
                    next += count;
                }
                invariant!(next == voices.list.len(), "each voice has a track");
                let has_track = |id: u32| runner.tracks.iter().any(|track| track.id == id);
                invariant!(voices.open.iter().all(|&(id, _)| has_track(id)), "an open window has a track");
                let is_awake = item.value.is_listed || playback.watch.has_news(item.owner);
                let is_held = runner.next_instant() == FOREVER || layer.is(crate::layer::state::FROZEN);
                invariant!(
                    is_awake || is_held || waiting.contains(&runner.slot()),
                    "a machine waits for its next instant"
                );
            }
        }
        let layers = playback.layers.iter().filter(|(_, layer)| layer.voices().is_some());
        invariant!(layers.count() == running, "each layer of voices has a machine");
    }
}
