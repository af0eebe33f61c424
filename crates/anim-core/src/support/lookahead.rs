//! Asking for a lot of memory, a few cache lines at a time.

use core::ops::Range;

use super::prefetch::prefetch_address;

const LINE: usize = 64;

/// Memory that will be needed soon. The loops that run before then each [`fetch`](Self::fetch) a little of it.
///
/// A processor loads only about a dozen lines at once. Asking for more stalls it until most of them have come.
#[derive(Debug, Default)]
pub(crate) struct Lookahead {
    /// Addresses that have not been asked for yet.
    current: Range<usize>,
    waiting: [Range<usize>; 16],
    count: usize,
}

/// A [`Lookahead`] for the length of one loop, which can keep it in registers.
pub(crate) struct Cursor<'a> {
    current: Range<usize>,
    of: &'a mut Lookahead,
}

impl Lookahead {
    /// Adds a list, which is fetched before those that were added earlier. It is dropped if there is no room.
    #[inline(always)]
    pub(crate) fn add<T>(&mut self, list: &[T]) {
        let Range { start, end } = list.as_ptr_range();
        let addresses = start.addr()..end.addr();
        if !addresses.is_empty()
            && let Some(place) = self.waiting.get_mut(self.count)
        {
            (*place, self.count) = (addresses, self.count + 1);
        }
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        (self.current, self.count) = (0..0, 0);
    }

    /// Asks for the next few cache lines.
    #[inline(always)]
    pub(crate) fn fetch(&mut self, lines: usize) {
        self.cursor().fetch(lines);
    }

    #[inline(always)]
    pub(crate) fn cursor(&mut self) -> Cursor<'_> {
        Cursor { current: self.current.clone(), of: self }
    }

    /// Asks for all that is left.
    #[inline(always)]
    pub(crate) fn finish(&mut self) {
        while !self.current.is_empty() || self.count != 0 {
            self.fetch(4);
        }
    }
}

impl Cursor<'_> {
    /// Asks for the next few cache lines.
    #[inline(always)]
    pub(crate) fn fetch(&mut self, lines: usize) {
        if self.current.is_empty() {
            let Lookahead { waiting, count, .. } = self.of;
            if *count == 0 {
                return;
            }
            *count -= 1;
            self.current = waiting[*count % waiting.len()].clone();
        }
        (0..lines).for_each(|line| prefetch_address(self.current.start + line * LINE));
        self.current.start += lines * LINE;
    }
}

impl Drop for Cursor<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.of.current = self.current.clone();
    }
}
