//! Interface elements whose deltas the host computes.

use anim_core::glam::Vec3;
use anim_core::{Color, Transform};

use super::random_transform;
use crate::Rng;

/// The host's own struct for one element.
#[derive(Clone, Copy, Debug)]
pub struct Element {
    /// Its layout.
    pub transform: Transform,
    /// Whether it is drawn.
    pub visible: bool,
}

/// One tick's deltas for one element.
#[derive(Clone, Copy, Debug)]
pub struct Pulse {
    /// Multiplies the scale.
    pub scale: Vec3,
    /// About Z, in radians.
    pub angle: f32,
    /// Multiplies each of the element's colours.
    pub tint: [f32; 4],
    /// How much of the tint shows.
    pub weight: f32,
    /// Set for the elements that blink.
    pub visible: Option<bool>,
}

/// Elements that pulse for half a second and rest for as long, each at its own phase.
#[derive(Clone, Debug)]
pub struct HudScene {
    /// As laid out.
    pub elements: Vec<Element>,
    /// [`Self::SLOTS`] in a row for each element.
    pub colors: Vec<Color>,
    phases: Vec<u64>,
}

impl HudScene {
    /// The coloured parts of one element.
    pub const SLOTS: usize = 3;
    const PULSE_TICKS: u64 = 30;

    /// A scene of `count` elements.
    pub fn new(count: usize) -> Self {
        let mut rng = Rng::new(4);
        let color = |[r, g, b, a]: [f32; 4]| Color { r, g, b, a };
        Self {
            elements: (0..count)
                .map(|_| Element { transform: random_transform(&mut rng, 50.0), visible: true })
                .collect(),
            colors: (0..count * Self::SLOTS).map(|_| color(rng.array(0.2, 1.0))).collect(),
            phases: (0..count).map(|_| rng.next_u64() % (2 * Self::PULSE_TICKS)).collect(),
        }
    }

    /// The elements that are driven in tick number `tick`, by index, with values unlike those of the tick before.
    pub fn pulses(&self, tick: u64) -> impl Iterator<Item = (usize, Pulse)> {
        self.phases.iter().enumerate().filter_map(move |(index, phase)| {
            let age = (tick + phase) % (2 * Self::PULSE_TICKS);
            let weight = (age + 1) as f32 / Self::PULSE_TICKS as f32;
            let pulse = Pulse {
                scale: Vec3::new(1.0 + 0.2 * weight, 1.0 + 0.2 * weight, 1.0),
                angle: 0.3 * weight,
                tint: [1.0, 0.3, 0.2, 0.9],
                weight,
                visible: (index % 8 == 0).then_some(age % 10 < 5),
            };
            (age < Self::PULSE_TICKS).then_some((index, pulse))
        })
    }
}
