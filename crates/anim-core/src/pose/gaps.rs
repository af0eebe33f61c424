//! The room that despawned instances leave between the others, which any rig that fits can take.

use alloc::collections::{BTreeMap, BTreeSet};
use core::ops::Range;

use super::slot::InstanceSlot;
use crate::support::clone_map;

/// How many gaps with enough joints are tried for enough palette entries, before the largest is.
const TRIES: usize = 16;

/// The runs of empty slots. Each is followed by a taken slot, and has all the room between its two neighbours.
#[derive(Debug, Default)]
pub(super) struct Gaps {
    /// The end of each run, by its first slot.
    runs: BTreeMap<usize, usize>,
    /// The room of each run in the two buffers, and its first slot.
    by_room: BTreeSet<(usize, usize, usize)>,
}

impl Clone for Gaps {
    fn clone(&self) -> Self {
        Self { runs: self.runs.clone(), by_room: self.by_room.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        clone_map(&mut self.runs, &source.runs);
        if self.by_room != source.by_room {
            self.by_room.clone_from(&source.by_room);
        }
    }
}

/// Where the room for the slot `index` starts in the two buffers, if the slot before it is taken.
pub(super) fn starts(slots: &[InstanceSlot], index: usize) -> (usize, usize) {
    slots[..index].last().map_or((0, 0), |before| (before.world.end, before.palette.end))
}

fn room(slots: &[InstanceSlot], run: &Range<usize>) -> (usize, usize, usize) {
    let ((world, palette), after) = (starts(slots, run.start), &slots[run.end]);
    (after.world.start - world, after.palette.start - palette, run.start)
}

impl Gaps {
    /// Takes out a tight run that has this much room.
    pub(super) fn take_fitting(
        &mut self,
        slots: &[InstanceSlot],
        joints: usize,
        palette_len: usize,
    ) -> Option<Range<usize>> {
        let mut tried = self.by_room.range((joints, palette_len, 0)..).take(TRIES).chain(self.by_room.last());
        let &(.., first) = tried.find(|room| room.0 >= joints && room.1 >= palette_len)?;
        self.take(slots, first)
    }

    /// Takes out the runs on both sides of a slot, and gives the one run that they make with it.
    pub(super) fn take_around(&mut self, slots: &[InstanceSlot], index: usize) -> Range<usize> {
        let before = self.runs.range(..index).next_back().filter(|&(_, &end)| end == index).map(|(&first, _)| first);
        let start = before.and_then(|first| self.take(slots, first)).map_or(index, |run| run.start);
        start..self.take(slots, index + 1).map_or(index + 1, |run| run.end)
    }

    pub(super) fn insert(&mut self, slots: &[InstanceSlot], run: Range<usize>) {
        if !run.is_empty() {
            self.by_room.insert(room(slots, &run));
            self.runs.insert(run.start, run.end);
        }
    }

    fn take(&mut self, slots: &[InstanceSlot], first: usize) -> Option<Range<usize>> {
        let run = first..self.runs.remove(&first)?;
        self.by_room.remove(&room(slots, &run));
        Some(run)
    }

    /// Whether just the empty slots are listed, in runs that are as long as they can be.
    #[cfg(feature = "validate")]
    pub(super) fn match_slots(&self, slots: &[InstanceSlot]) -> bool {
        let runs = || self.runs.iter().map(|(&first, &end)| first..end);
        runs().flatten().eq((0..slots.len()).filter(|&index| slots[index].instance.is_none()))
            && runs().all(|run| slots.get(run.end).is_some_and(|after| after.instance.is_some()))
            && runs().map(|run| room(slots, &run)).collect::<BTreeSet<_>>() == self.by_room
    }
}
