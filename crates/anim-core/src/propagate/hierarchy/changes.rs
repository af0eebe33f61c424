//! The list of world transforms that changed, kept as one bit for each slot.

use core::mem::take;

use super::level::{count, positions};
use super::{Hierarchy, NodeId, WORD};
use crate::GlobalTransform;
use crate::support::ones;

impl Hierarchy {
    /// The nodes that are new or whose world transform got other bits in the last
    /// [`propagate`](Self::propagate), in the order of [`NodeId::index`].
    #[inline]
    pub fn changes(&self) -> impl Iterator<Item = (NodeId, &GlobalTransform)> {
        let id = self.links.nodes.handles();
        positions(&self.changed, |&bits| bits).map(move |slot| (id(slot as u32), self.placed_world(slot)))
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
        let mut wanted = u64::MAX << (first % WORD);
        for (word, &bits) in self.changed.iter().enumerate().skip(first / WORD) {
            let (start, bits) = (word * WORD, bits & core::mem::replace(&mut wanted, u64::MAX));
            if let Some(all) = (bits == u64::MAX).then(|| worlds.get_mut(start - first..start - first + WORD)).flatten()
            {
                for (world, place) in all.iter_mut().zip(&self.places[start..]) {
                    *world = self.levels[place.depth as usize].worlds[place.row as usize];
                }
                continue;
            }
            for slot in ones(bits).map(|bit| start + bit) {
                let Some(world) = worlds.get_mut(slot - first) else { return Some(slot) };
                *world = *self.placed_world(slot);
            }
        }
        None
    }

    #[inline]
    fn placed_world(&self, slot: usize) -> &GlobalTransform {
        let place = self.places[slot];
        &self.levels[place.depth as usize].worlds[place.row as usize]
    }

    /// Moves the changes of a pass from the levels into the list.
    pub(super) fn list_changes(&mut self) {
        let changed_levels = self.changed_depths.iter().map(|&depth| &self.levels[depth as usize]);
        let total: usize = changed_levels.map(|level| count(&level.flags, |flags| flags.changed)).sum();
        self.changed.clear();
        let mostly = total * 2 > self.len();
        if mostly {
            // Then it is less work to start from all the nodes, and strike out those that are the same.
            self.changed.extend(self.locals.live_words());
            self.changed_depths.clear();
            self.changed_depths.extend(0..self.levels.len() as u32);
        } else {
            self.changed.resize(self.places.len().div_ceil(WORD), 0);
        }
        for depth in self.changed_depths.drain(..) {
            let level = &mut self.levels[depth as usize];
            for (flags, slots) in level.flags.iter_mut().zip(level.slots.chunks(WORD)) {
                let rows = take(&mut flags.changed) ^ if mostly { flags.live } else { 0 };
                for slot in ones(rows).map(|row| slots[row] as usize) {
                    self.changed[slot / WORD] ^= 1 << (slot % WORD);
                }
            }
        }
    }
}
