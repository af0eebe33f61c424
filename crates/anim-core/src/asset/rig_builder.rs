//! Describing a rig, and checking the description.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::{JointBlocks, Link, MAX_FLOATS, MAX_JOINTS, Rig, RigData, fnv};
use crate::channel::{Channel, Raw, pad, unit_rotation};
use crate::error::{Error, Result, at_most, finite, index_below, same_length};
use crate::math::{Color, GlobalTransform, Transform};

const MAX_PALETTE: usize = 1 << 24;

/// One node of a [`Rig`] with its rest values: by default a white, visible root at the identity.
#[derive(Clone, Debug)]
pub struct Joint {
    name: String,
    parent: Option<usize>,
    rest: Transform,
    pub(crate) matrix: Option<GlobalTransform>,
    color: Color,
    visible: bool,
    pub(crate) floats: Vec<f32>,
}

impl Joint {
    /// A joint with this name, which may be empty or shared with others.
    pub fn new(name: impl Into<String>) -> Self {
        let (rest, color) = (Transform::IDENTITY, Color::WHITE);
        Self { name: name.into(), parent: None, rest, matrix: None, color, visible: true, floats: Vec::new() }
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

    /// Every channel at rest, in order.
    pub(crate) fn values(&self) -> impl Iterator<Item = (Channel, Raw)> {
        let Transform { position, rotation, scale } = self.rest;
        let fixed = [pad(position.into()), rotation.into(), pad(scale.into()), self.color.into()];
        let single = [f32::from(self.visible)].into_iter().chain(self.floats.iter().copied());
        let values = fixed.into_iter().chain(single.map(|value| [value, 0.0, 0.0, 0.0]));
        values.enumerate().map(|(code, value)| (Channel::of_code(code), value))
    }

    fn check(&mut self, joint_count: usize) -> Result<()> {
        at_most("floats of a joint", self.floats.len(), MAX_FLOATS)?;
        self.parent.map_or(Ok(()), |parent| index_below("parent joint", parent, joint_count))?;
        self.matrix.map_or(Ok(()), |matrix| finite("the matrix of a joint", matrix.to_rows().as_flattened()))?;
        self.values().try_for_each(|(_, value)| finite("a rest value of a joint", &value))?;
        self.rest.rotation = glam::Quat::from_array(unit_rotation("a rest rotation", self.rest.rotation.into())?);
        Ok(())
    }
}

/// The joints that deform one mesh. Entry `k` of its palette is `world(joints[k]) * inverse_binds[k]`.
#[derive(Clone, Debug)]
pub struct Skin {
    joints: Vec<usize>,
    inverse_binds: Vec<GlobalTransform>,
}

impl Skin {
    /// A skin over these joints of the rig, with one inverse bind matrix for each.
    pub fn new(
        joints: impl IntoIterator<Item = usize>,
        inverse_binds: impl IntoIterator<Item = GlobalTransform>,
    ) -> Self {
        let joints: Vec<_> = joints.into_iter().take(MAX_PALETTE + 1).collect();
        Self { joints, inverse_binds: inverse_binds.into_iter().take(MAX_PALETTE + 1).collect() }
    }

    /// The joint of the rig for each palette entry.
    pub fn joints(&self) -> &[usize] {
        &self.joints
    }

    /// The inverse bind matrix for each palette entry.
    pub fn inverse_binds(&self) -> &[GlobalTransform] {
        &self.inverse_binds
    }

    fn check(&self, joint_count: usize) -> Result<()> {
        same_length("inverse bind matrices of a skin", self.joints.len(), self.inverse_binds.len())?;
        self.joints.iter().try_for_each(|&joint| index_below("joint", joint, joint_count))?;
        finite("an inverse bind matrix", bytemuck::cast_slice(&self.inverse_binds))
    }
}

/// Collects the joints and skins of a [`Rig`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RigBuilder {
    joints: Vec<Joint>,
    skins: Vec<Skin>,
}

impl RigBuilder {
    /// Adds a joint. Its index is the number of joints added before it.
    pub fn joint(mut self, joint: Joint) -> Self {
        self.joints.push(joint);
        self
    }

    /// Adds a skin. Its index is the number of skins added before it.
    pub fn skin(mut self, skin: Skin) -> Self {
        self.skins.push(skin);
        self
    }

    /// Checks indices, values and limits, refuses cycles, and normalises the rotations.
    pub fn build(self) -> Result<Rig> {
        let Self { mut joints, skins } = self;
        let count = joints.len();
        at_most("joints in a rig", count, MAX_JOINTS)?;
        joints.iter_mut().try_for_each(|joint| joint.check(count))?;
        let mut palette_starts = vec![0];
        for (index, skin) in skins.iter().enumerate() {
            palette_starts.push(palette_starts[index] + skin.joints.len());
            at_most("palette entries in a rig", palette_starts[index + 1], MAX_PALETTE)?;
            skin.check(count)?;
        }
        let order = parents_first(&joints)?;
        let mut shown = vec![true; count + 1];
        for link in &order {
            shown[link.joint as usize] = joints[link.joint as usize].visible && shown[link.parent as usize];
        }
        shown.pop();
        let mut float_starts = vec![0];
        joints
            .iter()
            .enumerate()
            .for_each(|(index, joint)| float_starts.push(float_starts[index] + joint.floats.len()));
        let (rest, fingerprint) = (JointBlocks::at_rest(&joints), fingerprint(&joints));
        Ok(Rig(Arc::new(RigData { joints, skins, order, rest, shown, palette_starts, float_starts, fingerprint })))
    }
}

fn parents_first(joints: &[Joint]) -> Result<Vec<Link>> {
    let mut order = Vec::with_capacity(joints.len());
    let mut placed = vec![false; joints.len()];
    let mut chain = Vec::new();
    for start in 0..joints.len() {
        let mut next = Some(start);
        while let Some(joint) = next.filter(|&joint| !placed[joint]) {
            if chain.len() == joints.len() {
                return Err(Error::Cycle);
            }
            chain.push(joint);
            next = joints[joint].parent;
        }
        for joint in chain.drain(..).rev() {
            placed[joint] = true;
            let parent = joints[joint].parent.unwrap_or(joints.len()) as u32;
            order.push(Link { joint: joint as u32, parent, has_matrix: joints[joint].matrix.is_some() });
        }
    }
    Ok(order)
}

fn fingerprint(joints: &[Joint]) -> u64 {
    let bytes = joints.iter().flat_map(|joint| {
        let numbers = [joint.parent.map_or(0, |parent| parent + 1), joint.floats.len(), joint.name.len()];
        numbers.into_iter().flat_map(|number| (number as u32).to_le_bytes()).chain(joint.name.bytes())
    });
    fnv(bytes)
}
