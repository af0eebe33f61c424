//! What the kernels read of the page in hand.

use crate::eval::Frame;
use crate::layer::{PageStacks, ROWS};
use crate::target::group_records::GroupTint;
use crate::target::lookahead::Lookahead;

/// Everything but the columns, which they write.
pub(super) struct PageView<'a, 'next> {
    pub(super) stacks: &'a PageStacks,
    /// The group of each colour slot, and the tint of each group.
    pub(super) roots: Option<&'a [u32; ROWS]>,
    pub(super) tints: &'a [GroupTint],
    pub(super) frame: &'a Frame<'a>,
    /// What they ask for of the next page as they go.
    pub(super) ahead: Lookahead<'next>,
}
