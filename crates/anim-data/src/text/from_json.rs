//! JSON, in which a kind is an object with one key: `{"Wait": 0.5}`.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::level::{Level, line_start, offset, too_deep};
use super::node::Node;
use crate::error::{ErrorKind, Result};
use crate::limits::MAX_DEPTH;

pub(super) fn parse(text: &str) -> Result<Node> {
    node(text, deserialize(text, text)?, 0)
}

fn node(text: &str, raw: &RawValue, depth: usize) -> Result<Node> {
    let at = offset(text, raw.get());
    if depth > MAX_DEPTH {
        return Err(too_deep(at));
    }
    deserialize::<Level<&RawValue>>(text, raw.get())?.into_node(text, at, |inner| node(text, inner, depth + 1))
}

fn deserialize<'a, T: Deserialize<'a>>(text: &str, part: &'a str) -> Result<T> {
    serde_json::from_str(part).map_err(|error| {
        // The message ends with a place that counts from the start of the part, and in bytes.
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(words, _)| words).into();
        let within = line_start(part, error.line()) + error.column().saturating_sub(1);
        ErrorKind::Syntax { message }.at(offset(text, part) + within)
    })
}
