//! Asking for memory ahead of its use.

use bytemuck::{Pod, cast_slice};

/// Starts to load the cache line of `list[index]`, which need not exist. It does nothing without `std`.
#[inline(always)]
pub(crate) fn prefetch<T>(list: &[T], index: usize) {
    #[cfg(feature = "std")]
    prefetch_index::prefetch_index(list, index);
    #[cfg(not(feature = "std"))]
    let _ = (list, index);
}

/// Asks for both ends of an item that may straddle two cache lines.
#[inline(always)]
pub(crate) fn prefetch_item<T: Pod>(list: &[T], index: usize) {
    let start = index * size_of::<T>();
    prefetch::<u8>(cast_slice(list), start);
    prefetch::<u8>(cast_slice(list), start + size_of::<T>() - 1);
}

/// Asks for both ends of one value.
#[inline(always)]
pub(crate) fn prefetch_ends<T>(value: &T) {
    prefetch(core::slice::from_ref(value), 0);
    prefetch(core::slice::from_ref(value), 1);
}

/// Asks for the start of each item, or of one item in each cache line if they are small.
#[inline(always)]
pub(crate) fn prefetch_all<T>(list: &[T]) {
    (0..list.len()).step_by((64 / size_of::<T>()).max(1)).for_each(|index| prefetch(list, index));
}

/// Asks for some bytes from the start of `words` on, four cache lines at a time.
#[inline(always)]
pub(crate) fn prefetch_bytes(words: &[u32], bytes: usize) {
    for step in 0..bytes.div_ceil(256) {
        (0..4).for_each(|line| prefetch(words, 64 * step + 16 * line));
    }
}
