//! Traffic lights.

use super::DT;
use crate::Rng;

/// A lamp whose power moves toward 1 while its signal shares a bit with its mask, and otherwise toward 0.
/// It starts at the one or the other.
#[derive(Clone, Copy, Debug)]
pub struct LampData {
    /// An index into the scene's signals.
    pub signal: usize,
    /// The groups that light it.
    pub mask: u64,
}

/// Signals that loop one clip, each at its own phase, with ten lamps to a signal.
#[derive(Clone, Debug)]
pub struct SignalsScene {
    /// Where each signal starts, as a fraction of the loop.
    pub phases: Vec<f32>,
    /// In the order of spawning.
    pub lamps: Vec<LampData>,
}

impl SignalsScene {
    /// The mask and the seconds of each frame: green, amber, red, and red with amber.
    pub const FRAMES: [(u64, f32); 4] = [(0b001, 2.0), (0b010, 0.5), (0b100, 2.0), (0b110, 0.5)];
    /// The most that a lamp's power changes in a second.
    pub const RATE: f32 = 4.0;

    /// A scene of `count` lamps.
    pub fn new(count: usize) -> Self {
        let mut rng = Rng::new(5);
        let ticks = (f64::from(Self::period()) / DT).round() as usize;
        // Frames change between ticks, where the rounding of an engine's clock cannot pick the other one.
        let phase = |_| (rng.below(ticks) as f32 + rng.range(0.1, 0.9)) / ticks as f32;
        Self {
            phases: (0..count.div_ceil(10)).map(phase).collect(),
            lamps: (0..count).map(|lamp| LampData { signal: lamp / 10, mask: 1 << rng.below(3) }).collect(),
        }
    }

    /// The length of the loop in seconds.
    pub fn period() -> f32 {
        Self::FRAMES.iter().map(|(_, seconds)| seconds).sum()
    }
}
