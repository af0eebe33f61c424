//! Why a state machine is where it is.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::support::LayerId;

/// The state of a running state machine, how it came there, and what it plays. It prints as a few lines.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MachineExplanation {
    /// Its layer.
    pub layer: LayerId,
    /// The state that it is in.
    pub state: String,
    /// The seconds since it entered that.
    pub seconds: f64,
    /// How much of one pass over that state has been played, from 0 to 1.
    pub phase: f64,
    /// The state that it left for this one. `None` if it has started here.
    pub from: Option<String>,
    /// The conditions of that transition in words, or that it was forced.
    pub why: String,
    /// Each clip of the state and of those that are fading out, the oldest state first.
    pub clips: Vec<PlayingClip>,
}

/// One clip of a running state machine.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayingClip {
    /// The state that plays it.
    pub state: String,
    /// The name of the clip.
    pub clip: String,
    /// Its weight in its blend space, times the fade of its state.
    pub weight: f32,
    /// The time within the clip, in seconds.
    pub time: f64,
}

impl fmt::Display for MachineExplanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { layer, state, seconds, phase, from, why, clips } = self;
        write!(f, "machine   {layer:?} in {state:?} for {seconds:.3} s, at phase {phase:.3}")?;
        from.as_ref().map_or(Ok(()), |from| write!(f, ", from {from:?}: {why}"))?;
        for PlayingClip { state, clip, weight, time } in clips.iter().filter(|clip| clip.weight > 0.0) {
            write!(f, "\n          {state:?} plays {clip:?} at {time:.3} s and weight {weight:.3}")?;
        }
        Ok(())
    }
}
