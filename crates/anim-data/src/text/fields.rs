//! The fields of one thing, none of which is unknown.

use anim_core::Error;

use super::node::{Entry, Node};
use crate::error::{ErrorKind, Mistake, Result};

#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    at: usize,
    entries: &'a [Entry],
}

impl Node {
    /// Its fields, each of which must be in one of the `known` lists.
    pub(crate) fn fields(&self, known: &[&[&'static str]]) -> Result<Fields<'_>> {
        let (entries, known) = (self.entries()?, || known.iter().copied().flatten().copied());
        match entries.iter().find(|entry| known().all(|name| *name != *entry.name)) {
            Some(entry) => Err(match Error::no_such_name("field", &entry.name, known()) {
                Error::NoSuchName { name, near, .. } if near.is_empty() => {
                    ErrorKind::UnknownField { name: name.into(), known: known().collect() }
                }
                misspelt => ErrorKind::Invalid(misspelt),
            }
            .at(entry.at)),
            None => Ok(Fields { at: self.at, entries }),
        }
    }
}

impl<'a> Fields<'a> {
    pub(crate) fn get(self, name: &str) -> Option<&'a Node> {
        self.entries.iter().find(|entry| *entry.name == *name).map(|entry| &entry.value)
    }

    pub(crate) fn need(self, name: &'static str) -> Result<&'a Node> {
        self.get(name).ok_or_else(|| self.missing(&[name]))
    }

    pub(crate) fn missing(self, any_of: &[&'static str]) -> Mistake {
        ErrorKind::MissingField { any_of: any_of.into() }.at(self.at)
    }

    /// Reads a field, if it is there.
    pub(crate) fn read<T>(self, name: &str, read: impl FnOnce(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// Changes a description by a field, if that is there.
    pub(crate) fn set<T, V>(
        self,
        name: &str,
        read: impl FnOnce(&'a Node) -> Result<V>,
        on: T,
        set: impl FnOnce(T, V) -> T,
    ) -> Result<T> {
        Ok(match self.read(name, read)? {
            Some(value) => set(on, value),
            None => on,
        })
    }

    /// Changes a description if a field is `true`.
    pub(crate) fn switch<T>(self, name: &str, on: T, set: impl FnOnce(T) -> T) -> Result<T> {
        self.set(name, Node::flag, on, |on, is_set| if is_set { set(on) } else { on })
    }

    /// The one of some fields that is there and is not `false`, if any is.
    pub(crate) fn one_of(self, names: &[&'static str]) -> Result<Option<(&'static str, &'a Node)>> {
        let given = names.iter().filter_map(|&name| Some((name, self.get(name)?)));
        let (mut all, mut on) = (given.clone(), given.filter(|(_, node)| !matches!(node.flag(), Ok(false))));
        match (on.next(), on.next()) {
            (Some((first, _)), Some((second, node))) => {
                Err(ErrorKind::Conflict { fields: [first, second] }.at(node.at))
            }
            // One that is `false` is still read, so that it is refused where it is no flag.
            (first, _) => Ok(first.or_else(|| all.next())),
        }
    }
}
