//! The lanes of a batch that do the same thing, and their inputs side by side.

use crate::simd::{F, LANES, Lanes, Mask, Simd, Wide};

/// An item for each lane. The lanes outside the group repeat its last item, so that they hold sound numbers.
pub(super) struct Group<T> {
    pub(super) items: [T; LANES],
    lanes: u8,
}

impl<T: Copy> Group<T> {
    /// The group of the lanes that have an item, if any. The spare lanes past the `members` do as the last
    /// member does, because the output stage stores them in its place.
    #[inline(always)]
    pub(super) fn of(items: [Option<T>; LANES], members: usize) -> Option<Self> {
        let last = items.into_iter().flatten().last()?;
        let lanes = (0..LANES).fold(0, |lanes, lane| lanes | u8::from(items[lane.min(members - 1)].is_some()) << lane);
        Some(Self { items: items.map(|item| item.unwrap_or(last)), lanes })
    }

    /// The same lanes with other items.
    #[inline(always)]
    pub(super) fn map<U>(&self, part: impl Fn(T) -> U) -> Group<U> {
        Group { items: self.items.map(part), lanes: self.lanes }
    }

    #[inline(always)]
    pub(super) fn lanes<S: Simd>(&self, s: S) -> Mask<S> {
        Mask::of(s, self.lanes)
    }

    /// The lanes of the group whose item passes a test.
    #[inline(always)]
    pub(super) fn lanes_where<S: Simd>(&self, s: S, test: impl Fn(T) -> bool) -> Mask<S> {
        Mask::of(s, self.lanes & (0..LANES).fold(0, |lanes, lane| lanes | u8::from(test(self.items[lane])) << lane))
    }

    #[inline(always)]
    pub(super) fn float<S: Simd>(&self, s: S, part: impl Fn(T) -> f32) -> F<S> {
        let mut lanes = Lanes::ZERO;
        for lane in 0..LANES {
            lanes[lane] = part(self.items[lane]);
        }
        F::load(s, &lanes)
    }

    #[inline(always)]
    pub(super) fn quad<S: Simd>(&self, s: S, part: impl Fn(T) -> [f32; 4]) -> Wide<S, 4> {
        let mut rows = [[0.0; 4]; LANES];
        for (row, &item) in rows.iter_mut().zip(&self.items) {
            *row = part(item);
        }
        Wide::from_rows(s, &rows)
    }

    #[inline(always)]
    pub(super) fn vector<S: Simd>(&self, s: S, part: impl Fn(T) -> [f32; 3]) -> Wide<S, 3> {
        self.quad(s, |item| crate::channel::pad(part(item))).resize()
    }
}
