//! The descriptions that layers keep while they play.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::basics::{Blend, Channel, End, Time, Value};

/// A sequence.
#[derive(Serialize, Deserialize)]
pub(crate) struct Score {
    pub(crate) steps: Vec<Step>,
    pub(crate) duration: Time,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Step {
    pub(crate) action: Action,
    /// How many passes it makes, or 0 for no end.
    pub(crate) legs: u32,
    pub(crate) is_ping_pong: bool,
    /// When it shows, when its own time begins to run, and when it is over.
    pub(crate) start: Time,
    pub(crate) moves: Time,
    pub(crate) end: Time,
    /// Its own time at its start.
    pub(crate) position: Time,
    pub(crate) speed: f32,
    pub(crate) weight: f32,
    pub(crate) at_end: End,
    /// Later steps build on it.
    pub(crate) is_chained: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Action {
    Part(Part),
    Clip(Excerpt, Blend),
    Score(u32),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub(crate) clip: u32,
    pub(crate) range: Option<[Time; 2]>,
}

/// A procedural motion.
#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) kind: PartKind,
    pub(crate) blend: Blend,
    pub(crate) takes_over: bool,
    pub(crate) duration: Time,
    pub(crate) end: End,
    /// A bit for each axis that it drives.
    pub(crate) axes: u8,
    pub(crate) builds_up: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum PartKind {
    Tween { channel: Channel, ends: [Value; 2], captures: Captures, ease: Ease },
    TransformTween { ends: [[Value; 2]; 3], captures: Captures, ease: Ease },
    Flipbook { float: u16, first: u32, count: u32 },
    Turn { vector: Value, ease: Ease },
    Spin { axis: Value, radians_per_second: f32 },
    Wave { channel: Channel, reach: Value, hertz: f32 },
    Shake { channel: Channel, reach: Value, hertz: f32, seed: u32 },
    Spring { channel: Channel, goal: Value, decay: f32, swing: f32 },
    Wait,
}

/// The end of a tween that is taken from its target.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Captures {
    Neither,
    First,
    Last,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Ease {
    /// 0 is linear. Then come in, out and in-out for each of quad, cubic, quart, quint, sine, expo, circ, back,
    /// elastic and bounce.
    Named(u8),
    Bezier([f32; 4]),
}
