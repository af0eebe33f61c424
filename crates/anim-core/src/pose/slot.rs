//! A place for one instance in the buffers of matrices and palettes.

use core::ops::Range;

use super::instance::Instance;

/// A place in both buffers. Slots never move, and an empty one waits for a rig of its size.
#[derive(Clone, Debug)]
pub(super) struct InstanceSlot {
    pub(super) instance: Option<Instance>,
    pub(super) world: Range<usize>,
    pub(super) palette: Range<usize>,
}
