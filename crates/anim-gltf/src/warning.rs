//! What the loader passed over or put right.

use std::fmt;

use crate::error::{ErrorKind, Object, Result};

/// The class of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A channel is left out of its clip: it has no target, or one that a rig does not hold.
    SkippedChannel,
    /// A required extension is ignored, because it does not touch animation.
    IgnoredExtension,
    /// The file breaks a rule of glTF, but its meaning is clear or the fault does not touch animation.
    Tolerated,
    /// There were more warnings than a model keeps. This one is the last.
    TooMany,
}

/// Something that did not stop a file from loading. It prints as the object and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    object: Object,
    kind: WarningKind,
    message: String,
}

impl Warning {
    /// The class of the warning.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The part of the file that it is about.
    pub fn object(&self) -> Object {
        self.object
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// A warning is far larger than the JSON that can cause it, so their number is bounded.
const KEPT: usize = 10_000;

#[derive(Default)]
pub(crate) struct Warnings(pub Vec<Warning>);

impl Warnings {
    pub fn add(&mut self, object: Object, kind: WarningKind, cause: impl fmt::Display) {
        self.push(object, kind, format_args!("{object}: {cause}"));
    }

    pub fn tolerate(&mut self, object: Object, cause: impl fmt::Display) {
        self.add(object, WarningKind::Tolerated, cause);
    }

    /// Turns a fault in something that animation can do without into a warning. A limit still refuses the file.
    pub fn or_default<T: Default>(&mut self, result: Result<T>) -> Result<T> {
        match result {
            Err(error) if error.kind() == ErrorKind::Invalid => {
                self.push(error.object(), WarningKind::Tolerated, format_args!("{error}; it is ignored"));
                Ok(T::default())
            }
            other => other,
        }
    }

    fn push(&mut self, object: Object, kind: WarningKind, message: fmt::Arguments<'_>) {
        if self.0.len() < KEPT {
            self.0.push(Warning { object, kind, message: message.to_string() });
        } else if self.0.len() == KEPT {
            let message = format!("{}: warnings after the first {KEPT} are left out", Object::File);
            self.0.push(Warning { object: Object::File, kind: WarningKind::TooMany, message });
        }
    }
}
