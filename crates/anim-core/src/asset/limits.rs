//! How large rigs and clips may be.

/// The most joints that a rig, a clip or a mask can have.
pub(crate) const MAX_JOINTS: usize = 1 << 20;
/// The most floats that a joint or a target can have.
pub(crate) const MAX_FLOATS: usize = 1 << 16;
