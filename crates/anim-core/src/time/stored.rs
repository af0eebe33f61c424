//! Clocks, signals, events and update rates, to and from their stored form.

use alloc::vec::Vec;

use super::clocks::{Clock, Clocks, MAX_CLOCKS};
use super::event::{Event, EventKind, Uncompared};
use super::event_queue::EventQueue;
use super::fade::Fade;
use super::signal_loop::SignalLoop;
use super::signals::{Running, Signals};
use super::update_rate::{PhaseAllocator, Ticks, UpdatePhase};
use crate::asset::SignalMask;
use crate::error::Result;
use crate::snapshot::schema::{self, Pool, Time};
use crate::snapshot::{Loader, Saver, each, fill, require, same_variants};
use crate::support::{FOREVER, Flicks, InstanceId, LayerId, Subject, TargetId};

same_variants!(EventKind: Marker Looped Finished Interrupted Opened Closed Exited Entered TransitionCycle);

impl Clocks {
    pub(crate) fn save(&self) -> schema::Clocks {
        let list = self.slab.iter().map(|(slot, ())| {
            let Clock { before, speed, paused, anchor, now: _, users: _, listed_at: _ } = self[slot as u16];
            let anchor = [anchor.0, anchor.1].map(Time::of);
            schema::Clock { slot, speed, is_paused: paused, anchor, before: Time::of(before) }
        });
        let (real, real_before) = (Time::of(self.real), Time::of(self.real_before));
        schema::Clocks { real, real_before, pool: Pool::of(&self.slab), list: list.collect() }
    }

    pub(crate) fn load(stored: &schema::Clocks, loader: &Loader<'_>) -> Result<Self> {
        let why = "the times of a clock are out of order";
        let (mut clocks, real, real_before) = (Self::new(loader.tag), stored.real.get(), stored.real_before.get());
        require([Flicks::ZERO, real_before, real].is_sorted() && real < FOREVER, why)?;
        require(stored.pool.generations.len() <= MAX_CLOCKS, "it has too many clocks")?;
        loader.budget.spend(stored.pool.generations.len(), 2 * size_of::<Clock>())?;
        (clocks.slab, clocks.live) = (stored.pool.get(loader.tag, loader.budget)?, Vec::new());
        (clocks.real, clocks.real_before) = (real, real_before);
        for &schema::Clock { slot, speed, is_paused: paused, anchor, before } in &stored.list {
            let (anchor, before) = ((anchor[0].get(), anchor[1].get()), before.get());
            let mut clock = Clock { now: before, before, speed, paused, anchor, ..Clock::default() };
            require(speed.is_finite() && speed >= 0.0, "the speed of a clock is out of range")?;
            require([Flicks::ZERO, anchor.0, real].is_sorted() && !anchor.1.is_negative(), why)?;
            clock.now = clock.at(real);
            require([Flicks::ZERO, before, clock.now].is_sorted() && clock.now < FOREVER, why)?;
            fill(&mut clocks.slab, slot, ())?;
            clocks.put(slot as u16, clock);
        }
        require(clocks.slab.get(0).is_some(), "it has no main clock")?;
        Ok(clocks)
    }

    /// Counts one more user of a stored clock.
    pub(crate) fn claim(&mut self, clock: u16) -> Result<()> {
        require(self.slab.get(clock.into()).is_some(), "something runs on a clock that it does not have")?;
        self[clock].users += 1;
        Ok(())
    }
}

impl Fade {
    pub(crate) fn save(self) -> schema::Fade {
        let Self { from, out, clock, start, end } = self;
        schema::Fade { from, is_out: out, clock, start: Time::of(start), end: Time::of(end) }
    }

    pub(crate) fn load(schema::Fade { from, is_out, clock, start, end }: schema::Fade) -> Result<Self> {
        require((0.0..=1.0).contains(&from) && start.0 <= end.0, "a fade is out of range")?;
        Ok(Self { from, out: is_out, clock, start: start.get(), end: end.get() })
    }
}

impl Signals {
    /// `slot_of` gives the slot of a layer that still exists.
    pub(crate) fn save(
        &self,
        saver: &mut Saver<'_>,
        slot_of: impl Fn(LayerId) -> Option<u32>,
    ) -> Result<Vec<schema::Signal>> {
        each(
            self.slab.iter(),
            |(slot, Running { frames: SignalLoop { clip, period, origin }, clock, forced, shown, lamps })| {
                Ok(schema::Signal {
                    slot,
                    clip: saver.signal_clip(clip)?,
                    period: Time::of(*period),
                    origin: Time::of(*origin),
                    clock: *clock,
                    forced: forced.map(SignalMask::to_bits),
                    shown: shown.to_bits(),
                    lamps: lamps.iter().filter_map(|&(lamp, mask)| Some((slot_of(lamp)?, mask.to_bits()))).collect(),
                })
            },
        )
    }

    /// `lamp` gives the handle of a layer that is a lamp.
    pub(crate) fn load(
        stored: &schema::Playback<'_>,
        clocks: &mut Clocks,
        loader: &Loader<'_>,
        lamp: impl Fn(u32) -> Result<LayerId>,
    ) -> Result<Self> {
        let mut signals = Self::new(loader.tag);
        signals.slab = stored.signal_pool.get(loader.tag, loader.budget)?;
        for &schema::Signal { slot, clip, period, origin, clock, forced, shown, ref lamps } in &stored.signals {
            require(period.0 > 0, "a signal has no period")?;
            clocks.claim(clock)?;
            let frames =
                SignalLoop { clip: loader.signal_clip(clip)?.clone(), period: period.get(), origin: origin.get() };
            let lamps = each(lamps, |&(layer, mask)| Ok((lamp(layer)?, SignalMask::from_bits(mask))))?;
            let (forced, shown) = (forced.map(SignalMask::from_bits), SignalMask::from_bits(shown));
            fill(&mut signals.slab, slot, Running { frames, clock, forced, shown, lamps })?;
            // The next advance finds the end of its frame.
            signals.schedule.make_room(slot, clock);
            signals.schedule.set(slot, clocks, clock, Flicks::ZERO);
        }
        Ok(signals)
    }
}

impl EventQueue {
    /// The published events, and those that are not yet.
    pub(crate) fn save(&self) -> [Vec<schema::Event<'_>>; 2] {
        [&self.published, &self.news].map(|events| events.iter().map(Event::save).collect())
    }

    pub(crate) fn load(published: &[schema::Event<'_>], unpublished: &[schema::Event<'_>]) -> Self {
        let mut queue = Self::default();
        queue.published.extend(published.iter().map(Event::load));
        // What calls have caused keeps its order, whatever the serials of its layers.
        unpublished.iter().for_each(|event| queue.tell(0, Event::load(event)));
        queue
    }
}

impl Event {
    fn save(&self) -> schema::Event<'_> {
        let &Self { kind, subject, layer, tag, count, ref name, time, weight } = self;
        let (is_of_instance, subject) = match subject {
            Subject::Target(id) => (false, id.to_bits()),
            Subject::Instance(id) => (true, id.to_bits()),
        };
        let (kind, layer, name, time) =
            (schema::EventKind::of(kind), layer.to_bits(), name.as_deref(), Time::of(time.0));
        schema::Event { kind, is_of_instance, subject, layer, tag, count, name, time, weight: weight.0 }
    }

    fn load(
        &schema::Event { kind, is_of_instance, subject, layer, tag, count, name, time, weight }: &schema::Event<'_>,
    ) -> Self {
        let subject =
            if is_of_instance { InstanceId::from_bits(subject).into() } else { TargetId::from_bits(subject).into() };
        let (layer, time, weight) = (LayerId::from_bits(layer), Uncompared(time.get()), Uncompared(weight));
        Self { kind: kind.get(), subject, layer, tag, count, name: name.map(Into::into), time, weight }
    }
}

const RATE: &str = "an update rate is out of range";

impl UpdatePhase {
    pub(crate) fn save(self) -> schema::Rate {
        let Self { period, phase, follows_placement } = self;
        schema::Rate { period, phase, follows_placement }
    }

    pub(crate) fn load(schema::Rate { period, phase, follows_placement }: schema::Rate) -> Result<Self> {
        require(phase < period.max(1), RATE).map(|()| Self { period, phase, follows_placement })
    }
}

impl PhaseAllocator {
    pub(crate) fn save(&self) -> Vec<(u16, u16)> {
        self.0.iter().map(|(&period, &phase)| (period, phase)).collect()
    }

    pub(crate) fn load(dealt: &[(u16, u16)]) -> Result<Self> {
        require(dealt.iter().all(|(period, phase)| phase < period), RATE)?;
        Ok(Self(dealt.iter().copied().collect()))
    }
}

impl Ticks {
    pub(crate) fn save(self) -> [u64; 2] {
        [self.first, self.last]
    }

    /// `now` is the number of advances so far.
    pub(crate) fn load([first, last]: [u64; 2], now: u64) -> Result<Self> {
        require([first, last, now, 1 << 62].is_sorted(), "its ticks are out of order").map(|()| Self { first, last })
    }
}
