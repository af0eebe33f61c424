//! Sparse bit sets as short lists, so that memory can be asked for in one loop and used in the next.

use super::sizes::WORD;

/// A batch ends with the word that brings it to this length.
const BATCH: usize = 2 * WORD;
/// No batch is longer.
pub(super) const LONGEST_BATCH: usize = BATCH + WORD;

/// A walk over the set bits of a list of words, which may be edited between batches.
pub(super) struct Batches {
    word: usize,
    positions: [u32; LONGEST_BATCH],
}

impl Batches {
    #[inline]
    pub(super) fn new() -> Self {
        Self { word: 0, positions: [0; LONGEST_BATCH] }
    }

    /// The next positions of the set bits in one field of `words`. After the last, it starts again.
    #[inline]
    pub(super) fn next<T>(&mut self, words: &[T], pick: impl Fn(&T) -> u64) -> Option<&[u32]> {
        let (mut word, mut count) = (self.word, 0);
        while word < words.len() && count < BATCH {
            let mut bits = pick(&words[word]);
            // Whether a word has none, one or two cannot be predicted, so that takes no branch.
            loop {
                for _ in 0..2 {
                    self.positions[count] = (word * WORD) as u32 + bits.trailing_zeros();
                    count += usize::from(bits != 0);
                    bits &= bits.wrapping_sub(1);
                }
                if bits == 0 {
                    break;
                }
            }
            word += 1;
        }
        self.word = if count == 0 { 0 } else { word };
        (count > 0).then(|| &self.positions[..count])
    }
}
