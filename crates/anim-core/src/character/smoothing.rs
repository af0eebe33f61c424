//! The place in a blend space, as it follows the parameters.

use glam::DVec2;

use crate::machine::Mixture;
use crate::support::{FOREVER, Flicks, SECOND};

/// After this many radians of its frequency, a spring is within a millionth of where it started from.
const AT_REST: f64 = 17.0;

/// A critically damped spring in closed form.
#[derive(Clone, Copy, Debug)]
pub(super) struct Smoothed {
    /// The values of the parameters.
    pub(super) asked: DVec2,
    /// The same, or on an axis that wraps a whole number of periods away.
    pub(super) goal: DVec2,
    /// The offset from the goal at `anchor`, and its velocity per radian of the frequency.
    pub(super) offset: DVec2,
    pub(super) velocity: DVec2,
    pub(super) anchor: Flicks,
    /// From this time on it is at the goal.
    pub(super) rests_at: Flicks,
}

impl Smoothed {
    pub(super) fn at_rest(asked: DVec2) -> Self {
        Self {
            asked,
            goal: asked,
            offset: DVec2::ZERO,
            velocity: DVec2::ZERO,
            anchor: Flicks::ZERO,
            rests_at: -FOREVER,
        }
    }

    /// The offset and the velocity at a time.
    #[inline]
    fn state(&self, mixture: &Mixture, time: Flicks) -> (DVec2, DVec2) {
        let Some(frequency) = mixture.smoothing.filter(|_| time < self.rests_at) else {
            return (DVec2::ZERO, DVec2::ZERO);
        };
        let (angle, pull) = (frequency * (time - self.anchor).or_zero().seconds(), self.velocity + self.offset);
        let decay = libm::exp(-angle);
        ((self.offset + pull * angle) * decay, (self.velocity - pull * angle) * decay)
    }

    #[inline]
    pub(super) fn place(&self, mixture: &Mixture, time: Flicks) -> [f64; 2] {
        (if time < self.rests_at { self.goal + self.state(mixture, time).0 } else { self.asked }).into()
    }

    /// Heads for new values from a time on, with the velocity that it has.
    #[inline]
    pub(super) fn follow(&mut self, mixture: &Mixture, asked: DVec2, time: Flicks) {
        match mixture.smoothing {
            _ if asked == self.asked => {}
            None => *self = Self::at_rest(asked),
            Some(frequency) => {
                let (offset, velocity) = self.state(mixture, time);
                let place = self.goal + offset;
                let goal = asked.with_x(mixture.nearest_alias(asked.x, place.x));
                let rests_at = time + SECOND.at_speed(AT_REST / frequency);
                *self = Self { asked, goal, offset: place - goal, velocity, anchor: time, rests_at };
            }
        }
    }
}
