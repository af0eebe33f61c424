//! What the kernels read of the page in hand.

use crate::eval::Frame;
use crate::layer::{PageStacks, ROWS};
use crate::support::Lookahead;
use crate::target::group_records::GroupTint;

/// Everything but the columns, which they write.
pub(super) struct PageView<'a, 'next> {
    pub(super) stacks: &'a PageStacks,
    /// The group of each colour slot, and the tint of each group.
    pub(super) roots: Option<&'a [u32; ROWS]>,
    pub(super) tints: &'a [GroupTint],
    pub(super) frame: &'a Frame<'a>,
    /// What they ask for of the next page as they go.
    pub(super) ahead: Lookahead,
    /// Asks the host for a few of its rows of the next page.
    pub(super) prefetch_host: &'next mut dyn FnMut(),
}

impl PageView<'_, '_> {
    /// Asks for some of our cache lines of the next page, and for some of the host's.
    #[inline(always)]
    pub(super) fn prefetch_next(&mut self, lines: usize) {
        self.ahead.fetch(lines);
        (self.prefetch_host)();
    }
}
