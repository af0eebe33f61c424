//! Asking for memory ahead of its use.

use core::ops::Range;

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

/// Starts to load the cache line at an address. Nothing is read, so any address will do.
#[inline(always)]
pub(super) fn prefetch_address(address: usize) {
    let origin: &[u8] = &[];
    prefetch(origin, address.wrapping_sub(origin.as_ptr().addr()));
}

/// Asks for every cache line of one value.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(value: &T) {
    let start = core::ptr::from_ref(value).addr();
    (0..size_of::<T>().div_ceil(64)).for_each(|line| prefetch_address(start + 64 * line));
    prefetch_address(start + size_of::<T>() - 1);
}

/// Asks for the cache lines of some items, which need not exist. Of an item longer than a line, it asks for the start.
#[inline(always)]
pub(crate) fn prefetch_range<T>(list: &[T], items: Range<usize>) {
    if size_of::<T>() > 64 {
        return items.for_each(|index| prefetch(list, index));
    }
    // The number of lines does not depend on the address, so for a known number of items there is no loop.
    let (start, bytes) = (list.as_ptr().wrapping_add(items.start).addr(), items.len().wrapping_mul(size_of::<T>()));
    (0..bytes.div_ceil(64)).for_each(|line| prefetch_address(start.wrapping_add(64 * line)));
    prefetch_address(start.wrapping_add(bytes).wrapping_sub(1));
}

/// Asks for every cache line of a list.
#[inline(always)]
pub(crate) fn prefetch_all<T>(list: &[T]) {
    let Range { start, end } = list.as_ptr_range();
    let mut line = start.addr() & !63;
    while line < end.addr() {
        prefetch_address(line);
        line += 64;
    }
}
