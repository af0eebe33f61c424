//! Clocks, each a straight line over real time.

use alloc::vec::Vec;

use crate::error::{Error, MisfitKind, Result, at_most};
use crate::support::{ClockId, FOREVER, Flicks, Handle, Slab, Tag, clone_in_place};

pub(super) const MAX_CLOCKS: usize = 1 << 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Clock {
    /// Its time at the end of the latest tick.
    pub(crate) now: Flicks,
    /// Its time at the start of the latest tick.
    pub(crate) before: Flicks,
    pub(super) speed: f64,
    pub(super) paused: bool,
    /// Real time and its own time when the speed was last set.
    pub(super) anchor: (Flicks, Flicks),
    /// How many layers, fades and signals run on it.
    pub(crate) users: usize,
    /// Its place in the list of those that exist.
    pub(super) listed_at: usize,
}

impl Clock {
    #[inline]
    fn rate(&self) -> f64 {
        if self.paused { 0.0 } else { self.speed }
    }

    #[inline]
    pub(crate) fn stands_still(&self) -> bool {
        self.rate() == 0.0
    }

    #[inline]
    pub(crate) fn at(&self, real: Flicks) -> Flicks {
        self.anchor.1 + (real - self.anchor.0).at_speed(self.rate())
    }
}

/// A clock is known inside the crate by its slot, as a `u16`. The main clock has slot 0.
#[derive(Debug)]
pub(crate) struct Clocks {
    pub(super) slab: Slab<ClockId, ()>,
    /// By slot. Nearly all that a layer does reads one, so they are not in the chunks of the slab.
    pub(super) list: Vec<Clock>,
    /// The slots of those that exist, so that a tick pays nothing for the removed ones.
    pub(super) live: Vec<u16>,
    /// The instant within the latest tick that [`now`](Self::now) speaks of, unless that is its end.
    pub(super) shown: Option<Flicks>,
    /// What is added to the time of each clock at that instant.
    ahead: Flicks,
    /// Counts the changes of speed and the pauses.
    pub(crate) edits: u64,
    /// The sum of all dt, now and at the start of the latest tick.
    pub(crate) real: Flicks,
    pub(crate) real_before: Flicks,
}

clone_in_place!(Clocks { slab, list, live, shown, ahead, edits, real, real_before });

impl Clocks {
    pub(crate) fn new(tag: Tag) -> Self {
        let (slab, [ahead, real, real_before]) = (Slab::new(tag), [Flicks::ZERO; 3]);
        let mut clocks =
            Self { slab, list: Vec::new(), live: Vec::new(), shown: None, ahead, edits: 0, real, real_before };
        clocks.add().expect("there is room for one clock");
        clocks
    }

    /// A bit that stands for this clock and for every 64th after it.
    #[inline]
    pub(crate) fn bit(clock: u16) -> u64 {
        1 << (clock % 64)
    }

    pub(crate) fn add(&mut self) -> Result<ClockId> {
        at_most("clocks", self.slab.next_slot() + 1, MAX_CLOCKS)?;
        let id = self.slab.insert(())?;
        self.put(id.slot() as u16, Clock { speed: 1.0, anchor: (self.real, Flicks::ZERO), ..Clock::default() });
        Ok(id)
    }

    /// Lists the clock of a slot that has just been taken.
    pub(super) fn put(&mut self, slot: u16, clock: Clock) {
        self.list.resize(self.list.len().max(usize::from(slot) + 1), Clock::default());
        self[slot] = Clock { listed_at: self.live.len(), ..clock };
        self.live.push(slot);
    }

    pub(crate) fn remove(&mut self, id: ClockId) -> Result<()> {
        let clock = self.find(id)?;
        if clock == 0 || self[clock].users != 0 {
            return Err(
                MisfitKind::ClockInUse.error("the main clock, or one that layers or signals run on, cannot be removed")
            );
        }
        let place = self[clock].listed_at;
        self.live.swap_remove(place);
        if let Some(&moved) = self.live.get(place) {
            self[moved].listed_at = place;
        }
        self.slab.remove(clock.into());
        Ok(())
    }

    pub(crate) fn main(&self) -> ClockId {
        self.handle(0)
    }

    pub(crate) fn handle(&self, clock: u16) -> ClockId {
        self.slab.handle(clock.into())
    }

    #[inline]
    pub(crate) fn find(&self, id: ClockId) -> Result<u16> {
        Ok(self.slab.find(id)? as u16)
    }

    /// The time of a clock, or any time for the slot of a removed one, which unused lanes may still name.
    #[inline(always)]
    pub(crate) fn now(&self, clock: u16) -> Flicks {
        match (self.list.get(usize::from(clock)), self.shown) {
            (Some(clock), None) => clock.now,
            (Some(clock), Some(real)) => clock.at(real) + self.ahead,
            (None, _) => Flicks::ZERO,
        }
    }

    pub(crate) fn set(&mut self, id: ClockId, speed: Option<f64>, paused: Option<bool>) -> Result<()> {
        let (real, slot) = (self.real, self.find(id)?);
        let clock = &mut self[slot];
        let wanted = (speed.unwrap_or(clock.speed), paused.unwrap_or(clock.paused));
        if wanted != (clock.speed, clock.paused) {
            ((clock.speed, clock.paused), clock.anchor) = (wanted, (real, clock.now));
            self.edits += 1;
        }
        Ok(())
    }

    /// Moves every clock, and gives the [bits](Self::bit) of those whose time changed.
    pub(crate) fn advance(&mut self, seconds: f64) -> Result<u64> {
        let real = self.real + Flicks::duration("dt", seconds)?;
        if real >= FOREVER || self.live.iter().any(|&clock| self[clock].at(real) >= FOREVER) {
            return Err(Error::OutOfRange { what: "the time on a clock", allowed: "below 100 years" });
        }
        (self.real_before, self.real) = (self.real, real);
        let mut moved = 0;
        for &slot in &self.live {
            let clock = &mut self.list[usize::from(slot)];
            (clock.before, clock.now) = (clock.now, clock.at(real));
            moved |= if clock.now == clock.before { 0 } else { Self::bit(slot) };
        }
        Ok(moved)
    }

    /// Makes [`now`](Self::now) give the time that each clock had at an instant of the latest tick.
    #[inline]
    pub(crate) fn show(&mut self, real: Flicks) {
        self.show_ahead(real, Flicks::ZERO);
    }

    /// The same, with some time added to every clock, paused or not.
    #[inline]
    pub(crate) fn show_ahead(&mut self, real: Flicks, ahead: Flicks) {
        (self.shown, self.ahead) = ((real != self.real || !ahead.is_zero()).then_some(real), ahead);
    }

    /// The instant of the latest tick at which a clock showed `time`.
    #[inline]
    pub(crate) fn instant(&self, clock: u16, time: Flicks) -> Flicks {
        let clock = &self[clock];
        let elapsed =
            if clock.rate() == 0.0 { Flicks::ZERO } else { (time - clock.anchor.1).at_speed(1.0 / clock.rate()) };
        (clock.anchor.0 + elapsed).clamp(self.real_before, self.real)
    }
}

impl core::ops::Index<u16> for Clocks {
    type Output = Clock;

    #[inline]
    fn index(&self, clock: u16) -> &Clock {
        &self.list[usize::from(clock)]
    }
}

impl core::ops::IndexMut<u16> for Clocks {
    #[inline]
    fn index_mut(&mut self, clock: u16) -> &mut Clock {
        &mut self.list[usize::from(clock)]
    }
}
