//! What each thing is charged against the limit on decoded bytes: about what anim-core keeps for it.

pub(super) const JOINT: usize = 512;
pub(super) const MORPH_WEIGHT: usize = 64;
pub(super) const SKIN: usize = 256;
pub(super) const SKIN_JOINT: usize = 128;
pub(super) const CLIP: usize = 1024;
pub(super) const TRACK: usize = 1024;
/// Keys cost less when neighbouring joints share their times, and up to twice this when none do.
pub(super) const KEY: usize = 128;
/// A step is stored as a jump, which takes two keys.
pub(super) const STEP_KEY: usize = 2 * KEY;
