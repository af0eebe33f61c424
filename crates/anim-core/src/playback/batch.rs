//! Changing many layers of one subject at once.
//!
//! The entries of a layer are found by a walk over their stacks. On a deep stack the changes
//! wait for a [`flush`](Playback::flush) instead, which makes them all in one walk.

use super::state::Playback;
use crate::layer::Timing;

impl Playback {
    /// [`refresh`](Self::refresh), by the next flush.
    #[inline]
    pub(super) fn refresh_soon(&mut self, slot: u32) {
        if !self.postpone_refresh(slot) {
            self.refresh(slot);
        }
    }

    /// Leaves the refresh of a layer to the next flush if its stack is deep, and says whether it has.
    #[inline(always)]
    pub(super) fn postpone_refresh(&mut self, slot: u32) -> bool {
        let layer = &self.layers[slot];
        let waits = layer.sequence().is_none() && self.stacks.is_deep(layer.owner);
        if waits {
            self.scratch.stale.push(slot);
        }
        waits
    }

    /// [`discard`](Self::discard), but its entries may stay until the next flush. Nothing may read them meanwhile.
    #[inline]
    pub(super) fn discard_soon(&mut self, slot: u32) {
        let owner = self.layers[slot].owner;
        if self.stacks.is_deep(owner) {
            self.scratch.littered.push(owner);
            self.forget(slot);
        } else {
            self.discard(slot);
        }
    }

    #[inline]
    pub(super) fn flush(&mut self) {
        if !self.scratch.littered.is_empty() {
            self.remove_litter();
        }
        if !self.scratch.stale.is_empty() {
            self.refresh_stale();
        }
    }

    #[inline(never)]
    fn remove_litter(&mut self) {
        let littered = &mut self.scratch.littered;
        littered.sort_unstable();
        littered.dedup();
        for owner in littered.drain(..) {
            self.stacks.remove_entries(owner, |header| self.layers.get(header.layer).is_none());
        }
    }

    #[inline(never)]
    fn refresh_stale(&mut self) {
        let mut stale = core::mem::take(&mut self.scratch.stale);
        stale.sort_unstable_by_key(|&slot| (self.layers[slot].owner, slot));
        let mut wakes = core::mem::take(&mut self.scratch.wakes);
        for slots in stale.chunk_by(|&a, &b| self.layers[a].owner == self.layers[b].owner) {
            let (first, timing_of) = (wakes.len(), |slot| Timing::new(&self.layers[slot], &self.clocks));
            wakes.extend(slots.iter().map(|&slot| timing_of(slot).wake()));
            self.stacks.edit_all(self.layers[slots[0]].owner, |joint, entry| {
                if let Ok(index) = slots.binary_search(&entry.header().layer) {
                    let mut timing = timing_of(slots[index]);
                    timing.write(joint, entry);
                    wakes[first + index] = wakes[first + index].or_sooner(timing.wake());
                }
            });
        }
        self.refreshes.add(stale.len());
        stale.drain(..).zip(wakes.drain(..)).for_each(|(slot, wake)| self.reschedule(slot, wake));
        (self.scratch.stale, self.scratch.wakes) = (stale, wakes);
    }
}
