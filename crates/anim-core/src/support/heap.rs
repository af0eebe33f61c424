//! Counting heap bytes.

/// What an `Arc` of this value allocates: the value and two counters.
pub(crate) fn shared_size<T: ?Sized>(value: &T) -> usize {
    (size_of_val(value) + 2 * size_of::<usize>()).next_multiple_of(size_of::<usize>())
}
