//! A value of one channel for each row of a page.

use alloc::boxed::Box;
use alloc::vec;

use super::rows::RowBatch;
use crate::channel::{Channel, Raw, by_width};
use crate::layer::ROWS;
use crate::simd::{LANES, Simd, Wide};
use crate::support::prefetch;

/// The values lie as the host has them, row after row. So comparing or copying one takes no transposing,
/// and a kernel can gather just the rows that have work. It is empty until it is needed.
#[derive(Clone, Debug, Default)]
pub(super) struct Values(Box<[f32]>);

/// The last value of three floats is loaded as four.
const PADDING: usize = 1;

impl Values {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Makes room for values of this width, unless it has that.
    #[inline(always)]
    pub(super) fn or_zeros(&mut self, width: usize) -> &mut Self {
        if self.is_empty() {
            self.allocate(width);
        }
        self
    }

    #[cold]
    fn allocate(&mut self, width: usize) {
        self.0 = vec![0.0; ROWS * width + PADDING].into();
    }

    #[inline(always)]
    pub(super) fn rows<const N: usize>(&self) -> &[[f32; N]; ROWS] {
        self.0[..ROWS * N].as_chunks().0.first_chunk().expect("there is a value for each row")
    }

    #[inline(always)]
    pub(super) fn rows_mut<const N: usize>(&mut self) -> &mut [[f32; N]; ROWS] {
        self.0[..ROWS * N].as_chunks_mut().0.first_chunk_mut().expect("there is a value for each row")
    }

    #[inline(always)]
    pub(super) fn get(&self, row: usize, channel: Channel) -> Raw {
        by_width!(channel, N => padded(&self.rows::<N>()[row]))
    }

    #[inline(always)]
    pub(super) fn set(&mut self, row: usize, channel: Channel, value: Raw) {
        by_width!(channel, N => self.or_zeros(N).rows_mut::<N>()[row].copy_from_slice(&value[..N]));
    }

    #[inline(always)]
    pub(super) fn gather<S: Simd, const N: usize>(&self, s: S, batch: RowBatch) -> Wide<S, N> {
        let floats = &self.0[..ROWS * N + PADDING];
        match batch.eighth {
            Some(eighth) => Wide::gather_packed(s, &floats[Self::start_of::<N>(eighth)..], |lane| lane),
            None => Wide::gather_packed(s, floats, |lane| batch.row(lane)),
        }
    }

    #[inline(always)]
    pub(super) fn scatter<S: Simd, const N: usize>(&mut self, batch: RowBatch, lanes: u8, value: Wide<S, N>) {
        match batch.eighth {
            Some(eighth) if lanes == u8::MAX => {
                value.store_packed(&mut self.0[..ROWS * N][Self::start_of::<N>(eighth)..])
            }
            _ => value.scatter_packed(lanes, self.rows_mut(), |lane| batch.row(lane)),
        }
    }

    #[inline(always)]
    fn start_of<const N: usize>(eighth: u8) -> usize {
        usize::from(eighth) * LANES % ROWS * N
    }

    /// Starts to load the value of one row.
    #[inline(always)]
    pub(super) fn prefetch_row(&self, row: usize, width: usize) {
        prefetch(&self.0, row * width);
    }

    #[inline(always)]
    pub(super) fn floats(&self) -> &[f32] {
        &self.0
    }
}

#[inline(always)]
pub(super) fn padded<const N: usize>(value: &[f32; N]) -> Raw {
    core::array::from_fn(|axis| if axis < N { value[axis] } else { 0.0 })
}
