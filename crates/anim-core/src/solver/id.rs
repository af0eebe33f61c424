//! The handle of a solver.

use crate::error::Error;
use crate::support::{Handle, MAX_HANDLES, Tag};

/// One solver of one instance, from [`SolversMut::add`](crate::SolversMut::add).
///
/// The default, all zero bits, is never valid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct SolverId(u64);

impl SolverId {
    /// The handle as a number that is never zero, for scripts and foreign code. It is good for its
    /// owner, and for a clone or a loaded save of that.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The handle that [`to_bits`](Self::to_bits) gave. Any other number is refused where it is used.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl Handle for SolverId {
    const WHAT: &'static str = "solver";
    const KIND: u16 = 7;

    fn wrap(bits: u64) -> Self {
        Self(bits)
    }

    fn bits(self) -> u64 {
        self.0
    }
}

/// Counts the handles up. An instance lists its own few solvers, so they need no pool.
#[derive(Clone, Debug)]
pub(crate) struct SolverIds {
    tag: Tag,
    pub(crate) issued: u64,
}

impl SolverIds {
    pub(crate) fn new(tag: Tag) -> Self {
        Self { tag, issued: 0 }
    }

    pub(crate) fn issue(&mut self) -> SolverId {
        self.issued += 1;
        SolverId::pack(self.tag, (self.issued / MAX_HANDLES as u64) as u32, (self.issued % MAX_HANDLES as u64) as u32)
    }

    /// The error for a handle that no instance knows.
    pub(crate) fn refusal(&self, id: SolverId) -> Error {
        id.refusal(self.tag)
    }
}
