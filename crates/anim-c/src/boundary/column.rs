//! The caller's values, by pointer and stride.

use std::ffi::c_void;
use std::marker::PhantomData;

use bytemuck::Pod;

use super::input::{check_extent, null};
use super::result::{AnimResult, Result, fail};

/// Values in your memory that the library reads and writes: value `i` starts at `(char *)data + i * stride`. They need
/// no alignment, and may be members of your structs.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimColumn {
    /// The first value, or null if there is no such column.
    pub data: *mut c_void,
    /// The bytes from the start of one value to the next. It is at least the size of a value.
    pub stride: usize,
}

impl Default for AnimColumn {
    fn default() -> Self {
        Self { data: std::ptr::null_mut(), stride: 0 }
    }
}

/// The same as `AnimColumn`, for values that the library only reads.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimConstColumn {
    /// The first value, or null if there is no such column.
    pub data: *const c_void,
    /// The bytes from the start of one value to the next. It is at least the size of a value.
    pub stride: usize,
}

impl Default for AnimConstColumn {
    fn default() -> Self {
        Self { data: std::ptr::null(), stride: 0 }
    }
}

impl From<AnimConstColumn> for AnimColumn {
    fn from(column: AnimConstColumn) -> Self {
        Self { data: column.data.cast_mut(), stride: column.stride }
    }
}

/// A column whose stride and extent have been checked. It never makes a reference to a value, since columns interleave.
#[derive(Clone, Copy)]
pub(crate) struct Column<T> {
    pub(crate) start: *mut u8,
    pub(crate) stride: usize,
    value: PhantomData<T>,
}

// SAFETY: it is an address. Each access is unsafe, and answers for the threads that make it.
unsafe impl<T> Send for Column<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Column<T> {}

impl<T: Pod> Column<T> {
    /// A column that may be missing, with `per_row` values side by side in each of `count` rows.
    pub(crate) fn wide(column: impl Into<AnimColumn>, count: usize, per_row: usize, what: &str) -> Result<Self> {
        let (AnimColumn { data, stride }, width) = (column.into(), size_of::<T>().saturating_mul(per_row));
        if !data.is_null() {
            if stride < width {
                return fail(
                    AnimResult::BAD_STRIDE,
                    format_args!("`{what}` has a stride of {stride} bytes, and needs {width}"),
                );
            }
            check_extent(what, data.addr(), stride, width, count)?;
        }
        Ok(Self { start: data.cast(), stride, value: PhantomData })
    }

    pub(crate) fn optional(column: impl Into<AnimColumn>, count: usize, what: &str) -> Result<Self> {
        Self::wide(column, count, 1, what)
    }

    pub(crate) fn required(column: impl Into<AnimColumn>, count: usize, what: &str) -> Result<Self> {
        let column = Self::optional(column, count, what)?;
        if count > 0 && !column.exists() { null(what) } else { Ok(column) }
    }

    #[inline(always)]
    pub(crate) fn exists(self) -> bool {
        !self.start.is_null()
    }

    /// The column of the values that lie `index` further on in each row.
    #[inline(always)]
    pub(crate) fn beside(self, index: usize) -> Self {
        self.skip_bytes(index * size_of::<T>())
    }

    /// The column without its first rows.
    pub(crate) fn skip(self, rows: usize) -> Self {
        self.skip_bytes(rows.wrapping_mul(self.stride))
    }

    #[inline(always)]
    fn skip_bytes(self, bytes: usize) -> Self {
        if self.exists() { Self { start: self.start.wrapping_add(bytes), ..self } } else { self }
    }

    /// # Safety
    ///
    /// The column exists, the row is one that the caller has lent, and no other thread is writing it.
    #[inline(always)]
    pub(crate) unsafe fn at(self, row: usize) -> T {
        // SAFETY: the value lies within what is lent, and any bits are a `T`.
        unsafe { self.start.add(row * self.stride).cast::<T>().read_unaligned() }
    }

    /// # Safety
    ///
    /// As for [`at`](Self::at), but the column may be missing.
    #[inline(always)]
    pub(crate) unsafe fn get(self, row: usize) -> Option<T> {
        // SAFETY: it exists, and the caller vouches for the rest.
        if self.exists() { Some(unsafe { self.at(row) }) } else { None }
    }

    /// Writes a value, if the column exists.
    ///
    /// # Safety
    ///
    /// The row is one that the caller has lent for writing, and no other thread is using it.
    #[inline(always)]
    pub(crate) unsafe fn set(self, row: usize, value: T) {
        if self.exists() {
            // SAFETY: the value lies within what is lent.
            unsafe { self.start.add(row * self.stride).cast::<T>().write_unaligned(value) }
        }
    }
}
