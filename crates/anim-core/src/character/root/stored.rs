//! The root motion of one subject, to and from its stored form.

use glam::DVec4;

use super::terms::{Terms, TermsRoom};
use super::total::{Easing, Follower, Root};
use crate::error::Result;
use crate::layer::Owner;
use crate::math::{GlobalTransform, RootMotion};
use crate::playback::Playback;
use crate::snapshot::require;
use crate::snapshot::schema::{self, Time};
use crate::support::{ClockId, Flicks, SECOND};

impl Root {
    pub(in crate::character) fn save(&self, owner: Owner) -> schema::Root {
        let &Self { stored, stored_at, shown, before, easing, follower, is_idle } = self;
        let easing = easing.map(|Easing { excess, clock, start, length }| {
            (excess.into(), clock.to_bits(), Time::of(start), Time::of(length))
        });
        let follower =
            follower.map(|Follower { anchor, written }| (anchor.0.to_rows(), anchor.1.to_array(), written.to_rows()));
        let [stored, shown, before] = [stored, shown, before].map(RootMotion::to_array);
        schema::Root {
            owner: owner.save(),
            stored,
            stored_at: Time::of(stored_at),
            shown,
            before,
            easing,
            follower,
            is_idle,
        }
    }

    pub(in crate::character) fn load(own: &schema::Root, playback: &Playback) -> Result<Self> {
        let easing = own.easing.map(|(excess, clock, start, length)| Easing {
            excess: DVec4::from(excess),
            clock: ClockId::from_bits(clock),
            start: start.get(),
            length: length.get(),
        });
        let follower = own.follower.map(|(placement, total, written)| Follower {
            anchor: (GlobalTransform::from_rows(placement), RootMotion::from_array(total)),
            written: GlobalTransform::from_rows(written),
        });
        let ([stored, shown, before], stored_at) =
            ([own.stored, own.shown, own.before].map(RootMotion::from_array), own.stored_at.get());
        let is_past = [Flicks::ZERO, stored_at, playback.clocks.real].is_sorted();
        require(is_past && easing.is_none_or(|easing| easing.length > Flicks::ZERO), "root motion is out of range")?;
        Ok(Self { stored, stored_at, shown, before, easing, follower, is_idle: own.is_idle })
    }

    /// A total that is summed step by step lags by less than a step. One that lags by far more goes on from what it
    /// shows, so that no save can make a tick sum years of steps.
    pub(in crate::character) fn limit_backlog(&mut self, playback: &Playback, owner: Owner, room: &mut TermsRoom) {
        let (from, to) = (self.stored_at, playback.clocks.real);
        if to - from > SECOND * 60 {
            let mut terms = Terms::gather(playback, owner, from, room);
            let is_one_stage = self.easing.is_none() && terms.stage_end(from, to).is_none();
            if !is_one_stage || terms.exact_motion(from, to).is_none() {
                self.restart(to);
            }
        }
    }
}
