//! Timing several setups of one engine against each other.

use std::time::Instant;

use crate::Fallible;

const ROUNDS: usize = 61;
/// The other setups have pushed this one out of the cache.
const WARM_UP_FRAMES: usize = 4;
/// How many frames of a setup are timed at once.
pub const FRAMES_PER_TURN: usize = 8;

/// The seconds that each setup took in each round.
#[derive(Debug)]
pub struct Turns(Vec<Vec<f64>>);

impl Turns {
    /// Runs the setups in turn, so that a noisy machine slows them alike.
    pub fn take<T>(setups: &mut [T], mut frame: impl FnMut(&mut T) -> Fallible) -> Fallible<Self> {
        let mut turn = |setup: &mut T| -> Fallible<f64> {
            (0..WARM_UP_FRAMES).try_for_each(|_| frame(setup))?;
            let start = Instant::now();
            (0..FRAMES_PER_TURN).try_for_each(|_| frame(setup))?;
            Ok(start.elapsed().as_secs_f64())
        };
        (0..ROUNDS).map(|_| setups.iter_mut().map(&mut turn).collect()).collect::<Fallible<_>>().map(Self)
    }

    /// How many times as long one setup takes as another: the median over the rounds.
    pub fn ratio(&self, setup: usize, other: usize) -> f64 {
        let mut ratios = Vec::from_iter(self.0.iter().map(|round| round[setup] / round[other]));
        ratios.sort_by(f64::total_cmp);
        ratios[ROUNDS / 2]
    }
}
