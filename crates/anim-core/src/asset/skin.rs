//! The joints that deform a mesh.

use alloc::vec::Vec;

use crate::error::{Result, finite, index_below, same_length};
use crate::math::GlobalTransform;

pub(super) const MAX_PALETTE: usize = 1 << 24;

/// The joints that deform one mesh. Entry `k` of its palette is `world(joints[k]) * inverse_binds[k]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    pub(super) joints: Vec<usize>,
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

    pub(super) fn check(&self, joint_count: usize) -> Result<()> {
        same_length("inverse bind matrices of a skin", self.joints.len(), self.inverse_binds.len())?;
        self.joints.iter().try_for_each(|&joint| index_below("joint", joint, joint_count))?;
        finite("an inverse bind matrix", bytemuck::cast_slice(&self.inverse_binds))
    }
}
