//! What a frame says about itself.

use core::fmt;
use core::ops::AddAssign;

use crate::channel::Channel;
use crate::support::Subject;

/// The counts of one [`apply`](crate::Animator::apply) or [`pose`](crate::Animator::pose).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Channels written to the host, or joints of the instances whose output changed.
    pub written: usize,
    /// Channels or joints that were evaluated and needed no write.
    pub skipped: usize,
    /// Registered targets that were not passed to the apply. See [`absent`](crate::Animator::absent).
    pub absent: usize,
    /// How many [faults](crate::Animator::faults) were found.
    pub faults: usize,
}

impl AddAssign for Report {
    fn add_assign(&mut self, other: Self) {
        self.written += other.written;
        self.skipped += other.skipped;
        self.absent += other.absent;
        self.faults += other.faults;
    }
}

/// What went wrong with one row or channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// An id was passed twice. Its first row was used.
    DuplicateId,
    /// An id is stale, or another animator's. Its row was skipped.
    UnknownId,
    /// The host's value is not finite, or is a zero quaternion. It was neither adopted nor written.
    BadHostValue,
    /// A closure or an overflow gave a value that is not finite. It was not written.
    NotFinite,
}

/// A problem with one row or channel, while the rest of the frame went on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What went wrong.
    pub kind: FaultKind,
    /// Where.
    pub subject: Subject,
    /// The channel, if it concerns one.
    pub channel: Option<Channel>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (subject, what) = (self.subject, self.channel.map_or("a matrix", Channel::noun));
        match self.kind {
            FaultKind::DuplicateId => write!(f, "{subject:?} was passed twice"),
            FaultKind::UnknownId => write!(f, "{subject:?} was passed to apply, but is not registered"),
            FaultKind::BadHostValue => {
                write!(f, "the host holds {what} for {subject:?} that is not finite or has no length")
            }
            FaultKind::NotFinite => write!(f, "the layers of {subject:?} gave {what} that is not finite"),
        }
    }
}

impl core::error::Error for Fault {}
