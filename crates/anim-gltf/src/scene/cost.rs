//! What each thing is charged against the limit on decoded bytes: about the most that anim-core keeps for it.

pub(super) const JOINT: usize = 512;
pub(super) const MORPH_WEIGHT: usize = 64;
pub(super) const SKIN: usize = 256;
pub(super) const SKIN_JOINT: usize = 128;
pub(super) const CLIP: usize = 1024;
pub(super) const TRACK: usize = 1024;
/// A key takes at most 16 bytes when curves share their times. Up to eight curves that do not are each given the
/// times of all, so this is eight times that. The slopes of a cubic key triple both figures. They are not charged,
/// because that would refuse files whose curves share their times, as nearly all do.
pub(super) const KEY: usize = 128;
