//! The total root motion of one subject.

use glam::{DVec3, DVec4};

use super::terms::{Terms, TermsRoom};
use crate::layer::Owner;
use crate::math::{GlobalTransform, RootMotion};
use crate::playback::Playback;
use crate::support::{ClockId, Flicks};
use crate::time::Clocks;

/// All times are real. Only whole steps of the grid are stored, and the grid starts anew just at moments that do
/// not depend on where the ticks end. So neither does any bit of the total.
#[derive(Clone, Debug)]
pub(in crate::character) struct Root {
    pub(super) stored: RootMotion,
    pub(super) stored_at: Flicks,
    /// The totals at the end of the latest tick, and at its start.
    pub(in crate::character) shown: RootMotion,
    pub(in crate::character) before: RootMotion,
    pub(super) easing: Option<Easing>,
    pub(super) follower: Option<Follower>,
    /// It cannot move before a call changes its layers or their clocks.
    pub(super) is_idle: bool,
}

/// The velocity that an inertial transition has left over, as it dies out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Easing {
    /// For each flick of its clock.
    pub(super) excess: DVec4,
    pub(super) clock: ClockId,
    pub(super) start: Flicks,
    pub(super) length: Flicks,
}

/// A placement that follows the total. It is worked out from an anchor, so that no rounding adds up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Follower {
    pub(super) anchor: (GlobalTransform, RootMotion),
    pub(super) written: GlobalTransform,
}

impl Easing {
    /// How much of it is over at a real time.
    fn share(&self, clocks: &Clocks, real: Flicks) -> f64 {
        let gone = clocks.find(self.clock).map_or(self.length, |clock| clocks[clock].at(real) - self.start);
        (gone.to_f64() / self.length.to_f64()).clamp(0.0, 1.0)
    }

    /// One whose clock has been removed has yet to be ended.
    fn runs(&self, clocks: &Clocks) -> bool {
        !clocks.find(self.clock).is_ok_and(|clock| clocks[clock].stands_still())
    }

    fn velocity(&self, clocks: &Clocks, real: Flicks) -> DVec4 {
        let u = self.share(clocks, real);
        self.excess * ((1.0 - u) * (1.0 - u) * (1.0 + 2.0 * u))
    }

    /// The integral of that.
    fn step(&self, clocks: &Clocks, from: Flicks, to: Flicks) -> DVec4 {
        let [from, to] = [from, to].map(|real| self.share(clocks, real)).map(|u| u - u * u * u * (1.0 - u / 2.0));
        self.excess * (self.length.to_f64() * (to - from))
    }

    fn end(&self, clocks: &Clocks, from: Flicks, to: Flicks) -> Option<Flicks> {
        let is_over = |real| self.share(clocks, real) == 1.0;
        is_over(to).then(|| Flicks::first_where(from, to, is_over))
    }
}

impl Root {
    pub(in crate::character) fn new(up: DVec3, real: Flicks) -> Self {
        let none = RootMotion::none(up);
        Self { stored: none, stored_at: real, shown: none, before: none, easing: None, follower: None, is_idle: false }
    }

    /// Goes on from what it shows, which is its total at this real time. The layers may have changed since.
    #[inline]
    pub(in crate::character) fn restart(&mut self, real: Flicks) {
        (self.stored, self.stored_at, self.is_idle) = (self.shown, real, false);
    }

    /// Stores the total up to an instant of the tick in hand, at which the layers are about to change.
    #[inline]
    pub(in crate::character) fn settle(
        &mut self,
        playback: &Playback,
        owner: Owner,
        real: Flicks,
        step: Flicks,
        room: &mut TermsRoom,
    ) {
        if real == playback.clocks.real_before || self.is_idle {
            self.restart(real);
        } else {
            self.stored = self.sum(playback, owner, real, step, room);
            (self.stored_at, self.is_idle) = (real, false);
        }
    }

    /// Comes to the end of the tick.
    #[inline]
    pub(in crate::character) fn show(
        &mut self,
        playback: &mut Playback,
        owner: Owner,
        step: Flicks,
        room: &mut TermsRoom,
    ) {
        self.before = self.shown;
        if !self.is_idle {
            self.shown = self.sum(playback, owner, playback.clocks.real, step, room);
        }
        if let Some(follower) = self.follower.as_mut().filter(|_| self.shown != self.before)
            && let Some(index) = playback.stacks.spawned(owner)
        {
            let instances = &mut playback.stacks.instances;
            if *instances.placement(index) != follower.written {
                follower.anchor = (*instances.placement(index), self.before);
            }
            follower.written = self.shown.since(&follower.anchor.1).moved_placement(&follower.anchor.0);
            // One that has left the range of an `f32` stays where it is.
            _ = instances.set_placement(index, &follower.written);
        }
    }

    /// Starts or stops moving a placement.
    pub(in crate::character) fn follow(&mut self, placement: Option<GlobalTransform>) {
        let new = |written| self.follower.unwrap_or(Follower { anchor: (written, self.shown), written });
        self.follower = placement.map(new);
    }

    /// The motion in a flick of its clock with which it has come to a real time.
    pub(in crate::character) fn velocity(
        &self,
        playback: &Playback,
        owner: Owner,
        real: Flicks,
        room: &mut TermsRoom,
    ) -> DVec4 {
        let left_over = self.easing.map_or(DVec4::ZERO, |easing| easing.velocity(&playback.clocks, real));
        Terms::gather(playback, owner, real, room).velocity(real, false) + left_over
    }

    /// Adds a velocity that dies out from a real time on.
    pub(in crate::character) fn ease(
        &mut self,
        clocks: &Clocks,
        excess: DVec4,
        clock: u16,
        real: Flicks,
        length: Flicks,
    ) {
        let easing = Easing { excess, clock: clocks.handle(clock), start: clocks[clock].at(real), length };
        self.easing = (!length.is_zero() && excess != DVec4::ZERO).then_some(easing);
    }

    /// The total at a real time, stage by stage.
    fn sum(&mut self, playback: &Playback, owner: Owner, to: Flicks, step: Flicks, room: &mut TermsRoom) -> RootMotion {
        loop {
            let mut terms = Terms::gather(playback, owner, self.stored_at, room);
            let is_easing = self.easing.is_some_and(|easing| easing.runs(&playback.clocks));
            self.is_idle = (!terms.has_path || terms.is_paused()) && !is_easing;
            let eased = self.easing.and_then(|easing| easing.end(&playback.clocks, self.stored_at, to));
            let end = terms.stage_end(self.stored_at, to).into_iter().chain(eased).min();
            let total = self.sum_stage(playback, end.unwrap_or(to), step, &mut terms);
            let Some(end) = end else { return total };
            (self.stored, self.stored_at) = (total, end);
            self.easing.take_if(|_| eased == Some(end));
        }
    }

    #[inline]
    fn sum_stage(&mut self, playback: &Playback, to: Flicks, step: Flicks, terms: &mut Terms<'_>) -> RootMotion {
        if self.easing.is_none()
            && let Some(motion) = terms.exact_motion(self.stored_at, to)
        {
            return self.stored.then(&motion);
        }
        terms.begin(self.stored_at);
        while self.stored_at < to {
            let (from, end) = (self.stored_at, (self.stored_at + step).min(to));
            let left_over = self.easing.map_or(DVec4::ZERO, |easing| easing.step(&playback.clocks, from, end));
            let blended = terms.step(from, end) + left_over;
            let total = self.stored.then(&RootMotion { travel: blended.truncate(), turn: blended.w, ..self.stored });
            if end - from < step {
                return total;
            }
            (self.stored, self.stored_at) = (total, end);
        }
        self.stored
    }
}
