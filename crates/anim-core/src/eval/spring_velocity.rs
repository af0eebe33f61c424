//! The velocity that a spring hands to the one that takes over from it.

use core::array::from_fn;

use crate::channel::{Channel, Raw};
use crate::layer::{LayerEntry, param};

/// The velocity that a spring's entry has some seconds after its start, as the `new` one measures it.
pub(crate) fn spring_velocity(entry: &LayerEntry, seconds: f64, new: &LayerEntry) -> Raw {
    let (decay, swing) = (f64::from(entry.params[param::RATE]), f64::from(entry.params[param::SWING]));
    let (c, s) = if swing > 0.0 {
        let envelope = libm::exp(-decay * seconds);
        (envelope * libm::cos(swing * seconds), envelope * libm::sin(swing * seconds) / swing)
    } else {
        let (slow, fast) = (libm::exp((-swing - decay) * seconds), libm::exp((swing - decay) * seconds));
        ((slow + fast) / 2.0, (fast - slow) / (2.0 * swing))
    };
    let omega_squared = decay * decay + swing * swing.abs();
    let (reach, velocity) = (entry.get(entry.shape.reach()), entry.get(entry.shape.velocity()));
    let (reach, velocity) = (reach.map(f64::from), velocity.map(f64::from));
    let mut rate: [f64; 4] = from_fn(|axis| velocity[axis] * (c - decay * s) - reach[axis] * omega_squared * s);
    if entry.shape.has(Channel::Rotation) {
        let shift = from_fn(|axis| reach[axis] * (c + decay * s) + velocity[axis] * s);
        rate = carry_turn(rate, shift, new.get(new.shape.reach()).map(f64::from));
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
