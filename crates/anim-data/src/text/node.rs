//! A value in a file, and reading it as one type or another.

use std::collections::BTreeSet;

use anim_core::Error;

use crate::error::{ErrorKind, Mistake, Result};
use crate::library::Table;

#[derive(Debug)]
pub(crate) struct Node {
    /// Its offset in the text.
    pub(crate) at: usize,
    pub(super) data: Data,
}

#[derive(Debug)]
pub(super) enum Data {
    Nothing,
    Flag(bool),
    Number(f64),
    Text(Box<str>),
    List(Vec<Node>),
    Map(Box<[Entry]>),
}

/// A field, or one named thing in a map.
#[derive(Debug)]
pub(crate) struct Entry {
    /// The offset of its name.
    pub(crate) at: usize,
    pub(crate) name: Box<str>,
    pub(crate) value: Node,
}

/// Up to here an `f64` holds every whole number, and no greater one is rounded to it.
const GREATEST_WHOLE: f64 = ((1_u64 << 53) - 1) as f64;

impl Node {
    pub(crate) fn expected(&self, what: &'static str) -> Mistake {
        ErrorKind::Expected { what }.at(self.at)
    }

    /// Puts an error of core's at this place.
    pub(crate) fn blame<T>(&self, result: std::result::Result<T, Error>) -> Result<T> {
        result.map_err(|error| ErrorKind::Invalid(error).at(self.at))
    }

    /// The thing of a table that it names.
    pub(crate) fn named<'t, T>(&self, what: &'static str, table: &'t Table<T>) -> Result<&'t T> {
        self.blame(table.find(what, self.text()?))
    }

    pub(crate) fn flag(&self) -> Result<bool> {
        if let Data::Flag(flag) = self.data { Ok(flag) } else { Err(self.expected("true or false")) }
    }

    pub(crate) fn text(&self) -> Result<&str> {
        if let Data::Text(text) = &self.data { Ok(text) } else { Err(self.expected("a name")) }
    }

    pub(crate) fn number(&self) -> Result<f64> {
        match self.data {
            Data::Number(number) if (number as f32).is_finite() => Ok(number),
            Data::Number(_) => Err(self.expected("a number from -3.4e38 to 3.4e38")),
            _ => Err(self.expected("a number")),
        }
    }

    pub(crate) fn float(&self) -> Result<f32> {
        self.number().map(|number| number as f32)
    }

    pub(crate) fn seconds(&self) -> Result<f64> {
        Some(self.number()?).filter(|&seconds| seconds >= 0.0).ok_or_else(|| self.expected("0 or more seconds"))
    }

    /// A whole number that fits the type. `what` says which those are.
    pub(crate) fn whole<T: TryFrom<i64>>(&self, what: &'static str) -> Result<T> {
        let number = self.number().ok().filter(|number| number.fract() == 0.0 && number.abs() <= GREATEST_WHOLE);
        number.and_then(|number| T::try_from(number as i64).ok()).ok_or_else(|| self.expected(what))
    }

    pub(crate) fn list(&self) -> Result<&[Self]> {
        if let Data::List(items) = &self.data { Ok(items) } else { Err(self.expected("a list")) }
    }

    /// The items of a list, or else itself alone.
    pub(crate) fn one_or_more(&self) -> Result<&[Self]> {
        let items = self.list().unwrap_or(std::slice::from_ref(self));
        if items.is_empty() { Err(self.expected("at least one item")) } else { Ok(items) }
    }

    /// Exactly `N` items. `what` says which.
    pub(crate) fn items<const N: usize>(&self, what: &'static str) -> Result<&[Self; N]> {
        self.list().unwrap_or(std::slice::from_ref(self)).try_into().map_err(|_| self.expected(what))
    }

    pub(crate) fn floats<const N: usize>(&self, what: &'static str) -> Result<[f32; N]> {
        let mut floats = [0.0; N];
        for (float, item) in floats.iter_mut().zip(self.items::<N>(what)?) {
            *float = item.float()?;
        }
        Ok(floats)
    }

    /// Its fields or its named things, of which no two have the same name.
    pub(crate) fn entries(&self) -> Result<&[Entry]> {
        let entries = match &self.data {
            Data::Map(entries) => &**entries,
            // RON's `()` is an empty list as much as it is no fields.
            Data::List(items) if items.is_empty() => &[],
            _ => return Err(self.expected("some names, each with a value")),
        };
        let mut seen = BTreeSet::new();
        match entries.iter().find(|entry| !seen.insert(&*entry.name)) {
            Some(entry) => Err(ErrorKind::DuplicateName { name: entry.name.clone() }.at(entry.at)),
            None => Ok(entries),
        }
    }

    /// The choice that it names, in any letter case.
    pub(crate) fn choice<T: Copy>(&self, what: &'static str, choices: &[(&str, T)]) -> Result<T> {
        self.blame(choose(what, self.text()?, choices))
    }

    /// The name and the contents of a kind, if it is one.
    pub(crate) fn tagged(&self) -> Option<&Entry> {
        match &self.data {
            Data::Map(entries) if entries.len() == 1 => entries.first(),
            _ => None,
        }
    }

    /// Which of some kinds it is, with its contents. `example` shows one.
    pub(crate) fn kind<T: Copy>(
        &self,
        what: &'static str,
        example: &'static str,
        kinds: &[(&str, T)],
    ) -> Result<(T, &Self)> {
        let entry = self.tagged().ok_or_else(|| self.expected(example))?;
        let kind = choose(what, &entry.name, kinds).map_err(|error| ErrorKind::Invalid(error).at(entry.at))?;
        Ok((kind, &entry.value))
    }
}

fn choose<T: Copy>(what: &'static str, name: &str, choices: &[(&str, T)]) -> std::result::Result<T, Error> {
    let found = choices.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
    found.map(|&(_, choice)| choice).ok_or_else(|| Error::no_such_name(what, name, choices.iter().map(|&(own, _)| own)))
}
