//! The curve of one channel, whatever its type, and its evaluation in f64 for builders and for
//! callers who sample one value.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::array::from_fn;
use core::fmt;

use super::key_times::KeyTimes;
use crate::channel::{Channel, Raw};
use crate::error::{Error, Result, at_most, finite};
use crate::math::quat;
use crate::support::Flicks;

pub(super) const MAX_KEYS: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

#[derive(Debug)]
pub(crate) struct Keys {
    pub(crate) interpolation: Interpolation,
    pub(crate) times: KeyTimes,
    /// Rotations are unit quaternions, and linear ones lie on the same side as the one before.
    pub(crate) values: Box<[Raw]>,
    /// The incoming and outgoing slope of each cubic key, per second.
    pub(crate) tangents: Box<[[Raw; 2]]>,
}

#[derive(Clone)]
pub(crate) enum Track {
    Keys(Arc<Keys>),
    Function { start: f32, end: f32, function: Arc<dyn Fn(f32) -> Raw + Send + Sync> },
}

impl Track {
    /// Validates keys. `tangents` is empty unless they are cubic.
    pub(crate) fn from_keys(
        channel: Channel,
        interpolation: Interpolation,
        times: Vec<Flicks>,
        mut values: Vec<Raw>,
        mut tangents: Vec<[Raw; 2]>,
    ) -> Result<Self> {
        if times.is_empty() {
            return Err(Error::Empty { what: "the list of keys" });
        }
        at_most("keys in a curve", times.len(), MAX_KEYS)?;
        if let Some(before) = times.windows(2).position(|pair| pair[1] < pair[0]) {
            return Err(Error::UnsortedKeys { key: before + 1 });
        }
        finite("a tangent", tangents.as_flattened().as_flattened())?;
        for key in 0..values.len() {
            let unit = channel.checked(values[key])?;
            // A cubic rotation is normalised after interpolation, so its keys count as written.
            if interpolation != Interpolation::Cubic {
                let opposed = channel == Channel::Rotation && key > 0 && dot(values[key - 1], unit) < 0.0;
                values[key] = if opposed { unit.map(|x| -x) } else { unit };
            }
        }
        let interpolation = if channel == Channel::Visibility { Interpolation::Step } else { interpolation };
        if interpolation != Interpolation::Cubic {
            tangents.clear();
        }
        let times = KeyTimes::new(times);
        Ok(Self::Keys(Arc::new(Keys { interpolation, times, values: values.into(), tangents: tangents.into() })))
    }

    /// A closure, with its rotations normalised. One that has no length comes out as NaN.
    pub(crate) fn from_fn(
        channel: Channel,
        (start, end): (f32, f32),
        function: impl Fn(f32) -> Raw + Send + Sync + 'static,
    ) -> Self {
        let function = Arc::new(move |time| match channel {
            Channel::Rotation => quat::normalize(function(time)).unwrap_or([f32::NAN; 4]),
            _ => function(time),
        });
        Self::Function { start, end, function }
    }

    /// The first and last time, in seconds.
    pub(crate) fn domain(&self) -> (f32, f32) {
        match self {
            Self::Keys(keys) => {
                let times = keys.times.as_slice();
                (times[0].seconds() as f32, times[times.len() - 1].seconds() as f32)
            }
            Self::Function { start, end, .. } => (*start, *end),
        }
    }

    pub(crate) fn end(&self) -> Flicks {
        match self {
            Self::Keys(keys) => keys.times.as_slice()[keys.values.len() - 1],
            Self::Function { end, .. } => Flicks::from_seconds((*end).into()),
        }
    }

    /// The value at a time, which is clamped. NaN counts as the start.
    pub(crate) fn sample(&self, channel: Channel, seconds: f64) -> Raw {
        let seconds = if seconds.is_nan() { f64::NEG_INFINITY } else { seconds };
        match self {
            Self::Keys(keys) => keys.sample(channel, Flicks::from_seconds(seconds)),
            Self::Function { start, end, function } => function((seconds as f32).clamp(*start, *end)),
        }
    }

    /// Sends values through `linear` and then adds `offset`. Tangents only go through `linear`.
    pub(crate) fn transformed(
        &self,
        channel: Channel,
        linear: impl Fn(Raw) -> Raw + Copy + Send + Sync + 'static,
        offset: Raw,
    ) -> Result<Self> {
        let affine = move |value| {
            let value = linear(value);
            from_fn(|axis| value[axis] + offset[axis])
        };
        match self.clone() {
            Self::Keys(keys) => Self::from_keys(
                channel,
                keys.interpolation,
                keys.times.as_slice().to_vec(),
                keys.values.iter().copied().map(affine).collect(),
                keys.tangents.iter().map(|pair| pair.map(linear)).collect(),
            ),
            Self::Function { start, end, function } => {
                Ok(Self::from_fn(channel, (start, end), move |time| affine(function(time))))
            }
        }
    }
}

impl Keys {
    pub(crate) fn sample(&self, channel: Channel, time: Flicks) -> Raw {
        self.sample_after(channel, self.times.find(time).key, time)
    }

    /// The value that the curve comes to `time` with, before any jump there.
    pub(crate) fn sample_before(&self, channel: Channel, time: Flicks) -> Raw {
        self.sample_after(channel, self.times.find(time - Flicks(1)).key, time)
    }

    /// The value on the stretch that starts at `key`.
    fn sample_after(&self, channel: Channel, key: usize, time: Flicks) -> Raw {
        let times = self.times.as_slice();
        let next = (key + 1).min(times.len() - 1);
        let length = times[next] - times[key];
        let t = if length.is_zero() { 0.0 } else { ((time - times[key]).to_f64() / length.to_f64()).max(0.0) };
        let (a, b) = (self.values[key], self.values[next]);
        match self.interpolation {
            Interpolation::Step => a,
            Interpolation::Linear => interpolate(channel, a, b, t),
            Interpolation::Cubic => {
                let (out, into, seconds) = (self.tangents[key][1], self.tangents[next][0], length.seconds());
                let value = from_fn(|axis| {
                    let [a, b, out, into] = [a, b, out, into].map(|raw| f64::from(raw[axis]));
                    let slopes = out * t * (1.0 - t) * (1.0 - t) - into * t * t * (1.0 - t);
                    (a + (b - a) * t * t * (3.0 - 2.0 * t) + slopes * seconds) as f32
                });
                match channel {
                    Channel::Rotation => quat::normalize(value).or(quat::normalize(a)).unwrap_or(quat::IDENTITY),
                    _ => value,
                }
            }
        }
    }
}

/// Lerp, or slerp along the shorter arc. Exact at both ends.
pub(super) fn interpolate(channel: Channel, a: Raw, b: Raw, t: f64) -> Raw {
    if t == 0.0 || t == 1.0 || a == b {
        return if t == 1.0 { b } else { a };
    }
    let arc = if channel == Channel::Rotation { arc_between(a, b) } else { 0.0 };
    let (from, to) = if arc == 0.0 {
        (1.0 - t, t)
    } else {
        let sine = libm::sin(arc.abs());
        (libm::sin((1.0 - t) * arc.abs()) / sine, libm::sin(t * arc) / sine)
    };
    from_fn(|axis| (f64::from(a[axis]) * from + f64::from(b[axis]) * to) as f32)
}

/// The angle between two unit quaternions along the shorter arc, which is half that between the
/// rotations. It is negative if that arc leads to `-b`.
pub(crate) fn arc_between(a: Raw, b: Raw) -> f64 {
    let squared = |sign: f64| {
        let difference: [f64; 4] = from_fn(|axis| f64::from(a[axis]) - sign * f64::from(b[axis]));
        difference.iter().map(|x| x * x).sum::<f64>()
    };
    let (apart, together) = (squared(1.0), squared(-1.0));
    let arc = 2.0 * libm::atan(libm::sqrt(apart.min(together) / apart.max(together)));
    if together < apart { -arc } else { arc }
}

fn dot(a: Raw, b: Raw) -> f64 {
    a.iter().zip(b).map(|(&a, b)| f64::from(a) * f64::from(b)).sum()
}

impl fmt::Debug for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (start, end) = self.domain();
        match self {
            Self::Keys(keys) => write!(f, "{} {:?} keys over {start}..={end}", keys.values.len(), keys.interpolation),
            Self::Function { .. } => write!(f, "a function over {start}..={end}"),
        }
    }
}
