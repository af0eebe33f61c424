//! How a state machine acts on its stack.

use super::data::StateMachine;
use crate::asset::JointMask;
use crate::motion::Blend;
use crate::support::ClockId;

/// A [`StateMachine`] or a [`BlendSpace`](crate::BlendSpace) with the options of its layer, for
/// [`CharacterMut::start`](crate::CharacterMut::start). That also takes a reference to either.
#[derive(Clone, Debug)]
#[must_use = "a machine does nothing until it is started"]
pub struct MachineLayer {
    pub(crate) machine: StateMachine,
    blend: Option<Blend>,
    pub(crate) weight: f32,
    pub(crate) mask: Option<JointMask>,
    pub(crate) clock: Option<ClockId>,
    pub(crate) fade_in: Option<f64>,
    pub(crate) tag: u64,
}

impl MachineLayer {
    /// Takes a reference to a machine or to a blend space.
    pub fn new(machine: impl Into<Self>) -> Self {
        machine.into()
    }

    /// Multiplies its weight joint by joint.
    pub fn mask(self, mask: &JointMask) -> Self {
        Self { mask: Some(mask.clone()), ..self }
    }

    /// Sets how it blends. The default is Additive for additive clips, Override with a mask, and otherwise Mix.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend: Some(blend), ..self }
    }

    /// Sets its weight, 0 or more. The default is 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Runs it on another clock than the main one.
    pub fn clock(self, clock: ClockId) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Raises its weight from 0 over some seconds.
    pub fn fade_in(self, seconds: impl Into<f64>) -> Self {
        Self { fade_in: Some(seconds.into()), ..self }
    }

    /// Sets the number that its events carry.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    pub(crate) fn chosen_blend(&self) -> Blend {
        self.blend.unwrap_or(match self.mask {
            _ if self.machine.0.is_additive => Blend::Additive,
            Some(_) => Blend::Override,
            None => Blend::Mix,
        })
    }
}

impl From<&StateMachine> for MachineLayer {
    fn from(machine: &StateMachine) -> Self {
        Self { machine: machine.clone(), blend: None, weight: 1.0, mask: None, clock: None, fade_in: None, tag: 0 }
    }
}
