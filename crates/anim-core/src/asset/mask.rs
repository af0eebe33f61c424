//! Per-joint weights of a layer.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::limits::MAX_JOINTS;
use super::rig::Rig;
use crate::error::{Result, at_most, in_range, index_below};
use crate::simd::{LANES, Lanes};

/// A weight from 0 to 1 for each joint of a rig, which confines a layer to part of the body.
///
/// ```
/// use anim_core::{Joint, JointMask, Rig};
///
/// let rig = Rig::builder()
///     .joint(Joint::new("hips"))
///     .joint(Joint::new("spine").parent(0))
///     .joint(Joint::new("head").parent(1))
///     .build()?;
/// let upper_body = JointMask::subtree(&rig, rig.find_joint("spine")?)?;
/// assert_eq!([0, 1, 2].map(|joint| upper_body.weight(joint)), [0.0, 1.0, 1.0]);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct JointMask {
    pub(crate) blocks: Arc<[Lanes]>,
    pub(crate) joint_count: u32,
    /// The [bits](block_bit) of the blocks that have any weight.
    pub(crate) weighted: u32,
}

/// A bit that stands for a block of joints, and for every 32nd after it.
#[inline(always)]
pub(crate) fn block_bit(block: usize) -> u32 {
    1 << (block % 32)
}

impl JointMask {
    /// One weight for each joint, in order.
    pub fn from_weights(weights: impl IntoIterator<Item = f32>) -> Result<Self> {
        let weights: Vec<f32> = weights.into_iter().take(MAX_JOINTS + 1).collect();
        at_most("joints in a mask", weights.len(), MAX_JOINTS)?;
        for &weight in &weights {
            in_range("a mask weight", weight.into(), (0.0..=1.0).contains(&weight), "from 0 to 1")?;
        }
        Ok(Self::pack(&weights))
    }

    /// A joint and everything under it.
    pub fn subtree(rig: &Rig, root: usize) -> Result<Self> {
        index_below("joint", root, rig.joint_count())?;
        let mut weights = vec![0.0; rig.joint_count() + 1];
        for link in &rig.0.order {
            let joint = link.joint as usize;
            weights[joint] = if joint == root { 1.0 } else { weights[link.parent as usize] };
        }
        Ok(Self::pack(&weights[..rig.joint_count()]))
    }

    /// Every joint that has one of these names, without what is under it.
    pub fn named(rig: &Rig, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut by_name: BTreeMap<&str, f32> = rig.joints().iter().map(|joint| (joint.name(), 0.0)).collect();
        for name in names {
            let unknown = || rig.no_such_joint(name.as_ref());
            *by_name.get_mut(name.as_ref()).ok_or_else(unknown)? = 1.0;
        }
        Ok(Self::pack(&rig.joints().iter().map(|joint| by_name[joint.name()]).collect::<Vec<_>>()))
    }

    /// The mask that has `1 - weight` for each joint.
    #[must_use]
    pub fn inverted(&self) -> Self {
        Self::pack(&(0..self.joint_count as usize).map(|joint| 1.0 - self.weight(joint)).collect::<Vec<_>>())
    }

    /// The weight of a joint, which is 0 for one that the mask does not have.
    pub fn weight(&self, joint: usize) -> f32 {
        self.blocks.get(joint / LANES).map_or(0.0, |block| block[joint % LANES])
    }

    /// Whether it gives some joint a weight between 0 and 1.
    pub(crate) fn is_soft(&self) -> bool {
        (0..self.joint_count as usize).any(|joint| self.weight(joint) > 0.0 && self.weight(joint) < 1.0)
    }

    fn pack(weights: &[f32]) -> Self {
        let block = |weights: &[f32]| Lanes(core::array::from_fn(|lane| weights.get(lane).copied().unwrap_or(0.0)));
        let weighted = (0..weights.len())
            .filter(|&joint| weights[joint] > 0.0)
            .fold(0, |all, joint| all | block_bit(joint / LANES));
        Self { blocks: weights.chunks(LANES).map(block).collect(), joint_count: weights.len() as u32, weighted }
    }
}

/// Whether a procedural motion with this mask drives a joint. Without one it drives the roots.
pub(crate) fn reaches(rig: &Rig, mask: Option<&JointMask>, joint: usize) -> bool {
    mask.map_or(rig.joints()[joint].parent_index().is_none(), |mask| mask.weight(joint) > 0.0)
}

pub(crate) fn joints_reached(rig: &Rig, mask: Option<&JointMask>) -> impl Iterator<Item = usize> {
    (0..rig.joint_count()).filter(move |&joint| reaches(rig, mask, joint))
}
