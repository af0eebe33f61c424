//! One level of a value, as serde gives it in either syntax.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::node::{Data, Entry, Node};
use crate::error::{ErrorKind, Mistake, Result};
use crate::limits::MAX_DEPTH;

/// `Raw` is the text of a value within it.
pub(super) enum Level<Raw> {
    Plain(Data),
    List(Vec<Raw>),
    Map(Vec<(Key, Raw)>),
}

pub(super) struct Key {
    name: Box<str>,
    /// Where the parser had it, which is in the text unless it has escapes.
    address: usize,
}

/// The offset of a part of a text.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The offset of a line of a text, counted from 1.
pub(super) fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}

pub(super) fn too_deep(at: usize) -> Mistake {
    ErrorKind::LimitExceeded { what: "levels of nesting", limit: MAX_DEPTH }.at(at)
}

impl<Raw> Level<Raw> {
    /// The whole value at an offset of a text, given how to parse what lies within it.
    pub(super) fn into_node(self, text: &str, at: usize, inner: impl Fn(Raw) -> Result<Node>) -> Result<Node> {
        let entry = |(Key { name, address }, raw)| {
            let value = inner(raw)?;
            let own = address.checked_sub(text.as_ptr().addr()).filter(|&own| at < own && own < value.at);
            let at = own.map_or(value.at, |own| own - usize::from(text.as_bytes()[own - 1] == b'"'));
            Ok(Entry { at, name, value })
        };
        let data = match self {
            Self::Plain(data) => data,
            Self::List(items) => Data::List(items.into_iter().map(&inner).collect::<Result<_>>()?),
            Self::Map(entries) => Data::Map(entries.into_iter().map(entry).collect::<Result<_>>()?),
        };
        Ok(Node { at, data })
    }
}

impl<'de, Raw: Deserialize<'de>> Deserialize<'de> for Level<Raw> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(Self::Plain(Data::Nothing))
    }
}

/// It is its own visitor, and starts as nothing.
impl<'de, Raw: Deserialize<'de>> Visitor<'de> for Level<Raw> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, a name, a list or some fields")
    }

    fn visit_unit<E: Error>(self) -> std::result::Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> std::result::Result<Self, E> {
        Ok(Self::Plain(Data::Flag(flag)))
    }

    fn visit_i64<E: Error>(self, number: i64) -> std::result::Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> std::result::Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> std::result::Result<Self, E> {
        Ok(Self::Plain(Data::Number(number)))
    }

    fn visit_str<E: Error>(self, text: &str) -> std::result::Result<Self, E> {
        Ok(Self::Plain(Data::Text(text.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<Self, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<std::result::Result<_, _>>().map(Self::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Self, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<std::result::Result<_, _>>().map(Self::Map)
    }
}

struct KeyVisitor;

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_str(KeyVisitor)
    }
}

impl Visitor<'_> for KeyVisitor {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name in quotes")
    }

    fn visit_str<E: Error>(self, name: &str) -> std::result::Result<Key, E> {
        Ok(Key { name: name.into(), address: name.as_ptr().addr() })
    }
}
