//! The ids, each a C type of its own.

use std::mem::MaybeUninit;

use anim_core::{ClockId, InstanceId, LayerGroupId, LayerId, NodeId, SignalId, SolverId, Subject, TargetId};

use super::input::required;
use super::result::{AnimResult, Result, fail, guard};

/// An animator: all that plays in one world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimAnimatorId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// A tree of transforms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimHierarchyId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// A tree of joints with rest values and skins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimRigId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// Keys for the channels of a prop or of a rig.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimClipId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// A weight for each joint of a rig.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimMaskId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// The rig and the clips of a glTF file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimModelId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// The motions, masks and state machines of a data file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimLibraryId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// The names under which a save refers to assets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimAssetTableId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// A value of yours that is registered with an animator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimTargetId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// One animated copy of a rig, in an animator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimInstanceId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// A motion or a state machine that is playing, in an animator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimLayerId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// Layers that blend among themselves and act on their subject as one, in an animator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimLayerGroupId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// A clock with its own speed and pause, in an animator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimClockId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// A loop of frames that switches lamps, in an animator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimSignalId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// The IK or the spring bones of an instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimSolverId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

/// A node of a hierarchy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct AnimNodeId {
    /// Opaque. 0 is never valid.
    pub bits: u64,
}

macro_rules! convert {
    ($($id:ident $handle:ident),*) => {$(
        impl $id {
            #[inline]
            pub(crate) fn get(self) -> $handle {
                $handle::from_bits(self.bits)
            }
        }

        impl From<$handle> for $id {
            #[inline]
            fn from(handle: $handle) -> Self {
                Self { bits: handle.to_bits() }
            }
        }
    )*};
}

convert!(AnimTargetId TargetId, AnimInstanceId InstanceId, AnimLayerId LayerId, AnimLayerGroupId LayerGroupId);
convert!(AnimClockId ClockId, AnimSignalId SignalId, AnimSolverId SolverId, AnimNodeId NodeId);

/// What a layer plays on: a target or an instance. The other id is zero.
#[derive(Default, Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimSubject {
    /// The target, or zero.
    pub target: AnimTargetId,
    /// The instance, or zero.
    pub instance: AnimInstanceId,
}

impl AnimSubject {
    #[inline]
    pub(crate) fn get(self) -> Result<Subject> {
        match (self.target.bits, self.instance.bits) {
            (_, 0) => Ok(self.target.get().into()),
            (0, _) => Ok(self.instance.get().into()),
            _ => fail(AnimResult::INVALID, "a subject has both a target and an instance"),
        }
    }
}

impl From<Subject> for AnimSubject {
    fn from(subject: Subject) -> Self {
        match subject {
            Subject::Target(id) => Self { target: id.into(), ..Self::default() },
            Subject::Instance(id) => Self { instance: id.into(), ..Self::default() },
            _ => Self::default(),
        }
    }
}

fn give_index(bits: u64, index: usize, out: Option<&mut MaybeUninit<u32>>) -> AnimResult {
    guard(|| {
        if bits == 0 {
            return fail(AnimResult::STALE_ID, "the id is zero");
        }
        required(out, "index")?.write(index as u32);
        Ok(())
    })
}

/// Gives a small number that no other live target of its animator has, to key your own arrays. It is used again after a
/// removal. It is read from the id, so it can be had for a target that has gone.
#[unsafe(no_mangle)]
pub extern "C" fn anim_target_get_index(target: AnimTargetId, index: Option<&mut MaybeUninit<u32>>) -> AnimResult {
    give_index(target.bits, target.get().index(), index)
}

/// The same as `anim_target_get_index`, for an instance.
#[unsafe(no_mangle)]
pub extern "C" fn anim_instance_get_index(
    instance: AnimInstanceId,
    index: Option<&mut MaybeUninit<u32>>,
) -> AnimResult {
    give_index(instance.bits, instance.get().index(), index)
}

/// The same as `anim_target_get_index`, for a node.
#[unsafe(no_mangle)]
pub extern "C" fn anim_node_get_index(node: AnimNodeId, index: Option<&mut MaybeUninit<u32>>) -> AnimResult {
    give_index(node.bits, node.get().index(), index)
}
