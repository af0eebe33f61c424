//! Additive motions that go round or to and fro: spins, waves and shakes.

use core::array::from_fn;

use super::description::{Content, Motion};
use super::ease::Ease;
use super::options::{Blend, End};
use super::part::{Part, PartKind};
use crate::channel::{Channel, Raw, Value, pad};
use crate::error::{Error, MisfitKind, Result, finite, in_range};
use crate::math::quat;
use crate::support::{FOREVER, Flicks};

/// A turn about a local axis, kept as an angle: 720 degrees is two turns. Its weight scales the angle.
///
/// ```
/// use anim_core::{Ease, Spin};
///
/// let fan = Spin::new([0.0, 0.0, 1.0], 3.0);
/// let flip = Spin::by([1.0, 0.0, 0.0], 720f32.to_radians(), 1.0).ease(Ease::OutCubic);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a motion does nothing until it is played"]
pub struct Spin {
    axis: [f32; 3],
    /// In all, or each second if there is no end.
    radians: f32,
    seconds: Option<f64>,
    ease: Ease,
}

impl Spin {
    /// Turns at a constant rate without end.
    pub fn new(axis: impl Into<[f32; 3]>, radians_per_second: f32) -> Self {
        Self { axis: axis.into(), radians: radians_per_second, seconds: None, ease: Ease::Linear }
    }

    /// Turns by an angle over some seconds, and then lets go.
    pub fn by(axis: impl Into<[f32; 3]>, radians: f32, seconds: impl Into<f64>) -> Self {
        Self { seconds: Some(seconds.into()), ..Self::new(axis, radians) }
    }

    /// Sets the easing of a spin that has an end.
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    fn part(self) -> Result<Part> {
        finite("the axis of a spin", &self.axis)?;
        in_range("the angle of a spin", self.radians.into(), self.radians.abs() <= 1e6, "from -1e6 to 1e6")?;
        let axis = quat::normalize(pad(self.axis)).ok_or(Error::ZeroRotation { what: "the axis of a spin" })?;
        match self.seconds {
            Some(seconds) => {
                let duration = Flicks::duration("the duration of a spin", seconds)?;
                let kind = PartKind::Turn { vector: axis.map(|x| x * self.radians), ease: self.ease.checked()? };
                Ok(Part::new(kind, Blend::Additive, duration, End::Release))
            }
            None if self.ease != Ease::Linear => Err(MisfitKind::Endless.error("a spin without end cannot be eased")),
            None => {
                let kind = PartKind::Spin { axis, radians_per_second: self.radians };
                Ok(Part::new(kind, Blend::Additive, FOREVER, End::Release))
            }
        }
    }
}

/// An additive sine wave that starts at nothing. It has no end unless it is given one.
///
/// ```
/// use anim_core::{Value, Wave};
///
/// let bob = Wave::new(Value::position([0.0, 0.1, 0.0]), 0.5);
/// let throb = Wave::new(Value::uniform_scale(1.1), 2.0).lasting(3.0); // from 0.9 to 1.1
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a motion does nothing until it is played"]
pub struct Wave {
    crest: Value,
    hertz: f32,
    seconds: Option<f64>,
}

impl Wave {
    /// `crest` is the offset, turn, multiplier or tint at the top of the wave.
    pub fn new(crest: impl Into<Value>, hertz: f32) -> Self {
        Self { crest: crest.into(), hertz, seconds: None }
    }

    /// Lets go after some seconds.
    pub fn lasting(self, seconds: impl Into<f64>) -> Self {
        Self { seconds: Some(seconds.into()), ..self }
    }
}

/// Additive seeded noise on each axis. It is a function of time alone, so it leaves no drift.
///
/// ```
/// use anim_core::{Shake, Value};
///
/// let hit = Shake::new(Value::position([6.0, 6.0, 0.0]), 0.3).seed(7);
/// let flicker = Shake::endless(Value::Float(0, 0.2)).frequency(8.0);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a motion does nothing until it is played"]
pub struct Shake {
    wave: Wave,
    seed: u32,
}

impl Shake {
    /// Dies down evenly over some seconds. `crest` is the largest offset, turn, multiplier or tint.
    pub fn new(crest: impl Into<Value>, seconds: impl Into<f64>) -> Self {
        let endless = Self::endless(crest);
        Self { wave: endless.wave.lasting(seconds), ..endless }
    }

    /// Keeps its strength without end.
    pub fn endless(crest: impl Into<Value>) -> Self {
        Self { wave: Wave::new(crest, 20.0), seed: 0 }
    }

    /// Chooses the noise. The default is 0.
    pub fn seed(self, seed: u32) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many random points it passes each second. The default is 20.
    pub fn frequency(self, hertz: f32) -> Self {
        Self { wave: Wave { hertz, ..self.wave }, ..self }
    }
}

impl Wave {
    /// With a seed it is a shake.
    fn motion(self, seed: Option<u32>) -> Motion {
        let part = move |(channel, crest): (Channel, Raw)| {
            in_range("a frequency", self.hertz.into(), (1e-6..=1e4).contains(&self.hertz), "from 1e-6 to 1e4 Hz")?;
            let reach = match channel {
                Channel::Visibility => return Err(MisfitKind::WrongChannel.error("visibility cannot wave or shake")),
                Channel::Rotation => pad(quat::log(crest)),
                _ => from_fn(|axis| crest[axis] - channel.algebra().identity()[axis]),
            };
            let kind = match seed {
                Some(seed) => PartKind::Shake { channel, reach, hertz: self.hertz, seed },
                None => PartKind::Wave { channel, reach, hertz: self.hertz },
            };
            let duration = self.seconds.map_or(Ok(FOREVER), |seconds| Flicks::duration("a duration", seconds))?;
            Ok(Part::new(kind, Blend::Additive, duration, End::Release))
        };
        Motion::of_parts(self.crest.parts().map(|parts| parts.map(part)))
    }
}

impl From<Spin> for Motion {
    fn from(spin: Spin) -> Self {
        Self::of(spin.part().map(Content::Part))
    }
}

impl From<Wave> for Motion {
    fn from(wave: Wave) -> Self {
        wave.motion(None)
    }
}

impl From<Shake> for Motion {
    fn from(shake: Shake) -> Self {
        shake.wave.motion(Some(shake.seed))
    }
}
