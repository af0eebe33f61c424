//! The public, typed curve.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use core::ops::RangeInclusive;

use super::bake::bake;
use super::keyable::Keyable;
use super::track::{Interpolation, Track, normalized};
use crate::channel::Raw;
use crate::error::{Error, Result, in_range};
use crate::support::{FOREVER, Flicks};

/// A value over time: keyframes or a closure. Immutable, and cheap to clone.
///
/// Time clamps at both ends, one key is a constant, and two keys at one time are a jump. Rotation
/// keys are normalised. A `bool` curve always steps.
///
/// ```
/// use anim_core::{Curve, glam::Vec3};
///
/// let hop: Curve<Vec3> = Curve::linear([(0.0, Vec3::ZERO), (0.5, Vec3::Y), (1.0, Vec3::ZERO)])?;
/// assert_eq!(hop.sample(0.25), Vec3::new(0.0, 0.5, 0.0));
///
/// let height = hop.map(|position| position.y);
/// assert_eq!(height.sample(0.5), 1.0);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Curve<T> {
    /// One for each part of `T`.
    pub(crate) tracks: Vec<Track>,
    /// For a closure, all parts from one call. The tracks would each make a call, and so would theirs under a `map`.
    whole: Option<WholeFunction>,
    of: PhantomData<T>,
}

/// Gives the parts of a value at a time. A `Transform` has the most.
#[derive(Clone)]
struct WholeFunction(Arc<dyn Fn(f32) -> [Raw; 3] + Send + Sync>);

impl fmt::Debug for WholeFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a function")
    }
}

impl<T: Keyable> Curve<T> {
    /// The same value at all times.
    pub fn constant(value: impl Into<T::Input>) -> Result<Self> {
        Self::step([(0.0, value)])
    }

    /// Keys of `(seconds, value)`, each of which holds until the next.
    pub fn step(keys: impl IntoIterator<Item = (f32, impl Into<T::Input>)>) -> Result<Self> {
        Self::from_keys(Interpolation::Step, keys.into_iter().map(|(time, value)| (time, value.into(), None)))
    }

    /// Keys of `(seconds, value)` with straight lines between them. Rotations take the shorter arc at
    /// a constant rate.
    pub fn linear(keys: impl IntoIterator<Item = (f32, impl Into<T::Input>)>) -> Result<Self> {
        Self::from_keys(Interpolation::Linear, keys.into_iter().map(|(time, value)| (time, value.into(), None)))
    }

    /// Cubic Hermite keys of `(seconds, [in tangent, value, out tangent])`, as glTF defines them.
    /// Tangents are per second, and a rotation is normalised after it is interpolated.
    pub fn cubic(keys: impl IntoIterator<Item = (f32, [impl Into<T::Input>; 3])>) -> Result<Self> {
        let split =
            |(time, [into, value, out]): (f32, [_; 3])| (time, Into::into(value), Some([into, out].map(Into::into)));
        Self::from_keys(Interpolation::Cubic, keys.into_iter().map(split))
    }

    /// A closure over an interval of seconds, evaluated exactly.
    ///
    /// It must depend on its argument alone: it may be called on any thread, and more than once for
    /// one time. Closures are not vectorised; [`bake`](Self::bake) one that plays on many targets.
    pub fn from_fn<V: Into<T::Input>>(
        interval: RangeInclusive<f32>,
        function: impl Fn(f32) -> V + Send + Sync + 'static,
    ) -> Result<Self> {
        let (start, end) = interval.into_inner();
        Flicks::instant("the start of the interval", start.into())?;
        Flicks::instant("the end of the interval", end.into())?;
        if end < start {
            return Err(Error::Empty { what: "the interval" });
        }
        Ok(Self::over((start, end), move |time| function(time).into()))
    }

    /// The value at a time in seconds. NaN counts as the start.
    pub fn sample(&self, seconds: impl Into<f64>) -> T {
        let seconds = seconds.into();
        let Some(WholeFunction(function)) = &self.whole else {
            return T::assemble(|part| self.tracks[part].sample(T::CHANNELS[part], seconds));
        };
        let (start, end) = self.tracks[0].domain();
        let parts = function((seconds as f32).max(start).min(end));
        T::assemble(|part| normalized(T::CHANNELS[part], parts[part]))
    }

    /// From the first key to the last, or the interval of the closure.
    pub fn domain(&self) -> RangeInclusive<f32> {
        let (start, end) = self.tracks[0].domain();
        start..=end
    }

    /// The closure curve that passes each value of this one through `function`.
    pub fn map<U: Keyable>(&self, function: impl Fn(T) -> U + Send + Sync + 'static) -> Curve<U> {
        let source = self.clone();
        Curve::over(self.domain().into_inner(), move |time| function(source.sample(time)).into_input())
    }

    /// Linear keys that stay within `tolerance` of this curve: a distance, or radians for a rotation.
    ///
    /// A closure can only be probed, so a spike narrower than a five-hundredth of the domain may be
    /// missed. It is an error if the curve is not finite, or needs over a million keys.
    pub fn bake(&self, tolerance: f32) -> Result<Self> {
        in_range("the tolerance", tolerance.into(), tolerance > 0.0, "above 0")?;
        let tracks =
            self.tracks.iter().zip(T::CHANNELS).map(|(track, &channel)| bake(track, channel, tolerance.into()));
        Ok(Self { tracks: tracks.collect::<Result<_>>()?, whole: None, of: PhantomData })
    }

    fn over(domain: (f32, f32), function: impl Fn(f32) -> T::Input + Send + Sync + 'static) -> Self {
        let function = Arc::new(function);
        let tracks = T::CHANNELS.iter().enumerate().map(|(part, &channel)| {
            let function = function.clone();
            Track::from_fn(channel, domain, move |time| T::part(&function(time), part))
        });
        let tracks = tracks.collect();
        let whole = move |time| {
            let value = function(time);
            core::array::from_fn(|part| if part < T::CHANNELS.len() { T::part(&value, part) } else { Raw::default() })
        };
        Self { tracks, whole: Some(WholeFunction(Arc::new(whole))), of: PhantomData }
    }

    fn from_keys(
        interpolation: Interpolation,
        keys: impl Iterator<Item = (f32, T::Input, Option<[T::Input; 2]>)>,
    ) -> Result<Self> {
        let keys: Vec<_> = keys.take(super::track::MAX_KEYS + 1).collect();
        let tracks = T::CHANNELS.iter().enumerate().map(|(part, &channel)| {
            let times = key_times(keys.iter().map(|key| key.0))?;
            let values = keys.iter().map(|key| T::part(&key.1, part));
            let tangents = keys.iter().filter_map(|key| Some(key.2.as_ref()?.each_ref().map(|x| T::part(x, part))));
            Track::from_keys(channel, interpolation, times, values.collect(), tangents.collect())
        });
        Ok(Self { tracks: tracks.collect::<Result<_>>()?, whole: None, of: PhantomData })
    }
}

fn key_times(seconds: impl Iterator<Item = f32>) -> Result<Vec<Flicks>> {
    let (mut times, mut before) = (Vec::new(), (f32::NEG_INFINITY, -FOREVER));
    for (key, seconds) in seconds.enumerate() {
        let time = Flicks::instant("a key time", seconds.into())?;
        if seconds < before.0 && time != before.1 {
            return Err(Error::UnsortedKeys { key });
        }
        // Two times a rounding apart may land on the frames of two rates, in the wrong order.
        before = (seconds, time.max(before.1));
        times.push(before.1);
    }
    Ok(times)
}
