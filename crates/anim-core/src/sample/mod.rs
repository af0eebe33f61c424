//! The second stage of a frame: each layer's own value, at the time of its clock, eight lanes at once.

mod displace;
mod easing;
mod joints;
mod keys;
mod planes;

pub(crate) use joints::{Cursor, JointSampler};
pub(crate) use keys::{SpanCache, sample_group};
pub(crate) use planes::{Progress, sample_plane, tween, tween_weights};

use crate::advance::{Clocks, Layers};
use crate::simd::SimdLevel;

/// What every job of a frame reads.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) level: SimdLevel,
    pub(crate) clocks: &'a Clocks,
    pub(crate) layers: &'a Layers,
}
