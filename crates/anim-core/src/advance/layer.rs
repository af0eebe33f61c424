//! The record of a playing motion: its time and its weight. Its values are in its lanes.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Clocks;
use crate::asset::{Clip, JointMask};
use crate::motion::{End, Step, Timeline, travel};
use crate::support::flicks::FOREVER;
use crate::support::{LayerId, Slab, prefetch};

pub(crate) type Layers = Slab<LayerId, Layer>;

/// The bits of [`Layer::state`].
pub(crate) mod state {
    pub(crate) const PING_PONG: u8 = 1;
    pub(crate) const PAUSED: u8 = 2;
    /// Its speed was set to 0. The field keeps the speed before, and so the direction.
    pub(crate) const HALTED: u8 = 4;
    pub(crate) const FROZEN: u8 = PAUSED | HALTED;
    /// It has reached its end, and said so.
    pub(crate) const FINISHED: u8 = 8;
    /// It has not moved yet, so markers at its position are still to fire.
    pub(crate) const UNPLAYED: u8 = 16;
    /// Some of its lanes have yet to take over or capture.
    pub(crate) const PENDING: u8 = 32;
    /// It is gone for the host, and its lanes wait for an apply to commit them.
    pub(crate) const COMMITTING: u8 = 64;
    pub(crate) const LAMP: u8 = 128;
}

/// The slot of a target or of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Owner(u32);

impl Owner {
    const INSTANCE: u32 = 1 << 31;

    pub(crate) fn target(slot: u32) -> Self {
        Self(slot)
    }

    pub(crate) fn instance(slot: u32) -> Self {
        Self(slot | Self::INSTANCE)
    }

    pub(crate) fn is_instance(self) -> bool {
        self.0 & Self::INSTANCE != 0
    }

    pub(crate) fn slot(self) -> u32 {
        self.0 & !Self::INSTANCE
    }
}

/// Kept small, since every prop has one. The fields of the timeline are spelt out to avoid its padding.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// The time of its clock at which it is at `position`. While frozen: how long ago that was.
    pub(crate) anchor: i64,
    pub(crate) position: i64,
    pub(crate) duration: i64,
    pub(crate) extra: Option<Box<Extra>>,
    pub(crate) legs: u32,
    /// Never 0.
    pub(crate) speed: f32,
    pub(crate) weight: f32,
    pub(crate) owner: Owner,
    /// Counts plays, to order what happens at the same instant.
    pub(crate) serial: u32,
    pub(crate) clock: u16,
    pub(crate) state: u8,
    pub(crate) end: End,
}

/// What a plain tween has no need of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extra {
    pub(crate) clip: Option<Clip>,
    /// Sorted by start.
    pub(crate) steps: Vec<Step>,
    /// How many of them have taken over and captured.
    pub(crate) started: usize,
    pub(crate) mask: Option<JointMask>,
    pub(crate) fade: Option<Fade>,
    pub(crate) bezier: [f32; 4],
}

/// A factor on the weight that runs to 1, or to 0 and ends the layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fade {
    pub(crate) from: f32,
    pub(crate) out: bool,
    /// Not always the layer's: both sides of a cross-fade run on the clock of the new layer.
    pub(crate) clock: u16,
    pub(crate) start: i64,
    pub(crate) end: i64,
}

impl Fade {
    pub(crate) fn is_over(&self, clocks: &Clocks) -> bool {
        clocks.now(self.clock) >= self.end
    }

    pub(crate) fn factor(&self, clocks: &Clocks) -> f32 {
        let (from, to) = (f64::from(self.from), f64::from(!self.out));
        let elapsed = clocks.now(self.clock) - self.start;
        if self.is_over(clocks) {
            to as f32
        } else if elapsed <= 0 {
            self.from
        } else {
            (from + (to - from) * (elapsed as f64 / (self.end - self.start) as f64)) as f32
        }
    }
}

impl Layer {
    #[inline]
    pub(crate) fn is(&self, any: u8) -> bool {
        self.state & any != 0
    }

    #[inline]
    pub(crate) fn set(&mut self, bits: u8, on: bool) {
        self.state = if on { self.state | bits } else { self.state & !bits };
    }

    #[inline]
    pub(crate) fn timeline(&self) -> Timeline {
        Timeline { duration: self.duration, legs: self.legs, ping_pong: self.is(state::PING_PONG) }
    }

    #[inline]
    pub(crate) fn backward(&self) -> bool {
        self.speed < 0.0
    }

    #[inline]
    pub(crate) fn clip(&self) -> Option<&Clip> {
        self.extra.as_ref()?.clip.as_ref()
    }

    /// Starts to load what [`clip`](Self::clip) reads.
    #[inline(always)]
    pub(crate) fn prefetch_clip(&self) {
        self.extra.iter().for_each(|extra| prefetch(core::slice::from_ref(&extra.clip), 0));
    }

    #[inline]
    pub(crate) fn steps(&self) -> &[Step] {
        self.extra.as_ref().map_or(&[], |extra| &extra.steps)
    }

    #[inline]
    pub(crate) fn fade(&self) -> Option<&Fade> {
        self.extra.as_ref()?.fade.as_ref()
    }

    #[inline]
    pub(crate) fn fade_factor(&self, clocks: &Clocks) -> f32 {
        self.fade().map_or(1.0, |fade| fade.factor(clocks))
    }

    #[inline]
    pub(crate) fn faded_weight(&self, clocks: &Clocks) -> f32 {
        self.weight * self.fade_factor(clocks)
    }

    #[inline]
    pub(crate) fn markers(&self) -> &[(i64, Arc<str>)] {
        self.clip().map_or(&[], |clip| &clip.0.markers)
    }

    /// The control points for one of its lanes.
    pub(crate) fn bezier(&self, step: u16) -> [f32; 4] {
        let own = self.extra.as_ref().map_or([0.0; 4], |extra| extra.bezier);
        self.steps().get(usize::from(step)).map_or(own, |step| step.part.bezier)
    }

    /// How long it has run since its anchor when its clock shows `now`. Negative during a delay.
    #[inline]
    pub(crate) fn elapsed(&self, now: i64) -> i64 {
        if self.is(state::FROZEN) { self.anchor } else { now - self.anchor }
    }

    #[inline]
    pub(crate) fn position_at(&self, now: i64) -> i64 {
        let timeline = self.timeline();
        match timeline.end(self.backward()) {
            Some(end) if self.is(state::FINISHED) => end,
            _ => timeline.clamp(self.position + travel(self.elapsed(now).max(0), self.speed.into())),
        }
    }

    /// The time within the motion.
    #[inline(always)]
    pub(crate) fn time(&self, clocks: &Clocks) -> i64 {
        let now = clocks.now(self.clock);
        // Every walker asks on every tick, and needs little of the general sum.
        if self.legs == 0 && self.speed > 0.0 && !self.is(state::PING_PONG) && (1..FOREVER).contains(&self.duration) {
            let position = self.position + travel(self.elapsed(now).max(0), self.speed.into());
            return position.clamp(-FOREVER, FOREVER).rem_euclid(self.duration);
        }
        self.any_time(now)
    }

    #[inline(never)]
    fn any_time(&self, now: i64) -> i64 {
        self.timeline().time_at(self.position_at(now), self.backward())
    }

    /// The time of its clock at which a running layer is at a position.
    #[inline]
    pub(crate) fn time_of_reaching(&self, position: i64) -> i64 {
        self.anchor + travel(position - self.position, 1.0 / f64::from(self.speed)).max(0)
    }

    /// The position at which it ends, if it runs and has come there without having said so.
    #[inline]
    pub(crate) fn reached_end(&self, now: i64) -> Option<i64> {
        let running = !self.is(state::FROZEN | state::FINISHED) && self.elapsed(now) >= 0;
        self.timeline().end(self.backward()).filter(|&end| running && self.position_at(now) == end)
    }

    /// Goes on from `position` at `speed`, after whatever is left of its delay.
    pub(crate) fn restart(&mut self, now: i64, position: i64, speed: f32) {
        let delay_left = (-self.elapsed(now)).max(0);
        self.anchor = if self.is(state::FROZEN) { -delay_left } else { now + delay_left };
        (self.position, self.speed) = (self.timeline().clamp(position), speed);
        if self.timeline().end(self.backward()) != Some(self.position) {
            self.set(state::FINISHED, false);
        }
    }

    /// Sets or clears one of the reasons to stand still.
    pub(crate) fn freeze(&mut self, now: i64, reason: u8, on: bool) {
        let elapsed = self.elapsed(now);
        self.set(reason, on);
        self.anchor = if self.is(state::FROZEN) { elapsed } else { now - elapsed };
    }
}
