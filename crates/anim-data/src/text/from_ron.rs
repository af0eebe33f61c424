//! RON. A kind such as `Wait(0.5)` becomes what it is in JSON, a map with one entry, and a bare word becomes a name.

use std::cell::Cell;

use ron::value::RawValue;
use serde::Deserialize;

use super::level::{Level, line_start, offset, too_deep};
use super::node::{Data, Entry, Node};
use crate::error::{ErrorKind, Result};
use crate::limits::{MAX_DEPTH, MAX_NESTED_BYTES};

pub(super) fn parse(text: &str) -> Result<Node> {
    // The raw text of a value may not end within a line comment.
    let text = &format!("{text}\n");
    node(text, deserialize(text, text)?, 0, &Cell::new(0))
}

/// `parsed` counts the bytes of all values so far.
fn node(text: &str, raw: &RawValue, depth: usize, parsed: &Cell<usize>) -> Result<Node> {
    let part = from_its_start(raw);
    let at = offset(text, part);
    if depth > MAX_DEPTH {
        return Err(too_deep(at));
    }
    parsed.set(parsed.get() + part.len());
    if parsed.get() > MAX_NESTED_BYTES {
        let what = "bytes of RON, each counted once for every level of nesting";
        return Err(ErrorKind::LimitExceeded { what, limit: MAX_NESTED_BYTES }.at(at));
    }
    let (word, rest) = part.split_at(part.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(part.len()));
    // An `r` or a `b` before a quote is part of a string.
    let is_word = word.starts_with(|c: char| !c.is_ascii_digit()) && !rest.starts_with(['"', '#', '\'']);
    if is_word && !matches!(word, "true" | "false") {
        // What follows a word is its contents in brackets, or else nothing but comments.
        let contents = rest.contains('(').then(|| deserialize(text, rest).ok()).flatten();
        let data = match contents {
            Some(raw) => Data::Map(
                [Entry { at, name: word.into(), value: unwrapped(node(text, raw, depth + 1, parsed)?) }].into(),
            ),
            None => Data::Text(word.into()),
        };
        return Ok(Node { at, data });
    }
    // Asked for any value, the parser would narrow a number to the smallest type that holds it.
    if part.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) {
        return Ok(Node { at, data: Data::Number(deserialize(text, part)?) });
    }
    let level = match deserialize::<Level<&RawValue>>(text, part)? {
        Level::Plain(Data::Nothing) if part.starts_with('(') => Level::List(Vec::new()),
        level => level,
    };
    level.into_node(text, at, |inner| node(text, inner, depth + 1, parsed))
}

/// The text of a value without the comments before it. Trimming parses it again, so that is done only if needed.
fn from_its_start(raw: &RawValue) -> &str {
    let is_bare = raw.get_ron().starts_with(|c: char| c.is_ascii_graphic() && !matches!(c, '/' | '#'));
    if is_bare { raw.get_ron() } else { raw.trim().get_ron() }
}

/// The brackets of a kind hold one value, or else a list of several.
fn unwrapped(mut contents: Node) -> Node {
    match &mut contents.data {
        Data::List(items) if items.len() == 1 => items.pop().unwrap_or(contents),
        _ => contents,
    }
}

fn deserialize<'a, T: Deserialize<'a>>(text: &str, part: &'a str) -> Result<T> {
    ron::from_str(part).map_err(|error| {
        let (place, start) = (error.span.end, line_start(part, error.span.end.line));
        let column: usize = part[start..].chars().take(place.col.saturating_sub(1)).map(char::len_utf8).sum();
        let at = offset(text, part) + start + column;
        match error.code {
            ron::Error::ExceededRecursionLimit => too_deep(at),
            _ if text[at..].trim().is_empty() => ErrorKind::Syntax { message: "the file ends too early".into() }.at(at),
            code => ErrorKind::Syntax { message: code.to_string().into() }.at(at),
        }
    })
}
