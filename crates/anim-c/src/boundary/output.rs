//! Results, laid out for the sizes that the caller was compiled with.

use std::mem::MaybeUninit;

use super::input::{LARGEST_STRUCT, c_name, required};
use super::result::{AnimResult, Result, fail};

/// Writes a result that the caller need not ask for.
#[inline(always)]
pub(crate) fn give<T>(out: Option<&mut MaybeUninit<T>>, value: impl Into<T>) {
    if let Some(out) = out {
        out.write(value.into());
    }
}

/// Writes as much of a value as fits in `size` bytes, and zeros after it.
///
/// # Safety
///
/// `start` has room for `size` bytes.
#[inline(always)]
pub(super) unsafe fn write_sized<T: Copy>(value: &T, start: *mut u8, size: usize) {
    // SAFETY: every write lies within `size` bytes, and the copy reads no more than the value has.
    unsafe {
        if size == size_of::<T>() {
            return start.cast::<T>().write_unaligned(*value);
        }
        let known = size.min(size_of::<T>());
        start.copy_from_nonoverlapping((&raw const *value).cast(), known);
        start.add(known).write_bytes(0, size - known);
    }
}

fn check_record_size<T>(size: usize) -> Result {
    if size == 0 || size > LARGEST_STRUCT || !size.is_multiple_of(4) {
        return fail(AnimResult::BAD_SIZE, format_args!("{size} is not the size of an {}", c_name::<T>()));
    }
    Ok(())
}

/// The caller's room for a struct that may grow.
pub(crate) struct RecordOut<T> {
    start: *mut T,
    size: usize,
}

impl<T: Copy> RecordOut<T> {
    /// # Safety
    ///
    /// `start` is null, or has room for `size` bytes for as long as this lives.
    pub(crate) unsafe fn optional(start: *mut T, size: usize) -> Result<Option<Self>> {
        if start.is_null() {
            return Ok(None);
        }
        check_record_size::<T>(size)?;
        Ok(Some(Self { start, size }))
    }

    /// # Safety
    ///
    /// As for [`optional`](Self::optional).
    pub(crate) unsafe fn new(start: *mut T, size: usize) -> Result<Self> {
        // SAFETY: the contract is the same.
        required(unsafe { Self::optional(start, size) }?, c_name::<T>())
    }

    pub(crate) fn write(self, value: T) {
        // SAFETY: the room was vouched for when this was made.
        unsafe { write_sized(&value, self.start.cast(), self.size) }
    }
}

/// The memory of one array of results. It is kept, so that a steady frame allocates nothing.
pub(crate) struct List<T> {
    items: Vec<T>,
    /// The same items, for a caller that was compiled with another size.
    resized: Vec<MaybeUninit<u64>>,
}

// SAFETY: the items are plain data. The library never follows the pointers in them.
unsafe impl<T: Copy> Send for List<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Copy> Sync for List<T> {}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new(), resized: Vec::new() }
    }
}

/// Where the caller wants the start and the length of an array.
pub(crate) struct ArrayOut<'a, T> {
    start: &'a mut MaybeUninit<*const T>,
    count: &'a mut MaybeUninit<usize>,
}

impl<'a, T: Copy> ArrayOut<'a, T> {
    pub(crate) fn new(
        start: Option<&'a mut MaybeUninit<*const T>>,
        count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Result<Self> {
        Ok(Self { start: required(start, "the pointer to the array")?, count: required(count, "count")? })
    }

    /// Points at the library's own values, which have the layout of `T`.
    pub(crate) fn lend<U>(self, values: &[U]) {
        const { assert!(size_of::<T>() == size_of::<U>() && align_of::<T>() <= align_of::<U>()) };
        self.start.write(values.as_ptr().cast());
        self.count.write(values.len());
    }

    /// Lays items out `item_size` bytes apart, so that the caller can index them as its own type.
    pub(crate) fn fill(self, list: &mut List<T>, item_size: usize, items: impl Iterator<Item = T>) -> Result {
        const { assert!(align_of::<T>() <= align_of::<u64>()) };
        check_record_size::<T>(item_size)?;
        list.items.clear();
        items.for_each(|item| list.items.push(item));
        self.count.write(list.items.len());
        if item_size == size_of::<T>() {
            self.start.write(list.items.as_ptr());
            return Ok(());
        }
        list.resized.resize(list.items.len().strict_mul(item_size).div_ceil(size_of::<u64>()), MaybeUninit::uninit());
        for (index, item) in list.items.iter().enumerate() {
            // SAFETY: there is room for all items at this size, and it may hold any bytes.
            unsafe { write_sized(item, list.resized.as_mut_ptr().cast::<u8>().add(index * item_size), item_size) };
        }
        self.start.write(list.resized.as_ptr().cast());
        Ok(())
    }

    /// [`fill`](Self::fill) for a type that never grows.
    pub(crate) fn fill_fixed(self, list: &mut List<T>, items: impl Iterator<Item = impl Into<T>>) -> Result {
        self.fill(list, size_of::<T>(), items.map(Into::into))
    }
}
