//! What the store keeps of each colour group.

use alloc::vec::Vec;
use core::num::NonZeroU64;

use crate::channel::Raw;
use crate::support::{TargetId, clone_in_place};

#[derive(Debug, Default)]
pub(super) struct ColorGroup {
    pub(super) slots: Vec<TargetId>,
    /// The group that this target is a slot of, and its place in that group's list.
    pub(super) root: Option<(u32, u32)>,
    /// What it gets as a slot reaches its own slots too.
    pub(super) is_nested: bool,
}

clone_in_place!(ColorGroup { slots, root, is_nested });

/// All that handing in a tint touches of a group.
#[derive(Clone, Copy, Debug)]
pub(super) struct GroupTint {
    pub(super) tint: Raw,
    /// Slots mostly lie side by side. If all are among 64 rows, and no group here is nested: the first of those, and a bit for
    /// each. That saves looking them up.
    pub(super) rows: Option<(u32, NonZeroU64)>,
}

impl GroupTint {
    /// Must come when a slot joins, leaves or moves.
    #[inline]
    pub(super) fn forget_rows(&mut self) {
        self.rows = None;
    }
}
