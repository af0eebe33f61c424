//! JSON that is parsed one level at a time, on demand.
//!
//! A field that nobody asks for is never interpreted, so no fault in it can fail a load. Each level costs a pass
//! over its text: whoever reads an object that many others share must keep the result, or time is no longer linear.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::error::{Error, Object, Result, excerpt};
use crate::limits::exceeded;

/// A value that is still text, and the place to blame for it.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    text: &'a str,
    owner: Object,
    name: &'static str,
    list_length: usize,
}

impl<'a> Json<'a> {
    pub fn root(text: &'a str, list_length: usize) -> Self {
        Self { text, owner: Object::File, name: "the JSON", list_length }
    }

    /// This value as the whole of `owner`.
    pub fn of(self, owner: Object) -> Self {
        Self { owner, name: "it", ..self }
    }

    pub fn is_null(self) -> bool {
        self.text == "null"
    }

    /// The error for a value that is not what it should be.
    pub fn is_not(self, expected: &str) -> Error {
        self.owner.invalid(format_args!("{} must be {expected}, not {}", self.name, excerpt(self.text)))
    }

    pub fn fields(self) -> Result<Fields<'a>> {
        Ok(Fields { entries: self.children('{', "an object")?, whole: self })
    }

    pub fn list(self) -> Result<Vec<Json<'a>>> {
        Ok(self.children('[', "a list")?.into_iter().map(|(_, text)| Self { text, ..self }).collect())
    }

    /// The value that these fields lead to, one inside the other, if they are all there.
    pub fn descend(mut self, steps: impl Iterator<Item = &'static str>) -> Result<Option<Self>> {
        for step in steps {
            let Some(child) = self.fields()?.get(step) else { return Ok(None) };
            self = child;
        }
        Ok(Some(self))
    }

    fn children(self, opening: char, expected: &str) -> Result<Vec<(Cow<'a, str>, &'a str)>> {
        if !self.text.trim_start().starts_with(opening) {
            return Err(self.is_not(expected));
        }
        let mut parser = Deserializer::from_str(self.text);
        let children = parser.deserialize_any(Children(self.list_length));
        children
            .and_then(|children| parser.end().map(|()| children))
            .map_err(|error| self.owner.invalid(format_args!("the JSON is damaged: {error}")))?
            .ok_or_else(|| exceeded(self.owner, &format!("entries in {}", self.name), self.list_length))
    }

    /// The text of a number, even if a script has put it in quotes.
    fn digits(self) -> &'a str {
        self.text.trim_matches('"')
    }

    /// A count, an offset or an index. glTF lets it be written with a zero fraction or an exponent.
    pub fn integer(self) -> Result<usize> {
        let whole = |number: &f64| number.fract() == 0.0 && (0.0..usize::MAX as f64).contains(number);
        let from_float = || self.digits().parse().ok().filter(whole).map(|number| number as usize);
        self.digits().parse().ok().or_else(from_float).ok_or_else(|| self.is_not("a whole number, 0 or more"))
    }

    /// An index into a list of `count` things.
    pub fn index(self, what: &str, count: usize) -> Result<usize> {
        self.owner.refers(what, self.integer()?, count)
    }

    pub fn float(self) -> Result<f32> {
        self.digits()
            .parse()
            .ok()
            .filter(|number: &f32| number.is_finite())
            .ok_or_else(|| self.is_not("a finite number"))
    }

    pub fn floats(self) -> Result<Vec<f32>> {
        let finite = |(at, item): (usize, Self)| {
            item.float().map_err(|_| self.owner.invalid(format_args!("{}[{at}] is not a finite number", self.name)))
        };
        self.list()?.into_iter().enumerate().map(finite).collect()
    }

    pub fn vector<const N: usize>(self) -> Result<[f32; N]> {
        self.floats()?.try_into().map_err(|_| self.is_not(&format!("{N} numbers")))
    }

    pub fn boolean(self) -> Result<bool> {
        match self.text {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(self.is_not("true or false")),
        }
    }

    pub fn string(self) -> Result<Cow<'a, str>> {
        unquote(self.text).ok_or_else(|| self.is_not("a string"))
    }

    /// A string, or a number as it is written.
    pub fn label(self) -> Result<Cow<'a, str>> {
        if self.text.parse::<f64>().is_ok() { Ok(self.text.into()) } else { self.string() }
    }

    /// Whether this is the -1 that some exporters write for an index that is not set.
    pub fn is_unset(self) -> bool {
        self.text == "-1"
    }
}

/// An escape that names no character, such as half a surrogate pair, stays as it is written.
fn unquote(text: &str) -> Option<Cow<'_, str>> {
    let inner = text.strip_prefix('"')?.strip_suffix('"')?;
    let unescaped = inner.contains('\\').then(|| serde_json::from_str::<String>(text).ok()).flatten();
    Some(unescaped.map_or(inner.into(), Cow::Owned))
}

/// The fields of one JSON object. A null field is an absent one, and of two with one name the last counts.
pub(crate) struct Fields<'a> {
    entries: Vec<(Cow<'a, str>, &'a str)>,
    whole: Json<'a>,
}

impl<'a> Fields<'a> {
    pub fn owner(&self) -> Object {
        self.whole.owner
    }

    pub fn get(&self, name: &'static str) -> Option<Json<'a>> {
        let &(_, text) = self.entries.iter().rfind(|(key, _)| key == name)?;
        Some(Json { text, name, ..self.whole }).filter(|value| !value.is_null())
    }

    pub fn need(&self, name: &'static str) -> Result<Json<'a>> {
        self.get(name).ok_or_else(|| self.owner().invalid(format_args!("{name} is missing")))
    }

    /// Reads a field that may be absent.
    pub fn read<T>(&self, name: &'static str, read: impl FnOnce(Json<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// A list that is empty if it is absent.
    pub fn list(&self, name: &'static str) -> Result<Vec<Json<'a>>> {
        Ok(self.read(name, Json::list)?.unwrap_or_default())
    }

    pub fn byte_offset(&self) -> Result<usize> {
        Ok(self.read("byteOffset", Json::integer)?.unwrap_or(0))
    }

    /// The name, which is empty if it is absent.
    pub fn name(&self) -> Result<Cow<'a, str>> {
        Ok(self.read("name", Json::label)?.unwrap_or_default())
    }

    /// The object of one extension. An `extensions` that is no object, such as `[]`, holds none.
    pub fn extension(&self, name: &'static str) -> Result<Option<Fields<'a>>> {
        match self.get("extensions") {
            Some(extensions) if extensions.text.starts_with('{') => extensions.fields()?.read(name, Json::fields),
            _ => Ok(None),
        }
    }
}

/// Collects the keys and values of a list or an object, or nothing if there are more than it holds.
struct Children(usize);

impl<'a> Visitor<'a> for Children {
    type Value = Option<Vec<(Cow<'a, str>, &'a str)>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> std::result::Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        while let Some(value) = list.next_element::<&RawValue>()? {
            if children.len() == self.0 {
                while list.next_element::<IgnoredAny>()?.is_some() {}
                return Ok(None);
            }
            children.push((Cow::default(), value.get()));
        }
        Ok(Some(children))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> std::result::Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        while let Some((key, value)) = object.next_entry::<&RawValue, &RawValue>()? {
            if children.len() == self.0 {
                while object.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
                return Ok(None);
            }
            children.push((unquote(key.get()).unwrap_or_default(), value.get()));
        }
        Ok(Some(children))
    }
}
