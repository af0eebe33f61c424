//! The transitions of a machine. Each field has the name of its call in `Transition`.

use anim_core::Transition;

use crate::error::Result;
use crate::library::Table;
use crate::text::Node;

/// What one machine declares.
pub(super) struct Names {
    pub(super) parameters: Table<()>,
    pub(super) states: Table<()>,
}

impl Names {
    pub(super) fn parameter<'a>(&self, node: &'a Node) -> Result<&'a str> {
        node.named("parameter", &self.parameters).and_then(|()| node.text())
    }

    pub(super) fn state<'a>(&self, node: &'a Node) -> Result<&'a str> {
        node.named("state", &self.states).and_then(|()| node.text())
    }
}

const BLENDS: &[&str] = &["fade", "inertial"];
const STARTS: &[&str] = &["phase", "synced", "synced_by_phase"];
const OTHERS: &[&str] = &["to", "from", "conditions", "exit_time", "uninterruptible", "even_from_itself"];

pub(super) fn read(node: &Node, names: &Names) -> Result<Transition> {
    let fields = node.fields(&[BLENDS, STARTS, OTHERS])?;
    let mut way = Transition::to(names.state(fields.need("to")?)?);
    for state in fields.read("from", Node::one_or_more)?.unwrap_or_default() {
        way = way.from(names.state(state)?);
    }
    for own in fields.read("conditions", Node::list)?.unwrap_or_default() {
        way = condition(way, own, names)?;
    }
    fields.one_of(BLENDS)?;
    fields.one_of(STARTS)?;
    let way = fields.set("exit_time", share, way, Transition::exit_time)?;
    let way = fields.set("fade", Node::seconds, way, Transition::fade)?;
    let way = fields.set("inertial", Node::seconds, way, Transition::inertial)?;
    let way = fields.set("phase", share, way, Transition::phase)?;
    let way = fields.switch("synced", way, Transition::synced)?;
    let way = fields.switch("synced_by_phase", way, Transition::synced_by_phase)?;
    let way = fields.switch("uninterruptible", way, Transition::uninterruptible)?;
    fields.switch("even_from_itself", way, Transition::even_from_itself)
}

/// How a condition is added, by what it takes after its parameter.
#[derive(Clone, Copy)]
enum Test {
    Alone(fn(Transition, &str) -> Transition),
    Number(fn(Transition, &str, f64) -> Transition),
    Integer(fn(Transition, &str, i32) -> Transition),
}

const TESTS: &[(&str, Test)] = &[
    ("On", Test::Alone(Transition::on)),
    ("When", Test::Alone(Transition::when)),
    ("Unless", Test::Alone(Transition::unless)),
    ("Above", Test::Number(Transition::above)),
    ("Below", Test::Number(Transition::below)),
    ("AtLeast", Test::Number(Transition::at_least)),
    ("AtMost", Test::Number(Transition::at_most)),
    ("Equals", Test::Integer(Transition::equals)),
    ("Differs", Test::Integer(Transition::differs)),
];

fn condition(way: Transition, node: &Node, names: &Names) -> Result<Transition> {
    let (test, contents) = node.kind("kind of condition", "a condition, such as Above(\"speed\", 0.5)", TESTS)?;
    let pair =
        || contents.items("a parameter and a number").and_then(|[name, value]| Ok((names.parameter(name)?, value)));
    Ok(match test {
        Test::Alone(add) => add(way, names.parameter(contents)?),
        Test::Number(add) => add(way, pair()?.0, pair()?.1.number()?),
        Test::Integer(add) => add(way, pair()?.0, integer(pair()?.1)?),
    })
}

pub(super) fn integer(node: &Node) -> Result<i32> {
    node.whole("a whole number that fits 32 bits")
}

fn share(node: &Node) -> Result<f64> {
    Some(node.number()?).filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| node.expected("a share from 0 to 1"))
}
