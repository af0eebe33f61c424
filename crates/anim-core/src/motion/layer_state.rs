//! How far a layer has come, as plain numbers.

use crate::channel::Value;
use crate::support::ClockId;

/// What [`Animator::layer_state`](crate::Animator::layer_state) reports of a layer: all that has happened
/// to it since it was played. [`resume`](super::Playable::resume) plays its motion on from there.
///
/// To rebuild one from stored numbers, start from the default and set the fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerState {
    /// The seconds from its start, counted across its repeats, as [`seek`](crate::Animator::seek) takes them.
    pub position: f64,
    /// The seconds that one pass over its motion takes, or infinity. Resuming does not read it.
    pub duration: f64,
    /// The seconds that are left of its delay.
    pub delay: f64,
    /// Its speed.
    pub speed: f32,
    /// Its own weight, without its fades.
    pub weight: f32,
    /// Whether it is paused.
    pub is_paused: bool,
    /// Whether it has moved or been sought, so that a marker at its position has had its turn.
    pub has_moved: bool,
    /// Whether it has reported `Finished`, and holds its end.
    pub has_finished: bool,
    /// The factor that its fade has come to, from 0 to 1. Without a fade it is 1.
    pub fade: f32,
    /// The seconds that are left of its fade.
    pub fade_left: f64,
    /// Whether the fade runs to 0 and ends the layer.
    pub is_fading_out: bool,
    /// The current value that a tween or a spring has taken, if it drives one target or joint.
    pub taken: Option<Value>,
    /// The velocity with which such a spring has started. For a rotation, the rate of its rotation vector.
    pub velocity: [f32; 4],
    /// Its clock, unless that is the main one.
    pub clock: Option<ClockId>,
    /// Its [tag](super::Playable::tag).
    pub tag: u64,
}

impl Default for LayerState {
    /// The state of a motion without options, when it has just been played.
    fn default() -> Self {
        Self {
            position: 0.0,
            duration: 0.0,
            delay: 0.0,
            speed: 1.0,
            weight: 1.0,
            is_paused: false,
            has_moved: false,
            has_finished: false,
            fade: 1.0,
            fade_left: 0.0,
            is_fading_out: false,
            taken: None,
            velocity: [0.0; 4],
            clock: None,
            tag: 0,
        }
    }
}
