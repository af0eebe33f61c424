//! Clocks and signals.

use super::facade::Animator;
use crate::asset::SignalMask;
use crate::error::{Result, in_range};
use crate::motion::Signal;
use crate::support::{ClockId, SignalId};

impl Animator {
    /// The clock that layers and signals run on unless they name another.
    pub fn main_clock(&self) -> ClockId {
        self.playback.clocks.main()
    }

    /// Adds a clock at time 0 and speed 1. It follows dt and not the main clock, so a HUD can run on
    /// it while the game is paused.
    pub fn add_clock(&mut self) -> Result<ClockId> {
        self.playback.clocks.add()
    }

    /// Removes a clock that nothing runs on.
    pub fn remove_clock(&mut self, clock: ClockId) -> Result<()> {
        self.playback.clocks.remove(clock)
    }

    /// Sets how many seconds a clock gains in each second of dt. Clocks never run backward; layers can.
    pub fn set_clock_speed(&mut self, clock: ClockId, speed: impl Into<f64>) -> Result<()> {
        let speed = speed.into();
        in_range("the speed of a clock", speed, (0.0..=1e6).contains(&speed), "from 0 to 1e6")?;
        self.playback.clocks.set(clock, Some(speed), None)
    }

    /// Stops or resumes a clock. It keeps its speed.
    pub fn set_clock_paused(&mut self, clock: ClockId, paused: bool) -> Result<()> {
        self.playback.clocks.set(clock, None, Some(paused))
    }

    /// The seconds that a clock has gained since it was added.
    pub fn clock_time(&self, clock: ClockId) -> Result<f64> {
        Ok(self.playback.clocks.now(self.playback.clocks.find(clock)?).seconds())
    }

    /// Starts a signal, for the host to read and for [lamps](crate::Lamp) to follow.
    pub fn add_signal(&mut self, signal: Signal) -> Result<SignalId> {
        self.playback.signals.add(signal, &mut self.playback.clocks)
    }

    /// Removes a signal, and stops its lamps.
    pub fn remove_signal(&mut self, signal: SignalId) -> Result<()> {
        self.playback.remove_signal(signal)
    }

    /// The groups that a signal has on now.
    pub fn signal_mask(&self, signal: SignalId) -> Result<SignalMask> {
        self.playback.signals.mask(signal, &self.playback.clocks)
    }

    /// Makes a signal show a mask of the host's, or with `None` its frames again. Its time runs on
    /// meanwhile. Lamps follow from the next advance.
    pub fn force_signal(&mut self, signal: SignalId, mask: Option<SignalMask>) -> Result<()> {
        self.playback.signals.force(signal, mask, &self.playback.clocks)
    }
}
