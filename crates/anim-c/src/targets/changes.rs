//! What an apply has written, and what it has missed.

use std::mem::MaybeUninit;

use anim_core::{Channels, TargetId};

use crate::animator::frame::AnimSince;
use crate::boundary::{AnimAnimatorId, AnimChannel, AnimResult, AnimTargetId, ArrayOut, guard};

/// A target that has been written.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimChange {
    /// The target.
    pub target: AnimTargetId,
    /// The set of channels that were written.
    pub channels: AnimChannel,
    /// What `anim_target_get_index` gives for it.
    pub index: u32,
}

/// Lists the targets that have been written. Those of the latest apply come in the order of its rows.
#[unsafe(no_mangle)]
pub extern "C" fn anim_target_list_changes(
    animator: AnimAnimatorId,
    since: AnimSince,
    item_size: usize,
    changes: Option<&mut MaybeUninit<*const AnimChange>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let changes = ArrayOut::new(changes, count)?;
        let state = &mut *animator.write()?;
        let item = |(id, channels): (TargetId, Channels)| AnimChange {
            target: id.into(),
            channels: channels.into(),
            index: id.index() as u32,
        };
        if since.is_mark()? {
            changes.fill(&mut state.lists.changes, item_size, state.core.unread_changes().map(item))?;
        } else {
            changes.fill(&mut state.lists.changes, item_size, state.core.changes().map(item))?;
        }
        Ok(())
    })
}

/// Marks the changes of all targets as read.
#[unsafe(no_mangle)]
pub extern "C" fn anim_target_mark_changes_read(animator: AnimAnimatorId) -> AnimResult {
    guard(|| {
        animator.write()?.core.mark_changes_read();
        Ok(())
    })
}

/// Lists the targets that the latest apply did not get. If it got all your values, these are the ones to forget.
#[unsafe(no_mangle)]
pub extern "C" fn anim_target_list_absent(
    animator: AnimAnimatorId,
    targets: Option<&mut MaybeUninit<*const AnimTargetId>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let targets = ArrayOut::new(targets, count)?;
        let state = &mut *animator.write()?;
        targets.fill_fixed(&mut state.lists.absent, state.core.absent())
    })
}
