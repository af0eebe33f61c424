//! The description of one transition.

use alloc::boxed::Box;
use alloc::vec::Vec;

/// When and how a [state machine](crate::StateMachine) goes to another state.
///
/// It fires when all of its conditions hold. Without any, it fires at once.
///
/// ```
/// use anim_core::Transition;
///
/// let take_off = Transition::to("jump").from("move").on("jump").when("grounded").fade(0.1);
/// let recover = Transition::to("move").from("land").exit_time(0.8);
/// let from_anywhere = Transition::to("hit").on("hit").inertial(0.15);
/// ```
#[derive(Clone, Debug)]
#[must_use = "a transition does nothing until it is added to a machine"]
pub struct Transition {
    pub(super) to: Box<str>,
    pub(super) from: Vec<Box<str>>,
    pub(super) conditions: Vec<(Box<str>, Test, f64)>,
    pub(super) exit_time: Option<f64>,
    pub(super) seconds: f64,
    pub(super) is_inertial: bool,
    pub(super) start: Start,
    pub(super) is_interruptible: bool,
    pub(super) reenters: bool,
}

/// How a condition compares its parameter with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Trigger,
    Flag,
    Above,
    Below,
    AtLeast,
    AtMost,
    Equals,
    Differs,
}

/// Where a transition starts its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Start {
    At(f64),
    Synced,
    SyncedByPhase,
}

impl Transition {
    /// To the state of this name, from any other, with a cross-fade of 0.2 s.
    pub fn to(state: &str) -> Self {
        Self {
            to: state.into(),
            from: Vec::new(),
            conditions: Vec::new(),
            exit_time: None,
            seconds: 0.2,
            is_inertial: false,
            start: Start::At(0.0),
            is_interruptible: true,
            reenters: false,
        }
    }

    /// Only from this state, which may be the target itself. Call it again to add another.
    pub fn from(mut self, state: &str) -> Self {
        self.from.push(state.into());
        self
    }

    /// Lets a transition from any state also start its target again while that is the current state.
    pub fn even_from_itself(self) -> Self {
        Self { reenters: true, ..self }
    }

    fn only_if(mut self, parameter: &str, test: Test, value: f64) -> Self {
        self.conditions.push((parameter.into(), test, value));
        self
    }

    /// Needs a trigger to be set, and uses it up.
    pub fn on(self, trigger: &str) -> Self {
        self.only_if(trigger, Test::Trigger, 1.0)
    }

    /// Needs a boolean to be true.
    pub fn when(self, boolean: &str) -> Self {
        self.only_if(boolean, Test::Flag, 1.0)
    }

    /// Needs a boolean to be false.
    pub fn unless(self, boolean: &str) -> Self {
        self.only_if(boolean, Test::Flag, 0.0)
    }

    /// Needs a float or an integer to be greater than a value.
    pub fn above(self, parameter: &str, value: impl Into<f64>) -> Self {
        self.only_if(parameter, Test::Above, value.into())
    }

    /// Needs a float or an integer to be less than a value.
    pub fn below(self, parameter: &str, value: impl Into<f64>) -> Self {
        self.only_if(parameter, Test::Below, value.into())
    }

    /// The opposite of [`below`](Self::below).
    pub fn at_least(self, parameter: &str, value: impl Into<f64>) -> Self {
        self.only_if(parameter, Test::AtLeast, value.into())
    }

    /// The opposite of [`above`](Self::above).
    pub fn at_most(self, parameter: &str, value: impl Into<f64>) -> Self {
        self.only_if(parameter, Test::AtMost, value.into())
    }

    /// Needs an integer to have a value.
    pub fn equals(self, integer: &str, value: i32) -> Self {
        self.only_if(integer, Test::Equals, value.into())
    }

    /// Needs an integer to have any other value.
    pub fn differs(self, integer: &str, value: i32) -> Self {
        self.only_if(integer, Test::Differs, value.into())
    }

    /// Waits for a share of the state's length, from 0 to 1.
    ///
    /// In a loop it can fire just at that moment of each cycle. In a state that plays once, it can from then on.
    pub fn exit_time(self, share: impl Into<f64>) -> Self {
        Self { exit_time: Some(share.into()), ..self }
    }

    /// Cross-fades over some seconds of the machine's time.
    pub fn fade(self, seconds: impl Into<f64>) -> Self {
        Self { seconds: seconds.into(), is_inertial: false, ..self }
    }

    /// Switches at once.
    pub fn cut(self) -> Self {
        self.fade(0.0)
    }

    /// Switches at once, and lets the difference from the old pose die out over some seconds. Only the new
    /// state is sampled meanwhile.
    pub fn inertial(self, seconds: impl Into<f64>) -> Self {
        Self { seconds: seconds.into(), is_inertial: true, ..self }
    }

    /// Starts the target at a share of its length, from 0 to 1. The default is 0.
    pub fn phase(self, share: impl Into<f64>) -> Self {
        Self { start: Start::At(share.into()), ..self }
    }

    /// Starts the target in step with the state that is left, and keeps them so during the fade.
    /// If both have sync markers, those must form the same cycle.
    pub fn synced(self) -> Self {
        Self { start: Start::Synced, ..self }
    }

    /// [`synced`](Self::synced) by the share of their lengths, whatever markers they have.
    pub fn synced_by_phase(self) -> Self {
        Self { start: Start::SyncedByPhase, ..self }
    }

    /// Lets no other transition fire until this one is over. The host can still force a state.
    pub fn uninterruptible(self) -> Self {
        Self { is_interruptible: false, ..self }
    }
}
