//! Reading the caller's strings, arrays and defs.

use std::any::type_name;
use std::ffi::{CStr, c_char};
use std::slice;

use super::result::{AnimResult, Result, fail, guard};

/// No struct of any release is larger, so a larger size is garbage.
pub(super) const LARGEST_STRUCT: usize = 4096;

/// A struct that the caller fills in, and that a later release may make longer.
///
/// A new field goes at the end and leaves no padding, and its zero must mean what the release before it did.
///
/// # Safety
///
/// It is `repr(C)`, starts with its size as a `usize`, and its fields take any bits.
pub(crate) unsafe trait Def: Copy + Default {
    /// A field that fills a gap, and may get a meaning later.
    fn reserved(&self) -> u32 {
        0
    }
}

pub(super) fn c_name<T>() -> &'static str {
    type_name::<T>().rsplit("::").next().unwrap_or_default()
}

#[cold]
pub(super) fn null<T>(what: &str) -> Result<T> {
    fail(AnimResult::NULL_POINTER, format_args!("`{what}` is null"))
}

#[inline(always)]
pub(crate) fn required<T>(pointer: Option<T>, what: &str) -> Result<T> {
    pointer.map_or_else(|| null(what), Ok)
}

/// # Safety
///
/// `start` is null, or a string that ends in a zero and lasts for `'a`.
#[inline]
pub(crate) unsafe fn optional_text<'a>(start: *const c_char, what: &str) -> Result<Option<&'a str>> {
    if start.is_null() {
        return Ok(None);
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    let text = unsafe { CStr::from_ptr(start) }.to_str();
    text.map(Some).or_else(|error| fail(AnimResult::NOT_UTF8, format_args!("`{what}` is not UTF-8: {error}")))
}

/// # Safety
///
/// As for [`optional_text`].
#[inline]
pub(crate) unsafe fn text<'a>(start: *const c_char, what: &str) -> Result<&'a str> {
    // SAFETY: the contract is the same.
    required(unsafe { optional_text(start, what) }?, what)
}

/// Refuses `count` values of `width` bytes that would not fit in memory.
pub(super) fn check_extent(what: &str, start: usize, stride: usize, width: usize, count: usize) -> Result {
    let bytes = count.saturating_sub(1).checked_mul(stride).and_then(|last| last.checked_add(width));
    match bytes.filter(|&bytes| isize::try_from(bytes).is_ok()).and_then(|bytes| start.checked_add(bytes)) {
        Some(_) => Ok(()),
        None => fail(
            AnimResult::BAD_STRIDE,
            format_args!("`{what}`: {count} values, {stride} bytes apart, do not fit in memory"),
        ),
    }
}

/// # Safety
///
/// `start` is null, or has `count` values that nobody changes during `'a`.
pub(crate) unsafe fn array<'a, T>(start: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if start.is_null() {
        return null(what);
    }
    if !start.is_aligned() {
        return fail(AnimResult::BAD_STRIDE, format_args!("`{what}` is not aligned for its type"));
    }
    check_extent(what, start.addr(), size_of::<T>(), size_of::<T>(), count)?;
    // SAFETY: it is aligned, not null and of a possible length, and the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}

/// A size in whole words cuts no pointer in two.
fn check_def_size<T>(size: usize) -> Result {
    if size == 0 || size > LARGEST_STRUCT || !size.is_multiple_of(size_of::<usize>()) {
        let name = c_name::<T>();
        return fail(
            AnimResult::BAD_SIZE,
            format_args!("{size} is not the size of an {name}: start from its defaults"),
        );
    }
    Ok(())
}

/// Fields that an older caller lacks take their defaults. Those that only a newer caller has must be zero.
///
/// # Safety
///
/// `start` is null, or has as many bytes as its first field says.
#[inline]
pub(crate) unsafe fn read_def<T: Def>(start: *const T) -> Result<T> {
    if start.is_null() {
        return null(c_name::<T>());
    }
    // SAFETY: every def starts with its size.
    let size = unsafe { start.cast::<usize>().read_unaligned() };
    check_def_size::<T>(size)?;
    let (mut def, known) = (T::default(), size.min(size_of::<T>()));
    // SAFETY: the caller has `size` bytes, `def` has room for `known` of them, and its fields take any bits.
    let unknown = unsafe {
        (&raw mut def).cast::<u8>().copy_from_nonoverlapping(start.cast(), known);
        slice::from_raw_parts(start.cast::<u8>().add(known), size - known)
    };
    if def.reserved() != 0 || unknown.iter().any(|&byte| byte != 0) {
        return fail(
            AnimResult::UNSUPPORTED,
            format_args!("an {} sets a field that this release does not have", c_name::<T>()),
        );
    }
    Ok(def)
}

/// # Safety
///
/// As for [`read_def`].
#[inline]
pub(crate) unsafe fn read_def_or_default<T: Def>(start: *const T) -> Result<T> {
    // SAFETY: the contract is the same.
    if start.is_null() { Ok(T::default()) } else { unsafe { read_def(start) } }
}

/// An array of defs. The size in the first one says how far apart they lie.
///
/// # Safety
///
/// `start` is null, or has `count` defs of that size for as long as the iterator is used.
pub(crate) unsafe fn read_defs<T: Def>(
    start: *const T,
    count: usize,
    what: &str,
) -> Result<impl Iterator<Item = Result<T>> + Clone> {
    let mut stride = 0;
    if count > 0 {
        required((!start.is_null()).then_some(()), what)?;
        // SAFETY: there is a first def, and it starts with its size.
        stride = unsafe { start.cast::<usize>().read_unaligned() };
        check_def_size::<T>(stride)?;
        check_extent(what, start.addr(), stride, stride, count)?;
    }
    Ok((0..count).map(move |index| {
        let def = start.wrapping_byte_add(index * stride);
        // SAFETY: the index is below the count, and every def starts with its size.
        if unsafe { def.cast::<usize>().read_unaligned() } != stride {
            return fail(AnimResult::BAD_SIZE, format_args!("`{what}[{index}]` has another size than the first"));
        }
        // SAFETY: it has `stride` bytes, which is the size that it states.
        unsafe { read_def(def) }
    }))
}

/// # Safety
///
/// `start` is null, or has room for `size` bytes.
pub(crate) unsafe fn write_defaults<T: Def>(start: *mut T, size: usize) -> AnimResult {
    const { assert!(size_of::<T>().is_multiple_of(size_of::<usize>())) };
    guard(|| {
        required((!start.is_null()).then_some(()), "def")?;
        check_def_size::<T>(size)?;
        // SAFETY: there is room for `size` bytes, which is at least the word that holds the size.
        unsafe {
            super::output::write_sized(&T::default(), start.cast(), size);
            start.cast::<usize>().write_unaligned(size);
        }
        Ok(())
    })
}
