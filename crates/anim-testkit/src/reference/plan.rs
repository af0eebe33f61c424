//! What the [model of playback](super::playback) plays: tweens, sequences of them, and clips.
//!
//! Time is in whole beats. A value is seven lanes that never affect each other: a position and a colour.

use std::ops::Range;

/// x, y and z, and then red, green, blue and alpha.
pub type Lanes = [f64; 7];
/// The lanes whose changes add.
pub const POSITION: Range<usize> = 0..3;
/// The lanes whose changes multiply.
pub const COLOR: Range<usize> = 3..7;

/// The kinds of step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// From the current value to the last.
    To,
    /// From the first value to the current one.
    From,
    /// From the first value to the last.
    Between,
    /// From no change to the last value, added.
    By,
    /// From the first value to the last, mixed with other clips.
    Clip,
}

/// What a layer or a step does at its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// It stays.
    Hold,
    /// It goes away.
    Release,
    /// It becomes the base.
    Commit,
}

/// A sequence within a sequence, played several times.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// In the outer sequence.
    pub start: i64,
    /// Of one pass.
    pub length: i64,
    /// Of passes.
    pub count: i64,
}

/// One tween or clip.
#[derive(Clone, Debug)]
pub struct Step {
    /// Its kind.
    pub form: Form,
    /// The lanes that it drives.
    pub lanes: Vec<usize>,
    /// Its first and its last value.
    pub ends: [Lanes; 2],
    /// In its loop, or else in its layer.
    pub start: i64,
    /// More than 0.
    pub length: i64,
    /// Whether its progress is squared.
    pub eases_in: bool,
    /// What it does at its end.
    pub ending: Ending,
    /// The loop that it is in.
    pub within: Option<Loop>,
}

/// A motion with its options.
#[derive(Clone, Debug)]
pub struct Plan {
    /// In the order in which they start.
    pub steps: Vec<Step>,
    /// Otherwise its one step is the layer itself.
    pub is_sequence: bool,
    /// Of one pass.
    pub length: i64,
    /// Of passes, counting each way of a ping-pong. `None` for no end.
    pub legs: Option<i64>,
    /// Whether every other pass goes back.
    pub ping_pong: bool,
    /// Whether each pass goes on from the one before.
    pub builds_up: bool,
    /// Whether it starts from its end.
    pub backward: bool,
    /// Before it starts.
    pub delay: i64,
    /// Whether it shows during its delay.
    pub holds_start: bool,
    /// Its weight.
    pub weight: f64,
    /// What it does at its end.
    pub ending: Ending,
}

impl Step {
    /// When it first starts, in the time of its layer.
    pub fn first_start(&self) -> i64 {
        self.within.map_or(0, |outer| outer.start) + self.start
    }

    /// How long it has run at a time of its layer, if it has begun.
    pub fn age(&self, time: i64) -> Option<i64> {
        let time = match self.within {
            Some(outer) if time < outer.start => return None,
            Some(outer) if time >= outer.start + outer.length * outer.count => outer.length,
            Some(outer) => (time - outer.start) % outer.length,
            None => time,
        };
        (time >= self.start).then_some(time - self.start)
    }
}
