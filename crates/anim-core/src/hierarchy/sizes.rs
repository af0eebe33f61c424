//! The sizes that the lists of a hierarchy share.

/// The rows or slots that share one word of a bit set.
pub(super) const WORD: usize = u64::BITS as usize;

/// Touching a stream this many bytes ahead has the address of its next pages translated in time.
pub(super) const PAGES_AHEAD: usize = 16_384;
