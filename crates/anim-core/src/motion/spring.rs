//! A damped spring, in closed form.
//!
//! With decay rate `k` and damped frequency `w`, the displacement from the goal is
//! `e^(-kt) (x₀ C + (v₀ + k x₀) S)`, where `C = cos wt` and `S = sin(wt) / w`, or their hyperbolic
//! twins for an overdamped spring.

use core::array::from_fn;

use super::{End, Motion, Part};
use crate::channel::{Channel, Raw, Value};
use crate::error::{Error, Result, in_range};
use crate::stack::{CAPTURES, Lane, SPRING, TAKES_OVER, word};
use crate::support::flicks;

/// A spring sleeps once it is sure to stay within this share of its first displacement.
const AT_REST: f64 = 1e-6;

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
}

impl Spring {
    /// A critically damped spring of 10 radians a second.
    pub fn to(goal: impl Into<Value>) -> Self {
        Self { goal: goal.into(), omega: 10.0, damping: 1.0 }
    }

    /// Sets the undamped frequency ω, in radians a second. Higher is stiffer.
    pub fn angular_frequency(self, radians_per_second: f32) -> Self {
        Self { omega: radians_per_second, ..self }
    }

    /// Sets the damping ratio. Below 1 it overshoots, and above 1 it creeps.
    pub fn damping(self, ratio: f32) -> Self {
        Self { damping: ratio, ..self }
    }

    fn part(self, channel: Channel, goal: Raw) -> Result<Part> {
        let (omega, ratio) = (f64::from(self.omega), f64::from(self.damping));
        in_range("the frequency of a spring", omega, (0.01..=1e4).contains(&self.omega), "from 0.01 to 1e4")?;
        in_range("the damping of a spring", ratio, (0.001..=100.0).contains(&self.damping), "from 0.001 to 100")?;
        if channel == Channel::Visibility {
            return Err(Error::Misfit { why: "visibility cannot spring" });
        }
        let decay = omega * ratio;
        // A critically damped spring is the limit of one that swings ever more slowly.
        let swing = (omega * libm::sqrt((1.0 - ratio * ratio).abs())).max(omega * 1e-6);
        let slowest = if ratio > 1.0 { decay - swing } else { decay };
        // `S` is at most `t`, and at most `1 / w`. A few rounds find where the bound meets the threshold.
        let bound = |seconds: f64| 1.0 + (decay + omega) * seconds.min(1.0 / swing);
        let seconds = (0..4).fold(0.0, |seconds, _| libm::log(bound(seconds) / AT_REST) / slowest);
        let mut lane = Lane::new(SPRING | TAKES_OVER | CAPTURES);
        lane.carry(channel);
        lane.put(word::ORIGIN, 4, goal);
        lane.words[word::RATE] = decay as f32;
        lane.words[word::SWING] = if ratio > 1.0 { -swing } else { swing } as f32;
        Ok(Part::new(lane, flicks::from_seconds(seconds), End::Commit))
    }
}

/// The velocity that a spring's lane has some seconds after its start, as the `new` one measures it.
pub(crate) fn spring_velocity(lane: &Lane, seconds: f64, new: &Lane) -> Raw {
    let (decay, swing) = (f64::from(lane.words[word::RATE]), f64::from(lane.words[word::SWING]));
    let (c, s) = if swing > 0.0 {
        let envelope = libm::exp(-decay * seconds);
        (envelope * libm::cos(swing * seconds), envelope * libm::sin(swing * seconds) / swing)
    } else {
        let (slow, fast) = (libm::exp((-swing - decay) * seconds), libm::exp((swing - decay) * seconds));
        ((slow + fast) / 2.0, (fast - slow) / (2.0 * swing))
    };
    let omega_squared = decay * decay + swing * swing.abs();
    let (reach, velocity) = (lane.get(word::REACH, 4), lane.get(word::VELOCITY, 4));
    let (reach, velocity) = (reach.map(f64::from), velocity.map(f64::from));
    let mut rate: [f64; 4] = from_fn(|axis| velocity[axis] * (c - decay * s) - reach[axis] * omega_squared * s);
    if lane.carries(Channel::Rotation) {
        let shift = from_fn(|axis| reach[axis] * (c + decay * s) + velocity[axis] * s);
        rate = carry_turn(rate, shift, new.get(word::REACH, 4).map(f64::from));
    }
    rate.map(|axis| axis as f32)
}

/// A rotation is `goal * exp(shift)`, so one angular velocity is another rate of `shift` for each goal.
/// The right Jacobian of `exp` at the old shift gives the angular velocity, and its inverse at the new one the rate.
fn carry_turn(rate: [f64; 4], old: [f64; 4], new: [f64; 4]) -> [f64; 4] {
    let cross = |[a, b, c, _]: [f64; 4], [x, y, z, _]: [f64; 4]| [b * z - c * y, c * x - a * z, a * y - b * x, 0.0];
    let bend = |v: [f64; 4], shift: [f64; 4], factors: fn(f64) -> [f64; 2]| -> [f64; 4] {
        // Below this angle the factors are constant to f32 precision, and their formulas cancel.
        let [first, second] = factors(libm::sqrt(shift[..3].iter().map(|x| x * x).sum()).max(1e-3));
        let (once, twice) = (cross(shift, v), cross(shift, cross(shift, v)));
        from_fn(|axis| v[axis] + first * once[axis] + second * twice[axis])
    };
    let angular = bend(rate, old, |a| [(libm::cos(a) - 1.0) / (a * a), (a - libm::sin(a)) / (a * a * a)]);
    bend(angular, new, |a| [0.5, (1.0 - a / 2.0 / libm::tan(a / 2.0)) / (a * a)])
}

impl From<Spring> for Motion {
    fn from(spring: Spring) -> Self {
        Self::of_parts(spring.goal.parts().map(|parts| parts.map(move |(channel, goal)| spring.part(channel, goal))))
    }
}
