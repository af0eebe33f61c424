//! A damped spring, in closed form.
//!
//! With decay rate `k` and damped frequency `w`, the displacement from the goal is
//! `e^(-kt) (x₀ C + (v₀ + k x₀) S)`, where `C = cos wt` and `S = sin(wt) / w`, or their hyperbolic
//! twins for an overdamped spring.

use super::description::Motion;
use super::options::{Blend, End};
use super::part::{Part, PartKind};
use crate::channel::{Axes, Channel, Raw, Value};
use crate::error::{MisfitKind, Result, in_range};
use crate::support::Flicks;

/// A spring sleeps once it is sure to stay within a millionth of its first displacement. This is `ln(1e6)`.
const FOLDS_TO_REST: f64 = 13.815510557964274;

/// Pulls a channel from its current value to a goal, which becomes the base when it comes to rest.
///
/// It is the same at any dt. Playing another spring on the channel retargets it and keeps its velocity.
///
/// ```
/// use anim_core::{Spring, Value};
///
/// let follow = Spring::to(Value::position([4.0, 0.0, 0.0])).angular_frequency(12.0).damping(0.6);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a motion does nothing until it is played"]
pub struct Spring {
    goal: Value,
    omega: f32,
    damping: f32,
    axes: Option<Axes>,
}

impl Spring {
    /// A critically damped spring of 10 radians a second.
    pub fn to(goal: impl Into<Value>) -> Self {
        Self { goal: goal.into(), omega: 10.0, damping: 1.0, axes: None }
    }

    /// Sets the undamped frequency ω, in radians a second. Higher is stiffer.
    pub fn angular_frequency(self, radians_per_second: f32) -> Self {
        Self { omega: radians_per_second, ..self }
    }

    /// Sets the damping ratio. Below 1 it overshoots, and above 1 it creeps.
    pub fn damping(self, ratio: f32) -> Self {
        Self { damping: ratio, ..self }
    }

    /// Pulls only some axes of a position, a scale or a colour, as [`Tween::only`](super::Tween::only) does.
    pub fn only(self, axes: Axes) -> Self {
        Self { axes: Some(axes), ..self }
    }

    fn part(self, channel: Channel, goal: Raw) -> Result<Part> {
        let (omega, ratio) = (f64::from(self.omega), f64::from(self.damping));
        in_range("the frequency of a spring", omega, (0.01..=1e4).contains(&self.omega), "from 0.01 to 1e4")?;
        in_range("the damping of a spring", ratio, (0.001..=100.0).contains(&self.damping), "from 0.001 to 100")?;
        if channel == Channel::Visibility {
            return Err(MisfitKind::WrongChannel.error("visibility cannot spring"));
        }
        let decay = omega * ratio;
        // A critically damped spring is the limit of one that swings ever more slowly.
        let swing = (omega * libm::sqrt((1.0 - ratio * ratio).abs())).max(omega * 1e-6);
        let slowest = if ratio > 1.0 { decay - swing } else { decay };
        // `S` is at most `t`, and at most `1 / w`. A few rounds find where the bound meets the threshold.
        let (slope, limit) = ((decay + omega) / slowest, slowest / swing);
        let folds = (0..3).fold(FOLDS_TO_REST, |folds, _| FOLDS_TO_REST + libm::log(1.0 + slope * folds.min(limit)));
        let seconds = folds / slowest;
        let kind = PartKind::Spring {
            channel,
            goal,
            decay: decay as f32,
            swing: if ratio > 1.0 { -swing } else { swing } as f32,
        };
        let mut part =
            Part { takes_over: true, ..Part::new(kind, Blend::Override, Flicks::from_seconds(seconds), End::Commit) };
        self.axes.map_or(Ok(()), |axes| part.keep_axes(axes))?;
        Ok(part)
    }
}

impl From<Spring> for Motion {
    fn from(spring: Spring) -> Self {
        Self::of_parts(spring.goal.parts().map(|parts| parts.map(move |(channel, goal)| spring.part(channel, goal))))
    }
}
