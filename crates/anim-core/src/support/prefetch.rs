//! Asking for memory ahead of its use.

/// Starts to load the cache line of `list[index]`, which need not exist. It does nothing without `std`.
#[inline(always)]
pub(crate) fn prefetch<T>(list: &[T], index: usize) {
    #[cfg(feature = "std")]
    prefetch_index::prefetch_index(list, index);
    #[cfg(not(feature = "std"))]
    let _ = (list, index);
}
