//! The calls that make a frame.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::sites::Site;
use super::{Animator, frame_of};
use crate::advance::{Event, EventKind, Timing, Wrap, state};
use crate::apply::{Fault, Pass, Report};
use crate::error::Result;
use crate::host::{Columns, Segment, SplitColumns};
use crate::motion::End;
use crate::sample::JointSampler;
use crate::stack::Lane;
use crate::support::{Executor, Handle, LayerId};

/// How many layers are asked for from memory at once.
const BATCH: usize = 16;

/// Lists that keep their room from one use to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    due: Vec<u32>,
    agenda: BinaryHeap<Reverse<Happening>>,
    switches: Vec<(LayerId, bool)>,
    /// Layers that were brought to an instant within the tick, and must go on to its end.
    pub(super) rewound: Vec<u32>,
    pub(super) starts: Vec<(Site, Lane)>,
    pub(super) losers: Vec<u32>,
    pub(super) lanes: Vec<Lane>,
    pub(super) sampler: JointSampler,
}

/// A change to a stack within a tick. These are played in order, so one long tick equals many short ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Happening {
    /// In real time.
    instant: i64,
    /// Ends come before the starts of the same instant.
    is_start: bool,
    serial: u32,
    slot: u32,
    /// For a layer that has played to its end, that position. Otherwise an end is that of a fade.
    finish: Option<i64>,
}

impl Animator {
    /// [`advance`](Self::advance) and then [`pose`](Self::pose): the whole frame of a host that has no targets.
    pub fn tick(&mut self, dt: impl Into<f64>, executor: &dyn Executor) -> Result<Report> {
        self.advance(dt)?;
        Ok(self.pose(executor))
    }

    /// Moves the clocks by `dt` seconds, 0 or more, and gathers the [events](Self::events).
    ///
    /// It samples nothing and never touches the host. Its cost does not grow with `dt`.
    pub fn advance(&mut self, dt: impl Into<f64>) -> Result<()> {
        self.advance_by(dt.into())
    }

    /// Samples and blends the stacks of the targets that are lent, and writes what has changed.
    ///
    /// Lend all rows of a type in one call, in the same order each time. The order may change at any
    /// time, at a cost for each row that has moved. A target that is not lent is left as it is, with
    /// whatever it is owed. The call fails only if a segment's lengths disagree: a bad id or value
    /// spoils its own row alone, and is listed in [`faults`](Self::faults).
    pub fn apply<'a, C: SplitColumns>(
        &mut self,
        mut segments: impl AsMut<[Segment<'a, C>]>,
        executor: &dyn Executor,
    ) -> Result<Report> {
        let pass = Pass { frame: frame_of!(self), ticks: self.applied.reach(self.ticks) };
        let report = self.stores.targets.apply(segments.as_mut(), pass, executor)?;
        self.sweep_commits();
        Ok(report)
    }

    /// [`apply`](Self::apply) on the calling thread, for rows that cannot be split or sent.
    pub fn apply_serial<'a, C: Columns>(&mut self, mut segments: impl AsMut<[Segment<'a, C>]>) -> Result<Report> {
        let pass = Pass { frame: frame_of!(self), ticks: self.applied.reach(self.ticks) };
        let report = self.stores.targets.apply_serial(segments.as_mut(), pass)?;
        self.sweep_commits();
        Ok(report)
    }

    /// Brings the matrices, palettes, colours, visibility and floats of the rig instances up to date.
    ///
    /// Only instances whose time, layers or placement have changed are evaluated, so it is cheap to
    /// call again after moving a few.
    pub fn pose(&mut self, executor: &dyn Executor) -> Report {
        self.stores.instances.pose(&frame_of!(self), self.posed.reach(self.ticks), executor)
    }

    /// What happened during the latest advance, and in the calls since the one before it.
    ///
    /// They come in the order of time. At one instant, the layer that was played first comes first.
    pub fn events(&self) -> &[Event] {
        self.journal.published()
    }

    /// What was wrong in the latest apply, and in the poses since the latest advance.
    pub fn faults(&self) -> impl Iterator<Item = Fault> {
        self.stores.targets.faults.iter().chain(&self.stores.instances.faults).copied()
    }

    fn advance_by(&mut self, seconds: f64) -> Result<()> {
        let moved = self.clocks.advance(seconds)?;
        self.ticks += 1;
        self.stores.targets.clocks_moved |= moved;
        self.stores.instances.clocks_moved |= moved;
        self.stores.instances.faults.clear();
        let earlier = self.journal.open();

        self.switch_lamps();
        let mut due = core::mem::take(&mut self.scratch.due);
        due.clear();
        self.schedule.collect(self.level, &self.clocks, &mut due);
        for (index, &slot) in due.iter().enumerate() {
            due.get(index + BATCH).into_iter().for_each(|&later| self.layers.prefetch(later));
            self.put_on_agenda(slot);
        }
        self.play_agenda();
        for (index, &slot) in due.iter().enumerate() {
            self.prefetch_lanes(&due, index, |&slot| slot);
            if self.is_live(slot) && !self.wrap(slot) {
                self.report(slot, None);
                let (layer, stands) =
                    (&self.layers[slot], |clock: u16| self.clocks[clock].now == self.clocks[clock].before);
                match layer.fade() {
                    Some(fade) if fade.is_over(&self.clocks) => self.set_fade(slot, None),
                    // A fade is due on every tick, even in a pause.
                    Some(fade) if stands(fade.clock) && stands(layer.clock) => continue,
                    _ => {}
                }
                self.refresh(slot);
            }
        }
        self.scratch.due = due;
        while let Some(slot) = self.scratch.rewound.pop() {
            if self.is_live(slot) {
                self.refresh(slot);
            }
        }

        self.journal.publish(earlier);
        Ok(())
    }

    /// A lamp moves toward the mask at the end of the tick, for the whole of the tick.
    fn switch_lamps(&mut self) {
        let mut switches = core::mem::take(&mut self.scratch.switches);
        self.signals.advance(self.level, &self.clocks, |lamp, on| switches.push((lamp, on)));
        switches.iter().for_each(|(lamp, _)| self.layers.prefetch(lamp.slot()));
        for (index, &(lamp, on)) in switches.iter().enumerate() {
            self.prefetch_lanes(&switches, index, |(lamp, _)| lamp.slot());
            if let Ok(slot) = self.layers.find(lamp) {
                let layer = &mut self.layers[slot];
                let before = self.clocks[layer.clock].before;
                layer.restart(before, layer.position_at(before), if on { 1.0 } else { -1.0 });
                self.refresh(slot);
            }
        }
        switches.clear();
        self.scratch.switches = switches;
    }

    /// Asks for the memory of a list of layers, a batch ahead of a walk over it that has come to `index`.
    #[inline]
    fn prefetch_lanes<T>(&self, layers: &[T], index: usize, slot_of: impl Fn(&T) -> u32) {
        if index.is_multiple_of(BATCH) {
            let (mut targets, mut count) = ([0; BATCH], 0);
            for slot in layers.iter().skip(index + BATCH).take(BATCH).map(slot_of) {
                self.layers.prefetch_handle(slot);
                if let Some(layer) = self.layers.get(slot).filter(|layer| !layer.owner.is_instance()) {
                    (targets[count], count) = (layer.owner.slot(), count + 1);
                }
            }
            self.stores.targets.prefetch_stacks(&targets[..count]);
        }
    }

    /// Notes the first change that a layer makes to its stack in this tick, if any.
    #[inline]
    fn put_on_agenda(&mut self, slot: u32) {
        let (layer, clocks) = (&self.layers[slot], &self.clocks);
        if !layer.is(state::PENDING) && (layer.legs == 0 || layer.end == End::Hold) && layer.fade().is_none() {
            return;
        }
        let happening = |clock, time, is_start, finish| Happening {
            instant: clocks.instant(clock, time),
            is_start,
            serial: layer.serial,
            slot,
            finish,
        };
        let start = self.next_start(slot).map(|time| happening(layer.clock, time, true, None));
        let finish = layer.reached_end(clocks.now(layer.clock)).filter(|_| layer.end != End::Hold);
        let finish = finish.map(|end| happening(layer.clock, layer.time_of_reaching(end), false, Some(end)));
        let fade = layer
            .fade()
            .filter(|fade| fade.out && fade.is_over(clocks))
            .map(|fade| happening(fade.clock, fade.end, false, None));
        let first = [start, finish, fade].into_iter().flatten().min_by_key(|happening| happening.instant);
        self.scratch.agenda.extend(first.map(Reverse));
    }

    fn play_agenda(&mut self) {
        while let Some(Reverse(Happening { instant, is_start, slot, finish, .. })) = self.scratch.agenda.pop() {
            if !self.is_live(slot) {
                continue;
            }
            self.clocks.show(instant);
            match finish {
                _ if is_start => self.start_step(slot, Some(instant)),
                Some(end) => self.finish(slot, end),
                None => {
                    self.report(slot, None);
                    self.interrupt(slot, instant);
                }
            }
            self.clocks.show(self.clocks.real);
            if is_start {
                self.put_on_agenda(slot);
            }
        }
    }

    /// Whether a slot holds a layer that the host can still see.
    #[inline]
    pub(super) fn is_live(&self, slot: u32) -> bool {
        self.layers.get(slot).is_some_and(|layer| !layer.is(state::COMMITTING))
    }

    /// Reports and refreshes a lone tween that has come to a [`Wrap`], and says whether it was one.
    #[inline]
    fn wrap(&mut self, slot: u32) -> bool {
        let layer = &self.layers[slot];
        let Some(wrap) = Wrap::of(layer, &self.clocks).filter(|_| !layer.owner.is_instance()) else { return false };
        let Some((plane, lane)) = self.stores.targets.lone_tween(layer.owner.slot(), slot) else { return false };
        wrap.write(plane, lane);
        self.schedule.set(slot, &self.clocks, layer.clock, wrap.due());
        if !wrap.mirrored {
            let event = self.event(EventKind::Looped, slot);
            self.journal.tell(self.clocks.instant(layer.clock, wrap.time), layer.serial, event);
        }
        self.layers[slot].set(state::UNPLAYED, false);
        true
    }

    /// Brings the lanes of a layer to the time of its clock, and notes when that is next needed.
    pub(super) fn refresh(&mut self, slot: u32) {
        let layer = &self.layers[slot];
        let mut timing = Timing::new(layer, &self.clocks);
        self.stores.edit_lanes(layer.owner, slot, |place, lane| timing.write(place.map(|(_, joint)| joint), lane));
        match timing.due() {
            Some(time) => self.schedule.set(slot, &self.clocks, layer.clock, time),
            None => self.schedule.cancel(slot),
        }
    }
}
