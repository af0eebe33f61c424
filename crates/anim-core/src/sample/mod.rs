//! The second stage of a frame: each layer's own value, at the time of its clock, eight lanes at once.

mod clip_runs;
mod displace;
mod easing;
mod joints;
mod keys;
mod planes;

pub(crate) use clip_runs::LatestLayer;
pub(crate) use joints::JointSampler;
pub(crate) use keys::{SpanCache, sample_group};
pub(crate) use planes::{Progress, ease_plane, plain_lanes, progress_of, sample_plane, share, tween, tween_weights};

use crate::advance::{Clocks, Layers};
use crate::simd::SimdLevel;

/// What every job of a frame reads.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) level: SimdLevel,
    pub(crate) clocks: &'a Clocks,
    pub(crate) layers: &'a Layers,
    /// The low bits of the main clock, which most lanes run on.
    main_time: i32,
}

impl<'a> Frame<'a> {
    #[inline]
    pub(crate) fn new(level: SimdLevel, clocks: &'a Clocks, layers: &'a Layers) -> Self {
        Self { level, clocks, layers, main_time: clocks.now(0) as i32 }
    }
}
