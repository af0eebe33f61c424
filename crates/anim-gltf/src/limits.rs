//! Bounds on what one file may cost.

use crate::error::{Error, ErrorKind, Object, Result};

/// Bounds on what one file may cost. Each is checked before the memory that it guards is allocated.
///
/// ```
/// use anim_gltf::{ErrorKind, Limits, Loader};
///
/// let loader = Loader::new().limits(Limits::new().list_length(2));
/// let error = loader.load_bytes(r#"{"asset": {"version": "2.0"}, "nodes": [{}, {}, {}]}"#).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::LimitExceeded);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) file_bytes: usize,
    pub(crate) decoded_bytes: usize,
    pub(crate) list_length: usize,
    pub(crate) nesting: usize,
}

impl Limits {
    /// The defaults, which lie far above real use.
    pub const fn new() -> Self {
        Self { file_bytes: 1 << 30, decoded_bytes: 1 << 30, list_length: 1 << 20, nesting: 512 }
    }

    /// The most bytes in the model and the buffer files that it needs, together. The default is 1 GiB.
    #[must_use]
    pub const fn file_bytes(self, file_bytes: usize) -> Self {
        Self { file_bytes, ..self }
    }

    /// The most bytes that decoding may produce: buffers, accessors, joints and keys as a clip stores them.
    /// Data that several channels, skins or nodes share counts once for each. The default is 1 GiB.
    #[must_use]
    pub const fn decoded_bytes(self, decoded_bytes: usize) -> Self {
        Self { decoded_bytes, ..self }
    }

    /// The most entries in one JSON list or object that animation needs, such as the nodes, the accessors or
    /// the channels of one animation. The default is 2^20.
    #[must_use]
    pub const fn list_length(self, list_length: usize) -> Self {
        Self { list_length, ..self }
    }

    /// The most levels of JSON lists and objects inside each other. The default is 512.
    /// The node hierarchy may be of any depth.
    #[must_use]
    pub const fn nesting(self, nesting: usize) -> Self {
        Self { nesting, ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

pub(crate) fn exceeded(object: Object, what: &str, limit: usize) -> Error {
    object.error(ErrorKind::LimitExceeded, format_args!("too many {what}: the limit is {limit}"))
}

/// What is left of a limit on bytes.
pub(crate) struct Budget {
    what: &'static str,
    limit: usize,
    left: usize,
}

impl Budget {
    pub fn for_files(limits: &Limits) -> Self {
        Self { what: "bytes in the model's files", limit: limits.file_bytes, left: limits.file_bytes }
    }

    pub fn for_decoding(limits: &Limits) -> Self {
        Self { what: "decoded bytes", limit: limits.decoded_bytes, left: limits.decoded_bytes }
    }

    pub fn left(&self) -> usize {
        self.left
    }

    /// Pays for `count` things of `size` bytes that `object` is about to allocate.
    pub fn spend(&mut self, object: Object, count: usize, size: usize) -> Result<()> {
        let left = count.checked_mul(size).and_then(|bytes| self.left.checked_sub(bytes));
        self.left = left.ok_or_else(|| {
            let what = format!("{} (a count of {count} at {size} each is asked for here)", self.what);
            exceeded(object, &what, self.limit)
        })?;
        Ok(())
    }
}
