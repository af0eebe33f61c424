//! A place for one instance in the buffers of matrices and palettes.

use core::ops::Range;

use super::instance::Instance;

/// A place in both buffers. The taken slots lie in order, and the ranges of an empty one mean nothing.
#[derive(Clone, Debug)]
pub(super) struct InstanceSlot {
    pub(super) instance: Option<Instance>,
    pub(super) world: Range<usize>,
    pub(super) palette: Range<usize>,
}
