//! A rig without the joints that nothing needs.

use alloc::vec::Vec;

use super::clip::Clip;
use super::lod::with_ancestors;
use super::mask::JointMask;
use super::rig::Rig;
use super::skin::Skin;
use crate::error::{Result, same_length};

/// A smaller rig from [`Rig::pruned`], and the way from the joints, clips and masks of the full rig to its own.
#[derive(Clone, Debug)]
pub struct PrunedRig {
    full: Rig,
    rig: Rig,
    /// The new index of each joint of the full rig.
    indices: Vec<Option<u32>>,
}

impl Rig {
    /// This rig with only the joints that its skins use, those in `keep`, and the ancestors of both.
    ///
    /// List in `keep` the joints that you attach things to or read from. The skins keep their indices and their
    /// layout, and every joint that stays gets the same bits as before.
    ///
    /// ```
    /// use anim_core::{Clip, Curve, GlobalTransform, Joint, Rig, Skin};
    ///
    /// let full = Rig::builder()
    ///     .joint(Joint::new("ik_target"))
    ///     .joint(Joint::new("arm"))
    ///     .joint(Joint::new("socket").parent(1))
    ///     .skin(Skin::new([1], [GlobalTransform::IDENTITY]))
    ///     .build()?;
    /// let lift = Clip::builder_for(&full).position(1, Curve::constant([0.0, 1.0, 0.0])?).build()?;
    ///
    /// let pruned = full.pruned([full.find_joint("socket")?])?;
    /// assert_eq!([0, 1, 2].map(|joint| pruned.joint(joint)), [None, Some(0), Some(1)]);
    /// assert_eq!(pruned.clip(&lift)?.curves().next().map(|curve| curve.0), Some(0));
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn pruned(&self, keep: impl IntoIterator<Item = usize>) -> Result<PrunedRig> {
        let skinned = self.skins().iter().flat_map(Skin::joints).copied();
        let mut new_indices = 0..;
        let indices: Vec<Option<u32>> = with_ancestors(self, skinned.chain(keep))?
            .into_iter()
            .map(|is_kept| if is_kept { new_indices.next() } else { None })
            .collect();
        let moved = |joint: usize| indices[joint].map(|index| index as usize);

        let mut builder = Self::builder().up(self.up());
        for (joint, _) in self.joints().iter().zip(&indices).filter(|(_, index)| index.is_some()) {
            let mut joint = joint.clone();
            joint.parent = joint.parent.and_then(moved);
            builder = builder.joint(joint);
        }
        for skin in self.skins() {
            let joints = skin.joints().iter().filter_map(|&joint| moved(joint));
            builder = builder.skin(Skin::new(joints, skin.inverse_binds().iter().copied()));
        }
        Ok(PrunedRig { full: self.clone(), rig: builder.build()?, indices })
    }
}

impl PrunedRig {
    /// The smaller rig. Its joints are in the order that they had.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The index in the smaller rig of a joint of the full one, unless it was pruned.
    pub fn joint(&self, joint: usize) -> Option<usize> {
        Some((*self.indices.get(joint)?)? as usize)
    }

    /// A clip of the full rig for the smaller one. It shares the keys, and keeps its length, markers, windows and
    /// root motion.
    pub fn clip(&self, clip: &Clip) -> Result<Clip> {
        clip.0.check_fit(&self.full)?;
        clip.with_joints_moved(&self.rig, &self.indices)
    }

    /// A mask of the full rig for the smaller one.
    pub fn mask(&self, mask: &JointMask) -> Result<JointMask> {
        same_length("weights of a mask", self.indices.len(), mask.joint_count as usize)?;
        let kept = (0..self.indices.len()).filter(|&joint| self.indices[joint].is_some());
        JointMask::from_weights(kept.map(|joint| mask.weight(joint)))
    }
}
