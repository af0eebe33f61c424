//! What one strand of spring bones remembers from tick to tick.

use alloc::vec;
use alloc::vec::Vec;
use core::mem::swap;

use crate::solver::{SpringBones, SpringSettings};
use crate::support::{Flicks, SECOND, clone_in_place};

/// VRM's drag is per step, so the step must not follow the frame rate.
pub(super) const STEP: Flicks = Flicks(SECOND.0 / 60);
/// A tick runs no more steps than this, and drops the rest of its time.
const MAX_STEPS: i64 = 8;

/// When a pose takes place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub(crate) tick: u64,
    /// The time of the main clock.
    pub(crate) now: Flicks,
}

/// A point or a vector of placed space, padded for the gather.
pub(super) type Point = [f32; 4];
pub(super) type Rows = [[f32; 4]; 3];

/// All that a pose leaves for the next one.
#[derive(Debug)]
pub(super) struct Swing {
    pub(super) posed_at: Flicks,
    /// The time that has passed since the last whole step.
    pub(super) leftover: Flicks,
    /// Where placed space had its origin in the world.
    pub(super) origin: Point,
    /// The space of the strand's parent, and that of its centre joint or else model space.
    pub(super) anchor: Rows,
    pub(super) center: Rows,
    /// The point and the axis of each collider.
    pub(super) colliders: Vec<[Point; 2]>,
    pub(super) tails: Vec<Tail<Point>>,
}

clone_in_place!(Swing { posed_at, leftover, origin, anchor, center, colliders, tails });

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tail<T> {
    /// After the last whole step, and after the one before.
    pub(super) now: T,
    pub(super) before: T,
    /// With the share of one more step that the leftover time shows. No step starts from it.
    pub(super) shown: T,
}

/// How a tick begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Onset {
    Continues,
    /// The tails go along with the change of placement.
    Teleported,
    /// The tails start on the animated pose, at some time or else at that of the pose.
    AtRest(Option<Flicks>),
}

/// Each pose of a tick starts from the same swing. So a second pose moves nothing, and one that follows a late change
/// of placement gives what the first would have given there.
#[derive(Debug)]
pub(crate) struct SpringState {
    /// One for each joint.
    pub(super) settings: Vec<SpringSettings>,
    /// Each swing comes with how the tick after it begins.
    pub(super) start: (Swing, Onset),
    pub(super) latest: (Swing, Onset),
    /// The tick that led from `start` to `latest`, while it may be run again.
    pub(super) open_tick: Option<u64>,
}

impl Clone for SpringState {
    fn clone(&self) -> Self {
        let Self { settings, start, latest, open_tick } = self;
        Self { settings: settings.clone(), start: start.clone(), latest: latest.clone(), open_tick: *open_tick }
    }

    fn clone_from(&mut self, source: &Self) {
        self.settings.clone_from(&source.settings);
        self.start.0.clone_from(&source.start.0);
        self.latest.0.clone_from(&source.latest.0);
        (self.start.1, self.latest.1, self.open_tick) = (source.start.1, source.latest.1, source.open_tick);
    }
}

/// How a pose spends the time since the one before.
#[derive(Clone, Copy, Debug)]
pub(super) struct Steps {
    pub(super) count: usize,
    /// Where the first step ends and how long each is, as shares of the way from the last pose to this one.
    pub(super) first: f32,
    pub(super) stride: f32,
    pub(super) leftover: Flicks,
    pub(super) has_time: bool,
}

impl Steps {
    /// The share of one more step that is shown.
    #[inline]
    pub(super) fn share(self) -> f32 {
        self.leftover.to_f32() / STEP.to_f32()
    }
}

impl SpringState {
    pub(super) fn new(settings: Vec<SpringSettings>, strand: &SpringBones, now: Flicks) -> Self {
        let swing = Swing {
            posed_at: now,
            leftover: Flicks::ZERO,
            origin: Point::default(),
            anchor: Rows::default(),
            center: Rows::default(),
            colliders: vec![[Point::default(); 2]; strand.colliders.len()],
            tails: vec![Tail::default(); strand.bone_count()],
        };
        let start = (swing, Onset::AtRest(Some(now)));
        Self { settings, latest: start.clone(), start, open_tick: None }
    }

    /// Makes the latest pose final, so that what the host changes now acts only on the time to come.
    pub(super) fn seal(&mut self) {
        self.open_tick = None;
    }

    pub(crate) fn teleport(&mut self) {
        self.seal();
        if self.latest.1 == Onset::Continues {
            self.latest.1 = Onset::Teleported;
        }
    }

    pub(crate) fn reset(&mut self, since: Option<Flicks>) {
        self.seal();
        self.latest.1 = Onset::AtRest(since);
    }

    /// What a pose of this tick starts from.
    #[inline]
    pub(super) fn start(&self, tick: u64) -> (&Swing, Onset) {
        let (swing, onset) = if self.open_tick == Some(tick) { &self.start } else { &self.latest };
        (swing, *onset)
    }

    /// The place for the result of a pose of this tick, all of which must be written.
    #[inline]
    pub(super) fn result(&mut self, tick: u64) -> &mut Swing {
        if self.open_tick.replace(tick) != Some(tick) {
            swap(&mut self.start, &mut self.latest);
            self.latest.1 = Onset::Continues;
        }
        &mut self.latest.0
    }

    #[inline]
    pub(super) fn steps(&self, moment: Moment) -> Steps {
        let (since, carried) = match self.start(moment.tick) {
            (_, Onset::AtRest(since)) => (since.unwrap_or(moment.now), Flicks::ZERO),
            (swing, _) => (swing.posed_at, swing.leftover),
        };
        let owed = moment.now - since + carried;
        let (count, leftover) = ((owed.0 / STEP.0).min(MAX_STEPS), owed.modulo(STEP));
        let kept = (STEP * count + leftover - carried).to_f32().max(1.0);
        let (first, stride) = ((STEP - carried).to_f32() / kept, STEP.to_f32() / kept);
        Steps { count: count as usize, first, stride, leftover, has_time: moment.now != since }
    }
}
