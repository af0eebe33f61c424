//! The signals of an animator, and the lamps that follow them.

use alloc::vec::Vec;

use super::clocks::Clocks;
use super::schedule::Schedule;
use super::signal_loop::SignalLoop;
use crate::asset::SignalMask;
use crate::error::Result;
use crate::motion::Signal;
use crate::simd::SimdLevel;
use crate::support::{Flicks, LayerId, SignalId, Slab, Tag, clone_in_place};

#[derive(Debug)]
pub(crate) struct Running {
    pub(super) frames: SignalLoop,
    pub(crate) clock: u16,
    pub(super) forced: Option<SignalMask>,
    /// The mask that the lamps were last told of.
    pub(crate) shown: SignalMask,
    /// Lamps that have been stopped stay here until the list is full.
    pub(crate) lamps: Vec<(LayerId, SignalMask)>,
}

clone_in_place!(Running { frames, clock, forced, shown, lamps });

/// A signal is only looked at when its frame ends, and a lamp only when its answer changes.
#[derive(Debug)]
pub(crate) struct Signals {
    pub(crate) slab: Slab<SignalId, Running>,
    pub(super) schedule: Schedule,
    due: Vec<u32>,
}

clone_in_place!(Signals { slab, schedule; due });

impl Signals {
    pub(crate) fn new(tag: Tag) -> Self {
        Self { slab: Slab::new(tag), schedule: Schedule::default(), due: Vec::new() }
    }

    pub(crate) fn add(&mut self, signal: Signal, clocks: &mut Clocks) -> Result<SignalId> {
        let clock = signal.clock.map_or(Ok(0), |clock| clocks.find(clock))?;
        let frames = SignalLoop::start(signal, clocks.now(clock))?;
        let (shown, ends) = frames.frame_at(clocks.now(clock));
        let id = self.slab.insert(Running { frames, clock, forced: None, shown, lamps: Vec::new() })?;
        clocks[clock].users += 1;
        self.schedule.make_room(id.index() as u32, clock);
        self.schedule.set(id.index() as u32, clocks, clock, ends);
        Ok(id)
    }

    /// Gives the lamps that followed it.
    pub(crate) fn remove(&mut self, id: SignalId, clocks: &mut Clocks) -> Result<Vec<(LayerId, SignalMask)>> {
        let slot = self.slab.find(id)?;
        clocks[self.slab[slot].clock].users -= 1;
        self.schedule.cancel(slot);
        Ok(self.slab.remove(slot).map(|signal| signal.lamps).unwrap_or_default())
    }

    pub(crate) fn mask(&self, id: SignalId, clocks: &Clocks) -> Result<SignalMask> {
        let signal = &self.slab[self.slab.find(id)?];
        Ok(signal.forced.unwrap_or_else(|| signal.frames.frame_at(clocks.now(signal.clock)).0))
    }

    pub(crate) fn force(&mut self, id: SignalId, mask: Option<SignalMask>, clocks: &Clocks) -> Result<()> {
        let slot = self.slab.find(id)?;
        self.slab[slot].forced = mask;
        self.schedule.set(slot, clocks, self.slab[slot].clock, Flicks::ZERO);
        Ok(())
    }

    pub(crate) fn attach(&mut self, slot: u32, lamp: LayerId, mask: SignalMask, exists: impl Fn(LayerId) -> bool) {
        let lamps = &mut self.slab[slot].lamps;
        if lamps.len() == lamps.capacity() {
            lamps.retain(|&(lamp, _)| exists(lamp));
            lamps.reserve(lamps.len() / 2);
        }
        lamps.push((lamp, mask));
    }

    pub(crate) fn shrink_to_fit(&mut self, exists: impl Fn(LayerId) -> bool) {
        self.slab.shrink_to_fit();
        self.schedule.shrink_to(self.slab.extent());
        self.due = Vec::new();
        for slot in 0..self.slab.extent() as u32 {
            if self.slab.get(slot).is_some() {
                self.slab[slot].lamps.retain(|&(lamp, _)| exists(lamp));
                self.slab[slot].lamps.shrink_to_fit();
            }
        }
    }

    /// Moves to the frames of the clocks' new time, and calls `switch` for each lamp that goes on or off.
    pub(crate) fn advance(&mut self, level: SimdLevel, clocks: &Clocks, mut switch: impl FnMut(LayerId, bool)) {
        self.due.clear();
        self.schedule.collect(level, clocks, &mut self.due);
        for &slot in &self.due {
            let signal = &mut self.slab[slot];
            let (frame, ends) = signal.frames.frame_at(clocks.now(signal.clock));
            self.schedule.set(slot, clocks, signal.clock, ends);
            let (old, new) = (signal.shown, signal.forced.unwrap_or(frame));
            signal.shown = new;
            for &(lamp, mask) in signal.lamps.iter().filter(|(_, mask)| old.intersects(*mask) != new.intersects(*mask))
            {
                switch(lamp, new.intersects(mask));
            }
        }
    }
}
