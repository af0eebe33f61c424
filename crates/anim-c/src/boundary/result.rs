//! Codes and messages, and the guard that keeps panics on this side.

use std::any::Any;
use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anim_core::Error;

/// What a call returns. Any code but `ANIM_RESULT_OK` is a failure, and later releases may add codes.
#[must_use]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimResult(pub u32);

impl AnimResult {
    /// The call did what was asked.
    pub const OK: AnimResult = AnimResult(0);
    /// A pointer that is needed is null.
    pub const NULL_POINTER: AnimResult = AnimResult(1);
    /// An id is zero, or what it named is gone.
    pub const STALE_ID: AnimResult = AnimResult(2);
    /// An id belongs to another animator or hierarchy, or holds the bits of another kind of id.
    pub const FOREIGN_ID: AnimResult = AnimResult(3);
    /// An enum or a set of flags has a value that this call does not take.
    pub const BAD_ENUM: AnimResult = AnimResult(4);
    /// A stride is shorter than its value, or an array would not fit in memory.
    pub const BAD_STRIDE: AnimResult = AnimResult(5);
    /// A size is not that of any struct. A def that was not made from its defaults gives this.
    pub const BAD_SIZE: AnimResult = AnimResult(6);
    /// A field from a later header is set, or a save is from a later release.
    pub const UNSUPPORTED: AnimResult = AnimResult(7);
    /// Text is not UTF-8.
    pub const NOT_UTF8: AnimResult = AnimResult(8);
    /// Another call is using the object: on another thread, or the one whose job is running.
    pub const BUSY: AnimResult = AnimResult(9);
    /// A number is a NaN or an infinity.
    pub const NOT_FINITE: AnimResult = AnimResult(10);
    /// A number is outside its range, or a rotation or an axis has no length.
    pub const OUT_OF_RANGE: AnimResult = AnimResult(11);
    /// There is nothing with that name or index.
    pub const NOT_FOUND: AnimResult = AnimResult(12);
    /// Two things do not go together, such as a clip and another rig.
    pub const MISFIT: AnimResult = AnimResult(13);
    /// The input contradicts itself, as with keys out of order or a cycle of parents.
    pub const INVALID: AnimResult = AnimResult(14);
    /// There are too many of something.
    pub const LIMIT_EXCEEDED: AnimResult = AnimResult(15);
    /// A glTF file, a data file or a save cannot be read.
    pub const BAD_FILE: AnimResult = AnimResult(16);
    /// An asset is not the one that the save was made with.
    pub const CHANGED_ASSET: AnimResult = AnimResult(17);
    /// A bug in the library. An object that the call was changing gives this code from then on, and can only be
    /// destroyed.
    pub const INTERNAL: AnimResult = AnimResult(18);
}

/// A code with its message. It is boxed, so that a success costs one register.
#[derive(Debug)]
pub(crate) struct Failure(Box<(AnimResult, String)>);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    pub(crate) fn new(code: AnimResult, message: impl Display) -> Self {
        Self(Box::new((code, message.to_string())))
    }

    /// Says which item of an array is at fault.
    #[cold]
    pub(crate) fn at(self, what: &str, index: usize) -> Self {
        let (code, message) = *self.0;
        Self::new(code, format_args!("{what} {index}: {message}"))
    }

    #[cold]
    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
        Self::new(AnimResult::INTERNAL, format_args!("internal error: {}", text.unwrap_or("a panic")))
    }

    #[cold]
    fn publish(self) -> AnimResult {
        let (code, message) = *self.0;
        let (mut buffer, length) = ([0; MESSAGE_BYTES], message.floor_char_boundary(MESSAGE_BYTES - 1));
        buffer[..length].copy_from_slice(&message.as_bytes()[..length]);
        MESSAGE.set(buffer);
        code
    }
}

#[cold]
pub(crate) fn fail<T>(code: AnimResult, message: impl Display) -> Result<T> {
    Err(Failure::new(code, message))
}

#[cold]
pub(crate) fn bad_enum<T>(what: &str, value: u32) -> Result<T> {
    fail(AnimResult::BAD_ENUM, format_args!("{value} is not {what}"))
}

fn code_of(error: &Error) -> AnimResult {
    match error {
        Error::Within { cause, .. } => code_of(cause),
        Error::StaleHandle { .. } => AnimResult::STALE_ID,
        Error::ForeignHandle { .. } | Error::WrongKindOfHandle { .. } => AnimResult::FOREIGN_ID,
        Error::NotFinite { .. } => AnimResult::NOT_FINITE,
        Error::OutOfRange { .. } | Error::ZeroRotation { .. } => AnimResult::OUT_OF_RANGE,
        Error::NoSuchIndex { .. } | Error::NoSuchName { .. } | Error::UnlistedAsset { .. } => AnimResult::NOT_FOUND,
        Error::Misfit { .. }
        | Error::WrongKindOfParameter { .. }
        | Error::MarkersDiffer { .. }
        | Error::NotBelow { .. }
        | Error::NoHinge { .. } => AnimResult::MISFIT,
        Error::LimitExceeded { .. } => AnimResult::LIMIT_EXCEEDED,
        Error::DamagedSave { .. } => AnimResult::BAD_FILE,
        Error::UnknownFormat { .. } => AnimResult::UNSUPPORTED,
        Error::ChangedAsset { .. } => AnimResult::CHANGED_ASSET,
        _ => AnimResult::INVALID,
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        Self::new(code_of(&error), error)
    }
}

impl From<anim_gltf::Error> for Failure {
    fn from(error: anim_gltf::Error) -> Self {
        let code = match error.kind() {
            anim_gltf::ErrorKind::NoSuchClip => AnimResult::NOT_FOUND,
            anim_gltf::ErrorKind::LimitExceeded => AnimResult::LIMIT_EXCEEDED,
            _ => AnimResult::BAD_FILE,
        };
        Self::new(code, error)
    }
}

impl From<anim_data::DataError> for Failure {
    fn from(error: anim_data::DataError) -> Self {
        let code = match error.kind() {
            anim_data::ErrorKind::NotText => AnimResult::NOT_UTF8,
            anim_data::ErrorKind::LimitExceeded { .. } => AnimResult::LIMIT_EXCEEDED,
            _ => AnimResult::BAD_FILE,
        };
        Self::new(code, error)
    }
}

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    // With no destructor it works while a thread exits, and does not keep the shared library loaded.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Runs the body of an exported function.
#[inline(always)]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> AnimResult {
    // A panic poisons the lock of whatever it left half changed, so nobody sees that again.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => AnimResult::OK,
        Ok(Err(failure)) => failure.publish(),
        Err(payload) => Failure::of_panic(&*payload).publish(),
    }
}

/// Gives the cause of the latest failure on this thread, in UTF-8, or "" if there has been none. The text stays until
/// the next failure on this thread. Its wording may change between releases.
#[unsafe(no_mangle)]
pub extern "C" fn anim_get_error_message() -> *const c_char {
    MESSAGE.with(Cell::as_ptr).cast()
}

#[cfg(test)]
pub(crate) fn message() -> String {
    let bytes = MESSAGE.get();
    let text = std::ffi::CStr::from_bytes_until_nul(&bytes).expect("a message ends in a zero");
    text.to_str().expect("a message is UTF-8").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        assert_eq!(guard(|| panic!("row {} is missing", message().len())), AnimResult::INTERNAL);
        assert!(message().starts_with("internal error: row "));
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        assert_eq!(guard(|| fail(AnimResult::INVALID, "é".repeat(600))), AnimResult::INVALID);
        assert_eq!(message(), "é".repeat(511));
    }
}
