//! One node of a rig.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::limits::MAX_FLOATS;
use crate::channel::{Channel, Raw, pad, unit_rotation};
use crate::error::{Result, at_most, finite, index_below, same_length};
use crate::math::{Color, GlobalTransform, Transform, quat};

/// One node of a [`Rig`](crate::Rig) with its rest values: by default a white, visible root at the identity.
#[derive(Clone, Debug)]
pub struct Joint {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    rest: Transform,
    pub(crate) matrix: Option<GlobalTransform>,
    color: Color,
    pub(super) visible: bool,
    pub(crate) floats: Vec<f32>,
    /// One for each float, or none.
    float_names: Vec<Arc<str>>,
}

impl Joint {
    /// A joint with this name, which may be empty or shared with others.
    pub fn new(name: impl Into<String>) -> Self {
        let (rest, color) = (Transform::IDENTITY, Color::WHITE);
        Self {
            name: name.into(),
            parent: None,
            rest,
            matrix: None,
            color,
            visible: true,
            floats: Vec::new(),
            float_names: Vec::new(),
        }
    }

    /// Hangs it under the joint with this index, which may be added later.
    #[must_use]
    pub fn parent(self, parent: usize) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Sets its local transform at rest.
    #[must_use]
    pub fn rest(self, rest: Transform) -> Self {
        Self { rest, matrix: None, ..self }
    }

    /// Sets its local transform at rest as a matrix. That is used as written, shear included, while
    /// the joint is at rest. Animation starts from its decomposition.
    #[must_use]
    pub fn matrix(self, matrix: GlobalTransform) -> Self {
        Self { rest: matrix.into(), matrix: Some(matrix), ..self }
    }

    /// Sets its colour at rest.
    #[must_use]
    pub fn color(self, color: impl Into<[f32; 4]>) -> Self {
        Self { color: color.into().into(), ..self }
    }

    /// Sets its own visibility at rest.
    #[must_use]
    pub fn visible(self, visible: bool) -> Self {
        Self { visible, ..self }
    }

    /// Gives it floats, such as morph weights, with these values at rest.
    #[must_use]
    pub fn floats(self, floats: impl IntoIterator<Item = f32>) -> Self {
        Self { floats: floats.into_iter().take(MAX_FLOATS + 1).collect(), ..self }
    }

    /// Names its floats, so that a [`Retarget`](crate::Retarget) or a [`Mirror`](crate::Mirror) can pair them.
    /// Give one name for each float. An empty one is no name.
    #[must_use]
    pub fn float_names(self, names: impl IntoIterator<Item = impl Into<Arc<str>>>) -> Self {
        Self { float_names: names.into_iter().take(MAX_FLOATS + 1).map(Into::into).collect(), ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index of its parent, unless it is a root.
    pub fn parent_index(&self) -> Option<usize> {
        self.parent
    }

    /// Its local transform at rest.
    pub fn rest_transform(&self) -> Transform {
        self.rest
    }

    /// Its colour at rest.
    pub fn rest_color(&self) -> Color {
        self.color
    }

    /// Its own visibility at rest.
    pub fn rest_visible(&self) -> bool {
        self.visible
    }

    /// Its floats at rest.
    pub fn rest_floats(&self) -> &[f32] {
        &self.floats
    }

    /// The name of one of its floats, if that has one.
    pub fn float_name(&self, index: usize) -> Option<&str> {
        self.float_names.get(index).map(|name| &**name).filter(|name| !name.is_empty())
    }

    /// Every channel at rest, in order.
    pub(crate) fn values(&self) -> impl Iterator<Item = (Channel, Raw)> {
        let Transform { position, rotation, scale } = self.rest;
        let fixed = [pad(position.into()), rotation.into(), pad(scale.into()), self.color.into()];
        let single = [f32::from(self.visible)].into_iter().chain(self.floats.iter().copied());
        let values = fixed.into_iter().chain(single.map(|value| [value, 0.0, 0.0, 0.0]));
        values.enumerate().map(|(code, value)| (Channel::of_code(code), value))
    }

    pub(super) fn check(&mut self, joint_count: usize) -> Result<()> {
        at_most("floats of a joint", self.floats.len(), MAX_FLOATS)?;
        if !self.float_names.is_empty() {
            same_length("names of the floats of a joint", self.floats.len(), self.float_names.len())?;
        }
        self.parent.map_or(Ok(()), |parent| index_below("parent joint", parent, joint_count))?;
        self.matrix.map_or(Ok(()), |matrix| finite("the matrix of a joint", matrix.to_rows().as_flattened()))?;
        self.values().try_for_each(|(_, value)| finite("a rest value of a joint", &value))?;
        let rotation = unit_rotation("a rest rotation", self.rest.rotation.into())?;
        self.rest.rotation = glam::Quat::from_array(quat::without_noise(rotation));
        Ok(())
    }
}
