//! Why a file is refused, and the part of it that is to blame.

use std::{fmt, io};

/// A part of a glTF file. Indices are those of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Object {
    /// The file as a whole.
    File,
    /// An entry of `buffers`.
    Buffer(usize),
    /// An entry of `bufferViews`.
    BufferView(usize),
    /// An entry of `accessors`.
    Accessor(usize),
    /// An entry of `nodes`.
    Node(usize),
    /// An entry of `skins`.
    Skin(usize),
    /// An entry of `meshes`.
    Mesh(usize),
    /// An entry of `materials`.
    Material(usize),
    /// An entry of `animations`.
    Animation(usize),
    /// An animation, and an entry of its `channels`.
    Channel(usize, usize),
    /// An animation, and an entry of its `samplers`.
    Sampler(usize, usize),
    /// An entry of `images`.
    Image(usize),
}

impl Object {
    pub(crate) fn error(self, kind: ErrorKind, cause: impl fmt::Display) -> Error {
        Error { object: self, kind, cause: cause.to_string(), source: None }
    }

    pub(crate) fn invalid(self, cause: impl fmt::Display) -> Error {
        self.error(ErrorKind::Invalid, cause)
    }

    pub(crate) fn unsupported(self, cause: impl fmt::Display) -> Error {
        self.error(ErrorKind::Unsupported, cause)
    }

    pub(crate) fn unreadable(self, what: impl fmt::Display, source: io::Error) -> Error {
        let error = self.error(ErrorKind::Io, format_args!("cannot read {what}: {source}"));
        Error { source: Some(source), ..error }
    }

    /// Blames this object for what anim-core would not build.
    pub(crate) fn refused(self, error: anim_core::Error) -> Error {
        let is_limit = matches!(error, anim_core::Error::LimitExceeded { .. });
        self.error(if is_limit { ErrorKind::LimitExceeded } else { ErrorKind::Invalid }, error)
    }

    /// Checks an index that this object holds against the length of the list that it points into.
    pub(crate) fn refers(self, what: &str, index: usize, count: usize) -> Result<usize> {
        if index < count {
            Ok(index)
        } else {
            Err(self.invalid(format_args!("there is no {what} {index}: there are {count}")))
        }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File => f.write_str("glTF file"),
            Self::Buffer(index) => write!(f, "buffer {index}"),
            Self::BufferView(index) => write!(f, "buffer view {index}"),
            Self::Accessor(index) => write!(f, "accessor {index}"),
            Self::Node(index) => write!(f, "node {index}"),
            Self::Skin(index) => write!(f, "skin {index}"),
            Self::Mesh(index) => write!(f, "mesh {index}"),
            Self::Material(index) => write!(f, "material {index}"),
            Self::Animation(index) => write!(f, "animation {index}"),
            Self::Channel(animation, index) => write!(f, "animation {animation}, channel {index}"),
            Self::Sampler(animation, index) => write!(f, "animation {animation}, sampler {index}"),
            Self::Image(index) => write!(f, "image {index}"),
        }
    }
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The model or one of its buffers could not be read.
    Io,
    /// The file is damaged, or breaks a rule of glTF that animation depends on.
    Invalid,
    /// The file needs a version or an extension that this crate does not implement.
    Unsupported,
    /// A buffer lies outside the model's folder. See [`Loader::allow_outside_paths`](crate::Loader::allow_outside_paths).
    OutsidePath,
    /// The file passes a size limit. See [`Limits`](crate::Limits).
    LimitExceeded,
    /// The file has no animation of that name or index, or it was not chosen for loading.
    NoSuchClip,
}

/// Why a call was refused. It prints as the object and the cause: `accessor 3: count is 0`.
#[derive(Debug)]
pub struct Error {
    object: Object,
    kind: ErrorKind,
    cause: String,
    source: Option<io::Error>,
}

impl Error {
    /// Says which part of the object holds the fault.
    pub(crate) fn within(self, part: impl fmt::Display) -> Self {
        Self { cause: format!("at {part}, {}", self.cause), ..self }
    }

    /// The class of the fault.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The part of the file that holds the fault.
    pub fn object(&self) -> Object {
        self.object
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.object, self.cause)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_ref().map(|source| source as _)
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Drops a fault in something that is not going to be played. A limit still refuses the file.
pub(crate) fn unless_invalid<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind == ErrorKind::Invalid => Ok(None),
        other => other.map(Some),
    }
}

/// Text from the file, made short, on one line and free of control characters so that a message can hold it.
pub(crate) fn excerpt(text: &str) -> String {
    let words = text.split(|c: char| c == ' ' || c.is_control()).filter(|word| !word.is_empty());
    let mut chars = words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut short: String = chars.by_ref().take(160).collect();
    if chars.next().is_some() {
        short.push_str("...");
    }
    short
}
