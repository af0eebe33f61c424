//! A skeleton that many instances share.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::joint::Joint;
use super::joint_blocks::JointBlocks;
use super::pose::Pose;
use super::skin::Skin;
use crate::error::{Error, Result};
use crate::support::no_such_name;

/// A tree of joints with their rest values and skins. Immutable, and cheap to clone.
///
/// ```
/// use anim_core::{Joint, Rig, Transform};
///
/// let arm = Rig::builder()
///     .joint(Joint::new("shoulder"))
///     .joint(Joint::new("elbow").parent(0).rest(Transform::from_position([0.3, 0.0, 0.0])))
///     .build()?;
/// assert_eq!(arm.find_joint("elbow")?, 1);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Rig(pub(crate) Arc<RigData>);

pub(crate) struct RigData {
    pub(crate) joints: Vec<Joint>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) up: [f32; 3],
    /// Every joint once, parents first.
    pub(crate) order: Vec<Link>,
    pub(crate) rest: JointBlocks,
    /// Whether each joint and all its ancestors are visible at rest.
    pub(crate) shown: Vec<bool>,
    /// Where each skin starts in the palette of an instance, and where the last one ends.
    pub(crate) palette_starts: Vec<usize>,
    /// The same for the floats of each joint.
    pub(crate) float_starts: Vec<usize>,
    /// While the squares of the entries of all world matrices sum to less than this, no palette can overflow.
    pub(crate) safe_size: f32,
    /// A hash of names, parents and float counts. Rigs that agree in those can share clips.
    pub(crate) fingerprint: u64,
    /// The rig that this one differs from in its skins alone, if it was made by changing those.
    pub(super) original: Option<Rig>,
}

/// One step of propagation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) joint: u32,
    /// For a root, the joint count.
    pub(crate) parent: u32,
    pub(crate) has_matrix: bool,
}

impl RigData {
    pub(crate) fn palette_len(&self) -> usize {
        self.palette_starts[self.skins.len()]
    }
}

impl Rig {
    /// The rig as it was built, before any skin was added or removed.
    pub(crate) fn original(&self) -> &Self {
        self.0.original.as_ref().unwrap_or(self)
    }

    /// How many joints it has.
    pub fn joint_count(&self) -> usize {
        self.0.joints.len()
    }

    /// The joints, in the order in which they were added.
    pub fn joints(&self) -> &[Joint] {
        &self.0.joints
    }

    /// The index of the first joint with this name.
    pub fn find_joint(&self, name: &str) -> Result<usize> {
        let found = self.joints().iter().position(|joint| joint.name() == name);
        found.ok_or_else(|| self.no_such_joint(name))
    }

    pub(crate) fn no_such_joint(&self, name: &str) -> Error {
        no_such_name("joint", name, self.joints().iter().map(Joint::name))
    }

    /// The unit vector that points up in model space. See [`RigBuilder::up`](crate::RigBuilder::up).
    pub fn up(&self) -> [f32; 3] {
        self.0.up
    }

    /// The skins, in the order in which they were added.
    pub fn skins(&self) -> &[Skin] {
        &self.0.skins
    }

    /// The value of every channel when nothing plays.
    pub fn rest_pose(&self) -> Pose {
        let joints = self.joints().iter().zip(0..);
        Pose(
            joints.flat_map(|(joint, index)| joint.values().map(move |(channel, raw)| (index, channel, raw))).collect(),
        )
    }
}

impl fmt::Debug for Rig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rig").field("joints", &self.joint_count()).field("skins", &self.skins().len()).finish()
    }
}
