//! Easings, springs and repeats as the textbooks have them.

use std::f64::consts::PI;

use anim_core::Ease::{self, *};

/// Every easing that has a name.
#[rustfmt::skip]
pub const EASINGS: [Ease; 31] = [
    Linear, InQuad, OutQuad, InOutQuad, InCubic, OutCubic, InOutCubic, InQuart, OutQuart, InOutQuart, InQuint, OutQuint,
    InOutQuint, InSine, OutSine, InOutSine, InExpo, OutExpo, InOutExpo, InCirc, OutCirc, InOutCirc, InBack, OutBack,
    InOutBack, InElastic, OutElastic, InOutElastic, InBounce, OutBounce, InOutBounce,
];

/// Robert Penner's easings, and the cubic Bezier of CSS.
///
/// # Panics
/// On an easing that the model does not know.
pub fn ease(easing: Ease, x: f64) -> f64 {
    if x <= 0.0 || x >= 1.0 {
        return x.clamp(0.0, 1.0);
    }
    let halves = |first: f64, second: f64| if x < 0.5 { first } else { second };
    let both_ways = |n| halves(2f64.powi(n - 1) * x.powi(n), 1.0 - (2.0 - 2.0 * x).powi(n) / 2.0);
    let (back, wide_back) = (1.70158, 1.70158 * 1.525);
    let wobble = ((20.0 * x - 11.125) * 2.0 * PI / 4.5).sin();
    match easing {
        Linear => x,
        InQuad => x.powi(2),
        InCubic => x.powi(3),
        InQuart => x.powi(4),
        InQuint => x.powi(5),
        OutQuad => 1.0 - (1.0 - x).powi(2),
        OutCubic => 1.0 - (1.0 - x).powi(3),
        OutQuart => 1.0 - (1.0 - x).powi(4),
        OutQuint => 1.0 - (1.0 - x).powi(5),
        InOutQuad => both_ways(2),
        InOutCubic => both_ways(3),
        InOutQuart => both_ways(4),
        InOutQuint => both_ways(5),
        InSine => 1.0 - (x * PI / 2.0).cos(),
        OutSine => (x * PI / 2.0).sin(),
        InOutSine => (1.0 - (x * PI).cos()) / 2.0,
        InExpo => (10.0 * x - 10.0).exp2(),
        OutExpo => 1.0 - (-10.0 * x).exp2(),
        InOutExpo => halves((20.0 * x - 10.0).exp2(), 2.0 - (10.0 - 20.0 * x).exp2()) / 2.0,
        InCirc => 1.0 - (1.0 - x * x).sqrt(),
        OutCirc => (1.0 - (x - 1.0).powi(2)).sqrt(),
        InOutCirc => halves(1.0 - (1.0 - 4.0 * x * x).sqrt(), 1.0 + (1.0 - (2.0 - 2.0 * x).powi(2)).sqrt()) / 2.0,
        InBack => (back + 1.0) * x.powi(3) - back * x * x,
        OutBack => 1.0 + (back + 1.0) * (x - 1.0).powi(3) + back * (x - 1.0).powi(2),
        InOutBack => halves(
            2.0 * x * x * ((wide_back + 1.0) * 2.0 * x - wide_back),
            2.0 * (x - 1.0).powi(2) * ((wide_back + 1.0) * (2.0 * x - 2.0) + wide_back) + 1.0,
        ),
        InElastic => -(10.0 * x - 10.0).exp2() * ((10.0 * x - 10.75) * 2.0 * PI / 3.0).sin(),
        OutElastic => (-10.0 * x).exp2() * ((10.0 * x - 0.75) * 2.0 * PI / 3.0).sin() + 1.0,
        InOutElastic => halves(-(20.0 * x - 10.0).exp2() * wobble, (10.0 - 20.0 * x).exp2() * wobble + 2.0) / 2.0,
        InBounce => 1.0 - bounce(1.0 - x),
        OutBounce => bounce(x),
        InOutBounce => halves(1.0 - bounce(1.0 - 2.0 * x), 1.0 + bounce(2.0 * x - 1.0)) / 2.0,
        Bezier(x1, y1, x2, y2) => bezier([x1, y1, x2, y2].map(f64::from), x),
        _ => panic!("the model has no {easing:?}"),
    }
}

fn bounce(x: f64) -> f64 {
    let (middle, floor) = match x * 2.75 {
        ..1.0 => (0.0, 0.0),
        ..2.0 => (1.5, 0.75),
        ..2.5 => (2.25, 0.9375),
        _ => (2.625, 0.984375),
    };
    7.5625 * (x - middle / 2.75).powi(2) + floor
}

fn bezier([x1, y1, x2, y2]: [f64; 4], x: f64) -> f64 {
    let at = |a: f64, b: f64, t: f64| 3.0 * (1.0 - t).powi(2) * t * a + 3.0 * (1.0 - t) * t * t * b + t.powi(3);
    let (low, _) = (0..60).fold((0.0, 1.0), |(low, high), _| {
        let middle = (low + high) / 2.0;
        if at(x1, x2, middle) < x { (middle, high) } else { (low, middle) }
    });
    at(y1, y2, low)
}

/// A damped spring, integrated in small Runge-Kutta steps.
#[derive(Clone, Copy, Debug)]
pub struct Oscillator {
    /// The undamped frequency, in radians a second.
    pub omega: f64,
    /// The damping ratio.
    pub damping: f64,
}

impl Oscillator {
    /// The position and the velocity after being pulled toward `goal` for some seconds.
    pub fn run(&self, mut state: [f64; 2], goal: f64, seconds: f64) -> [f64; 2] {
        let slope = |[x, v]: [f64; 2]| [v, -self.omega * (self.omega * (x - goal) + 2.0 * self.damping * v)];
        let step = |from: [f64; 2], by: [f64; 2], h: f64| [from[0] + by[0] * h, from[1] + by[1] * h];
        let count = (seconds * self.omega * self.damping.max(1.0) * 50.0).ceil();
        let h = seconds / count;
        for _ in 0..count as usize {
            let a = slope(state);
            let b = slope(step(state, a, h / 2.0));
            let c = slope(step(state, b, h / 2.0));
            let d = slope(step(state, c, h));
            state = step(state, [0, 1].map(|i| a[i] + 2.0 * b[i] + 2.0 * c[i] + d[i]), h / 6.0);
        }
        state
    }
}

/// How a motion repeats.
#[derive(Clone, Copy, Debug)]
pub enum Mode {
    /// Once, and then it holds its end.
    Once,
    /// Round and round.
    Loop,
    /// There and back, without end.
    PingPong,
}

impl Mode {
    /// The time within a motion, some seconds after it started.
    pub fn time(self, duration: f64, speed: f64, elapsed: f64) -> f64 {
        let travelled = elapsed * speed;
        match self {
            _ if duration == 0.0 => 0.0,
            Self::Once => (if speed < 0.0 { duration + travelled } else { travelled }).clamp(0.0, duration),
            Self::Loop if speed < 0.0 => duration - (-travelled).rem_euclid(duration),
            Self::Loop => travelled.rem_euclid(duration),
            Self::PingPong => duration - (travelled.rem_euclid(2.0 * duration) - duration).abs(),
        }
    }
}
