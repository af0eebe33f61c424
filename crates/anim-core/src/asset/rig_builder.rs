//! Describing a rig, and checking the description.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use glam::Vec3;

use super::joint::Joint;
use super::joint_blocks::JointBlocks;
use super::limits::MAX_JOINTS;
use super::rig::{Link, Rig, RigData};
use super::skin::{MAX_PALETTE, Skin};
use crate::error::{Error, Result, at_most, finite};
use crate::support::fnv;

impl Rig {
    /// Starts a rig with no joints.
    pub fn builder() -> RigBuilder {
        RigBuilder::default()
    }

    /// The same joints with other skins.
    pub(crate) fn with_skins(&self, skins: Vec<Skin>) -> Result<Self> {
        RigBuilder {
            joints: self.joints().to_vec(),
            skins,
            up: Some(self.up()),
            original: Some(self.original().clone()),
        }
        .build()
    }
}

/// Collects the joints and skins of a [`Rig`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RigBuilder {
    joints: Vec<Joint>,
    skins: Vec<Skin>,
    up: Option<[f32; 3]>,
    original: Option<Rig>,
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

    /// Says which way is up in model space, for all that has to do with the ground. The default is +Y.
    pub fn up(self, direction: impl Into<[f32; 3]>) -> Self {
        Self { up: Some(direction.into()), ..self }
    }

    /// Checks indices, values and limits, refuses cycles, and normalises the rotations.
    pub fn build(self) -> Result<Rig> {
        let Self { mut joints, skins, up, original } = self;
        let up = up.unwrap_or([0.0, 1.0, 0.0]);
        finite("the up axis", &up)?;
        let up = Vec3::from(up).as_dvec3().try_normalize().ok_or(Error::ZeroRotation { what: "the up axis" })?;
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
        let binds = skins.iter().flat_map(Skin::inverse_binds).flat_map(|bind| bind.rows().as_flattened());
        let safe_entry = f32::MAX / 16.0 / binds.fold(1.0, |largest: f32, entry| largest.max(entry.abs()));
        Ok(Rig(Arc::new(RigData {
            joints,
            skins,
            up: up.as_vec3().into(),
            order,
            rest,
            shown,
            palette_starts,
            float_starts,
            safe_size: (safe_entry * safe_entry).min(f32::MAX),
            fingerprint,
            original,
        })))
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
