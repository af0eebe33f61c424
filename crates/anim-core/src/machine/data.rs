//! A built state machine, in which every name has become an index.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::mixture::Mixture;
use super::parameter::{Declared, Parameter, ParameterKind};
use super::sync::SyncTable;
use super::transition::{Start, Test, Transition};
use crate::asset::Clip;
use crate::error::{MisfitKind, Result, in_range};
use crate::support::{Flicks, no_such_name};

/// States, and the transitions between them. Immutable and cheap to clone, so any number of characters share one.
///
/// ```
/// use anim_core::{Animator, Clip, Curve, Ownership, State, StateMachine, Transform, Transition};
///
/// let swing = Clip::builder().position(0, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 3.0, 0.0])])?).build()?;
/// let door = StateMachine::builder()
///     .boolean("open", false)
///     .state("shut", State::empty())
///     .state("open", State::once(&swing))
///     .transition(Transition::to("open").when("open").cut())
///     .transition(Transition::to("shut").unless("open").fade(1.0))
///     .build()?;
///
/// let mut anim = Animator::new();
/// let gate = anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
/// let layer = anim.character(gate)?.start(&door)?;
/// anim.character(gate)?.set("open", true)?;
/// anim.advance(0.5)?;
/// assert_eq!(anim.machine_state(layer)?, "open");
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone)]
pub struct StateMachine(pub(crate) Arc<MachineData>);

pub(crate) struct MachineData {
    pub(crate) parameters: Box<[Declared]>,
    /// It starts in the first.
    pub(crate) states: Box<[StateData]>,
    pub(crate) rules: Box<[Rule]>,
    pub(crate) is_additive: bool,
    pub(crate) has_root_motion: bool,
    /// The machine that the host built, if this is a copy of it in which a reload has replaced clips.
    pub(crate) original: Option<StateMachine>,
}

#[derive(Clone)]
pub(crate) struct StateData {
    pub(crate) name: Arc<str>,
    pub(crate) mixture: Arc<Mixture>,
    pub(crate) table: SyncTable,
    /// The parameter of each axis of its blend space.
    pub(crate) axes: [Option<usize>; 2],
    pub(crate) is_looping: bool,
    pub(crate) is_backward: bool,
    /// 0 or more.
    pub(crate) speed: f64,
    pub(crate) speed_parameter: Option<usize>,
    /// The indices of the rules that lead out of it, in the order in which they are tried.
    pub(crate) rules: Box<[usize]>,
}

/// A transition.
#[derive(Clone, PartialEq)]
pub(crate) struct Rule {
    pub(crate) conditions: Box<[Condition]>,
    pub(crate) exit_time: Option<f64>,
    pub(crate) action: Move,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Condition {
    pub(crate) parameter: usize,
    pub(crate) test: Test,
    pub(crate) value: f64,
}

/// What a transition does when it fires.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub(crate) to: usize,
    pub(crate) length: Flicks,
    pub(crate) is_inertial: bool,
    pub(crate) start: Start,
    pub(crate) is_interruptible: bool,
}

impl Move {
    pub(super) fn of(transition: &Transition, to: usize) -> Result<Self> {
        let Transition { seconds, is_inertial, start, is_interruptible, .. } = *transition;
        if let Start::At(share) = start {
            in_range("the phase at which a transition starts", share, (0.0..=1.0).contains(&share), "from 0 to 1")?;
        }
        Ok(Self {
            to,
            length: Flicks::duration("the length of a transition", seconds)?,
            is_inertial,
            start,
            is_interruptible,
        })
    }
}

impl Condition {
    /// A trigger that is set has the value 1.
    #[inline]
    pub(crate) fn holds(&self, values: &[f64]) -> bool {
        let own = values[self.parameter];
        match self.test {
            Test::Trigger | Test::Flag | Test::Equals => own == self.value,
            Test::Differs => own != self.value,
            Test::Above => own > self.value,
            Test::Below => own < self.value,
            Test::AtLeast => own >= self.value,
            Test::AtMost => own <= self.value,
        }
    }

    fn words(&self, parameters: &[Declared]) -> String {
        let Declared { name, kind, .. } = &parameters[self.parameter];
        let sign = match self.test {
            Test::Trigger => return format!("{name} was triggered"),
            Test::Flag => return format!("{name} is {}", self.value == 1.0),
            Test::Equals => "=",
            Test::Differs => "!=",
            Test::Above => ">",
            Test::Below => "<",
            Test::AtLeast => ">=",
            Test::AtMost => "<=",
        };
        if *kind == ParameterKind::Float {
            format!("{name} {sign} {}", self.value as f32)
        } else {
            format!("{name} {sign} {}", self.value)
        }
    }
}

impl MachineData {
    #[inline]
    pub(crate) fn parameter(&self, parameter: Parameter<'_>) -> Option<usize> {
        self.parameters.iter().position(|own| own.key == parameter.key)
    }

    pub(crate) fn clips(&self) -> impl Iterator<Item = &Clip> {
        self.states.iter().flat_map(|state| &state.mixture.clips)
    }

    /// What the host asks for when it forces a transition.
    pub(crate) fn forced(&self, transition: &Transition) -> Result<Move> {
        if !transition.from.is_empty() || !transition.conditions.is_empty() || transition.exit_time.is_some() {
            return Err(MisfitKind::Options.error("a transition that is forced has no source, condition or exit time"));
        }
        let names = || self.states.iter().map(|state| &*state.name);
        let to = names().position(|name| *name == *transition.to);
        Move::of(transition, to.ok_or_else(|| no_such_name("state", &transition.to, names()))?)
    }

    /// The conditions of a rule in words.
    pub(crate) fn why(&self, rule: usize) -> String {
        let Rule { conditions, exit_time, .. } = &self.rules[rule];
        let mut parts: Vec<_> = conditions.iter().map(|condition| condition.words(&self.parameters)).collect();
        parts.extend(exit_time.map(|share| format!("the exit time {share} was reached")));
        if parts.is_empty() { "it has no condition".into() } else { parts.join(" and ") }
    }
}

impl StateMachine {
    /// The names of its states. It starts in the first.
    pub fn states(&self) -> impl Iterator<Item = &str> {
        self.0.states.iter().map(|state| &*state.name)
    }

    /// Its parameters, in the order in which they were declared.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter<'_>> {
        self.0.parameters.iter().map(|parameter| Parameter::new(&parameter.name))
    }
}

impl fmt::Debug for StateMachine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StateMachine").field("states", &Vec::from_iter(self.states())).finish_non_exhaustive()
    }
}
