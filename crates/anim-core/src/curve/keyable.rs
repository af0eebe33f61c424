//! The types that a curve can have.

use glam::{Quat, Vec3};

use crate::channel::{Channel, Raw, pad};
use crate::math::{Color, Transform};

/// A type that a [`Curve`](super::Curve) can have: `Vec3`, `Quat`, [`Color`], `f32`, `bool` or
/// [`Transform`]. It cannot be implemented outside this crate.
pub trait Keyable: Parts<<Self as Keyable>::Input> + Copy + Send + Sync + 'static {
    /// What a value is given as. For vectors that is an array, which any maths library converts to.
    type Input;
}

/// A value seen as one raw value for each of its channels.
pub trait Parts<Input> {
    /// Channels that interpolate the way the parts do.
    const CHANNELS: &'static [Channel];

    fn part(input: &Input, index: usize) -> Raw;

    fn assemble(part: impl Fn(usize) -> Raw) -> Self;

    fn into_input(self) -> Input;
}

macro_rules! keyable {
    ($type:ty, $input:ty, $channel:expr, $to_raw:expr, $of_raw:expr) => {
        impl Keyable for $type {
            type Input = $input;
        }

        impl Parts<$input> for $type {
            const CHANNELS: &'static [Channel] = &[$channel];

            fn part(input: &$input, _: usize) -> Raw {
                $to_raw(*input)
            }

            fn assemble(part: impl Fn(usize) -> Raw) -> Self {
                $of_raw(part(0))
            }

            fn into_input(self) -> $input {
                self.into()
            }
        }
    };
}

keyable!(Vec3, [f32; 3], Channel::Position, pad, |raw: Raw| Vec3::from_slice(&raw));
keyable!(Quat, [f32; 4], Channel::Rotation, core::convert::identity, Quat::from_array);
keyable!(Color, [f32; 4], Channel::Color, core::convert::identity, Color::from);
keyable!(f32, f32, Channel::Float(0), |value| [value, 0.0, 0.0, 0.0], |raw: Raw| raw[0]);
keyable!(bool, bool, Channel::Visibility, |shown| [f32::from(shown), 0.0, 0.0, 0.0], |raw: Raw| raw[0] >= 0.5);

impl Keyable for Transform {
    type Input = Self;
}

impl Parts<Self> for Transform {
    const CHANNELS: &'static [Channel] = &Channel::TRANSFORM;

    fn part(input: &Self, index: usize) -> Raw {
        [pad(input.position.into()), input.rotation.into(), pad(input.scale.into())][index]
    }

    fn assemble(part: impl Fn(usize) -> Raw) -> Self {
        let (position, scale) = (Vec3::from_slice(&part(0)), Vec3::from_slice(&part(2)));
        Self { position, rotation: Quat::from_array(part(1)), scale }
    }

    fn into_input(self) -> Self {
        self
    }
}
