//! The list of world transforms that changed, kept as one bit for each slot.

use core::ops::Range;

use super::batches::{Batches, LONGEST_BATCH};
use super::level::positions;
use super::links::NodeId;
use super::sizes::{PAGES_AHEAD, WORD};
use super::tree::{Hierarchy, Place};
use crate::math::GlobalTransform;
use crate::simd::LANES;
use crate::support::{ones, prefetch, prefetch_item, prefetch_whole};

/// Both sides of a copy mostly go on where they left off, so this far ahead is worth fetching.
const COPIES_AHEAD: usize = 32;
/// For each this many slots, a copy decides anew whether the changes are dense or scattered.
const STRETCH: usize = 4096;

impl Hierarchy {
    /// The nodes that are new or whose world transform got other bits in the last
    /// [`propagate`](Self::propagate), in the order of [`NodeId::index`].
    #[inline]
    pub fn changes(&self) -> impl Iterator<Item = (NodeId, &GlobalTransform)> {
        let id = self.links.nodes.handles();
        positions(&self.changed, |&bits| bits).map(move |slot| (id(slot as u32), self.placed_world(slot)))
    }

    /// The number of [`changes`](Self::changes).
    pub fn change_count(&self) -> usize {
        self.change_count
    }

    /// The [`changes`](Self::changes) of all passes since the last [`mark_changes_read`](Self::mark_changes_read),
    /// each node once. For a host that may propagate more than once for each upload.
    pub fn unread_changes(&self) -> impl Iterator<Item = (NodeId, &GlobalTransform)> {
        positions(&self.unread, |&bits| bits).map(|slot| (self.id(slot as u32), self.placed_world(slot)))
    }

    /// Empties [`unread_changes`](Self::unread_changes).
    pub fn mark_changes_read(&mut self) {
        self.unread.fill(0);
    }

    /// Has the next [`propagate`](Self::propagate) list every node as changed. Call it after going back to a
    /// clone, since your copies of the world transforms are then from another time.
    pub fn mark_all_changed(&mut self) {
        self.republish = true;
    }

    /// Copies the [`changes`](Self::changes) into an array of the host's, where `worlds[i]` stands for
    /// the node with index `first + i`. Other entries are not touched.
    ///
    /// Returns the index of the first change past the end of `worlds`, so that storage in many pieces
    /// can skip those without any.
    ///
    /// ```
    /// use anim_core::{GlobalTransform, Hierarchy, Serial, Transform};
    ///
    /// let mut tree = Hierarchy::new();
    /// let node = tree.insert(Transform::from_position([0.0, 3.0, 0.0]), None)?;
    /// tree.propagate(&Serial);
    /// let mut worlds = [GlobalTransform::IDENTITY; 8];
    /// assert_eq!(tree.copy_changes(0, &mut worlds), None);
    /// assert_eq!(worlds[node.index()].translation().y, 3.0);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn copy_changes(&self, first: usize, worlds: &mut [GlobalTransform]) -> Option<usize> {
        let end = first.saturating_add(worlds.len());
        let mut start = first;
        while start < end.min(self.changed.len() * WORD) {
            let stop = end.min((start / STRETCH + 1) * STRETCH);
            self.copy_stretch(start, &mut worlds[start - first..stop - first]);
            start = stop;
        }
        self.changed_in(end..usize::MAX).next()
    }

    /// [`copy_changes`](Self::copy_changes) for an array in any order: `worlds[i]` stands for the node
    /// with index `index_of(i)`.
    pub fn gather_changes(&self, index_of: impl Fn(usize) -> usize, worlds: &mut [GlobalTransform]) {
        let mut pairs = [(0, 0); LONGEST_BATCH];
        for (part, worlds) in worlds.chunks_mut(LONGEST_BATCH).enumerate() {
            let mut count = 0;
            for entry in 0..worlds.len() {
                let slot = index_of(part * LONGEST_BATCH + entry);
                pairs[count] = (slot, entry);
                count += self.changed.get(slot / WORD).map_or(0, |bits| (bits >> (slot % WORD) & 1) as usize);
                prefetch(&self.places, slot);
            }
            self.copy_scattered(pairs[..count].iter().copied(), worlds);
        }
    }

    /// Takes pairs of a slot and an entry of `worlds`, few enough to be fetched together.
    #[inline]
    fn copy_scattered(&self, pairs: impl Iterator<Item = (usize, usize)> + Clone, worlds: &mut [GlobalTransform]) {
        pairs.clone().for_each(|(slot, entry)| {
            prefetch_item(worlds, entry);
            prefetch_whole(self.placed_world(slot));
        });
        pairs.for_each(|(slot, entry)| worlds[entry] = *self.placed_world(slot));
    }

    fn copy_stretch(&self, first: usize, worlds: &mut [GlobalTransform]) {
        let slots = first..first + worlds.len();
        let (mut words, mut count) = ([0; STRETCH / WORD], 0);
        for (word, (_, bits)) in words.iter_mut().zip(self.changed_words(slots.clone())) {
            (*word, count) = (bits, count + bits.count_ones() as usize);
        }
        if count == worlds.len() {
            let parts = worlds.chunks_mut(WORD).zip(self.places[slots].chunks(WORD));
            return parts.for_each(|(worlds, places)| self.copy_all(places, worlds));
        }
        let (mut batches, start) = (Batches::new(), first / WORD * WORD);
        while let Some(batch) = batches.next(&words[..(slots.end - start).div_ceil(WORD)], |&bits| bits) {
            let slots = batch.iter().map(|&position| start + position as usize);
            self.copy_scattered(slots.map(|slot| (slot, slot - first)), worlds);
        }
    }

    #[inline]
    fn copy_all(&self, places: &[Place], worlds: &mut [GlobalTransform]) {
        let far = PAGES_AHEAD / size_of::<GlobalTransform>();
        prefetch(worlds, far);
        prefetch(places, 4 * WORD);
        prefetch(&self.levels[places[0].depth as usize].worlds, places[0].row as usize + far);
        for (world, place) in worlds.iter_mut().zip(places) {
            let source = &self.levels[place.depth as usize].worlds;
            prefetch(source, place.row as usize + COPIES_AHEAD);
            prefetch(core::slice::from_ref(world), COPIES_AHEAD);
            *world = source[place.row as usize];
        }
    }

    /// The first slot and the bits of each word, cut down to a range of slots.
    #[inline]
    fn changed_words(&self, slots: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        (slots.start / WORD..self.changed.len().min(slots.end.div_ceil(WORD))).map(move |word| {
            let start = word * WORD;
            let from = |slot: usize| u64::MAX.unbounded_shl(slot.saturating_sub(start).min(WORD) as u32);
            (start, self.changed[word] & from(slots.start) & !from(slots.end))
        })
    }

    #[inline]
    fn changed_in(&self, slots: Range<usize>) -> impl Iterator<Item = usize> {
        self.changed_words(slots).flat_map(|(start, bits)| ones(bits).map(move |bit| start + bit))
    }

    #[inline]
    fn placed_world(&self, slot: usize) -> &GlobalTransform {
        let place = self.places[slot];
        &self.levels[place.depth as usize].worlds[place.row as usize]
    }

    /// Moves the `total` changes of a pass from the levels into the list.
    pub(super) fn list_changes(&mut self, total: usize) {
        self.changed.clear();
        self.change_count = total;
        let mostly = total * 2 > self.len();
        if mostly {
            // Then it is less work to start from all the nodes, and strike out those that are the same.
            self.changed.extend(self.locals.live_words());
            self.changed_depths.clear();
            self.changed_depths.extend(0..self.levels.len() as u32);
        } else {
            self.changed.resize(self.places.len().div_ceil(WORD), 0);
        }
        let mut batches = Batches::new();
        for depth in self.changed_depths.drain(..) {
            let level = &mut self.levels[depth as usize];
            while let Some(rows) =
                batches.next(&level.flags, |flags| flags.changed ^ if mostly { flags.live } else { 0 })
            {
                rows.iter().for_each(|&row| prefetch(&level.groups, row as usize / LANES));
                for slot in rows.iter().map(|&row| level.slot(row as usize) as usize) {
                    self.changed[slot / WORD] ^= 1 << (slot % WORD);
                    prefetch(&self.places, slot);
                }
            }
            level.flags.iter_mut().for_each(|flags| flags.changed = 0);
        }
        if core::mem::take(&mut self.republish) {
            self.changed.iter_mut().zip(self.locals.live_words()).for_each(|(changed, live)| *changed = live);
            self.change_count = self.len();
        }
        self.unread.resize(self.changed.len(), 0);
        if self.change_count != 0 {
            self.unread.iter_mut().zip(&self.changed).for_each(|(unread, changed)| *unread |= changed);
        }
    }
}
