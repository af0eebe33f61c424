//! Asking for the memory of layers ahead of a walk over them. Nothing here changes a result.
//!
//! A layer leads to its entries and its sequence by chains of pointers. Each function takes a batch of layers one link
//! further in each of its rounds, and so waits for all of them at once and not for one after the other.

use super::change::{Cause, PendingChange};
use super::state::{BATCH, Playback};
use crate::layer::{Layer, SequenceState};
use crate::support::{Handle, LayerId, prefetch, prefetch_all, prefetch_whole};

/// The items of a list that are to be asked for when a walk has come to `index`: mostly none, and else a batch that
/// lies `ahead` batches on. At the start, those before it come too.
#[inline(always)]
fn coming<T>(list: &[T], index: usize, ahead: usize) -> &[T] {
    let end = list.len().min(index + (ahead + 1) * BATCH);
    match index {
        0 => &list[..end],
        _ if index.is_multiple_of(BATCH) => &list[end.min(index + ahead * BATCH)..end],
        _ => &[],
    }
}

impl Playback {
    /// For a walk that looks for the [next change](Self::next_change) of each layer, and reweighs those that fade.
    #[inline]
    pub(super) fn prefetch_cues(&self, due: &[u32], index: usize) {
        if !index.is_multiple_of(BATCH) {
            return;
        }
        let layers = |ahead| coming(due, index, ahead).iter().filter_map(|&slot| self.layers.get(slot));
        coming(due, index, 3).iter().for_each(|&slot| self.layers.prefetch(slot));
        layers(2).filter_map(|layer| layer.details.as_deref()).for_each(prefetch_whole);
        let mut has_sequences = false;
        for layer in layers(0) {
            has_sequences |= layer.sequence().map(prefetch_whole).is_some();
            if let Some(index) = self.stacks.spawned(layer.owner) {
                let stack = &self.stacks.instances.instance(index).stack.0;
                prefetch_all(&stack[..stack.len().min(4)]);
            }
        }
        if has_sequences {
            let sequences = layers(0).filter_map(Layer::sequence);
            sequences.clone().for_each(|sequence| prefetch_whole(&*sequence.score));
            sequences.for_each(|sequence| prefetch(&sequence.score.cues, sequence.cues_played.into()));
        }
    }

    /// For a walk that edits the entries of each layer, after one for their cues.
    #[inline]
    pub(super) fn prefetch_entries<T>(&self, list: &[T], index: usize, slot_of: impl Fn(&T) -> u32) {
        for batch in coming(list, index, 1).chunks(BATCH) {
            let (targets, count) = self.targets_of(batch.iter().map(&slot_of));
            self.stacks.targets.prefetch_stacks(&targets[..count]);
            let sequences = batch.iter().filter_map(|item| self.layers.get(slot_of(item)));
            for (layer, sequence) in sequences.filter_map(|layer| Some((layer, layer.sequence()?))) {
                self.prefetch_boundary(layer, sequence);
            }
        }
    }

    /// For the walk over the agenda, after [`prefetch_entries`](Self::prefetch_entries).
    #[inline]
    pub(super) fn prefetch_finish(&self, agenda: &[PendingChange], index: usize) {
        let finishing = agenda.get(index + BATCH / 4).filter(|change| change.cause() == Cause::Finished);
        if let Some(layer) = finishing.and_then(|change| self.layers.get(change.slot()))
            && !layer.owner.is_instance()
        {
            self.stacks.targets.prefetch_end(layer.owner.slot());
        }
    }

    /// For a walk that removes each layer.
    #[inline]
    pub(super) fn prefetch_removals(&self, layers: &[LayerId], index: usize) {
        coming(layers, index, 1).iter().for_each(|id| self.layers.prefetch(id.slot()));
        for batch in coming(layers, index, 0).chunks(BATCH) {
            let (targets, count) = self.targets_of(batch.iter().map(|id| id.slot()));
            self.stacks.targets.prefetch_removals(&targets[..count]);
        }
    }

    #[inline(never)]
    fn prefetch_boundary(&self, layer: &Layer, sequence: &SequenceState) {
        sequence.prefetch_steps();
        if !layer.owner.is_instance() && sequence.next_cue().is_some() {
            self.stacks.targets.prefetch_bases(layer.owner.slot(), sequence.score.channels);
        }
    }

    /// The owners of a batch of layers that are targets, and their number. It asks for the handles on its way.
    #[inline(always)]
    fn targets_of(&self, slots: impl Iterator<Item = u32>) -> ([u32; BATCH], usize) {
        let (mut targets, mut count) = ([0; BATCH], 0);
        for slot in slots {
            self.layers.prefetch_handle(slot);
            if let Some(layer) = self.layers.get(slot).filter(|layer| !layer.owner.is_instance()) {
                (targets[count], count) = (layer.owner.slot(), count + 1);
            }
        }
        (targets, count)
    }
}
