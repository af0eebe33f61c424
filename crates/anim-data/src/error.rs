//! Why a file was refused, and where.

use std::{fmt, io};

use crate::limits::VERSION;

/// Why a file was refused. It prints as `file:line:column: cause`.
#[derive(Debug)]
pub struct DataError {
    file: Box<str>,
    position: Option<(usize, usize)>,
    cause: ErrorKind,
}

/// What is wrong with a file.
#[derive(Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// It could not be read.
    Io(io::Error),
    /// It is not UTF-8, nor UTF-16 with a byte order mark.
    NotText,
    /// It is not RON or JSON.
    #[non_exhaustive]
    Syntax {
        /// What the parser says.
        message: Box<str>,
    },
    /// It passes a stated limit.
    #[non_exhaustive]
    LimitExceeded {
        /// What is counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// It has a format that this release does not read.
    #[non_exhaustive]
    UnknownVersion {
        /// The version that it states.
        found: u32,
    },
    /// A value is of the wrong type, or out of range.
    #[non_exhaustive]
    Expected {
        /// What is needed there.
        what: &'static str,
    },
    /// A field that has no default is missing.
    #[non_exhaustive]
    MissingField {
        /// The fields of which one is needed.
        any_of: Box<[&'static str]>,
    },
    /// A field is not allowed there, and is no misspelling of one that is.
    #[non_exhaustive]
    UnknownField {
        /// Its name.
        name: Box<str>,
        /// The fields that are allowed.
        known: Box<[&'static str]>,
    },
    /// Two fields exclude each other.
    #[non_exhaustive]
    Conflict {
        /// Their names.
        fields: [&'static str; 2],
    },
    /// A name or a field appears twice.
    #[non_exhaustive]
    DuplicateName {
        /// The name.
        name: Box<str>,
    },
    /// It has a mask or plays a clip of several joints, and the loader has no [rig](crate::Loader::rig).
    NoRig,
    /// It names something that does not exist, or describes something that anim-core refuses. A misspelt field,
    /// kind, easing, clip, joint, state or parameter is an [`Error::NoSuchName`](anim_core::Error::NoSuchName).
    Invalid(anim_core::Error),
}

/// A cause at an offset in the text.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub(crate) at: usize,
    pub(crate) cause: ErrorKind,
}

pub(crate) type Result<T> = std::result::Result<T, Mistake>;

impl ErrorKind {
    pub(crate) fn at(self, at: usize) -> Mistake {
        Mistake { at, cause: self }
    }
}

impl DataError {
    pub(crate) fn of_file(file: &str, cause: ErrorKind) -> Self {
        Self { file: file.into(), position: None, cause }
    }

    pub(crate) fn in_text(file: &str, text: &str, Mistake { at, cause }: Mistake) -> Self {
        let before = &text[..text.floor_char_boundary(at)];
        let column = 1 + before.chars().rev().take_while(|&letter| letter != '\n').count();
        Self { file: file.into(), position: Some((1 + before.matches('\n').count(), column)), cause }
    }

    /// The path or the name that the file was loaded by.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1. A file that cannot be read or is too large has none.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|(line, _)| line)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<usize> {
        self.position.map(|(_, column)| column)
    }

    /// What is wrong there.
    pub fn kind(&self) -> &ErrorKind {
        &self.cause
    }
}

impl fmt::Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => write!(f, "it cannot be read: {error}"),
            Self::NotText => f.write_str("this is not UTF-8: save the file as UTF-8"),
            Self::Syntax { message } => f.write_str(message),
            Self::LimitExceeded { what, limit } => write!(f, "too many {what}: the limit is {limit}"),
            Self::UnknownVersion { found } => {
                write!(f, "the file has version {found}, and this release reads version {VERSION}")
            }
            Self::Expected { what } => write!(f, "expected {what}"),
            Self::MissingField { any_of } => write!(f, "this needs the field \"{}\"", any_of.join("\" or \"")),
            Self::UnknownField { name, known } => {
                write!(f, "there is no field named {name:?}: the fields here are {}", known.join(", "))
            }
            Self::Conflict { fields: [first, second] } => write!(f, "{first:?} and {second:?} exclude each other"),
            Self::DuplicateName { name } => write!(f, "{name:?} appears twice"),
            Self::NoRig => f.write_str("this is for the joints of a rig, and the loader was given no rig"),
            Self::Invalid(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for DataError {}
