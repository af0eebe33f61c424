//! A value of one channel for each row of a page.

use alloc::boxed::Box;
use alloc::vec;

use super::rows::RowBatch;
use crate::channel::{Channel, Raw, by_width};
use crate::layer::ROWS;
use crate::simd::{Packed, Simd};
use crate::support::prefetch;

/// The values lie as the host has them, row after row. So comparing or copying one takes no transposing,
/// and a kernel can gather just the rows that have work. It is empty until it is needed.
///
/// A value of three floats takes the room of `TRIPLE`. Four are quicker to store, and three save memory.
#[derive(Debug, Default)]
pub(super) struct Values<const TRIPLE: usize = 4>(Box<[f32]>);

impl<const TRIPLE: usize> Clone for Values<TRIPLE> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// The last value of three floats is loaded as four.
const PADDING: usize = 1;

impl<const TRIPLE: usize> Values<TRIPLE> {
    #[inline(always)]
    const fn stride(width: usize) -> usize {
        if width == 3 { TRIPLE } else { width }
    }

    #[inline(always)]
    const fn len(width: usize) -> usize {
        ROWS * Self::stride(width) + PADDING
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[cold]
    fn allocate(&mut self, width: usize) -> &mut [f32] {
        self.0 = vec![0.0; Self::len(width)].into();
        &mut self.0
    }

    /// Gives the value of any row, for a loop that reads many.
    #[inline(always)]
    pub(super) fn reader<const N: usize>(&self) -> impl Fn(usize) -> Raw + Copy {
        let floats = &self.0[..Self::len(N)];
        #[inline(always)]
        move |row| {
            let value = &floats[row % ROWS * Self::stride(N)..][..N];
            core::array::from_fn(|axis| if axis < N { value[axis] } else { 0.0 })
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, row: usize, channel: Channel) -> Raw {
        by_width!(channel, N => self.reader::<N>()(row))
    }

    #[inline(always)]
    pub(super) fn set(&mut self, row: usize, channel: Channel, value: Raw) {
        by_width!(channel, N => {
            let floats = if self.0.len() >= Self::len(N) { &mut self.0[..] } else { self.allocate(N) };
            floats[row % ROWS * Self::stride(N)..][..N].copy_from_slice(&value[..N]);
        });
    }

    #[inline(always)]
    pub(super) fn gather<S: Simd, const N: usize>(&self, s: S, batch: &RowBatch) -> Packed<S, N> {
        Packed::gather(s, &self.0[..Self::len(N)], Self::stride(N), batch)
    }

    /// Replaces the values of some lanes, and gives those that all lanes had.
    #[inline(always)]
    pub(super) fn exchange<S: Simd, const N: usize>(
        &mut self,
        batch: &RowBatch,
        lanes: u8,
        value: Packed<S, N>,
    ) -> Packed<S, N> {
        #[inline(always)]
        fn rows<const STRIDE: usize>(floats: &mut [f32]) -> &mut [[f32; STRIDE]; ROWS] {
            floats[..ROWS * STRIDE].as_chunks_mut().0.first_chunk_mut().expect("there is a value for each row")
        }
        match N {
            3 => value.exchange::<TRIPLE>(lanes, rows(&mut self.0), batch),
            _ => value.exchange::<N>(lanes, rows(&mut self.0), batch),
        }
    }

    /// Starts to load the value of one row.
    #[inline(always)]
    pub(super) fn prefetch_row(&self, row: usize, width: usize) {
        prefetch(&self.0, row * Self::stride(width));
    }

    #[inline(always)]
    pub(super) fn floats(&self) -> &[f32] {
        &self.0
    }
}
