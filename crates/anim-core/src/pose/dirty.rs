//! Whether a slot is to be evaluated.

use alloc::boxed::Box;
use core::mem::take;

use super::instance::Instance;
use super::local::empty_pose;
use super::slot::InstanceSlot;
use super::space::Space;
use crate::time::{Ticks, UpdatePhase};

/// What the pose in hand does with a slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Due {
    Nothing,
    /// Puts the pose that it holds under its new placement.
    Placement,
    Everything,
}

/// What is the same for all slots in one pose.
#[derive(Clone, Copy)]
pub(super) struct PosePass {
    pub(super) ticks: Ticks,
    /// The bits of the clocks that have moved since the pose before.
    pub(super) clocks_moved: u64,
    /// The pose before was in the same tick.
    pub(super) is_repeat: bool,
}

/// All that a pose needs of a slot to cut its jobs. The jobs never write here, so the calling thread
/// does not have to fetch the slots from the caches of the others.
#[derive(Clone, Debug)]
pub(super) struct DirtyState {
    /// The [bits](crate::time::Clocks::bit) of the clocks of its moving layers.
    pub(super) clocks: u64,
    pub(super) phase: UpdatePhase,
    pub(super) joints: u32,
    /// The slot may have changed since the latest pose.
    pub(super) touched: bool,
    /// Its local pose is out of date.
    pub(super) dirty: bool,
    /// Its matrices are not under its placement.
    pub(super) moved: bool,
    /// It has a turn in every pose of this tick, so that a placement that takes several poses to settle shows.
    pub(super) forced: bool,
    pub(super) holds_pose: bool,
    pub(super) due: Due,
}

impl DirtyState {
    pub(super) const EMPTY: Self = Self {
        clocks: 0,
        phase: UpdatePhase::ALWAYS,
        joints: 0,
        touched: false,
        dirty: false,
        moved: false,
        forced: false,
        holds_pose: false,
        due: Due::Nothing,
    };

    pub(super) fn new(joints: usize) -> Self {
        Self { joints: joints as u32, touched: true, ..Self::EMPTY }
    }

    /// Sets `due`.
    #[inline]
    pub(super) fn decide(&mut self, slot: &mut InstanceSlot, pass: PosePass) {
        self.forced &= pass.is_repeat;
        if take(&mut self.touched) {
            self.catch_up(slot, pass.ticks.last);
        }
        self.dirty |= self.clocks & pass.clocks_moved != 0;
        self.due = if !self.dirty && !self.moved {
            Due::Nothing
        } else if self.forced || self.phase.includes(pass.ticks) {
            Due::Everything
        } else if self.moved && self.phase.follows_placement {
            if self.holds_pose { Due::Placement } else { Due::Everything }
        } else {
            Due::Nothing
        };
        match self.due {
            Due::Nothing => {}
            Due::Placement => self.moved = false,
            Due::Everything => (self.dirty, self.moved, self.holds_pose) = (false, false, self.phase.follows_placement),
        }
    }

    /// Takes note of any change of the stack. A sample from before it is of no use.
    #[inline]
    pub(super) fn take_edits(&mut self, instance: &mut Instance) {
        if take(&mut instance.edited) {
            (self.clocks, self.dirty) = (instance.moving_clocks(), true);
            if let Some(controls) = &mut instance.controls {
                controls.sampled_at = None;
            }
        }
    }

    #[inline]
    fn catch_up(&mut self, slot: &mut InstanceSlot, tick: u64) {
        let Some(instance) = &mut slot.instance else { return };
        self.take_edits(instance);
        // Goals are in the world, so with solvers any change, also of the placement, changes the local pose.
        self.dirty |= instance.controls.is_some();
        self.moved |= take(&mut instance.moved);
        self.forced |= take(&mut instance.forced);
        if take(&mut instance.relocated) {
            instance.note_change(tick);
        }
        if let Some(history) = &mut instance.history {
            history.catch_up(&instance.placement, tick);
        }
        // In model space it is the renderer that follows the placement.
        let follows = instance.phase.follows_placement && instance.space == Space::World;
        if follows != self.phase.follows_placement {
            instance.held_pose = if follows { empty_pose(instance.rig.0.rest.len()) } else { Box::default() };
            self.holds_pose = false;
        }
        self.phase = instance.phase;
        self.phase.follows_placement = follows;
    }
}
