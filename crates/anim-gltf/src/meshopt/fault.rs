//! Why a stream cannot be decoded.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The mode or the filter that is named does not work on elements of this size.
    Stride { found: usize, user: &'static str, allowed: &'static str },
    /// The number of indices is not a multiple of three.
    PartialTriangle { count: usize },
    /// The first byte is that of another mode, or of an unknown version.
    Header { found: u8, version_0: u8 },
    /// The data ends before the last element.
    Truncated,
    /// There is data after the last element.
    Surplus { bytes: usize },
    /// An attribute stream names a kind of delta that does not exist.
    ChannelMode { found: u8 },
    /// The elements need more memory than can be had.
    OutOfMemory,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Stride { found, user, allowed } => write!(f, "byteStride is {found}, but {user} needs {allowed}"),
            Self::PartialTriangle { count } => write!(f, "count is {count}, but TRIANGLES needs a multiple of 3"),
            Self::Header { found, version_0 } => {
                write!(f, "it starts with {found:#04x}, but its mode needs {version_0:#04x} or {:#04x}", version_0 + 1)
            }
            Self::Truncated => f.write_str("it ends before its last element"),
            Self::Surplus { bytes } => write!(f, "{bytes} bytes are left after its last element"),
            Self::ChannelMode { found } => write!(f, "the channel mode {found:#04x} does not exist"),
            Self::OutOfMemory => f.write_str("there is not enough memory for its elements"),
        }
    }
}
