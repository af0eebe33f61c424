//! What a file may hold. Within these, loading takes time and memory in proportion to the file.

/// The newest format that this release reads.
pub(crate) const VERSION: u32 = 1;
pub(crate) const MAX_BYTES: usize = 1 << 20;
/// Of lists, fields and kinds within each other.
pub(crate) const MAX_DEPTH: usize = 32;
/// RON is parsed again at each level, which would take seconds for a file that is both large and deep.
pub(crate) const MAX_NESTED_BYTES: usize = 8 << 20;
/// Of all machines together. A transition from any state is listed in every state, so the two multiply.
pub(crate) const MAX_STATES: usize = 1024;
pub(crate) const MAX_TRANSITIONS: usize = 4096;
/// Each holds a weight for every joint of the rig.
pub(crate) const MAX_MASKS: usize = 256;
/// One for each bit of a signal mask.
pub(crate) const MAX_SIGNAL_GROUPS: usize = 64;
