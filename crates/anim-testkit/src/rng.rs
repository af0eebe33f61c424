//! Random numbers that are the same on every machine.

use anim_core::glam::Quat;

/// A seeded SplitMix64 generator. A seed gives the same bits on any architecture, so a failing case
/// and a golden hash can both be reproduced from it.
///
/// ```
/// let mut rng = anim_testkit::Rng::new(7);
/// assert!(rng.below(6) < 6);
/// ```
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// Starts the sequence of `seed`. Any seed is good, 0 included.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 bits.
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// An integer in `0..n`.
    ///
    /// # Panics
    /// If `n` is 0.
    pub fn below(&mut self, n: usize) -> usize {
        assert!(n > 0, "no integer is below 0");
        ((u128::from(self.next_u64()) * n as u128) >> 64) as usize
    }

    /// A number from `lo` up to `hi`.
    pub fn range(&mut self, lo: f32, hi: f32) -> f32 {
        let unit = (self.next_u64() >> 40) as f32 / (1 << 24) as f32;
        lo + (hi - lo) * unit
    }

    /// `N` numbers, each from `lo` up to `hi`.
    pub fn array<const N: usize>(&mut self, lo: f32, hi: f32) -> [f32; N] {
        std::array::from_fn(|_| self.range(lo, hi))
    }

    /// True with probability `p`.
    pub fn chance(&mut self, p: f32) -> bool {
        self.range(0.0, 1.0) < p
    }

    /// A rotation, uniform over all rotations and of either sign.
    pub fn unit_quat(&mut self) -> Quat {
        // Rejection sampling needs no trigonometry, whose bits differ between platforms.
        loop {
            let q: [f32; 4] = self.array(-1.0, 1.0);
            let length = q.iter().map(|c| c * c).sum::<f32>().sqrt();
            if (0.1..=1.0).contains(&length) {
                return Quat::from_array(q.map(|c| c / length));
            }
        }
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Rng;

    #[test]
    fn seed_zero_gives_the_published_splitmix64_sequence() {
        let mut rng = Rng::new(0);
        assert_eq!([rng.next_u64(), rng.next_u64()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn shuffle_reorders_and_loses_nothing() {
        let mut items: Vec<usize> = (0..100).collect();
        Rng::new(1).shuffle(&mut items);
        assert!(!items.is_sorted());
        items.sort_unstable();
        assert!(items.into_iter().eq(0..100));
    }
}
