//! A value of a host's that has every kind of channel.

use anim_core::{Color, Joint, Properties, Transform};

use crate::Rng;

/// A prop, or the node of one joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Position, rotation and scale.
    pub local: Transform,
    /// Its linear colour.
    pub color: Color,
    /// Its own visibility.
    pub visible: bool,
    /// Its two floats.
    pub floats: [f32; 2],
}

impl Body {
    /// White and visible at the identity, with floats of 0.
    pub const PLAIN: Self = Self { local: Transform::IDENTITY, color: Color::WHITE, visible: true, floats: [0.0; 2] };

    /// A body with another value on each channel.
    pub fn random(rng: &mut Rng) -> Self {
        let local = Transform::new(rng.array::<3>(-2.0, 2.0), rng.unit_quat(), rng.array::<3>(0.7, 1.3));
        Self { local, color: rng.array::<4>(0.1, 1.0).into(), visible: rng.chance(0.8), floats: rng.array(-1.0, 1.0) }
    }

    /// The values of a joint at rest, which has two floats.
    pub fn of_joint(joint: &Joint) -> Self {
        let floats = std::array::from_fn(|index| joint.rest_floats()[index]);
        Self { local: joint.rest_transform(), color: joint.rest_color(), visible: joint.rest_visible(), floats }
    }

    /// A root joint that has these values at rest.
    pub fn joint(&self, name: impl Into<String>) -> Joint {
        Joint::new(name).rest(self.local).color(self.color).visible(self.visible).floats(self.floats)
    }

    /// The bits of every channel.
    pub fn bits(&self) -> Vec<u32> {
        let (position, rotation, scale) = self.local.to_arrays();
        let parts = [&position[..], &rotation, &scale, &self.color.to_array(), &[self.visible.into()], &self.floats];
        parts.concat().into_iter().map(f32::to_bits).collect()
    }
}

impl From<Transform> for Body {
    fn from(local: Transform) -> Self {
        Self { local, ..Self::PLAIN }
    }
}

impl Properties for Body {
    fn position(&self) -> Option<[f32; 3]> {
        self.local.position()
    }

    fn set_position(&mut self, position: [f32; 3]) {
        self.local.set_position(position);
    }

    fn rotation(&self) -> Option<[f32; 4]> {
        self.local.rotation()
    }

    fn set_rotation(&mut self, rotation: [f32; 4]) {
        self.local.set_rotation(rotation);
    }

    fn scale(&self) -> Option<[f32; 3]> {
        self.local.scale()
    }

    fn set_scale(&mut self, scale: [f32; 3]) {
        self.local.set_scale(scale);
    }

    fn color(&self) -> Option<[f32; 4]> {
        self.color.color()
    }

    fn set_color(&mut self, color: [f32; 4]) {
        self.color.set_color(color);
    }

    fn visible(&self) -> Option<bool> {
        Some(self.visible)
    }

    fn set_visible(&mut self, visible: bool) {
        self.visible = visible;
    }

    fn float(&self, index: u16) -> Option<f32> {
        self.floats.get(usize::from(index)).copied()
    }

    fn set_float(&mut self, index: u16, value: f32) {
        self.floats[usize::from(index)] = value;
    }
}
