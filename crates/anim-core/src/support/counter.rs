//! Counting work, so that tests can tell which way it took.

/// It takes no room and no time without the `validate` feature.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counter(#[cfg(feature = "validate")] usize);

impl Counter {
    #[inline(always)]
    pub(crate) fn add(&mut self, count: usize) {
        #[cfg(feature = "validate")]
        (self.0 += count);
        #[cfg(not(feature = "validate"))]
        let _ = count;
    }

    #[cfg(feature = "validate")]
    pub(crate) fn take(&mut self) -> usize {
        core::mem::take(&mut self.0)
    }
}
