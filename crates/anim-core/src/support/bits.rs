//! Walking over bit sets.

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(bits: impl Into<u64>) -> Ones {
    Ones(bits.into())
}

pub(crate) struct Ones(u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let position = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }
}
