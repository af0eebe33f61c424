//! Whether a seat is to be evaluated.

use core::mem::take;

use super::instances::Seat;
use crate::advance::{Cadence, Ticks};

/// All that a pose needs of a seat to cut its jobs. The jobs never write here, so the calling thread
/// does not have to fetch the seats from the caches of the others.
#[derive(Clone, Debug)]
pub(super) struct Turn {
    /// The [bits](crate::advance::Clocks::bit) of the clocks of its moving layers.
    clocks: u64,
    cadence: Cadence,
    pub(super) joints: u32,
    /// The seat may have changed since the latest pose.
    pub(super) touched: bool,
    stale: bool,
    /// Whether the pose in hand evaluates it.
    pub(super) due: bool,
}

impl Turn {
    pub(super) fn new(joints: usize) -> Self {
        Self { clocks: 0, cadence: Cadence::ALWAYS, joints: joints as u32, touched: true, stale: false, due: false }
    }

    /// Sets `due`, given the clocks that have moved.
    #[inline]
    pub(super) fn decide(&mut self, seat: &mut Seat, ticks: Ticks, clocks_moved: u64) {
        let new = take(&mut self.touched) && self.catch_up(seat);
        self.stale |= self.clocks & clocks_moved != 0;
        self.due = new || self.stale && self.cadence.includes(ticks);
        self.stale &= !self.due;
    }

    /// Says whether the seat has an instance that has never been evaluated.
    fn catch_up(&mut self, seat: &mut Seat) -> bool {
        let Some(instance) = &mut seat.instance else {
            (self.clocks, self.stale) = (0, false);
            return false;
        };
        if take(&mut instance.edited) {
            self.clocks = instance.moving_clocks();
        }
        self.stale |= take(&mut instance.stale);
        self.cadence = instance.cadence;
        instance.new
    }
}
