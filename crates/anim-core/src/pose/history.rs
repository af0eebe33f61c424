//! What an instance showed a frame ago, for motion vectors.
//!
//! A frame is a tick with a pose. A value is saved only when it is about to be replaced, along with the tick on
//! which that was. If that is not the latest frame, the value has not changed since, and is its own past.

use alloc::vec::Vec;
use core::ops::Range;

use crate::math::GlobalTransform;
use crate::support::clone_in_place;

#[derive(Debug)]
pub(super) struct History {
    /// The palettes of all skins before the frame `palettes_replaced_on`.
    pub(super) palettes: Vec<GlobalTransform>,
    pub(super) palettes_replaced_on: Option<u64>,
    /// The placement at the latest pose, and the one before the frame `placement_replaced_on`.
    pub(super) placement: GlobalTransform,
    pub(super) old_placement: GlobalTransform,
    pub(super) placement_replaced_on: Option<u64>,
    /// The next pose has nothing to do with the one before it.
    pub(super) is_cut_pending: bool,
    pub(super) cut_on: Option<u64>,
}

clone_in_place!(History {
    palettes,
    palettes_replaced_on,
    placement,
    old_placement,
    placement_replaced_on,
    is_cut_pending,
    cut_on
});

impl History {
    pub(super) fn new(placement: GlobalTransform, palette_len: usize) -> Self {
        Self {
            palettes: Vec::with_capacity(palette_len),
            palettes_replaced_on: None,
            placement,
            old_placement: placement,
            placement_replaced_on: None,
            is_cut_pending: false,
            cut_on: None,
        }
    }

    /// Makes the next frame its own past.
    pub(super) fn cut(&mut self) {
        self.is_cut_pending = true;
    }

    /// Takes in what the host has done since the latest pose.
    pub(super) fn catch_up(&mut self, placement: &GlobalTransform, tick: u64) {
        if core::mem::take(&mut self.is_cut_pending) {
            self.cut_on = Some(tick);
        }
        if self.placement_replaced_on.replace(tick) != Some(tick) {
            self.old_placement = self.placement;
        }
        self.placement = *placement;
    }

    /// Saves the palettes, which a pose is about to replace. A second pose of one tick keeps what the first saved.
    #[inline(never)]
    pub(super) fn save_palettes(&mut self, palettes: &[GlobalTransform], tick: u64) {
        if self.palettes_replaced_on.replace(tick) != Some(tick) {
            self.palettes.clear();
            self.palettes.extend_from_slice(palettes);
        }
    }

    /// Forgets the entries of a skin that has been removed.
    pub(super) fn remove_entries(&mut self, entries: Range<usize>) {
        if entries.end <= self.palettes.len() {
            self.palettes.drain(entries);
        }
    }

    /// Some entries of the palettes before the latest frame, unless they are their own past.
    pub(super) fn palette(&self, entries: Range<usize>, latest: u64) -> Option<&[GlobalTransform]> {
        self.palettes.get(entries).filter(|_| self.palettes_replaced_on == Some(latest) && self.cut_on != Some(latest))
    }

    /// The placement before the latest frame.
    pub(super) fn placement(&self, latest: u64) -> GlobalTransform {
        let has_moved = self.placement_replaced_on == Some(latest) && self.cut_on != Some(latest);
        if has_moved { self.old_placement } else { self.placement }
    }
}
