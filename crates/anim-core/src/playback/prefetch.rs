//! Asking for the memory of layers ahead of a walk over them. Nothing here changes a result.
//!
//! A layer leads to its entries and its sequence by chains of pointers. Each function takes some later layers one link
//! further in each of its rounds, and so waits for all of them at once and not for one after the other.

use super::change::{Cause, PendingChange};
use super::state::{BATCH, Playback};
use crate::layer::{Layer, SequenceState, state};
use crate::support::{Handle, LayerId, prefetch, prefetch_whole};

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

/// How many steps of a slow walk give one link time to arrive.
const LEAD: usize = 2;

/// The item that a walk at `index` will come to in the time that so many `links` take. At the start, those before it too.
#[inline(always)]
fn later<T>(list: &[T], index: usize, links: usize) -> &[T] {
    let at = index + links * LEAD;
    if index == 0 { &list[..list.len().min(at + 1)] } else { list.get(at..=at).unwrap_or_default() }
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
        for index in layers(0).filter_map(|layer| self.stacks.spawned(layer.owner)) {
            self.stacks
                .instances
                .instance(index)
                .stack
                .0
                .iter()
                .take(2)
                .for_each(|entry| prefetch_whole(&entry.header));
        }
        let sequences = layers(0).filter(|layer| layer.is(state::PENDING)).filter_map(Layer::sequence);
        if sequences.clone().map(prefetch_whole).count() != 0 {
            sequences.clone().for_each(|sequence| prefetch_whole(&*sequence.score));
            sequences.for_each(|sequence| prefetch(&sequence.score.cues, sequence.cues_played.into()));
        }
    }

    /// For a walk that edits the entries of each layer. That takes long enough to wait for memory meanwhile, so each
    /// step takes a few later layers one link further.
    #[inline]
    pub(super) fn prefetch_entries<T>(&self, list: &[T], index: usize, slot_of: impl Fn(&T) -> u32) {
        let (targets, slots) = (&self.stacks.targets, |links| later(list, index, links).iter().map(&slot_of));
        let layers = |links| slots(links).filter_map(|slot| self.layers.get(slot));
        let target_of = |layer: &Layer| (!layer.owner.is_instance()).then(|| layer.owner.slot());
        for slot in slots(4) {
            self.layers.prefetch_handle(slot);
            let Some(layer) = self.layers.get(slot) else { continue };
            target_of(layer).into_iter().for_each(|target| targets.prefetch_place(target));
            layer.sequence().into_iter().for_each(prefetch_whole);
        }
        for layer in layers(3) {
            target_of(layer).into_iter().for_each(|target| targets.prefetch_bottom(target));
            layer.sequence().into_iter().for_each(|sequence| prefetch_whole(&*sequence.score));
        }
        for layer in layers(2) {
            target_of(layer).into_iter().for_each(|target| targets.prefetch_lowest(target));
            layer.sequence().into_iter().for_each(|sequence| self.prefetch_boundary(layer, sequence));
        }
    }

    /// For the walk over the agenda, after [`prefetch_entries`](Self::prefetch_entries).
    #[inline]
    pub(super) fn prefetch_finish(&self, agenda: &[PendingChange], index: usize) {
        let finishing = agenda.get(index + LEAD).filter(|change| change.cause() == Cause::Finished);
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
