//! The record of a playing motion: its time and its weight. Its values are in its entries.

use alloc::boxed::Box;

use super::sequence::SequenceState;
use super::voices::Voices;
use crate::asset::{JointMask, Rig, reaches};
use crate::motion::{Blend, End, Excerpt, Footprint, Part, Timeline};
use crate::support::{FOREVER, Flicks, LayerId, Slab, clone_in_place};
use crate::time::{Clocks, Fade};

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
    /// Some of its entries have yet to take over or capture.
    pub(crate) const PENDING: u8 = 32;
    /// It is gone for the host, and its entries wait for an apply to commit them.
    pub(crate) const COMMITTING: u8 = 64;
    pub(crate) const LAMP: u8 = 128;
}

/// The slot of a target or of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
#[derive(Debug)]
pub(crate) struct Layer {
    /// The time of its clock at which it is at `position`. While frozen: how long ago that was.
    pub(crate) anchor: Flicks,
    pub(crate) position: Flicks,
    pub(crate) duration: Flicks,
    pub(crate) details: Option<Box<Details>>,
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

clone_in_place!(Layer { anchor, position, duration, details, legs, speed, weight, owner, serial, clock, state, end });

/// What a plain tween has no need of.
#[derive(Debug, Default)]
pub(crate) struct Details {
    pub(crate) source: Source,
    pub(crate) mask: Option<JointMask>,
    pub(crate) fade: Option<Fade>,
    /// How much of its own time before its end it fades out over, if any.
    pub(crate) tail: Flicks,
    /// While it fades: before this time of its clock, nothing but its weight changes.
    pub(crate) quiet_until: Flicks,
    pub(crate) group: Option<Membership>,
    /// It shows its first value during its delay.
    pub(crate) holds_start: bool,
    /// What it drives, if it was played to restart.
    pub(crate) footprint: Option<Footprint>,
}

clone_in_place!(Details { source, mask, fade, tail, quiet_until, group, holds_start, footprint });

#[derive(Clone, Copy, Debug)]
pub(crate) struct Membership {
    /// The slot of the layer that stands for the group.
    pub(crate) group: u32,
    /// The group has no weight, so its members drive nothing.
    pub(crate) is_muted: bool,
}

/// What a layer needs of its motion while it plays.
#[derive(Debug, Default)]
pub(crate) enum Source {
    /// Nothing: its entries have it all.
    #[default]
    Entries,
    /// The control points of its easing.
    Bezier([f32; 4]),
    /// With whether each of its windows is open.
    Clip(Excerpt, Box<[bool]>),
    /// A part whose entries are rewritten as it counts.
    Counted(Box<Part>),
    /// It stands for a layer group. It has a weight and a mask but no time, and is no layer to the host.
    Group(Blend),
    Sequence(Box<SequenceState>),
    /// The clips of a state machine.
    Voices(Box<Voices>),
    /// The offset of one channel after an inertial transition. It is no layer to the host.
    Offset,
}

impl Clone for Source {
    fn clone(&self) -> Self {
        match self {
            Self::Entries => Self::Entries,
            Self::Bezier(points) => Self::Bezier(*points),
            Self::Clip(excerpt, open) => Self::Clip(excerpt.clone(), open.clone()),
            Self::Counted(part) => Self::Counted(part.clone()),
            Self::Group(blend) => Self::Group(*blend),
            Self::Sequence(sequence) => Self::Sequence(sequence.clone()),
            Self::Voices(voices) => Self::Voices(voices.clone()),
            Self::Offset => Self::Offset,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Clip(excerpt, open), Self::Clip(source, source_open)) => {
                excerpt.clone_from(source);
                open.clone_from(source_open);
            }
            (Self::Counted(own), Self::Counted(source)) => own.clone_from(source),
            (Self::Sequence(own), Self::Sequence(source)) => own.clone_from(source),
            (Self::Voices(own), Self::Voices(source)) => own.clone_from(source),
            (own, _) => *own = source.clone(),
        }
    }
}

impl Layer {
    /// A layer that starts now, at full weight, and plays once or else for ever.
    pub(crate) fn of_source(source: Source, owner: Owner, duration: Flicks, clock: u16, now: Flicks) -> Self {
        Self {
            anchor: now,
            position: Flicks::ZERO,
            duration,
            details: Some(Box::new(Details { source, ..Details::default() })),
            legs: u32::from(duration != FOREVER),
            speed: 1.0,
            weight: 1.0,
            owner,
            serial: 0,
            clock,
            state: 0,
            end: End::Release,
        }
    }

    #[must_use]
    pub(crate) fn with_mask(mut self, mask: Option<JointMask>) -> Self {
        self.details.get_or_insert_default().mask = mask;
        self
    }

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
    pub(crate) fn source(&self) -> &Source {
        self.details.as_ref().map_or(&Source::Entries, |details| &details.source)
    }

    #[inline]
    pub(crate) fn mask(&self) -> Option<&JointMask> {
        self.details.as_ref()?.mask.as_ref()
    }

    #[inline]
    pub(crate) fn fade(&self) -> Option<&Fade> {
        self.details.as_ref()?.fade.as_ref()
    }

    #[inline]
    pub(crate) fn fade_factor(&self, clocks: &Clocks) -> f32 {
        self.fade().map_or(1.0, |fade| fade.factor(clocks.now(fade.clock)))
    }

    #[inline]
    pub(crate) fn tail(&self) -> Flicks {
        self.details.as_ref().map_or(Flicks::ZERO, |details| details.tail)
    }

    /// The position at which it starts to fade itself out, if it does.
    #[inline]
    pub(crate) fn tail_start(&self) -> Option<Flicks> {
        let (tail, backward) = (Some(self.tail()).filter(|tail| !tail.is_zero())?, self.backward());
        Some(self.timeline().end(backward)? + if backward { tail } else { -tail })
    }

    /// The factor on its weight at a position, if it is fading itself out there.
    #[inline]
    pub(crate) fn tail_factor(&self, position: Flicks) -> Option<f32> {
        let gone = (position - self.tail_start()?) * if self.backward() { -1 } else { 1 };
        (!gone.is_negative()).then(|| (1.0 - gone.to_f64() / self.tail().to_f64()) as f32)
    }

    /// Its weight times its fades.
    #[inline(always)]
    pub(crate) fn faded_weight(&self, clocks: &Clocks) -> f32 {
        let weight = self.weight * self.fade_factor(clocks);
        if self.tail().is_zero() {
            weight
        } else {
            weight * self.tail_factor(self.position_at(clocks.now(self.clock))).unwrap_or(1.0)
        }
    }

    /// The weight of one of its entries, given its [`faded_weight`](Self::faded_weight). `joint` is where
    /// its mask is read, if the entry stands for one joint.
    #[inline]
    pub(crate) fn entry_weight(&self, faded: f32, step: u16, joint: Option<usize>) -> f32 {
        let Some(details) = &self.details else { return faded };
        if details.group.is_some_and(|membership| membership.is_muted) {
            return 0.0;
        }
        let weight = faded * self.sequence().map_or(1.0, |sequence| sequence.score.leaves[usize::from(step)].weight);
        weight * details.mask.as_ref().zip(joint).map_or(1.0, |(mask, joint)| mask.weight(joint))
    }

    /// The slot of its group, if it is in one.
    #[inline]
    pub(crate) fn group(&self) -> Option<u32> {
        Some(self.details.as_ref()?.group?.group)
    }

    #[inline]
    pub(crate) fn is_group(&self) -> bool {
        matches!(self.source(), Source::Group(_))
    }

    /// Whether it is no layer to the host.
    #[inline]
    pub(crate) fn is_hidden(&self) -> bool {
        matches!(self.source(), Source::Group(_) | Source::Offset)
    }

    /// Whether it has an entry for one joint of a bound rig, apart from those of clips.
    pub(crate) fn reaches(&self, rig: &Rig, joint: usize) -> bool {
        matches!(self.source(), Source::Group(_) | Source::Voices(_)) && self.mask().is_none()
            || reaches(rig, self.mask(), joint)
    }

    #[inline]
    pub(crate) fn holds_start(&self) -> bool {
        self.details.as_ref().is_some_and(|details| details.holds_start)
    }

    /// Whether it was played before another. The count of plays may have wrapped between them.
    #[inline]
    pub(crate) fn is_older_than(&self, serial: u32) -> bool {
        (self.serial.wrapping_sub(serial) as i32) < 0
    }

    /// How long it has run since its anchor when its clock shows `now`. Negative during a delay.
    #[inline]
    pub(crate) fn elapsed(&self, now: Flicks) -> Flicks {
        if self.is(state::FROZEN) { self.anchor } else { now - self.anchor }
    }

    #[inline]
    pub(crate) fn position_at(&self, now: Flicks) -> Flicks {
        let timeline = self.timeline();
        match timeline.end(self.backward()) {
            Some(end) if self.is(state::FINISHED) => end,
            _ => timeline.clamp(self.position + self.elapsed(now).or_zero().at_speed(self.speed.into())),
        }
    }

    /// The time within the motion.
    #[inline(always)]
    pub(crate) fn time(&self, clocks: &Clocks) -> Flicks {
        let now = clocks.now(self.clock);
        // Every walker asks on every tick, and needs little of the general sum.
        if self.legs == 0 && self.speed > 0.0 && !self.is(state::PING_PONG) && !self.duration.is_zero() {
            let position = self.position + self.elapsed(now).or_zero().at_speed(self.speed.into());
            let position = position.clamp(-FOREVER, FOREVER);
            return if self.duration == FOREVER { position } else { position.modulo(self.duration) };
        }
        self.any_time(now)
    }

    #[inline(never)]
    fn any_time(&self, now: Flicks) -> Flicks {
        self.timeline().time_at(self.position_at(now), self.backward())
    }

    /// The time of its clock at which a running layer is at a position.
    #[inline]
    pub(crate) fn time_of_reaching(&self, position: Flicks) -> Flicks {
        self.anchor + (position - self.position).at_speed(1.0 / f64::from(self.speed)).or_zero()
    }

    /// The position at which it ends, if it runs and has come there without having said so.
    #[inline]
    pub(crate) fn reached_end(&self, now: Flicks) -> Option<Flicks> {
        let running = !self.is(state::FROZEN | state::FINISHED) && !self.elapsed(now).is_negative();
        self.timeline().end(self.backward()).filter(|&end| running && self.position_at(now) == end)
    }

    /// Whether it is one tween or spring that shows its last value, at full weight, at the position where it has ended.
    #[inline]
    pub(crate) fn ends_on_its_goal(&self, end: Flicks, clocks: &Clocks) -> bool {
        matches!(self.source(), Source::Entries | Source::Bezier(_))
            && self.timeline().leg_at(end, self.backward()).mirrored == self.backward()
            && self.faded_weight(clocks) >= 1.0
    }

    /// Goes on from `position` at `speed`, after whatever is left of its delay.
    pub(crate) fn restart(&mut self, now: Flicks, position: Flicks, speed: f32) {
        let delay_left = (-self.elapsed(now)).or_zero();
        self.anchor = if self.is(state::FROZEN) { -delay_left } else { now + delay_left };
        (self.position, self.speed) = (self.timeline().clamp(position), speed);
        if self.timeline().end(self.backward()) != Some(self.position) {
            self.set(state::FINISHED, false);
        }
    }

    /// Sets or clears one of the reasons to stand still.
    pub(crate) fn freeze(&mut self, now: Flicks, reason: u8, on: bool) {
        let elapsed = self.elapsed(now);
        self.set(reason, on);
        self.anchor = if self.is(state::FROZEN) { elapsed } else { now - elapsed };
    }
}
