//! The one error type of the crate.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

use super::misfit::MisfitKind;

/// Why a call was refused. A refused call has changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The handle names something that has been removed, or never existed.
    #[non_exhaustive]
    StaleHandle {
        /// The kind of handle.
        what: &'static str,
    },
    /// The handle was made by another animator or hierarchy.
    #[non_exhaustive]
    ForeignHandle {
        /// The kind of handle.
        what: &'static str,
    },
    /// The bits of one kind of handle were given as another kind.
    #[non_exhaustive]
    WrongKindOfHandle {
        /// The kind of handle that is needed.
        what: &'static str,
    },
    /// A number is NaN or infinite.
    #[non_exhaustive]
    NotFinite {
        /// The input that holds it.
        what: &'static str,
    },
    /// A number lies outside the values that make sense for it.
    #[non_exhaustive]
    OutOfRange {
        /// The input.
        what: &'static str,
        /// The values that are accepted.
        allowed: &'static str,
    },
    /// A quaternion or an axis has no length, so it names no rotation.
    #[non_exhaustive]
    ZeroRotation {
        /// The input that holds it.
        what: &'static str,
    },
    /// A key comes earlier than the one before it.
    #[non_exhaustive]
    UnsortedKeys {
        /// The index of that key.
        key: usize,
    },
    /// A list that needs at least one entry has none.
    #[non_exhaustive]
    Empty {
        /// The list.
        what: &'static str,
    },
    /// Two lists that go together differ in length.
    #[non_exhaustive]
    LengthMismatch {
        /// The list that has the wrong length.
        what: &'static str,
        /// The length that it needs.
        expected: usize,
        /// The length that it has.
        found: usize,
    },
    /// An index points past the end of its list.
    #[non_exhaustive]
    NoSuchIndex {
        /// What the index names.
        what: &'static str,
        /// The index.
        index: usize,
        /// The length of the list.
        count: usize,
    },
    /// Nothing has this name.
    #[non_exhaustive]
    NoSuchName {
        /// What was looked for.
        what: &'static str,
        /// The name.
        name: String,
        /// Up to three names that may have been meant, the nearest first.
        near: Box<[String]>,
    },
    /// Something that may appear once appears twice.
    #[non_exhaustive]
    Duplicate {
        /// What appears twice.
        what: &'static str,
    },
    /// Two things of one kind have the same name.
    #[non_exhaustive]
    DuplicateName {
        /// Their kind.
        what: &'static str,
        /// The name.
        name: Box<str>,
    },
    /// A parameter of a state machine is used as another kind than it is.
    #[non_exhaustive]
    WrongKindOfParameter {
        /// Its name.
        name: Box<str>,
        /// The kind that it was declared as.
        kind: &'static str,
        /// What it was used as.
        used_as: &'static str,
    },
    /// Two points of a blend space are in one place.
    #[non_exhaustive]
    SamePlace {
        /// The index of one, and the name of its clip.
        first: Box<str>,
        /// Those of the other.
        second: Box<str>,
    },
    /// Two clips or states that are to keep in step have sync markers that do not form the same cycle.
    #[non_exhaustive]
    MarkersDiffer {
        /// One of them, with its markers.
        first: Box<str>,
        /// The other.
        second: Box<str>,
    },
    /// Something is wrong in one named part of a larger whole.
    #[non_exhaustive]
    Within {
        /// The kind of part.
        what: &'static str,
        /// Its name.
        name: Box<str>,
        /// What is wrong.
        cause: Box<Error>,
    },
    /// The parents would form a loop.
    Cycle,
    /// A parent has no inverse, so no local transform can keep the world pose under it.
    SingularParent,
    /// The joints of a solver are not in line of descent.
    #[non_exhaustive]
    NotBelow {
        /// The name of the joint, or `#` and its index if it has none.
        joint: Box<str>,
        /// The same for the joint that it must be below.
        ancestor: Box<str>,
    },
    /// A limb is straight at rest and has no usable [hinge](crate::TwoBones::hinge), so nothing says how it bends.
    #[non_exhaustive]
    NoHinge {
        /// The name of its middle joint, or `#` and its index if it has none.
        joint: Box<str>,
    },
    /// Two things do not go together, such as a clip and a rig that it was not made for.
    #[non_exhaustive]
    Misfit {
        /// What does not fit, and why.
        why: &'static str,
        /// The same as a code that a program can match.
        kind: MisfitKind,
    },
    /// A stated size limit would be passed.
    #[non_exhaustive]
    LimitExceeded {
        /// What is counted.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
    /// The bytes are no save, or one that has been cut short or altered.
    #[non_exhaustive]
    DamagedSave {
        /// What is wrong with it.
        why: &'static str,
    },
    /// A save is of a later format than this release knows.
    #[non_exhaustive]
    UnknownFormat {
        /// Its format.
        found: u32,
        /// The latest that this release reads.
        latest: u32,
    },
    /// A rig, a clip or a machine that is to be saved has no name in the table of assets.
    #[non_exhaustive]
    UnlistedAsset {
        /// Its kind.
        what: &'static str,
        /// The clip's own name, the first joint of a rig, or the first state of a machine.
        hint: Box<str>,
    },
    /// An asset differs from the one that had its name when a save was made.
    #[non_exhaustive]
    ChangedAsset {
        /// Its kind.
        what: &'static str,
        /// Its name in the table.
        name: Box<str>,
    },
}

pub(crate) type Result<T> = core::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaleHandle { what } => write!(f, "the {what} handle is stale: it names nothing that exists"),
            Self::ForeignHandle { what } => write!(f, "the {what} handle belongs to another animator or hierarchy"),
            Self::WrongKindOfHandle { what } => write!(f, "the {what} handle has the bits of another kind of handle"),
            Self::NotFinite { what } => write!(f, "{what} is not finite"),
            Self::OutOfRange { what, allowed } => write!(f, "{what} must be {allowed}"),
            Self::ZeroRotation { what } => write!(f, "{what} has zero length, so it is no rotation"),
            Self::UnsortedKeys { key } => write!(f, "key times are out of order at key {key}"),
            Self::Empty { what } => write!(f, "{what} is empty"),
            Self::LengthMismatch { what, expected, found } => {
                write!(f, "{what}: {found} given where {expected} are needed")
            }
            Self::NoSuchIndex { what, index, count } => write!(f, "there is no {what} {index}: there are {count}"),
            Self::NoSuchName { what, name, near } => {
                write!(f, "there is no {what} named {name:?}")?;
                for (index, other) in near.iter().enumerate() {
                    write!(f, "{} {other:?}", if index == 0 { ": did you mean" } else { " or" })?;
                }
                f.write_str(if near.is_empty() { "" } else { "?" })
            }
            Self::Duplicate { what } => write!(f, "{what} appears twice"),
            Self::DuplicateName { what, name } => write!(f, "the {what} {name:?} appears twice"),
            Self::WrongKindOfParameter { name, kind, used_as } => {
                write!(f, "the parameter {name:?} is {kind}, and is used as {used_as}")
            }
            Self::SamePlace { first, second } => write!(f, "a blend space has {first} and {second} in one place"),
            Self::MarkersDiffer { first, second } => {
                write!(f, "the sync markers of {first} and of {second} do not pair: rename them, or sync by phase")
            }
            Self::Within { what, name, cause } => write!(f, "in the {what} {name:?}: {cause}"),
            Self::Cycle => f.write_str("the parents would form a cycle"),
            Self::SingularParent => f.write_str("the parent has a zero scale, so the world pose cannot be kept"),
            Self::NotBelow { joint, ancestor } => {
                write!(f, "the joints are not in line of descent: {joint:?} is not below {ancestor:?}")
            }
            Self::NoHinge { joint } => {
                write!(f, "nothing says which way the limb bends at {joint:?}: give it a hinge across the upper bone")
            }
            Self::DamagedSave { why } => write!(f, "the save is damaged: {why}"),
            Self::UnknownFormat { found, latest } => {
                write!(f, "the save has format {found}, and this release reads up to format {latest}")
            }
            Self::UnlistedAsset { what, hint } => write!(f, "a {what} ({hint:?}) is not in the table of assets"),
            Self::ChangedAsset { what, name } => write!(f, "the {what} {name:?} has changed since the save was made"),
            Self::Misfit { why, .. } => f.write_str(why),
            Self::LimitExceeded { what, limit } => write!(f, "too many {what}: the limit is {limit}"),
        }
    }
}

impl core::error::Error for Error {}

impl Error {
    /// [`DamagedSave`](Self::DamagedSave), for those who check data of their own in a save.
    pub fn damaged_save(why: &'static str) -> Self {
        Self::DamagedSave { why }
    }

    /// Says in which part it lies, unless it names the culprit already.
    #[cold]
    pub(crate) fn within(self, what: &'static str, name: &str) -> Self {
        match self {
            Self::NoSuchName { .. } | Self::WrongKindOfParameter { .. } | Self::MarkersDiffer { .. } => self,
            cause => Self::Within { what, name: name.into(), cause: Box::new(cause) },
        }
    }
}

impl MisfitKind {
    pub(crate) const fn error(self, why: &'static str) -> Error {
        Error::Misfit { why, kind: self }
    }
}
