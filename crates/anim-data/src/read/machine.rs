//! State machines: their parameters and states.

use anim_core::{BlendSpace, Clip, State, StateMachine, StateMachineBuilder, Transition};

use super::transition::{self, Names};
use super::trial::build_all;
use crate::error::{ErrorKind, Result};
use crate::library::Table;
use crate::limits::{MAX_STATES, MAX_TRANSITIONS};
use crate::text::Node;

/// How many states and transitions the machines of a file have had so far.
#[derive(Default)]
pub(super) struct Allowance {
    states: usize,
    transitions: usize,
}

enum Part<'a> {
    State(&'a str, State),
    Transition(Transition),
}

pub(super) fn read(
    node: &Node,
    clips: &Table<Clip>,
    spaces: &Table<BlendSpace>,
    allowance: &mut Allowance,
) -> Result<StateMachine> {
    let fields = node.fields(&[&["parameters", "start", "states", "transitions"]])?;
    let parameters = fields.read("parameters", Node::entries)?.unwrap_or_default();
    let (states, start) = (fields.need("states")?.entries()?, fields.need("start")?);
    let transitions = fields.read("transitions", Node::list)?.unwrap_or_default();
    allowance.states += states.len();
    allowance.transitions += transitions.len();
    for (what, count, limit) in [
        ("states in a file", allowance.states, MAX_STATES),
        ("transitions in a file", allowance.transitions, MAX_TRANSITIONS),
    ] {
        if count > limit {
            return Err(ErrorKind::LimitExceeded { what, limit }.at(node.at));
        }
    }
    let names = Names {
        parameters: Table(parameters.iter().map(|entry| (entry.name.clone(), ())).collect()),
        states: Table(states.iter().map(|entry| (entry.name.clone(), ())).collect()),
    };
    let declared =
        parameters.iter().try_fold(StateMachine::builder(), |all, own| declare(all, &own.name, &own.value))?;

    // Tools sort the keys of a map, so the order of the states must not matter. Core starts in the first.
    let (start, mut parts) = (names.state(start)?, Vec::new());
    for entry in states {
        let at = if *entry.name == *start { 0 } else { parts.len() };
        parts.insert(at, (entry.at, Part::State(&entry.name, state(&entry.value, clips, spaces, &names)?)));
    }
    for own in transitions {
        parts.push((own.at, Part::Transition(transition::read(own, &names)?)));
    }
    build_all(node.at, &parts, |parts| {
        let add = |machine: StateMachineBuilder, (_, part): &(usize, Part<'_>)| match part {
            Part::State(name, state) => machine.state(name, state.clone()),
            Part::Transition(transition) => machine.transition(transition.clone()),
        };
        parts.iter().fold(declared.clone(), add).build()
    })
}

fn declare(machine: StateMachineBuilder, name: &str, node: &Node) -> Result<StateMachineBuilder> {
    type Declare = fn(StateMachineBuilder, &str, &Node) -> Result<StateMachineBuilder>;
    const EXAMPLES: &str = "a parameter: Float(0), Integer(0), Boolean(false) or Trigger";
    const KINDS: &[(&str, Declare)] = &[
        ("Float", |machine, name, value| Ok(machine.float(name, value.float()?))),
        ("Integer", |machine, name, value| Ok(machine.integer(name, transition::integer(value)?))),
        ("Boolean", |machine, name, value| Ok(machine.boolean(name, value.flag()?))),
        ("Trigger", |_, _, value| Err(value.expected("no value after Trigger"))),
    ];
    if let Ok(word) = node.text() {
        node.choice("kind of parameter", KINDS)?;
        return word
            .eq_ignore_ascii_case("Trigger")
            .then(|| machine.trigger(name))
            .ok_or_else(|| node.expected(EXAMPLES));
    }
    let (declare, value) = node.kind("kind of parameter", EXAMPLES, KINDS)?;
    declare(machine, name, value)
}

fn state(node: &Node, clips: &Table<Clip>, spaces: &Table<BlendSpace>, names: &Names) -> Result<State> {
    const CONTENTS: &[&str] = &["looping", "once", "blend", "blend_once"];
    let fields = node.fields(&[CONTENTS, &["speed", "speed_parameter"]])?;
    // Reading them first refuses a `looping: false`, which would look like an option.
    CONTENTS.iter().try_for_each(|name| fields.read(name, Node::text).map(drop))?;
    let state = match fields.one_of(CONTENTS)? {
        Some(("looping", name)) => State::looping(name.named("clip", clips)?),
        Some(("once", name)) => State::once(name.named("clip", clips)?),
        Some(("blend", name)) => State::blend(name.named("blend space", spaces)?),
        Some((_, name)) => State::blend_once(name.named("blend space", spaces)?),
        None => State::empty(),
    };
    let state = fields.set("speed", Node::float, state, State::speed)?;
    fields.set("speed_parameter", |name| names.parameter(name), state, State::speed_parameter)
}
