//! Keyframes, by the formulas of the glTF specification.

use anim_core::Channel;

use super::algebra::{Four, between, combine, unit};

/// What happens between two keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The earlier one holds.
    Step,
    /// A straight line, or the shorter arc.
    Linear,
    /// A Hermite spline.
    Cubic,
}

/// The keys of one channel.
#[derive(Clone, Debug)]
pub struct Track {
    /// The channel.
    pub channel: Channel,
    /// How they are joined.
    pub interpolation: Interpolation,
    /// Sorted times, each with its in tangent, value and out tangent.
    pub keys: Vec<(f32, [[f32; 4]; 3])>,
}

impl Track {
    /// The value at a time in seconds.
    pub fn sample(&self, time: f64) -> Four {
        let key = |index: usize| (f64::from(self.keys[index].0), self.keys[index].1.map(|part| part.map(f64::from)));
        let tidy = |value| if self.channel == Channel::Rotation { unit(value) } else { value };
        let passed = self.keys.iter().filter(|key| f64::from(key.0) <= time).count();
        let (start, [_, a, leaving]) = key(passed.saturating_sub(1));
        if passed == 0 || passed == self.keys.len() || self.interpolation == Interpolation::Step {
            return tidy(a);
        }
        let (end, [arriving, b, _]) = key(passed);
        let t = (time - start) / (end - start);
        if self.interpolation == Interpolation::Linear {
            return between(self.channel, tidy(a), tidy(b), t);
        }
        let values = combine(a, 2.0 * t.powi(3) - 3.0 * t * t + 1.0, b, -2.0 * t.powi(3) + 3.0 * t * t);
        let slopes = combine(leaving, t.powi(3) - 2.0 * t * t + t, arriving, t.powi(3) - t * t);
        tidy(combine(values, 1.0, slopes, end - start))
    }
}
