//! Animation samplers, and their keys as curves.

use anim_core::{Curve, Keyable};

use super::cost;
use super::target::{Property, Target};
use crate::data::{Accessor, Numbers, Shape, Store};
use crate::error::{Object, Result, excerpt};
use crate::text::{Fields, Json};
use crate::warning::Warnings;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

impl Interpolation {
    fn parse(name: Json<'_>, sampler: Object, warnings: &mut Warnings) -> Result<Self> {
        let unknown = || name.is_not("STEP, LINEAR or CUBICSPLINE");
        let text = name.label().map_err(|_| unknown())?;
        // These are what an enum or a string holds before it is set. Tools disagree on what other numbers mean.
        if text.trim().is_empty() || name.integer().is_ok_and(|number| number == 0) {
            warnings.tolerate(sampler, format_args!("the interpolation \"{}\" is played as LINEAR", excerpt(&text)));
            return Ok(Self::Linear);
        }
        match text.trim().to_ascii_uppercase().as_str() {
            "STEP" => Ok(Self::Step),
            "LINEAR" => Ok(Self::Linear),
            "CUBICSPLINE" => Ok(Self::Cubic),
            _ => Err(unknown()),
        }
    }

    /// A cubic key is an in-tangent, a value and an out-tangent.
    fn outputs_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sampler {
    pub interpolation: Interpolation,
    object: Object,
    input: Accessor,
    output: Accessor,
}

impl Sampler {
    pub fn parse(sampler: &Fields<'_>, store: &mut Store<'_>, warnings: &mut Warnings) -> Result<Self> {
        let interpolation =
            sampler.read("interpolation", |name| Interpolation::parse(name, sampler.owner(), warnings))?;
        Ok(Self {
            interpolation: interpolation.unwrap_or(Interpolation::Linear),
            object: sampler.owner(),
            input: store.accessor(sampler.need("input")?)?.holding("key times", Shape::SCALAR, Numbers::Float)?,
            output: store.accessor(sampler.need("output")?)?,
        })
    }

    /// Decodes the keys for one channel. Each channel pays for them anew, as it gets curves of its own.
    pub fn keys(&self, target: &Target, store: &mut Store<'_>) -> Result<Keys> {
        let shape = match target.property {
            Property::Translation | Property::Scale => Shape::VEC3,
            Property::Rotation | Property::BaseColor => Shape::VEC4,
            Property::Weights | Property::Visibility => Shape::SCALAR,
            Property::Floats(pointer) => pointer.shape(),
        };
        let numbers = if target.by_pointer { Numbers::Any } else { Numbers::FloatOrNormalized };
        let name = target.property.name();
        let output = self.output.holding(&format!("{name} keys"), shape, numbers)?;
        let (keys, tracks) = (self.input.count, target.tracks.len());
        // Each morph target has an element of its own, while the components of a vector share one.
        let elements = if target.property == Property::Weights { tracks } else { 1 };
        let (found, needed) = (output.count, keys as u128 * (elements * self.interpolation.outputs_per_key()) as u128);
        if found as u128 != needed {
            let cause = format_args!("the output count is {found}, but {keys} {name} keys need {needed}");
            return Err(self.object.invalid(cause));
        }
        self.input.check_bounds(store)?;
        output.check_bounds(store)?;
        store.budget.spend(self.object, keys * tracks, cost::KEY)?;
        let (times, values) = (self.input.read(store)?, output.read(store)?);
        Ok(Keys { sampler: self.object, interpolation: self.interpolation, tracks, times, values })
    }
}

/// The keys of one channel. The outputs of its tracks are interleaved.
pub(super) struct Keys {
    sampler: Object,
    interpolation: Interpolation,
    tracks: usize,
    times: Vec<f32>,
    values: Vec<f32>,
}

impl Keys {
    pub fn end(&self) -> f32 {
        self.times.last().copied().unwrap_or(0.0)
    }

    /// The curve of a channel that has one track of vectors.
    pub fn vectors<T: Keyable<Input = [f32; N]>, const N: usize>(&self) -> Result<Curve<T>> {
        self.curve(|output| self.values.as_chunks::<N>().0[output])
    }

    pub fn floats(&self, track: usize) -> Result<Curve<f32>> {
        self.curve(|output| self.values[output * self.tracks + track])
    }

    /// Steps whatever the interpolation, as there is nothing between true and false.
    pub fn switches(&self) -> Result<Curve<bool>> {
        let per_key = self.interpolation.outputs_per_key();
        let keys = self.times.iter().zip(self.values.chunks_exact(per_key));
        Curve::step(keys.map(|(&time, outputs)| (time, outputs[per_key / 2] != 0.0)))
            .map_err(|error| self.sampler.refused(error))
    }

    fn curve<T: Keyable>(&self, output: impl Fn(usize) -> T::Input) -> Result<Curve<T>> {
        let keys = self.times.iter().copied().enumerate();
        match self.interpolation {
            Interpolation::Step => Curve::step(keys.map(|(key, time)| (time, output(key)))),
            Interpolation::Linear => Curve::linear(keys.map(|(key, time)| (time, output(key)))),
            Interpolation::Cubic => {
                Curve::cubic(keys.map(|(key, time)| (time, [0, 1, 2].map(|part| output(3 * key + part)))))
            }
        }
        .map_err(|error| self.sampler.refused(error))
    }
}
