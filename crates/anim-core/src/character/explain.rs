//! Asking a machine where it is, and why.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::runner::{Arrival, Runner};
use super::store::Characters;
use crate::error::{MisfitKind, Result};
use crate::layer::Owner;
use crate::playback::{MachineExplanation, Playback, PlayingClip};
use crate::support::LayerId;

impl Characters {
    fn runners(&self, playback: &Playback, owner: Owner) -> &[Runner] {
        self.machines.get(owner, playback.stacks.subject(owner)).map_or(&[], |machines| &machines.runners)
    }

    fn runner(&self, playback: &Playback, layer: LayerId) -> Result<&Runner> {
        let runners = self.runners(playback, playback.layers[playback.find_layer(layer)?].owner);
        runners
            .iter()
            .find(|runner| runner.layer == layer)
            .ok_or(MisfitKind::WrongKindOfLayer.error("the layer is no state machine"))
    }

    pub(crate) fn state(&self, playback: &Playback, layer: LayerId) -> Result<&str> {
        Ok(&self.runner(playback, layer)?.current().1.name)
    }

    pub(crate) fn explain(&self, playback: &Playback, layer: LayerId) -> Result<MachineExplanation> {
        Ok(self.runner(playback, layer)?.explain(playback))
    }

    pub(crate) fn explain_all(&self, playback: &Playback, owner: Owner) -> Vec<MachineExplanation> {
        self.runners(playback, owner).iter().filter_map(|runner| self.explain(playback, runner.layer).ok()).collect()
    }
}

impl Runner {
    fn explain(&self, playback: &Playback) -> MachineExplanation {
        let (time, states) = (playback.time_at(self.slot(), playback.clocks.real), &self.machine.0.states);
        let ((track, state), Arrival { time: entered, from, rule }) = (self.current(), self.arrival);
        let voices = playback.layers[self.slot()].voices().map_or(&[][..], |voices| &voices.list);
        let clips = self.tracks.iter().flat_map(|track| {
            voices[track.voices.clone()].iter().map(|voice| PlayingClip {
                state: states[track.state].name.to_string(),
                clip: voice.clip.name().into(),
                weight: voice.shown_weight * voice.fade_factor(time),
                time: voice.line.clip_time(time).seconds(),
            })
        });
        let otherwise = if from.is_some() { "it was forced" } else { "it is the first state" };
        MachineExplanation {
            layer: self.layer,
            state: state.name.to_string(),
            seconds: (time - entered).seconds(),
            phase: track.share_played(state, time),
            from: from.map(|from| states[from].name.to_string()),
            why: rule.map_or_else(|| otherwise.into(), |rule| self.machine.0.why(rule)),
            clips: clips.collect(),
        }
    }
}
