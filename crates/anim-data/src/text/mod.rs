//! From RON or JSON to one tree of values, each of which knows its place in the text.
//!
//! Neither parser reports the place of a value that it has accepted. Both can lend its raw text though, and the
//! address of that gives the place. So each list is parsed into the raw texts of its items, and those in turn.

mod fields;
mod from_json;
mod from_ron;
mod level;
mod node;

pub(crate) use fields::Fields;
pub(crate) use node::Node;

use crate::error::Result;

pub(crate) fn parse(text: &str) -> Result<Node> {
    if text.trim_start().starts_with('{') { from_json::parse(text) } else { from_ron::parse(text) }
}
