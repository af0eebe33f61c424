//! Whether a slot is to be evaluated.

use core::mem::take;

use super::slot::InstanceSlot;
use crate::time::{Ticks, UpdatePhase};

/// All that a pose needs of a slot to cut its jobs. The jobs never write here, so the calling thread
/// does not have to fetch the slots from the caches of the others.
#[derive(Clone, Debug)]
pub(super) struct DirtyState {
    /// The [bits](crate::advance::Clocks::bit) of the clocks of its moving layers.
    clocks: u64,
    phase: UpdatePhase,
    pub(super) joints: u32,
    /// The slot may have changed since the latest pose.
    pub(super) touched: bool,
    dirty: bool,
    /// Whether the pose in hand evaluates it.
    pub(super) due: bool,
}

impl DirtyState {
    pub(super) fn new(joints: usize) -> Self {
        Self { clocks: 0, phase: UpdatePhase::ALWAYS, joints: joints as u32, touched: true, dirty: false, due: false }
    }

    /// Sets `due`, given the clocks that have moved.
    #[inline]
    pub(super) fn decide(&mut self, slot: &mut InstanceSlot, ticks: Ticks, clocks_moved: u64) {
        let new = take(&mut self.touched) && self.catch_up(slot);
        self.dirty |= self.clocks & clocks_moved != 0;
        self.due = new || self.dirty && self.phase.includes(ticks);
        self.dirty &= !self.due;
    }

    /// Says whether the slot has an instance that has never been evaluated.
    fn catch_up(&mut self, slot: &mut InstanceSlot) -> bool {
        let Some(instance) = &mut slot.instance else {
            (self.clocks, self.dirty) = (0, false);
            return false;
        };
        if take(&mut instance.edited) {
            self.clocks = instance.moving_clocks();
        }
        self.dirty |= take(&mut instance.dirty);
        self.phase = instance.phase;
        instance.new
    }
}
