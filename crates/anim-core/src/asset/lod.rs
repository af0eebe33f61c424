//! Levels of detail: which joints of a rig are animated.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use super::mask::block_bit;
use super::rig::Rig;
use crate::error::{MisfitKind, Result, index_below};
use crate::simd::LANES;

/// A level of detail: a set of joints that includes their ancestors. Immutable, and cheap to clone.
///
/// On an instance that [uses it](crate::InstanceMut::set_lod), these joints get the same bits as at full detail.
/// The others take their local transforms at rest and follow their parents, so palettes keep their layout.
///
/// ```
/// use anim_core::{Joint, JointLod, Rig};
///
/// let rig = Rig::builder()
///     .joint(Joint::new("arm"))
///     .joint(Joint::new("hand").parent(0))
///     .joint(Joint::new("finger").parent(1))
///     .build()?;
/// let far = JointLod::keeping(&rig, [rig.find_joint("hand")?])?;
/// assert_eq!([0, 1, 2].map(|joint| far.keeps(joint)), [true, true, false]);
/// assert_eq!(far, JointLod::without(&rig, [rig.find_joint("finger")?])?);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct JointLod(pub(crate) Arc<LodData>);

#[derive(PartialEq, Eq)]
pub(crate) struct LodData {
    /// For each block, a bit for each joint that is kept.
    pub(crate) lanes: Box<[u8]>,
    /// The [bits](block_bit) of the blocks that keep any joint.
    pub(crate) blocks: u32,
    fingerprint: u64,
}

impl JointLod {
    /// The level that keeps these joints and all their ancestors.
    pub fn keeping(rig: &Rig, joints: impl IntoIterator<Item = usize>) -> Result<Self> {
        Ok(Self::pack(rig, &with_ancestors(rig, joints)?))
    }

    /// The level that drops these joints and everything under them.
    pub fn without(rig: &Rig, joints: impl IntoIterator<Item = usize>) -> Result<Self> {
        let mut kept: Vec<bool> = marked(rig, joints)?.into_iter().map(|is_dropped| !is_dropped).collect();
        for link in &rig.0.order {
            kept[link.joint as usize] &= kept.get(link.parent as usize).copied().unwrap_or(true);
        }
        Ok(Self::pack(rig, &kept))
    }

    /// Whether a joint is animated at this level. One that the rig does not have is not.
    #[inline]
    pub fn keeps(&self, joint: usize) -> bool {
        self.0.lanes.get(joint / LANES).is_some_and(|lanes| lanes >> (joint % LANES) & 1 == 1)
    }

    fn kept_count(&self) -> usize {
        self.0.lanes.iter().map(|lanes| lanes.count_ones() as usize).sum()
    }

    pub(crate) fn check_fit(&self, rig: &Rig) -> Result<()> {
        if self.0.fingerprint == rig.0.fingerprint {
            Ok(())
        } else {
            Err(MisfitKind::OtherRig.error("the level of detail was made for another rig"))
        }
    }

    fn pack(rig: &Rig, kept: &[bool]) -> Self {
        let bits = |block: &[bool]| block.iter().rev().fold(0, |lanes, &is_kept| lanes << 1 | u8::from(is_kept));
        let lanes: Box<[u8]> = kept.chunks(LANES).map(bits).collect();
        let blocks = (0..lanes.len()).filter(|&block| lanes[block] != 0).fold(0, |all, block| all | block_bit(block));
        Self(Arc::new(LodData { lanes, blocks, fingerprint: rig.0.fingerprint }))
    }
}

impl fmt::Debug for JointLod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JointLod").field("kept", &self.kept_count()).finish_non_exhaustive()
    }
}

/// For each joint of a rig, whether it is one of these.
fn marked(rig: &Rig, joints: impl IntoIterator<Item = usize>) -> Result<Vec<bool>> {
    let mut marked = vec![false; rig.joint_count()];
    for joint in joints {
        index_below("joint", joint, marked.len())?;
        marked[joint] = true;
    }
    Ok(marked)
}

/// For each joint of a rig, whether it is one of these or an ancestor of one.
pub(super) fn with_ancestors(rig: &Rig, joints: impl IntoIterator<Item = usize>) -> Result<Vec<bool>> {
    let mut kept = marked(rig, joints)?;
    for link in rig.0.order.iter().rev() {
        if kept[link.joint as usize]
            && let Some(parent) = kept.get_mut(link.parent as usize)
        {
            *parent = true;
        }
    }
    Ok(kept)
}
