//! Creating, copying and destroying an animator.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use anim_core::{Animator, TargetId};

use super::frame::{AnimEvent, AnimFault};
use crate::boundary::{
    AnimAnimatorId, AnimClockId, AnimInstanceId, AnimLayerId, AnimParallelFor, AnimResult, AnimTargetId, Def, Jobs,
    List, Names, RecordOut, guard, read_def_or_default, registered, required, write_defaults,
};
use crate::characters::joints::AnimJointPose;
use crate::characters::output::AnimPaletteChange;
use crate::targets::changes::AnimChange;
use crate::targets::rows::Lent;

/// An animator, with what its C caller needs beside it.
pub(crate) struct State {
    pub(crate) core: Animator,
    pub(crate) jobs: Jobs,
    pub(crate) lent: Lent,
    /// The ids of the latest deltas, which are all live or zero. Whatever removes a target must clear it.
    pub(crate) checked_ids: Vec<TargetId>,
    pub(crate) lists: Lists,
    pub(crate) names: Names,
}

/// Each function that lists something has memory of its own, so that it spoils no other's result.
#[derive(Default)]
pub(crate) struct Lists {
    pub(crate) events: List<AnimEvent>,
    pub(crate) faults: List<AnimFault>,
    pub(crate) changes: List<AnimChange>,
    pub(crate) absent: List<AnimTargetId>,
    pub(crate) layers: List<AnimLayerId>,
    pub(crate) instances: List<AnimInstanceId>,
    pub(crate) palettes: List<AnimPaletteChange>,
    pub(crate) poses: List<AnimJointPose>,
    /// Where poses are gathered, so that a bad joint leaves the earlier list as it was.
    pub(crate) found_poses: Vec<AnimJointPose>,
    pub(crate) save: Vec<u8>,
}

registered!(mut AnimAnimatorId, State, "animator", b'A');

impl State {
    fn new(core: Animator, jobs: Jobs) -> Self {
        Self {
            core,
            jobs,
            lent: Lent::default(),
            checked_ids: Vec::new(),
            lists: Lists::default(),
            names: Names::default(),
        }
    }
}

/// The settings of an animator.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimAnimatorDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// Your job system. By default all work is done on the calling thread.
    pub parallel_for: AnimParallelFor,
    /// Handed to `parallel_for`.
    pub user: *mut c_void,
}

impl Default for AnimAnimatorDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), parallel_for: None, user: std::ptr::null_mut() }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimAnimatorDef {}

/// Writes the defaults of `AnimAnimatorDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_animator_def_init(def: *mut AnimAnimatorDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Creates an animator. `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_animator_create(
    def: *const AnimAnimatorDef,
    animator: Option<&mut MaybeUninit<AnimAnimatorId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def_or_default(def) }?;
        let animator = required(animator, "animator")?;
        // SAFETY: the caller's callback keeps to the rules of `AnimParallelFor`.
        let jobs = unsafe { Jobs::new(def.parallel_for, def.user) };
        animator.write(AnimAnimatorId::create(State::new(Animator::new(), jobs))?);
        Ok(())
    })
}

/// Destroys an animator and all in it. Your values stay as they are: to restore them, call `anim_target_reset` first.
#[unsafe(no_mangle)]
pub extern "C" fn anim_animator_destroy(animator: AnimAnimatorId) -> AnimResult {
    guard(|| animator.destroy())
}

/// Creates a snapshot, with the same job system. Every id within the animator is valid in the clone too.
#[unsafe(no_mangle)]
pub extern "C" fn anim_animator_clone(
    animator: AnimAnimatorId,
    clone: Option<&mut MaybeUninit<AnimAnimatorId>>,
) -> AnimResult {
    guard(|| {
        let clone = required(clone, "clone")?;
        let state = animator.read()?;
        clone.write(AnimAnimatorId::create(State::new(state.core.clone(), state.jobs))?);
        Ok(())
    })
}

/// Makes an animator the same as `source`, in the memory that it has. It keeps its own id and job system. After going
/// back to a snapshot, call `anim_target_resync` and drop the ids that you got since: they will be issued again.
#[unsafe(no_mangle)]
pub extern "C" fn anim_animator_copy(animator: AnimAnimatorId, source: AnimAnimatorId) -> AnimResult {
    guard(|| {
        let mut state = animator.write()?;
        if source != animator {
            state.checked_ids.clear();
            state.core.clone_from(&source.read()?.core);
        }
        Ok(())
    })
}

/// How much is in an animator.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimAnimatorInfo {
    /// The targets that are registered.
    pub target_count: usize,
    /// The instances, spawned and bound.
    pub instance_count: usize,
    /// The layers on all of them.
    pub layer_count: usize,
    /// The clock of the layers and signals that name no other.
    pub main_clock: AnimClockId,
}

/// Gives the counts and the main clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_animator_get_info(
    animator: AnimAnimatorId,
    info: *mut AnimAnimatorInfo,
    info_size: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let info = unsafe { RecordOut::new(info, info_size) }?;
        let core = &animator.read()?.core;
        info.write(AnimAnimatorInfo {
            target_count: core.target_count(),
            instance_count: core.instance_count(),
            layer_count: core.layer_count(),
            main_clock: core.main_clock().into(),
        });
        Ok(())
    })
}

/// Frees the memory that is not in use, that of all listed results included. It moves the palettes, so ask for their
/// ranges again.
#[unsafe(no_mangle)]
pub extern "C" fn anim_animator_shrink(animator: AnimAnimatorId) -> AnimResult {
    guard(|| {
        let state = &mut *animator.write()?;
        state.core.shrink_to_fit();
        (state.lent, state.checked_ids, state.lists) = Default::default();
        Ok(())
    })
}
