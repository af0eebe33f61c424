//! Checking the description of a state machine, and resolving its names.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::data::{Condition, MachineData, Move, Rule, StateData, StateMachine};
use super::parameter::{Declared, ParameterKind};
use super::state::State;
use super::sync::markers_differ;
use super::transition::{Start, Test, Transition};
use crate::error::{Error, MisfitKind, Result, in_range};
use crate::motion::check_speed;
use crate::support::no_such_name;

/// Collects the parameters, states and transitions of a [`StateMachine`], in any order.
#[derive(Clone, Debug, Default)]
#[must_use = "a builder does nothing until it is built"]
pub struct StateMachineBuilder {
    parameters: Vec<Declared>,
    states: Vec<(Arc<str>, State)>,
    transitions: Vec<Transition>,
}

impl StateMachine {
    /// Starts to describe a machine.
    pub fn builder() -> StateMachineBuilder {
        StateMachineBuilder::default()
    }
}

impl StateMachineBuilder {
    fn declare(mut self, name: &str, kind: ParameterKind, default: f64) -> Self {
        self.parameters.push(Declared::new(name, kind, default));
        self
    }

    /// Declares a float parameter, with its first value.
    pub fn float(self, name: &str, value: f32) -> Self {
        self.declare(name, ParameterKind::Float, value.into())
    }

    /// Declares an integer parameter.
    pub fn integer(self, name: &str, value: i32) -> Self {
        self.declare(name, ParameterKind::Integer, value.into())
    }

    /// Declares a boolean parameter.
    pub fn boolean(self, name: &str, value: bool) -> Self {
        self.declare(name, ParameterKind::Boolean, value.into())
    }

    /// Declares a [trigger](crate::CharacterMut::trigger).
    pub fn trigger(self, name: &str) -> Self {
        self.declare(name, ParameterKind::Trigger, 0.0)
    }

    /// Adds a state. The machine starts in the first.
    pub fn state(mut self, name: &str, state: State) -> Self {
        self.states.push((name.into(), state));
        self
    }

    /// Adds a transition. Those from any state are tried first and then the state's own, each in the order added.
    pub fn transition(mut self, transition: Transition) -> Self {
        self.transitions.push(transition);
        self
    }

    /// Checks it. An error names the state, the parameter or the markers that are at fault.
    pub fn build(self) -> Result<StateMachine> {
        if self.states.is_empty() {
            return Err(Error::Empty { what: "the list of a machine's states" });
        }
        let names = Names {
            parameters: Index::of("parameter", self.parameters.iter().map(|parameter| &*parameter.name))?,
            states: Index::of("state", self.states.iter().map(|(name, _)| &**name))?,
            declared: &self.parameters,
        };
        for parameter in self.parameters.iter().filter(|parameter| parameter.kind == ParameterKind::Float) {
            parameter.accept(parameter.default).map_err(|error| error.within("parameter", &parameter.name))?;
        }
        let rules =
            self.transitions.iter().map(|own| names.rule(own).map_err(|error| error.within("transition to", &own.to)));
        let rules: Box<[Rule]> = rules.collect::<Result<_>>()?;
        let mut states = Vec::new();
        for ((name, state), ways_out) in self.states.iter().zip(names.ways_out(&self.transitions, &rules)?) {
            states.push(names.state(name, state, ways_out).map_err(|error| error.within("state", name))?);
        }
        Ok(StateMachine(Arc::new(MachineData::new(self.parameters.into(), states.into(), rules)?)))
    }
}

impl MachineData {
    /// Checks that the clips of the states go together.
    pub(super) fn new(parameters: Box<[Declared]>, states: Box<[StateData]>, rules: Box<[Rule]>) -> Result<Self> {
        states.iter().try_for_each(|state| check_synced(state, &states, &rules))?;

        let clips = || states.iter().flat_map(|state| &state.mixture.clips);
        let (is_additive, has_root_motion) =
            (clips().any(|clip| clip.0.additive), clips().any(|clip| clip.0.root.is_some()));
        let is_plain = |state: &&StateData| state.mixture.clips.iter().any(|clip| !clip.0.additive);
        if let Some(plain) = states.iter().find(is_plain).filter(|_| is_additive) {
            let why = "additive clips do not blend with others: give them a machine of their own";
            return Err(MisfitKind::Blend.error(why).within("state", &plain.name));
        }
        Ok(Self { parameters, states, rules, is_additive, has_root_motion, original: None })
    }
}

/// The synced transitions out of a state must join markers that pair.
fn check_synced(from: &StateData, states: &[StateData], rules: &[Rule]) -> Result<()> {
    let synced = from.rules.iter().map(|&rule| rules[rule].action).filter(|action| action.start == Start::Synced);
    for to in synced.map(|action| &states[action.to]) {
        let (own, others) = (&from.table.names, &to.table.names);
        if !own.is_empty() && !others.is_empty() && own != others {
            let [first, second] = [from, to].map(|state| format!("state {:?}", state.name));
            return Err(markers_differ([(&first, own), (&second, others)]));
        }
    }
    Ok(())
}

struct Index<'a> {
    what: &'static str,
    by_name: BTreeMap<&'a str, usize>,
}

impl<'a> Index<'a> {
    fn of(what: &'static str, names: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut by_name = BTreeMap::new();
        for (index, name) in names.enumerate() {
            if by_name.insert(name, index).is_some() {
                return Err(Error::DuplicateName { what, name: name.into() });
            }
        }
        Ok(Self { what, by_name })
    }

    fn find(&self, name: &str) -> Result<usize> {
        self.by_name.get(name).copied().ok_or_else(|| no_such_name(self.what, name, self.by_name.keys().copied()))
    }
}

struct Names<'a> {
    parameters: Index<'a>,
    states: Index<'a>,
    declared: &'a [Declared],
}

impl Names<'_> {
    /// A parameter that must be of one of some kinds.
    fn parameter(&self, name: &str, kinds: &[ParameterKind]) -> Result<usize> {
        let index = self.parameters.find(name)?;
        let declared = &self.declared[index];
        if kinds.contains(&declared.kind) { Ok(index) } else { Err(declared.used_as(kinds[0].words())) }
    }

    fn rule(&self, transition: &Transition) -> Result<Rule> {
        if let Some(share) = transition.exit_time {
            in_range("an exit time", share, (0.0..=1.0).contains(&share), "from 0 to 1")?;
        }
        let conditions = transition.conditions.iter().map(|(name, test, value)| self.condition(name, *test, *value));
        let action = Move::of(transition, self.states.find(&transition.to)?)?;
        Ok(Rule { conditions: conditions.collect::<Result<_>>()?, exit_time: transition.exit_time, action })
    }

    fn condition(&self, name: &str, test: Test, value: f64) -> Result<Condition> {
        let kinds: &[_] = match test {
            Test::Trigger => &[ParameterKind::Trigger],
            Test::Flag => &[ParameterKind::Boolean],
            Test::Equals | Test::Differs => &[ParameterKind::Integer],
            _ => &[ParameterKind::Float, ParameterKind::Integer],
        };
        let parameter = self.parameter(name, kinds)?;
        let value = if self.declared[parameter].kind == ParameterKind::Float { (value as f32).into() } else { value };
        if !value.is_finite() {
            return Err(Error::NotFinite { what: "the value in a condition" });
        }
        Ok(Condition { parameter, test, value })
    }

    /// For each state, the rules that lead out of it.
    fn ways_out(&self, transitions: &[Transition], rules: &[Rule]) -> Result<Vec<Vec<usize>>> {
        let from_any = |state: usize| {
            let applies = |&rule: &usize| transitions[rule].reenters || rules[rule].action.to != state;
            (0..rules.len()).filter(|&rule| transitions[rule].from.is_empty()).filter(applies).collect()
        };
        let mut ways: Vec<Vec<usize>> = (0..self.states.by_name.len()).map(from_any).collect();
        for (rule, transition) in transitions.iter().enumerate() {
            for from in &transition.from {
                ways[self.states.find(from)?].push(rule);
            }
        }
        Ok(ways)
    }

    fn state(&self, name: &Arc<str>, state: &State, rules: Vec<usize>) -> Result<StateData> {
        let State { mixture, is_looping, speed, speed_parameter } = state;
        check_speed(*speed)?;
        let float =
            |name: Option<&Box<str>>| name.map(|name| self.parameter(name, &[ParameterKind::Float])).transpose();
        Ok(StateData {
            name: name.clone(),
            mixture: mixture.clone(),
            table: mixture.table(*is_looping, *speed < 0.0)?,
            axes: [float(mixture.axes.first())?, float(mixture.axes.get(1))?],
            is_looping: *is_looping,
            is_backward: *speed < 0.0,
            speed: speed.abs().into(),
            speed_parameter: float(speed_parameter.as_ref())?,
            rules: rules.into(),
        })
    }
}
