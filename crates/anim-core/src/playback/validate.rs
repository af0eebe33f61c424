//! The invariants that tie layers to their clocks and their schedule.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::stacks::StackRef;
use super::state::{Playback, Scratch, frame_of};
use crate::layer::{ACTIVE, Membership, Source, Timing, state};
use crate::support::invariant;

impl Playback {
    pub(crate) fn validate(&self) {
        self.layers.validate();
        self.signals.validate();
        self.stacks.validate(&frame_of!(self));
        let layers = self.layers.iter().flat_map(|(_, layer)| [Some(layer.clock), layer.fade().map(|fade| fade.clock)]);
        self.clocks.validate(layers.flatten().chain(self.signals.slab.iter().map(|(_, signal)| signal.clock)));

        let waiting: BTreeMap<_, _> = self.schedule.waiting().collect();
        for (&slot, &clock) in &waiting {
            invariant!(self.is_live(slot) && self.layers[slot].clock == clock, "a layer waits on its own clock");
        }
        for (slot, layer) in self.layers.iter().filter(|&(slot, _)| self.is_live(slot)) {
            let mut timing = Timing::new(layer, &self.clocks);
            invariant!(self.next_start(slot).is_none(), "a step whose time has come has started");
            if let Some(sequence) = layer.sequence() {
                invariant!(sequence.unshown.is_none(), "a step that has started is in the stacks");
                invariant!(layer.is(state::PENDING) == sequence.next_cue().is_some(), "a sequence waits for its cues");
                let mut leaves = Vec::new();
                timing.list_steps(&mut leaves);
                let active = self.stacks.entries_of(layer.owner, slot).map(|entry| entry.header());
                let mut active = active.filter(|header| header.has(ACTIVE));
                invariant!(
                    active.all(|header| leaves.contains(&header.step)),
                    "just the steps that have an effect are active"
                );
                let has_memory =
                    |(stack, is_slot): (StackRef, bool)| is_slot || sequence.kept.get(stack.key()).is_some();
                let is_remembered =
                    sequence.score.claims.is_empty() || self.stacks.stacks_reached(layer).all(has_memory);
                invariant!(is_remembered, "each stack of a sequence has a memory");
            }
            let is_due = timing.is_fading || timing.next_boundary().is_some();
            if let Some(Membership { group, is_muted }) = layer.details.as_ref().and_then(|details| details.group) {
                let group = self.layers.get(group).filter(|group| group.is_group() && group.owner == layer.owner);
                invariant!(group.is_some(), "a member has a group on its own subject");
                invariant!(
                    group.is_some_and(|group| is_muted == (group.weight == 0.0)),
                    "members are muted with their group"
                );
            }
            if let Source::Clip(excerpt, open) = layer.source() {
                let (time, windows) =
                    (excerpt.start() + layer.time(&self.clocks), excerpt.clip.0.windows.iter().zip(open));
                invariant!(
                    windows.filter(|(_, open)| **open).all(|(window, _)| (window.start..=window.end).contains(&time)),
                    "playback is inside an open window"
                );
            }
            invariant!(!is_due || waiting.contains_key(&slot), "a layer that has a boundary ahead waits for it");
        }
        invariant!(
            self.layers.iter().filter(|(_, layer)| layer.is_hidden()).count() == self.hidden_count,
            "hidden layers are counted"
        );
        let committing = self.layers.iter().filter(|(_, layer)| layer.is(state::COMMITTING)).count();
        let listed = self.committing.iter().filter(|&&id| self.layers.find(id).is_ok()).count();
        invariant!(listed == committing, "each layer that waits to commit is listed");
        invariant!(listed + self.stale_commits == self.committing.len(), "the commits that are gone are counted");
        let Scratch { agenda, follow_ups, switches, rewound, starts, losers, stale, littered, .. } = &self.scratch;
        let left = agenda.len()
            + follow_ups.len()
            + switches.len()
            + rewound.len()
            + starts.len()
            + losers.len()
            + stale.len()
            + littered.len();
        invariant!(left == 0, "no work is left over between calls");
    }
}
