//! A place for one instance in the buffers of matrices and palettes.

use core::ops::Range;

use super::instance::Instance;
use crate::support::clone_in_place;

/// A place in both buffers. The taken slots lie in order, and the ranges of an empty one mean nothing.
#[derive(Debug)]
pub(super) struct InstanceSlot {
    pub(super) instance: Option<Instance>,
    pub(super) world: Range<usize>,
    pub(super) palette: Range<usize>,
}

clone_in_place!(InstanceSlot { instance, world, palette });
