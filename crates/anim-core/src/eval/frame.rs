//! What every kernel of a frame reads.

use crate::layer::Layers;
use crate::simd::SimdLevel;
use crate::time::Clocks;

/// What every job of a frame reads.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) level: SimdLevel,
    pub(crate) clocks: &'a Clocks,
    pub(crate) layers: &'a Layers,
    /// The low bits of the main clock, which most lanes run on.
    pub(super) main_time: i32,
}

impl<'a> Frame<'a> {
    #[inline]
    pub(crate) fn new(level: SimdLevel, clocks: &'a Clocks, layers: &'a Layers) -> Self {
        Self { level, clocks, layers, main_time: clocks.now(0).0 as i32 }
    }
}
