//! Playing a sequence: which of its steps are in the stacks, and what each stack remembers of the others.

use alloc::vec::Vec;

use super::stacks::{Row, StackRef, WantedSteps};
use super::state::Playback;
use crate::channel::Channel;
use crate::layer::{CAPTURES, LayerEntry, SequenceState, Timing, Wake, state};
use crate::support::Flicks;

/// The moment that the entries of a sequence are to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Showing {
    /// The time of its clock.
    Now,
    /// Its next cue, whose step is about to capture.
    NextCue,
}

impl Playback {
    /// Takes the places of a new sequence in its stacks, and gives each a memory.
    pub(super) fn add_sequence(&mut self, slot: u32) {
        let Some(sequence) = self.layers[slot].sequence_mut() else { return };
        let mut kept = core::mem::take(&mut sequence.kept);
        let layer = &self.layers[slot];
        let Some(sequence) = layer.sequence() else { return };
        for &leaf in &sequence.score.anchors {
            self.stacks.insert(layer, &LayerEntry::of_leaf(sequence, slot, layer.clock, leaf));
        }
        if !sequence.score.claims.is_empty() {
            self.stacks
                .stacks_reached(layer)
                .for_each(|(stack, _)| kept.open(stack.key(), &sequence.score, Vec::new()));
        }
        let has_cues = sequence.next_cue().is_some();
        self.layers[slot].set(state::PENDING, has_cues);
        self.edit_sequence(slot, |sequence| sequence.kept = kept);
    }

    /// Makes the entries of a sequence show a moment, in all its stacks or `only` one.
    #[inline]
    pub(super) fn show_sequence(&mut self, slot: u32, showing: Showing, only: Option<Row>) -> Option<Wake> {
        if let Some(leaf) = self.layers[slot].sequence_mut()?.unshown.take() {
            let (wake, has_effect) = self.show_with(slot, Showing::Now, Some(leaf), None)?;
            if has_effect && showing == Showing::Now {
                return Some(wake);
            }
        }
        Some(self.show_with(slot, showing, None, only)?.0)
    }

    /// The same with a `fresh` leaf, which has just captured. That goes into the stacks even if it has no effect,
    /// and the result says whether it has.
    fn show_with(
        &mut self,
        slot: u32,
        showing: Showing,
        fresh: Option<u16>,
        only: Option<Row>,
    ) -> Option<(Wake, bool)> {
        let mut kept = core::mem::take(&mut self.layers[slot].sequence_mut()?.kept);
        let (layer, leaves) = (&self.layers[slot], &mut self.scratch.leaves);
        let (sequence, mut timing) = (layer.sequence()?, Timing::new(layer, &self.clocks));
        if showing == Showing::NextCue {
            timing = timing.at_next_cue();
        }
        timing.list_steps(leaves);
        let mut has_effect = true;
        if let Some(leaf) = fresh
            && let Err(index) = leaves.binary_search_by_key(&sequence.rank(leaf), |&leaf| sequence.rank(leaf))
        {
            leaves.insert(index, leaf);
            has_effect = false;
        }
        let wanted = WantedSteps { slot, layer, sequence, leaves, fresh };
        self.stacks.show_steps(&wanted, only, &mut kept, &mut timing, &mut self.scratch.steps);
        let (wake, is_opaque, latest_leaf) = (timing.wake(), timing.is_opaque(), leaves.last().copied());
        let sequence = self.layers[slot].sequence_mut()?;
        core::mem::swap(&mut sequence.kept, &mut kept);
        (sequence.is_opaque, sequence.latest_leaf) = (is_opaque, latest_leaf.unwrap_or(0));
        Some((wake, has_effect))
    }

    /// Lists the entry that the next cue of a sequence starts in each stack.
    pub(super) fn list_cue(&self, slot: u32, starts: &mut Vec<(StackRef, LayerEntry)>) {
        for (stack, is_slot) in self.stacks.stacks_reached(&self.layers[slot]) {
            starts.extend(self.cue_entry(slot, stack, is_slot).map(|entry| (stack, entry)));
        }
    }

    fn cue_entry(&self, slot: u32, stack: StackRef, is_slot: bool) -> Option<LayerEntry> {
        let (layer, sequence) = (&self.layers[slot], self.layers[slot].sequence()?);
        let mut entry = LayerEntry::of_leaf(sequence, slot, layer.clock, sequence.next_cue()?.1);
        sequence.kept.get(stack.key())?.apply_losses(&mut entry);
        if is_slot { entry.for_slot() } else { Some(entry) }
    }

    /// Notes what the entry of a step has captured at a stack.
    pub(super) fn remember(&mut self, stack: StackRef, entry: &LayerEntry) {
        self.edit_sequence(entry.header.layer, |sequence| {
            if let Some(memory) = sequence.kept.get_mut(stack.key()) {
                memory.remember(&sequence.score, entry);
            }
        });
    }

    /// Counts the next cue as played, and gives its leaf, which has yet to go into the stacks.
    pub(super) fn pass_cue(&mut self, slot: u32) -> Option<u16> {
        let sequence = self.layers[slot].sequence_mut()?;
        let (_, leaf) = sequence.next_cue()?;
        sequence.cues_played += 1;
        let has_more = sequence.next_cue().is_some();
        self.layers[slot].set(state::PENDING, has_more);
        Some(leaf)
    }

    /// Puts a leaf that has captured into the stacks as they were at that instant, if one waits for that.
    pub(super) fn show_started(&mut self, slot: u32, instant: Flicks) {
        if let Some(leaf) = self.layers[slot].sequence_mut().and_then(|sequence| sequence.unshown.take()) {
            self.clocks.show(instant);
            self.show_with(slot, Showing::Now, Some(leaf), None);
            self.clocks.show(self.clocks.real);
        }
    }

    /// Makes a sequence that plays on the target `root` reach a new colour slot of that. The slot goes
    /// through the steps so far from its own colour.
    pub(super) fn extend_sequence(&mut self, slot: u32, root: u32, target: u32) {
        let (layer, stack) = (&self.layers[slot], StackRef::Target(target));
        let (row, Some(sequence)) = (self.stacks.row_at(layer.owner, root, target), layer.sequence()) else { return };
        let is_known = sequence.kept.get(target).is_some()
            && self.stacks.targets.stack(target).any(|entry| entry.header().layer == slot);
        for &leaf in &sequence.score.anchors {
            let mut entry = LayerEntry::of_leaf(sequence, slot, layer.clock, leaf);
            if let Some(memory) = sequence.kept.get(root) {
                memory.apply_losses(&mut entry);
            }
            self.stacks.insert_in(row, layer, &entry);
        }
        let claims_color = !sequence.score.claim(Channel::Color).is_empty();
        if let Some(lost) = sequence.kept.get(root).filter(|_| claims_color && !is_known).map(|own| own.lost.clone()) {
            let played = sequence.cues_played;
            self.edit_sequence(slot, |sequence| sequence.kept.open(target, &sequence.score, lost));
            for cue in 0..played {
                self.edit_sequence(slot, |sequence| sequence.cues_played = cue);
                self.show_sequence(slot, Showing::NextCue, Some(row));
                if let Some(mut entry) = self.cue_entry(slot, stack, true).filter(|entry| entry.header.has(CAPTURES)) {
                    self.take_current(stack, &mut entry);
                    self.remember(stack, &entry);
                }
                let leaf = self.pass_cue(slot);
                self.show_with(slot, Showing::Now, leaf, Some(row));
            }
        }
        self.show_sequence(slot, Showing::Now, Some(row));
    }

    /// Whether newer motions have taken all that a sequence drives, at every stack.
    pub(super) fn has_lost_every_step(&self, slot: u32) -> bool {
        let layer = &self.layers[slot];
        let Some(SequenceState { score, kept, .. }) = layer.sequence() else { return false };
        !score.outlives_claims
            && self.stacks.stacks_reached(layer).all(|(stack, is_slot)| {
                let mut claims = score.claims.iter().filter(|(channel, _)| !is_slot || *channel == Channel::Color);
                kept.get(stack.key())
                    .is_none_or(|memory| claims.all(|&(channel, axes)| axes.without(memory.lost(channel)).is_empty()))
            })
    }

    #[inline]
    pub(super) fn edit_sequence(&mut self, slot: u32, edit: impl FnOnce(&mut SequenceState)) {
        if let Some(sequence) = self.layers[slot].sequence_mut() {
            edit(sequence);
        }
    }
}
