//! The description of one state.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::mixture::Mixture;
use crate::asset::Clip;

/// What a [state machine](crate::StateMachine) plays while it is in one state.
#[derive(Clone, Debug)]
#[must_use = "a state does nothing until it is added to a machine"]
pub struct State {
    pub(super) mixture: Arc<Mixture>,
    pub(super) is_looping: bool,
    pub(super) speed: f32,
    pub(super) speed_parameter: Option<Box<str>>,
}

impl State {
    pub(super) fn of(mixture: Arc<Mixture>, is_looping: bool) -> Self {
        Self { mixture, is_looping, speed: 1.0, speed_parameter: None }
    }

    /// Loops a clip.
    pub fn looping(clip: &Clip) -> Self {
        Self::of(Arc::new(Mixture::of([clip.clone()])), true)
    }

    /// Plays a clip once, and holds its last frame.
    pub fn once(clip: &Clip) -> Self {
        Self::of(Arc::new(Mixture::of([clip.clone()])), false)
    }

    /// Plays nothing, so that the layers beneath show. It has no length, so its exit times have always passed.
    pub fn empty() -> Self {
        Self::of(Arc::new(Mixture::of([])), false)
    }

    /// Scales its time. At a negative speed it plays backward from its end. The default is 1.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Multiplies its speed by a float parameter. A value below 0 counts as 0.
    pub fn speed_parameter(self, name: &str) -> Self {
        Self { speed_parameter: Some(name.into()), ..self }
    }
}
