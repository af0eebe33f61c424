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
use crate::support::{FOREVER, Flicks};

pub(super) const MAX_KEYS: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// Validates a caller's keys, whose times are sorted. `tangents` is empty unless they are cubic.
    pub(crate) fn from_keys(
        channel: Channel,
        interpolation: Interpolation,
        times: Vec<Flicks>,
        values: Vec<Raw>,
        tangents: Vec<[Raw; 2]>,
    ) -> Result<Self> {
        if interpolation == Interpolation::Cubic {
            values.iter().try_for_each(|&value| channel.checked(value).map(drop))?;
        }
        Self::from_derived_keys(channel, interpolation, times, values, tangents)
    }

    /// The same for keys that were worked out from others. One of a cubic rotation may lie where the
    /// curve passes through zero.
    pub(crate) fn from_derived_keys(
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
        finite("a tangent", tangents.as_flattened().as_flattened())?;
        let mut sign = 1.0f32;
        for key in 0..values.len() {
            finite(channel.noun(), &values[key])?;
            // A cubic rotation is normalised after interpolation, so its keys count as written.
            if interpolation != Interpolation::Cubic {
                let unit = channel.checked(values[key])?;
                // The sign carries on, so that keys half a turn apart keep the way round that they name.
                if channel == Channel::Rotation && key > 0 && dot(values[key - 1], unit) * f64::from(sign) < 0.0 {
                    sign = -sign;
                }
                let unit = if channel == Channel::Rotation { quat::without_noise(unit) } else { unit };
                values[key] = unit.map(|x| x * sign);
            }
        }
        let interpolation = if channel == Channel::Visibility { Interpolation::Step } else { interpolation };
        if interpolation != Interpolation::Cubic {
            tangents.clear();
        }
        let times = KeyTimes::new(times);
        Ok(Self::Keys(Arc::new(Keys { interpolation, times, values: values.into(), tangents: tangents.into() })))
    }

    /// A closure, with its values [`normalized`].
    pub(crate) fn from_fn(
        channel: Channel,
        (start, end): (f32, f32),
        function: impl Fn(f32) -> Raw + Send + Sync + 'static,
    ) -> Self {
        Self::Function { start, end, function: Arc::new(move |time| normalized(channel, function(time))) }
    }

    /// The first and last time, in seconds.
    pub(crate) fn domain(&self) -> (f32, f32) {
        match self {
            Self::Keys(keys) => (keys.times.first().seconds() as f32, keys.times.last().seconds() as f32),
            Self::Function { start, end, .. } => (*start, *end),
        }
    }

    pub(crate) fn end(&self) -> Flicks {
        match self {
            Self::Keys(keys) => keys.times.last(),
            Self::Function { end, .. } => Flicks::from_seconds((*end).into()),
        }
    }

    /// The value at a time, which is clamped. NaN counts as the start.
    pub(crate) fn sample(&self, channel: Channel, seconds: f64) -> Raw {
        match self {
            Self::Keys(keys) => keys.sample(channel, sample_time(seconds)),
            Self::Function { start, end, function } => function((seconds as f32).max(*start).min(*end)),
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
            Self::Keys(keys) => Self::from_derived_keys(
                channel,
                keys.interpolation,
                keys.times.to_vec(),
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
        self.piece(time).value(channel)
    }

    pub(crate) fn piece(&self, time: Flicks) -> Piece {
        let tangents = |key: usize| self.tangents.get(key).copied().unwrap_or_default();
        Piece::at(&self.times, time, self.interpolation, |key| self.values[key], tangents)
    }

    /// Whether it has one value at all times.
    pub(crate) fn is_constant(&self) -> bool {
        let is_flat = |pair: &[[Raw; 2]]| pair[0][1] == [0.0; 4] && pair[1][0] == [0.0; 4];
        self.values.iter().all(|value| *value == self.values[0]) && self.tangents.windows(2).all(is_flat)
    }
}

/// The stretch of a curve between two keys, and a place on it.
pub(crate) struct Piece {
    interpolation: Interpolation,
    ends: [Raw; 2],
    /// The slopes with which it leaves the first key and comes to the second.
    slopes: [Raw; 2],
    seconds: f64,
    t: f64,
}

impl Piece {
    /// `value` and `tangents` read a key.
    pub(crate) fn at(
        times: &KeyTimes,
        time: Flicks,
        interpolation: Interpolation,
        value: impl Fn(usize) -> Raw,
        tangents: impl Fn(usize) -> [Raw; 2],
    ) -> Self {
        let span = times.find(time);
        let (key, next) = (span.key as usize, span.next as usize);
        let length = times.get(next) - times.get(key);
        let t = if key == next { 0.0 } else { (time - times.get(key)).to_f64() / length.to_f64() };
        let is_curved = interpolation == Interpolation::Cubic && key != next;
        let slopes = if is_curved { [tangents(key)[1], tangents(next)[0]] } else { Default::default() };
        Self { interpolation, ends: [value(key), value(next)], slopes, seconds: length.seconds(), t }
    }

    pub(crate) fn value(&self, channel: Channel) -> Raw {
        let value = self.point(channel);
        if (self.interpolation, channel) != (Interpolation::Cubic, Channel::Rotation) {
            return value;
        }
        quat::normalize(value).or(quat::normalize(self.ends[0])).unwrap_or(quat::IDENTITY)
    }

    /// The value of a key that would cut the curve here without changing it. That of a cubic rotation is not normalised.
    pub(crate) fn point(&self, channel: Channel) -> Raw {
        let t = self.t;
        match self.interpolation {
            Interpolation::Step => self.ends[0],
            Interpolation::Linear => interpolate(channel, self.ends[0], self.ends[1], t),
            Interpolation::Cubic => self.by_axis(|a, b, out, into| {
                let slopes = out * t * (1.0 - t) * (1.0 - t) - into * t * t * (1.0 - t);
                a + (b - a) * t * t * (3.0 - 2.0 * t) + slopes * self.seconds
            }),
        }
    }

    /// The slope of a cubic curve, per second.
    pub(crate) fn slope(&self) -> Raw {
        let (t, rate) = (self.t, if self.seconds == 0.0 { 0.0 } else { 1.0 / self.seconds });
        self.by_axis(|a, b, out, into| {
            (b - a) * 6.0 * t * (1.0 - t) * rate + out * (1.0 - t) * (1.0 - 3.0 * t) + into * t * (3.0 * t - 2.0)
        })
    }

    fn by_axis(&self, formula: impl Fn(f64, f64, f64, f64) -> f64) -> Raw {
        let ([a, b], [out, into]) = (self.ends, self.slopes);
        from_fn(|axis| formula(a[axis].into(), b[axis].into(), out[axis].into(), into[axis].into()) as f32)
    }
}

/// A value from a closure. A rotation gets unit length, and one that has no length comes out as NaN.
pub(super) fn normalized(channel: Channel, value: Raw) -> Raw {
    match channel {
        Channel::Rotation => quat::normalize(value).unwrap_or([f32::NAN; 4]),
        _ => value,
    }
}

/// The time at which a caller samples keys. NaN counts as the start.
pub(crate) fn sample_time(seconds: f64) -> Flicks {
    if seconds.is_nan() { -FOREVER } else { Flicks::from_seconds(seconds) }
}

/// Lerp, or slerp along the shorter arc. Exact at both ends.
pub(crate) fn interpolate(channel: Channel, a: Raw, b: Raw, t: f64) -> Raw {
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
